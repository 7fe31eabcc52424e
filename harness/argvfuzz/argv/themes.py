"""Themes: each takes one thing to an extreme, in a line that is otherwise in order.

Independent choices seldom give 17 operands, or one value twice. A line that makes many of its
choices alike does, and since the parser accepts it, all of it shows in the reading.
"""

from collections.abc import Callable
from typing import Final

from argvfuzz.argv.awkward import SYNTAX_WORDS, TWINS, UNSORTED_WORDS
from argvfuzz.argv.routes import Atlas, Kinds, Place, Route, is_short
from argvfuzz.argv.vocabulary import Takes, Values
from argvfuzz.argv.words import Words

# Each is the size that most stay under, and the largest.
_VALUES: Final = (20, 280)
_LETTERS: Final = (24, 300)
_CHARACTERS: Final = (1200, 4000)
_STRIDE: Final = 1_000_003  # A prime: it steps through any shorter list in a scattered order.
_PADDING: Final = ("a", "a", "a", "1", "é", "a/", "a ", "=", "-", "\n", "a.")


class Outline:
    """What a line must have. The writer draws the rest."""

    def __init__(self, route: Route, focus: Place | None = None) -> None:
        self.route = route
        self.focus = focus
        self.values: list[str] = []  # For the focus. An option occurs once for each.
        self.letters = ""  # Stand before the focus in its cluster.
        self.crowd = 0  # Further options of the command.


class Themes:
    def __init__(self, atlas: Atlas, words: Words) -> None:
        self.atlas = atlas
        self.words = words
        self.rng = words.rng
        places = atlas.places()
        kinds: dict[object, list[Place]] = {}
        by_values: dict[Values, list[Place]] = {}
        for place in places:
            kinds.setdefault(place.kind(), []).append(place)
            if place.values.edge or place.values.usual:
                by_values.setdefault(place.values, []).append(place)
        groups = list(kinds.values())
        self.any = Kinds(groups, lambda place: True)
        self.valued = Kinds(groups, _takes_words)
        self.plural = Kinds(groups, _takes_many)
        self.clustered = Kinds(groups, _ends_cluster)
        self.examples = [
            (group, word)
            for values, group in by_values.items()
            for word in dict.fromkeys(values.usual + values.edge)
        ]
        self.turn = self.rng.below(len(self.examples))

    def outline(self) -> Outline:
        """Also sets the mood for the line's other words."""
        rng, words = self.rng, self.words
        words.tidy = True
        words.oddity = 0.6 * rng.random() ** 2
        outline = _SHAPES[rng.below(len(_SHAPES))](self)
        if rng.chance(0.5):
            words.palette = _PALETTES[rng.below(len(_PALETTES))](words, outline)
        return outline

    def focus(self, kinds: Kinds) -> Outline:
        place = kinds.draw(self.rng)
        return Outline(place.route, place)


def _takes_words(place: Place) -> bool:
    if place.option is None:
        return place.operand is not None
    return place.option.takes is not Takes.NOTHING and not place.values.closed


def _takes_many(place: Place) -> bool:
    if place.option is None:
        return place.operand is not None and place.operand.most is None
    return not place.option.once or place.option.takes is Takes.MANY


def _ends_cluster(place: Place) -> bool:
    option = place.option
    return option is not None and bool(place.stretch.switches) and any(map(is_short, option.flags))


def _values_of(outline: Outline) -> Values:
    return Values() if outline.focus is None else outline.focus.values


def _rare_place(themes: Themes) -> Outline:
    return themes.focus(themes.any)


def _next_example(themes: Themes) -> Outline:
    """Every known value of every place has its turn before any has a second."""
    if not themes.examples:
        return _odd_value(themes)
    themes.turn = (themes.turn + _STRIDE) % len(themes.examples)
    places, word = themes.examples[themes.turn]
    place = places[themes.rng.below(len(places))]
    outline = Outline(place.route, place)
    outline.values = [word]
    return outline


def _odd_value(themes: Themes) -> Outline:
    rng, words = themes.rng, themes.words
    outline = themes.focus(themes.valued)
    word = words.odd() if rng.chance(0.6) else words.bent(words.usual(_values_of(outline)))
    outline.values = [words.bent(word) if rng.chance(0.25) else word]
    return outline


