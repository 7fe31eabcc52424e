"""Operators for the faults of compiled programs: sizes, counts, and many options at once."""

import re
from collections.abc import Sequence

from argvfuzz.mutation.argv.mutator import ArgvMutator, Operator
from argvfuzz.mutation.values import SIZES
from argvfuzz.rng import Rng

_LENGTHS = (9, 17, 33, 65, 130, 260, 260, 520, 1030, 1030, 2100, 4200, 8300)
_FILLERS = ("a", "a", "A", "1", "/", "%s", "%n", ",", " ", ".", "\\", "a,", "a/", "../", "é", "\t")
_COUNTS = (2, 3, 5, 9, 11, 17, 21, 33, 65, 130, 260)
_SEPARATORS = (",", ",", ":", "=", "-", "x", "+", "/", ".", " ", "")
_NUMBER = re.compile(r"\d+")
_MOST_GROUPS = 3000
_MOST_WORDS = 700


def long_text(rng: Rng, own: str = "") -> str:
    filler = own if own and rng.chance(0.4) else rng.choice(_FILLERS)
    size = rng.choice(_LENGTHS) - rng.below(4)
    return (filler * (size // len(filler) + 1))[:size]


class SizeOperators:
    def __init__(self, tokens: Sequence[str], keywords: Sequence[str]) -> None:
        """`tokens` are the program's short strings, and `keywords` those that it compares."""
        self.tokens, self.keywords = tokens, keywords
        self._groups: dict[str, list[list[str]]] = {}  # Options that worked, by their flags.
        self._kinds: list[list[list[str]]] = []
        self._known: set[tuple[str, ...]] = set()

    def all(self) -> list[Operator]:
        return [
            *[self._add_groups] * 7,
            *[_add_options] * 2,
            *[_change_number] * 3,
            *[self._use_token] * 3,
            *[self._extend_value] * 2,
            *[_lengthen] * 2,
            _repeat_group,
            _cut_word,
            self._swap_value,
        ]

    def note(self, words: Sequence[str], operands: Sequence[str]) -> None:
        """Take the options out of a line that was accepted."""
        for group in _groups_of([it for it in words if it not in operands]):
            if tuple(group) not in self._known and len(self._known) < _MOST_GROUPS:
                self._known.add(tuple(group))
                name = re.match(r"--[^=]*|-?.?", group[0], re.DOTALL)
                kind = self._groups.setdefault(name[0] if name else "", [])
                if not kind:
                    self._kinds.append(kind)
                kind.append(group)

    def _group(self, rng: Rng) -> list[str]:
        return rng.choice(rng.choice(self._kinds)) if self._kinds else []

    def _add_groups(self, mutator: ArgvMutator, words: list[str]) -> None:
        rng = mutator.rng
        for _ in range(1 + rng.below(1 << rng.below(4))):
            at = _between_groups(mutator, words)
            words[at:at] = self._group(rng)

    def _token(self, rng: Rng) -> str:
        tokens = self.keywords if self.keywords and rng.chance(0.5) else self.tokens
        return rng.choice(tokens) if tokens else "a"

    def _use_token(self, mutator: ArgvMutator, words: list[str]) -> None:
        rng, at = mutator.rng, mutator.place(words)
        head, value = _split(words[at])
        token, roll = self._token(rng), rng.below(5)
        if roll == 0:
            words.insert(_between_groups(mutator, words), token)
        else:
            cut = rng.between(0, len(value))
            words[at] = head + (token if roll < 3 else value[:cut] + token + value[cut:])

    def _extend_value(self, mutator: ArgvMutator, words: list[str]) -> None:
        """Values are often lists, pairs or ranges."""
        rng, at = mutator.rng, mutator.place(words)
        value, separator = _split(words[at])[1], rng.choice(_SEPARATORS)
        for _ in range(rng.choice((1, 1, 1, 1, 2, 3, 20))):
            part = rng.choice((value[:40], rng.choice(SIZES), self._token(rng), ""))
            words[at] += separator + part

    def _swap_value(self, mutator: ArgvMutator, words: list[str]) -> None:
        at, group = mutator.place(words), self._group(mutator.rng)
        words[at] = _split(words[at])[0] + (_split(group[-1])[1] if group else "")


def _groups_of(words: Sequence[str]) -> list[list[str]]:
    """Each flag with the word that follows it, if that is no flag; and each other word."""
    groups: list[list[str]] = []
    for word in words:
        is_value = groups and len(groups[-1]) == 1 and groups[-1][0].startswith("-")
        if is_value and not re.match(r"--?[^\d.]", word) and "=" not in groups[-1][0]:
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def _between_groups(mutator: ArgvMutator, words: list[str]) -> int:
    """A place that parts no flag from its value: mostly before the operands."""
    rng, start = mutator.rng, min(mutator.tail, len(words))
    if rng.chance(0.5):
        return start
    at = rng.between(start, len(words))
    option = mutator.option_for(words[at - 1]) if at else None
    return at - 1 if option and option.values.usual and at > start else at


def _split(word: str) -> tuple[str, str]:
    """A word's flag, if it has one, and the rest."""
    if word.startswith("--"):
        flag, _, value = word.partition("=")
        return flag + "=", value
    return (word[:2], word[2:]) if word.startswith("-") else ("", word)


def _add_options(mutator: ArgvMutator, words: list[str]) -> None:
    for _ in range(mutator.rng.between(1, 3)):
        mutator.insert_option(mutator.route.own, words, _between_groups(mutator, words))


def _change_number(mutator: ArgvMutator, words: list[str]) -> None:
    rng = mutator.rng
    numbers = [(at, it) for at, word in enumerate(words[:40]) for it in _NUMBER.finditer(word[:80])]
    number = rng.choice(SIZES)
    if numbers and rng.chance(0.85):
        at, found = rng.choice(numbers)
        words[at] = words[at][: found.start()] + number + words[at][found.end() :]
    else:
        at = mutator.place(words)
        words[at] = (_split(words[at])[0] or words[at][: rng.below(2)]) + number


def _lengthen(mutator: ArgvMutator, words: list[str]) -> None:
    rng, at = mutator.rng, mutator.place(words)
    if mutator.option_for(words[at]) and at + 1 < len(words) and rng.chance(0.8):
        at += 1
    head, value = _split(words[at])
    cut = rng.choice((0, len(value), rng.between(0, len(value))))
    words[at] = head + value[:cut] + long_text(rng, value) + value[cut:] * rng.chance(0.7)


def _repeat_group(mutator: ArgvMutator, words: list[str]) -> None:
    groups = _groups_of(words[mutator.tail :]) or [words]
    group, at = mutator.rng.choice(groups), _between_groups(mutator, words)
    if len(words) < _MOST_WORDS and sum(map(len, group)) < 100:
        words[at:at] = group * mutator.rng.choice(_COUNTS)


def _cut_word(mutator: ArgvMutator, words: list[str]) -> None:
    rng, at = mutator.rng, mutator.place(words)
    head, value = _split(words[at])
    cut = rng.below(len(value)) if rng.chance(0.7) else 0
    words[at] = head + (value[:cut] if rng.chance(0.7) else value[cut:])
