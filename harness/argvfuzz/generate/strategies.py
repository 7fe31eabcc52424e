"""Strategies: each takes one thing to an extreme, in a line that is otherwise in order.

Independent choices seldom give 17 operands, or one value twice. A line that makes many of its
choices alike does, and since the parser accepts it, all of it shows in the reading.
"""

from collections.abc import Callable
from typing import Final

from argvfuzz.generate.palettes import palette
from argvfuzz.generate.routes import Place, PlaceSampler, VocabularyIndex
from argvfuzz.generate.values import SYNTAX_WORDS
from argvfuzz.generate.vocabulary import Option, Takes, Values
from argvfuzz.generate.words import Words
from argvfuzz.inputs.spelling import is_short, spell

# Each is the size that most stay under, and the largest.
_VALUES: Final = (20, 280)
_LETTERS: Final = (24, 300)
_CHARACTERS: Final = (1200, 4000)
_MOST_OPTIONS: Final = 60
_MANY_PLACES: Final = 500
_STRIDE: Final = 1_000_003  # A prime: it steps through any shorter list in a scattered order.
_PADDING: Final = ("a", "a", "a", "1", "é", "a/", "a ", "=", "-", "\n", "a.")


class Outline:
    """What a line must have. The writer draws the rest."""

    def __init__(self, focus: Place) -> None:
        self.route = focus.route
        self.focus = focus
        self.values: list[str] = []  # For the focus. An option occurs once for each.
        self.letters = ""  # Stand before the focus in its cluster.
        self.spelling: list[str] | None = None  # In place of the command words.
        self.flawed: list[str] | None = None  # In place of the focus.
        self.more_options: list[Option] = []  # Further options of the command.


class Strategies:
    def __init__(self, index: VocabularyIndex, words: Words) -> None:
        self.index = index
        self.words = words
        self.rng = words.rng
        places = index.places()
        by_values: dict[Values, list[Place]] = {}
        for place in places:
            if place.values.edge or place.values.usual:
                by_values.setdefault(place.values, []).append(place)
        self.any = PlaceSampler(places, lambda place: True)
        self.valued = PlaceSampler(places, _takes_words)
        self.edged = PlaceSampler(places, lambda place: bool(place.values.edge))
        self.commands = PlaceSampler(
            places, lambda place: place.option is None and place.operand is None
        )
        self.options = PlaceSampler(places, lambda place: place.option is not None)
        self.plural = PlaceSampler(places, _takes_many)
        self.clustered = PlaceSampler(places, _ends_cluster)
        self.examples = [
            (group, word)
            for values, group in by_values.items()
            for word in dict.fromkeys(values.usual + values.edge)
        ]
        self.choices = _STRATEGIES + _BROAD_STRATEGIES * (len(places) > _MANY_PLACES)
        self.turn = self.rng.below(len(self.examples))

    def outline(self) -> Outline:
        """Also sets how the line's other words are drawn."""
        rng, words = self.rng, self.words
        words.valid = True
        words.odd_rate = 0.6 * rng.small()
        outline = self.choices[rng.below(len(self.choices))](self)
        if not words.palette and rng.chance(0.5):
            words.palette = palette(words, outline.focus)
        return outline

    def command(self) -> Outline:
        rng = self.rng
        return Outline(self.index.draw(rng)) if rng.chance(0.6) else self.focus(self.commands)

    def some(self, options: list[Option]) -> list[Option]:
        """Many of the options, or all, each once and in any order."""
        rng = self.rng
        masked = rng.chance(0.3)
        left = [it for it in options if masked or not it.masks]
        count = min(len(left), rng.between(2, min(_MOST_OPTIONS, 2 * len(left) + 2)))
        return [left.pop(rng.below(len(left))) for _ in range(count)]

    def focus(self, places: PlaceSampler) -> Outline:
        return Outline(places.draw(self.rng))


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


def _rare_place(strategies: Strategies) -> Outline:
    return strategies.focus(strategies.any)


