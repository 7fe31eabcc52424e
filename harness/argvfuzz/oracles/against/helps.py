"""What a program's help says of its options and commands, by which a line's words get names."""

import re
from collections.abc import Callable
from typing import NamedTuple

from argvfuzz.inputs.input import Input
from argvfuzz.oracles.against.side import Answer
from argvfuzz.syntax import helptext
from argvfuzz.syntax.helptext.asking import USUAL_WAYS, best_help

_FLAG = re.compile(r"--?[A-Za-z\d][\w-]*")
_NUMBER = re.compile(r"-[\d.]+")
_DEEPEST = 3


class Page(NamedTuple):
    """The help of one command, with the options of those further out."""

    text: str
    names: dict[str, str]  # For each flag, the longest of its option.
    valued: frozenset[str]
    commands: dict[str, str]  # For each name and alias, the name.
    mentions: frozenset[str]


class Reading(NamedTuple):
    path: tuple[str, ...]  # Of commands.
    flags: tuple[str, ...]  # As they are spelt, but whole.
    names: frozenset[str]
    argv: list[str]  # The same line, with clusters taken apart.


class Helps:
    """A line is named alike in every process, whatever a search has learnt there."""

    def __init__(self, *sides: Callable[[Input], Answer]) -> None:
        """Where the sides disagree about an option, the first counts."""
        self._sides = sides
        self._own: dict[tuple[int, tuple[str, ...]], Page] = {}
        self._pages: dict[tuple[str, ...], Page] = {}

    def of_side(self, side: int, path: tuple[str, ...] = ()) -> Page:
        if (side, path) not in self._own:
            answers = ((way, self._sides[side](Input([*path, way])).text) for way in USUAL_WAYS)
            page = _page(best_help(answers, enough=1)[1])
            outer = self.of_side(side, path[:-1]) if path else None
            if outer and outer.commands == page.commands:  # It has only the one help.
                page = page._replace(commands={})
            self._own[side, path] = _joined(page, outer._replace(commands={})) if outer else page
        return self._own[side, path]

    def page(self, path: tuple[str, ...] = ()) -> Page:
        if path not in self._pages:
            self._pages[path] = _joined(self.of_side(0, path), self.of_side(1, path))
        return self._pages[path]

    def read(self, argv: list[str]) -> Reading:
        path: tuple[str, ...] = ()
        flags, words, rest = dict[str, str](), list[str](), argv[::-1]
        while rest and rest[-1] != "--":
            word, page = rest.pop(), self.page(path)
            if word in page.commands and len(path) < _DEEPEST:
                path += (page.commands[word],)
            elif flag := _flag_in(word, page):
                flags[flag] = page.names.get(flag, flag)
                is_cluster = len(flag) == 2 and flag not in page.valued
                if is_cluster and f"-{word[2:3]}" in page.names:
                    rest.append(f"-{word[2:]}")
                    word = flag
                elif flag in page.valued and flag.startswith(word) and rest:
                    words.append(word)
                    word = word if rest[-1] in page.names else rest.pop()
                    if word is words[-1]:
                        continue
            words.append(word)
        return Reading(path, tuple(flags), frozenset(flags.values()), words + rest[::-1])


def _flag_in(word: str, page: Page) -> str | None:
    flag = word.partition("=")[0]
    if flag in page.names:
        return flag
    if word.startswith("--"):
        whole = {page.names[it] for it in page.names if it.startswith(flag) and flag != "--"}
        return whole.pop() if len(whole) == 1 else flag if _FLAG.fullmatch(flag) else None
    if word[:2] in page.names:
        return word[:2]
    return flag if _FLAG.fullmatch(flag) and not _NUMBER.fullmatch(flag) else None


def _page(text: str) -> Page:
    found = helptext.read(text)
    names = {flag: max(it.flags, key=len) for it in reversed(found.options) for flag in it.flags}
    takes_next = (it for it in found.options if it.value and not it.value.startswith("[="))
    valued = frozenset(flag for it in takes_next for flag in it.flags)
    commands = {name: it.name for it in found.commands for name in (it.name, *it.aliases)}
    return Page(text, names, valued, commands, found.mentions.union(names))


def _joined(first: Page, second: Page) -> Page:
    valued = first.valued | (second.valued - first.names.keys())
    names, commands = second.names | first.names, second.commands | first.commands
    return Page(first.text, names, valued, commands, first.mentions | second.mentions)
