"""The manuals of two programs together, by which the words of any line get names.

`Manual.read` refuses a line with a flag that the help doesn't list. A difference between two
programs needs a name whatever its line, so here such flags and abbreviations are read too.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from argvfuzz.syntax.manual import Manual, Page

_FLAG = re.compile(r"--?[A-Za-z\d][\w-]*")
_NUMBER = re.compile(r"-[\d.]+")
_DEEPEST = 3


class Index(NamedTuple):
    """The names in the help of one command, with the options of those further out."""

    text: str
    names: dict[str, str]  # For each flag, the longest of its option.
    valued: frozenset[str]
    commands: dict[str, str]  # For each name and alias, the name.
    mentions: frozenset[str]


class NamedLine(NamedTuple):
    path: tuple[str, ...]  # Of commands.
    flags: tuple[str, ...]  # As they are spelt, but whole.
    names: frozenset[str]
    argv: list[str]  # The same line, with clusters taken apart.
    spans: list[tuple[int, int]]  # Where in that each option stands, with its value.
    values: dict[str, str]  # For each value, the name of its option.


class TwoManuals:
    """A line is named alike in every process, whatever a search has learnt there."""

    def __init__(self, *sides: Callable[[list[str]], str]) -> None:
        """Where the sides disagree about an option, the first counts."""
        self._manuals = [Manual(ask, tries_empty_line=False) for ask in sides]
        self._own: dict[tuple[int, tuple[str, ...]], Index] = {}
        self._shared: dict[tuple[str, ...], Index] = {}

    def of_side(self, side: int, path: tuple[str, ...] = ()) -> Index:
        if (side, path) not in self._own:
            own = _index(self._manuals[side].page(path))
            outer = self.of_side(side, path[:-1]) if path else None
            if outer and outer.commands == own.commands:  # It has only the one help.
                own = own._replace(commands={})
            self._own[side, path] = _joined(own, outer._replace(commands={})) if outer else own
        return self._own[side, path]

    def of_both(self, path: tuple[str, ...] = ()) -> Index:
        if path not in self._shared:
            self._shared[path] = _joined(self.of_side(0, path), self.of_side(1, path))
        return self._shared[path]

    def read(self, argv: list[str]) -> NamedLine:
        path: tuple[str, ...] = ()
        flags, words, rest = dict[str, str](), list[str](), argv[::-1]
        spans, values = list[tuple[int, int]](), dict[str, str]()
        while rest and rest[-1] != "--":
            word, index, start = rest.pop(), self.of_both(path), len(words)
            words.append(word)
            if word in index.commands and len(path) < _DEEPEST:
                path += (index.commands[word],)
            elif flag := _flag_in(word, index):
                flags[flag] = name = index.names.get(flag, flag)
                if flag not in index.valued:
                    if len(flag) == 2 and f"-{word[2:3]}" in index.names:
                        rest.append(f"-{word[2:]}")
                        words[-1] = flag
                elif not flag.startswith(word):
                    values[word[2:] if len(flag) == 2 else word.partition("=")[2]] = name
                elif rest and rest[-1] not in index.names:
                    words.append(rest.pop())
                    values[words[-1]] = name
                spans.append((start, len(words)))
        names = frozenset(flags.values())
        return NamedLine(path, tuple(flags), names, words + rest[::-1], spans, values)


def _flag_in(word: str, index: Index) -> str | None:
    flag = word.partition("=")[0]
    if flag in index.names:
        return flag
    if word.startswith("--"):
        whole = {index.names[it] for it in index.names if it.startswith(flag) and flag != "--"}
        return whole.pop() if len(whole) == 1 else flag if _FLAG.fullmatch(flag) else None
    if word[:2] in index.names:
        return word[:2]
    return flag if _FLAG.fullmatch(flag) and not _NUMBER.fullmatch(flag) else None


def _index(page: Page) -> Index:
    names = {flag: max(it.flags, key=len) for flag, it in page.options.items()}
    takes_next = (it for it in page.help.options if it.value and not it.value.startswith("[="))
    valued = frozenset(flag for it in takes_next for flag in it.flags)
    commands = {name: it.name for name, it in page.commands.items()}
    return Index(page.text, names, valued, commands, page.help.mentions.union(names))


def _joined(first: Index, second: Index) -> Index:
    valued = first.valued | (second.valued - first.names.keys())
    names, commands = second.names | first.names, second.commands | first.commands
    return Index(first.text, names, valued, commands, first.mentions | second.mentions)