def _next_example(strategies: Strategies) -> Outline:
    """Every known value of every place has its turn before any has a second."""
    if not strategies.examples:
        return _odd_value(strategies)
    strategies.turn = (strategies.turn + _STRIDE) % len(strategies.examples)
    places, word = strategies.examples[strategies.turn]
    outline = Outline(places[strategies.rng.below(len(places))])
    outline.values = [word]
    return outline


def _edge_value(strategies: Strategies) -> Outline:
    outline = strategies.focus(strategies.edged)
    values = outline.focus.values
    word: str = strategies.rng.choice(values.edge or SYNTAX_WORDS)
    outline.values = [strategies.words.misspelled(word) if strategies.rng.chance(0.3) else word]
    return outline


def _odd_command(strategies: Strategies) -> Outline:
    """The command words with one misspelled, missing, out of turn, or behind a stray word."""
    rng = strategies.rng
    outline = strategies.focus(strategies.commands)
    spelling = outline.spelling = list(rng.choice(outline.route.own.level.spellings))
    if not spelling:
        return outline
    at = rng.below(len(spelling))
    kind = rng.below(10)
    if kind < 4:
        spelling[at] = strategies.words.misspelled(spelling[at])
    elif kind < 6:
        spelling.insert(at, rng.choice(("--", "--", "", "-", "+a", spelling[at])))
    elif kind < 8:
        options = strategies.index.outer if rng.chance(0.7) else outline.route.own.options
        if options:
            spelling.insert(at, rng.choice(options[rng.below(len(options))].flags))
    elif kind == 8:
        spelling.insert(rng.below(len(spelling)), spelling.pop(at))
    else:
        spelling[at : at + 2] = [rng.choice((" ", "-", "_")).join(spelling[at : at + 2])]
    return outline


def _odd_option(strategies: Strategies) -> Outline:
    """One option in a form that it may not have."""
    rng, words = strategies.rng, strategies.words
    outline = strategies.focus(strategies.options)
    option = outline.focus.option
    if option is not None:
        flag: str = rng.choice(option.flags)
        value = words.value(option.values) if rng.chance(0.6) else rng.choice(SYNTAX_WORDS)
        if rng.chance(0.35):
            flag = words.misspelled(flag)
        forms = [[flag], [flag + "=" + value], [flag + value], [flag, value]]
        outline.flawed = forms[rng.below(len(forms))]
        _lead_in(strategies, outline, flag)
    return outline


def _word_after_flag(strategies: Strategies) -> Outline:
    """A flag, then a word that it may or may not take."""
    rng, words = strategies.rng, strategies.words
    outline = strategies.focus(strategies.options)
    option = outline.focus.option
    if option is not None:
        taken = [words.value(option.values)] if rng.chance(0.2) else []
        follower = rng.choice(SYNTAX_WORDS) if rng.chance(0.7) else words.odd()
        flag: str = rng.choice(option.flags)
        if option.takes is not Takes.NOTHING and rng.chance(0.25):
            outline.flawed = spell(flag, [words.usual(option.values), follower], True)
        else:
            outline.flawed = [flag, *taken, follower]
        _lead_in(strategies, outline, flag)
    return outline


def _lead_in(strategies: Strategies, outline: Outline, flag: str) -> None:
    """What is done to a short flag may be done at the end of a cluster too."""
    rng, switches, flawed = strategies.rng, outline.focus.stretch.switches, outline.flawed
    if flawed and switches and is_short(flag) and rng.chance(0.5):
        flawed[0] = "-" + strategies.words.letters(switches, rng.between(1, 5)) + flawed[0][1:]


def _odd_value(strategies: Strategies) -> Outline:
    rng, words = strategies.rng, strategies.words
    outline = strategies.focus(strategies.valued)
    word = words.odd() if rng.chance(0.6) else words.bent(words.usual(outline.focus.values))
    outline.values = [words.bent(word) if rng.chance(0.25) else word]
    return outline


def _long_value(strategies: Strategies) -> Outline:
    """The padding goes inside a value, so that both its ends still mean something."""
    rng, words = strategies.rng, strategies.words
    outline = strategies.focus(strategies.valued if rng.chance(0.5) else strategies.edged)
    word = words.value(outline.focus.values)
    padding: str = rng.choice(_PADDING)
    length = max(0, words.size(_CHARACTERS[0], _CHARACTERS[1]) - len(word))
    at = rng.below(len(word) + 1)
    outline.values = [word[:at] + (padding * length)[:length] + word[at:]]
    if rng.chance(0.2) and _takes_many(outline.focus):
        outline.values.append(outline.values[0] + "b")
    return outline


