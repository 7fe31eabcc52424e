"""Strategies: each takes one thing to an extreme, in a line that is otherwise in order.

Independent choices seldom give 17 operands, or one value twice. A line that makes many of its
choices alike does, and since the parser accepts it, all of it shows in the reading.
"""

from collections.abc import Callable
from typing import Final

from argvfuzz.inputs.spelling import is_short, spell
from argvfuzz.mutation.argv.outline import Outline, Outliner, takes_many
from argvfuzz.mutation.argv.palettes import palette
from argvfuzz.mutation.argv.vocabulary import Takes
from argvfuzz.mutation.values import SYNTAX_WORDS

# Each is the size that most stay under, and the largest.
_VALUES: Final = (20, 280)
_LETTERS: Final = (24, 300)
_CHARACTERS: Final = (1200, 4000)
_PADDING: Final = ("a", "a", "a", "1", "é", "é", "日", "😀", "a/", "a ", "=", "-", "\n", "a.")


def by_strategy(outliner: Outliner) -> Outline:
    """Also sets how the line's other words are drawn."""
    rng, words = outliner.rng, outliner.words
    words.valid = True
    words.odd_rate = 0.6 * rng.small()
    strategies = _STRATEGIES_WHEN_LARGE if outliner.large else _STRATEGIES
    outline = strategies[rng.below(len(strategies))](outliner)
    if not words.palette and rng.chance(0.5):
        words.palette = palette(words, outline.focus)
    return outline


def _rare_place(outliner: Outliner) -> Outline:
    return outliner.focus(outliner.any)


def _next_example(outliner: Outliner) -> Outline:
    return outliner.example() if outliner.examples else _odd_value(outliner)


def _edge_value(outliner: Outliner) -> Outline:
    outline = outliner.focus(outliner.edged)
    values = outline.focus.values
    word: str = outliner.rng.choice(values.edge or SYNTAX_WORDS)
    outline.values = [outliner.words.misspelled(word) if outliner.rng.chance(0.3) else word]
    return outline


def _odd_command(outliner: Outliner) -> Outline:
    """The command words with one misspelled, missing, out of turn, or behind a stray word."""
    rng = outliner.rng
    outline = outliner.focus(outliner.commands)
    spelling = outline.spelling = list(rng.choice(outline.route.own.level.spellings))
    if not spelling:
        return outline
    at = rng.below(len(spelling))
    kind = rng.below(10)
    if kind < 4:
        spelling[at] = outliner.words.misspelled(spelling[at])
    elif kind < 6:
        spelling.insert(at, rng.choice(("--", "--", "", "-", "+a", spelling[at])))
    elif kind < 8:
        options = outliner.index.outer if rng.chance(0.7) else outline.route.own.options
        if options:
            spelling.insert(at, rng.choice(options[rng.below(len(options))].flags))
    elif kind == 8:
        spelling.insert(rng.below(len(spelling)), spelling.pop(at))
    else:
        spelling[at : at + 2] = [rng.choice((" ", "-", "_")).join(spelling[at : at + 2])]
    return outline


def _odd_option(outliner: Outliner) -> Outline:
    """One option in a form that it may not have."""
    rng, words = outliner.rng, outliner.words
    outline = outliner.focus(outliner.options)
    option = outline.focus.option
    if option is not None:
        flag: str = rng.choice(option.flags)
        value = words.value(option.values) if rng.chance(0.6) else rng.choice(SYNTAX_WORDS)
        if rng.chance(0.35):
            flag = words.misspelled(flag)
        forms = [[flag], [flag + "=" + value], [flag + value], [flag, value]]
        outline.flawed = forms[rng.below(len(forms))]
        _lead_in(outliner, outline, flag)
    return outline


def _word_after_flag(outliner: Outliner) -> Outline:
    """A flag, then a word that it may or may not take."""
    rng, words = outliner.rng, outliner.words
    outline = outliner.focus(outliner.options)
    option = outline.focus.option
    if option is not None:
        taken = [words.value(option.values)] if rng.chance(0.2) else []
        follower = rng.choice(SYNTAX_WORDS) if rng.chance(0.7) else words.odd()
        flag: str = rng.choice(option.flags)
        if option.takes is not Takes.NOTHING and rng.chance(0.25):
            outline.flawed = spell(flag, [words.usual(option.values), follower], True)
        else:
            outline.flawed = [flag, *taken, follower]
        _lead_in(outliner, outline, flag)
    return outline


def _lead_in(outliner: Outliner, outline: Outline, flag: str) -> None:
    """What is done to a short flag may be done at the end of a cluster too."""
    rng, switches, flawed = outliner.rng, outline.focus.stretch.switches, outline.flawed
    if flawed and switches and is_short(flag) and rng.chance(0.5):
        flawed[0] = "-" + outliner.words.letters(switches, rng.between(1, 5)) + flawed[0][1:]


