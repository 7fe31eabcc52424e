"""Lines with one flag or letter that the grammar does not declare."""

import string
from typing import Final

from argvfuzz.model.cursor import is_number
from argvfuzz.model.model import Model
from toolgrammar.schema import SWITCHES

_INSERTIONS: Final = 3
_NEAR_MISSES: Final = 7
_LETTERS: Final = 3
VARIANTS: Final = _INSERTIONS + _NEAR_MISSES + _LETTERS

_NOT_UTF8: Final = chr(0xDCFF)  # mypyc refuses a surrogate in a literal.
_ODD_LETTERS: Final = "é7=\n?\u212a\U0001f600 " + _NOT_UTF8
_ODD_NAMES: Final = ("help", "version", "no-", "-", "é", "a b", _NOT_UTF8, "0", "Y")


class Probe:
    """The word at `position` holds the undeclared `flag`, after other letters if `in_cluster`."""

    def __init__(self, argv: list[str], position: int, flag: str, in_cluster: bool) -> None:
        self.argv = argv
        self.position = position
        self.flag = flag
        self.in_cluster = in_cluster


class Probes:
    def __init__(self, model: Model) -> None:
        schema = model.schema
        tables = [schema.globals, *(usage.table for usage in schema.actions)]
        options = [option for table in tables for option in table.options]
        self._single_dash = schema.single_dash
        self._dashless = schema.dashless
        self._numeric = any(option.numeric for option in options)
        self._flags = {flag for option in options for flag in option.flags + option.negations}
        self._flags.update(flag for table in tables for flag in table.unmodeled)
        self._valued = {flag for it in options if it.mode not in SWITCHES for flag in it.flags}
        self._prefixes: set[str] = set()
        if any(table.abbreviations for table in tables):
            long = [flag for flag in self._flags if flag.startswith("--")]
            self._prefixes = {flag[:end] for flag in long for end in range(3, len(flag))}
        self._near_misses: dict[str, list[str]] = {}

        # A grammar has finitely many flags, so both searches end.
        self._long = "--undeclared"
        while self.declares(self._long):
            self._long += "x"
        letters = [it for it in "YZQJ" + string.ascii_letters if not self.declares("-" + it)]
        self._short = "-" + (letters[0] if letters else "\u4e00")
        while self.declares(self._short):
            self._short = "-" + chr(ord(self._short[1]) + 1)
        odd = ["-" + it for it in _ODD_LETTERS] + ["--" + it for it in _ODD_NAMES]
        self._odd = [flag for flag in odd if self._is_probe(flag)] or [self._long]

    def declares(self, flag: str) -> bool:
        """Whether any table has the flag: as a negation, unmodeled, abbreviated or a number too."""
        return flag in self._flags or flag in self._prefixes or (self._numeric and is_number(flag))

    def make(self, argv: list[str], position: int, variant: int) -> Probe | None:
        """One of the `VARIANTS` probes at a position, if it applies to the word there."""
        if variant < _INSERTIONS:
            return self.insert(argv, position, variant)
        if position == len(argv):
            return None
        if variant < _INSERTIONS + _NEAR_MISSES:
            return self._near_miss(argv, position, variant - _INSERTIONS)
        return self._letter(argv, position, variant - _INSERTIONS - _NEAR_MISSES)

    def insert(self, argv: list[str], position: int, variant: int) -> Probe:
        odd = self._odd[(len(argv) + position) % len(self._odd)]
        kind = variant % _INSERTIONS
        flag = self._long if kind == 0 else self._short if kind == 1 else odd
        words = argv.copy()
        words.insert(position, flag)
        return Probe(words, position, flag, False)

    def _is_probe(self, flag: str) -> bool:
        """Whether a word is one undeclared flag, rather than a cluster or a flag with a value."""
        if flag.startswith("--"):
            whole = flag != "--" and "=" not in flag
        else:
            whole = len(flag) == 2 or (self._single_dash and len(flag) > 2 and "=" not in flag)
        return whole and flag.startswith("-") and not self.declares(flag)

    def _near_miss(self, argv: list[str], position: int, choice: int) -> Probe | None:
        """The near miss stands in its flag's place, where the words around it would suit."""
        word = argv[position]
        flag = word.partition("=")[0] if word.startswith("--") else word
        if flag not in self._flags:
            return None
        if flag not in self._near_misses:
            self._near_misses[flag] = [it for it in _misspellings(flag) if self._is_probe(it)]
        misses = self._near_misses[flag]
        if choice >= len(misses):
            return None
        words = argv.copy()
        words[position] = misses[choice] + word[len(flag) :]
        return Probe(words, position, misses[choice], False)

    def _letter(self, argv: list[str], position: int, choice: int) -> Probe | None:
        """The letter goes first, second or last among those that take no value in any table."""
        word = argv[position]
        if self._single_dash or word in ("", "-") or word.startswith("--"):
            return None
        if word.startswith("-"):
            first = last = 1
            while last < len(word) and "-" + word[last] not in self._valued:
                last += 1
        elif self._dashless and position == 0 and not word.startswith("+"):
            first, last = 0, len(word)
        else:
            return None
        offset = last if choice == _LETTERS - 1 else first + choice
        if offset >= last and choice != _LETTERS - 1:
            return None
        words = argv.copy()
        words[position] = word[:offset] + self._short[1] + word[offset:]
        return Probe(words, position, self._short, True)


def _misspellings(flag: str) -> list[str]:
    name = flag.lstrip("-")
    dashes = flag[: len(flag) - len(name)]
    return [
        flag[:-1],
        flag.swapcase(),
        "--" + name[3:] if name.startswith("no-") else "--no-" + name,
        flag + "s",
        ("-" if dashes == "--" else "--") + name
        if dashes != "--" or len(name) == 1
        else "-" + flag,
        dashes + name.replace("-", "_"),
        dashes + name.replace("s", "\u017f").replace("k", "\u212a"),
    ]