def _long_value(themes: Themes) -> Outline:
    """The padding goes inside a value, so that both its ends still mean something."""
    rng, words = themes.rng, themes.words
    outline = themes.focus(themes.valued)
    word = words.value(_values_of(outline))
    padding: str = rng.choice(_PADDING)
    length = max(0, words.size(_CHARACTERS[0], _CHARACTERS[1]) - len(word))
    at = rng.below(len(word) + 1)
    outline.values = [word[:at] + (padding * length)[:length] + word[at:]]
    if rng.chance(0.2) and outline.focus is not None and _takes_many(outline.focus):
        outline.values.append(outline.values[0] + "b")
    return outline


def _twice(themes: Themes) -> Outline:
    """An option comes again, whether or not it may: with the same value, another or none."""
    rng = themes.rng
    outline = themes.focus(themes.any)
    values = _values_of(outline)
    pair = [themes.words.value(values), themes.words.value(values), ""]
    outline.values = [pair[rng.below(3)] for _ in range(3 if rng.chance(0.2) else 2)]
    return outline


def _heap(themes: Themes) -> Outline:
    """Many distinct, dull values and one that matters, which would hide behind a second such."""
    rng, words = themes.rng, themes.words
    outline = themes.focus(themes.plural)
    values = _values_of(outline)
    count = words.size(_VALUES[0], _VALUES[1])
    if values.closed or rng.chance(0.25):
        outline.values = [words.value(values) for _ in range(count)]
        return outline
    stem: str = rng.choice(("", "!", "./", "z", words.usual(values)[:2]))
    outline.values = [stem + str(index) for index in range(1, count)]
    outline.values.insert(count if rng.chance(0.6) else rng.below(count), words.value(values))
    return outline


def _few_values(themes: Themes) -> Outline:
    """Values that are related, side by side in one field."""
    rng, words = themes.rng, themes.words
    outline = themes.focus(themes.plural)
    values = _values_of(outline)
    if not values.closed:
        palette = _PALETTES[rng.below(len(_PALETTES))](words, outline)
        stem = words.usual(values) if rng.chance(0.25) else ""
        outline.values = [stem + rng.choice(palette) for _ in range(rng.between(2, 6))]
    return outline


def _long_cluster(themes: Themes) -> Outline:
    rng = themes.rng
    outline = themes.focus(themes.clustered)
    switches = [] if outline.focus is None else outline.focus.stretch.switches
    if switches:
        pool = switches if rng.chance(0.5) else [rng.choice(switches), rng.choice(switches)]
        count = themes.words.size(_LETTERS[0], _LETTERS[1]) - 1
        outline.letters = "".join([pool[rng.below(len(pool))] for _ in range(count)])
    return outline


def _crowd(themes: Themes) -> Outline:
    """A line of n options tries n² pairs."""
    rng = themes.rng
    outline = Outline(themes.atlas.route(rng))
    outline.crowd = rng.between(2, min(40, 2 + len(outline.route.own.level.options)))
    return outline


def _one_word(words: Words, outline: Outline) -> list[str]:
    rng = words.rng
    return [rng.choice(SYNTAX_WORDS) if rng.chance(0.6) else words.odd()]


def _syntax(words: Words, outline: Outline) -> list[str]:
    return list(SYNTAX_WORDS)


def _near_misses(words: Words, outline: Outline) -> list[str]:
    word = words.value(_values_of(outline))
    return [word, word, words.bent(word), words.bent(word), word.swapcase()]


def _twins(words: Words, outline: Outline) -> list[str]:
    return list(TWINS[words.rng.below(len(TWINS))])


def _unsorted(words: Words, outline: Outline) -> list[str]:
    return list(UNSORTED_WORDS)


def _own_words(words: Words, outline: Outline) -> list[str]:
    """The line's own flags and command words, as values."""
    rng, own = words.rng, outline.route.own
    found = [word for spelling in own.level.spellings for word in spelling]
    focus = None if outline.focus is None else outline.focus.option
    if focus is not None:
        found += focus.flags
    if own.options:
        found += own.options[rng.below(len(own.options))].flags
    return [*found, words.vocabulary.program]


def _odd_words(words: Words, outline: Outline) -> list[str]:
    constants = words.vocabulary.constants
    if constants:
        return [words.around(words.rng.choice(constants)) for _ in range(6)]
    return [words.odd(), words.odd()]


_SHAPES: Final[list[Callable[[Themes], Outline]]] = [
    *(_rare_place, _rare_place, _rare_place, _next_example, _next_example, _next_example),
    *(_odd_value, _odd_value, _long_value, _twice, _heap, _few_values, _long_cluster),
    *(_crowd, _crowd),
]
_PALETTES: Final[list[Callable[[Words, Outline], list[str]]]] = [
    *(_one_word, _syntax, _near_misses, _twins, _unsorted, _own_words, _odd_words),
]