def _odd_value(outliner: Outliner) -> Outline:
    rng, words = outliner.rng, outliner.words
    outline = outliner.focus(outliner.valued)
    word = words.odd() if rng.chance(0.6) else words.bent(words.usual(outline.focus.values))
    outline.values = [words.bent(word) if rng.chance(0.25) else word]
    return outline


def _long_value(outliner: Outliner) -> Outline:
    """The padding goes inside a value, so that both its ends still mean something."""
    rng, words = outliner.rng, outliner.words
    outline = outliner.focus(outliner.valued if rng.chance(0.5) else outliner.edged)
    word = words.value(outline.focus.values)
    padding: str = rng.choice(_PADDING)
    length = max(0, words.size(_CHARACTERS[0], _CHARACTERS[1]) - len(word))
    at = rng.below(len(word) + 1)
    outline.values = [word[:at] + (padding * length)[:length] + word[at:]]
    if rng.chance(0.2) and takes_many(outline.focus):
        outline.values.append(outline.values[0] + "b")
    return outline


def _twice(outliner: Outliner) -> Outline:
    """An option comes again, whether or not it may: with the same value, another or none."""
    rng = outliner.rng
    outline = outliner.focus(outliner.options)
    values = outline.focus.values
    pair = [outliner.words.value(values), outliner.words.value(values), ""]
    if values.closed:
        pair[2] = pair[1]
    outline.values = [pair[rng.below(3)] for _ in range(3 if rng.chance(0.2) else 2)]
    return outline


def _many_values(outliner: Outliner) -> Outline:
    """Many distinct, dull values and one that matters, which would hide behind a second such."""
    rng, words = outliner.rng, outliner.words
    outline = outliner.focus(outliner.plural)
    values = outline.focus.values
    count = words.size(_VALUES[0], _VALUES[1])
    if values.closed or rng.chance(0.25):
        outline.values = [words.value(values) for _ in range(count)]
        return outline
    stem: str = rng.choice(("", "!", "./", "z", words.usual(values)[:2]))
    outline.values = [stem + str(index) for index in range(1, count)]
    outline.values.insert(count if rng.chance(0.6) else rng.below(count), words.value(values))
    return outline


def _few_values(outliner: Outliner) -> Outline:
    """Values that are related, side by side in one field."""
    rng, words = outliner.rng, outliner.words
    outline = outliner.focus(outliner.plural)
    values = outline.focus.values
    if not values.closed:
        words.palette = palette(words, outline.focus)
        stem = words.usual(values) if rng.chance(0.25) else ""
        outline.values = [stem + rng.choice(words.palette) for _ in range(rng.between(2, 6))]
    return outline


def _long_cluster(outliner: Outliner) -> Outline:
    rng = outliner.rng
    outline = outliner.focus(outliner.clustered)
    switches = outline.focus.stretch.switches
    if switches:
        pool = switches if rng.chance(0.5) else [rng.choice(switches), rng.choice(switches)]
        count = outliner.words.size(_LETTERS[0], _LETTERS[1]) - 1
        outline.letters = outliner.words.letters(pool, count)
    return outline


def _clusters(outliner: Outliner) -> Outline:
    """Several short clusters, which try many letters in many positions."""
    rng = outliner.rng
    outline = Outline(rng.choice(outliner.clustered.places))
    switches = outline.focus.stretch.switches
    if switches:
        outline.flawed = [
            "-" + outliner.words.letters(switches, rng.between(2, 5))
            for _ in range(rng.between(1, 6))
        ]
    return outline


def _many_options(outliner: Outliner) -> Outline:
    """A line of n options tries n² pairs."""
    outline = outliner.command()
    outline.more_options = outliner.some(list(outline.route.own.level.options))
    return outline


def _many_odd_options(outliner: Outliner) -> Outline:
    """Many options with odd values of one sort: the line tries each option with that sort."""
    words = outliner.words
    outline = outliner.command()
    outline.more_options = outliner.some(outline.route.own.valued)
    words.palette = [""] if words.rng.chance(0.2) else palette(words, outline.focus)
    return outline


OutlineStrategy = Callable[[Outliner], Outline]

_STRATEGIES: Final[list[OutlineStrategy]] = [
    _rare_place,
    _rare_place,
    _rare_place,
    _next_example,
    _next_example,
    _next_example,
    _odd_value,
    _odd_value,
    _long_value,
    _twice,
    _many_values,
    _few_values,
    _long_cluster,
    _many_options,
    _many_options,
    _many_odd_options,
    _many_odd_options,
    _edge_value,
    _odd_command,
    _odd_option,
    _word_after_flag,
    _clusters,
    _odd_option,
    _word_after_flag,
]
# Where there are too many options for a line each, those that try many at once come more often.
_BROAD: Final[list[OutlineStrategy]] = [
    _many_options,
    _many_odd_options,
    _clusters,
    _clusters,
] * 4
_STRATEGIES_WHEN_LARGE: Final = _STRATEGIES + _BROAD