def _twice(strategies: Strategies) -> Outline:
    """An option comes again, whether or not it may: with the same value, another or none."""
    rng = strategies.rng
    outline = strategies.focus(strategies.options)
    values = outline.focus.values
    pair = [strategies.words.value(values), strategies.words.value(values), ""]
    if values.closed:
        pair[2] = pair[1]
    outline.values = [pair[rng.below(3)] for _ in range(3 if rng.chance(0.2) else 2)]
    return outline


def _many_values(strategies: Strategies) -> Outline:
    """Many distinct, dull values and one that matters, which would hide behind a second such."""
    rng, words = strategies.rng, strategies.words
    outline = strategies.focus(strategies.plural)
    values = outline.focus.values
    count = words.size(_VALUES[0], _VALUES[1])
    if values.closed or rng.chance(0.25):
        outline.values = [words.value(values) for _ in range(count)]
        return outline
    stem: str = rng.choice(("", "!", "./", "z", words.usual(values)[:2]))
    outline.values = [stem + str(index) for index in range(1, count)]
    outline.values.insert(count if rng.chance(0.6) else rng.below(count), words.value(values))
    return outline


def _few_values(strategies: Strategies) -> Outline:
    """Values that are related, side by side in one field."""
    rng, words = strategies.rng, strategies.words
    outline = strategies.focus(strategies.plural)
    values = outline.focus.values
    if not values.closed:
        words.palette = palette(words, outline.focus)
        stem = words.usual(values) if rng.chance(0.25) else ""
        outline.values = [stem + rng.choice(words.palette) for _ in range(rng.between(2, 6))]
    return outline


def _long_cluster(strategies: Strategies) -> Outline:
    rng = strategies.rng
    outline = strategies.focus(strategies.clustered)
    switches = outline.focus.stretch.switches
    if switches:
        pool = switches if rng.chance(0.5) else [rng.choice(switches), rng.choice(switches)]
        count = strategies.words.size(_LETTERS[0], _LETTERS[1]) - 1
        outline.letters = strategies.words.letters(pool, count)
    return outline


def _clusters(strategies: Strategies) -> Outline:
    """Several short clusters, which try many letters in many positions."""
    rng = strategies.rng
    outline = Outline(rng.choice(strategies.clustered.places))
    switches = outline.focus.stretch.switches
    if switches:
        outline.flawed = [
            "-" + strategies.words.letters(switches, rng.between(2, 5))
            for _ in range(rng.between(1, 3))
        ]
    return outline


def _many_options(strategies: Strategies) -> Outline:
    """A line of n options tries n² pairs."""
    outline = strategies.command()
    outline.more_options = strategies.some(list(outline.route.own.level.options))
    return outline


def _many_odd_options(strategies: Strategies) -> Outline:
    """Many options with odd values of one sort: the line tries each option with that sort."""
    words = strategies.words
    outline = strategies.command()
    outline.more_options = strategies.some(outline.route.own.valued)
    words.palette = [""] if words.rng.chance(0.2) else palette(words, outline.focus)
    return outline


Strategy = Callable[[Strategies], Outline]

_STRATEGIES: Final[list[Strategy]] = [
    *(_rare_place, _rare_place, _rare_place, _next_example, _next_example, _next_example),
    *(_odd_value, _odd_value, _long_value, _twice, _many_values, _few_values, _long_cluster),
    *(
        _many_options,
        _many_options,
        _many_odd_options,
        _many_odd_options,
        _edge_value,
        _odd_command,
        _odd_option,
        _word_after_flag,
    ),
    *(_clusters, _odd_option, _word_after_flag),
]
# Where there are too many options for a line each, those that try many at once come more often.
_BROAD_STRATEGIES: Final[list[Strategy]] = [
    _many_options,
    _many_odd_options,
    _clusters,
    _clusters,
] * 4
