"""A few related words, for most of one line's values to be taken from."""

from collections.abc import Callable
from typing import Final

from argvfuzz.mutation.argv.routes import RoutePart
from argvfuzz.mutation.argv.words import WordSource
from argvfuzz.mutation.values import SORTS, SYNTAX_WORDS, TWINS, UNSORTED_WORDS


def palette(words: WordSource, place: RoutePart) -> list[str]:
    return _PALETTES[words.rng.below(len(_PALETTES))](words, place)


def _one_word(words: WordSource, place: RoutePart) -> list[str]:
    rng = words.rng
    return [rng.choice(SYNTAX_WORDS) if rng.chance(0.6) else words.odd()]


def _syntax(words: WordSource, place: RoutePart) -> list[str]:
    return list(SYNTAX_WORDS)


def _near_misses(words: WordSource, place: RoutePart) -> list[str]:
    word = words.value(place.values)
    return [word, word, words.bent(word), words.bent(word), word.swapcase()]


def _twins(words: WordSource, place: RoutePart) -> list[str]:
    return list(TWINS[words.rng.below(len(TWINS))])


def _unsorted(words: WordSource, place: RoutePart) -> list[str]:
    return list(UNSORTED_WORDS)


def _one_sort(words: WordSource, place: RoutePart) -> list[str]:
    return list(SORTS[words.rng.below(len(SORTS))])


def _own_words(words: WordSource, place: RoutePart) -> list[str]:
    """The line's own flags and command words, as values."""
    rng, own = words.rng, place.route.own
    found = [word for spelling in own.level.spellings for word in spelling]
    if place.option is not None:
        found += place.option.flags
    if own.options:
        found += own.options[rng.below(len(own.options))].flags
    return [*found, words.vocabulary.program]


def _odd_words(words: WordSource, place: RoutePart) -> list[str]:
    constants = words.vocabulary.constants
    if constants:
        return [words.around(words.rng.choice(constants)) for _ in range(6)]
    return [words.odd(), words.odd()]


_PALETTES: Final[list[Callable[[WordSource, RoutePart], list[str]]]] = [
    _one_word,
    _syntax,
    _near_misses,
    _twins,
    _unsorted,
    _own_words,
    _odd_words,
    _one_sort,
    _one_sort,
]
