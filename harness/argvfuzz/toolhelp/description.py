"""What a tool's help says about one of its commands."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from argvfuzz.syntax import helptext
from argvfuzz.syntax.helptext.asking import USUAL_WAYS, best_help
from argvfuzz.syntax.helptext.options import Listed, rows
from argvfuzz.toolhelp.tool import Tool
from toolgrammar.schema import Mode

PLACEHOLDERS = ("-NUM", "-opts", "-options")


class Extent(Enum):
    """How many of a command's flags its description lists."""

    ALL = auto()
    PUBLIC = auto()  # Some may be hidden.
    FEW = auto()  # The others are in the program, and in no list.
    UNKNOWN = auto()


@dataclass(frozen=True)
class Description:
    options: tuple[Listed, ...]
    extent: Extent
    mentions: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()  # Long flags that are listed without their letters.

    def listing(self, flag: str) -> list[Listed]:
        return [option for option in self.options if flag in option.flags]

    def aliases(self, flag: str) -> set[str]:
        return {name for option in self.listing(flag) for name in option.flags}

    @property
    def silent(self) -> bool:
        return not self.options and self.extent is Extent.UNKNOWN

    @property
    def flags(self) -> list[str]:
        listed = (flag for it in self.options for flag in it.flags if flag not in PLACEHOLDERS)
        return list(dict.fromkeys(listed))


def from_text(text: str) -> Description:
    found = helptext.read(text)
    options = tuple(_with_usage(option, text) for option in found.options if not option.guessed)
    return Description(options, Extent.PUBLIC if rows(text) else Extent.UNKNOWN, found.mentions)


def _with_usage(option: Listed, text: str) -> Listed:
    """Some rows leave out a value that the usage shows, as in `[--tag <tag>]`."""
    shown = (rf"[\[|]{flag} <|\[{flag} [a-z]+\]" for flag in map(re.escape, option.flags))
    if any(re.search(pattern, text) for pattern in shown):
        return replace(option, modes=option.modes | {Mode.REQUIRED}, arity=None)
    return option


class Help:
    """The descriptions of a tool that has a help."""

    def __init__(self, tool: Tool) -> None:
        self._tool = tool
        self._pages: dict[tuple[str, ...], str] = {}

    def describe(self, command: tuple[str, ...]) -> Description:
        text = self._page(*command, self._way)
        # Some tools answer a command that they lack with the help of the one above it.
        if command and text == self._page(*command[:-1], self._way):
            return from_text("")
        if re.search(r"--help (<[\w|]*\b)?all\b", text):
            text += "\n" + self._page(*command, self._way, "all")
        name = re.escape(self._tool.name)
        if other := re.search(rf"all options with {name} ([a-z]+) --help", text):
            # It passes flags on to another command, and does not say which.
            passed_on = self._page(other[1], self._way)
            return replace(from_text(f"{text}\n{passed_on}"), extent=Extent.UNKNOWN)
        page = re.search(rf'"{name} ([a-z]+)" for a list of global', text)
        shared = self._page(page[1]) if page else ""
        whole = from_text(f"{text}\n{shared}")
        # The global flags are checked once, as the tool's own.
        return replace(whole, options=from_text(text).options) if command else whole

    def read(self, command: tuple[str, ...]) -> helptext.HelpText:
        """A command's help as it stands, with its usage lines and subcommands."""
        return helptext.read(self._page(*command, self._way))

    def version(self) -> str:
        """The words in which the tool states its version, if it does."""
        questions = ["--version"]
        if re.search(r"(?m)^ +version  +\w", self._page(self._way)):
            questions.append("version")
        for question in questions:
            for line in self._page(question).splitlines()[:5]:  # Warnings may come first.
                if stated := re.match(r"(?:\S.*?)?\d(\.|-\d\d-)\d\S*", line):
                    return stated.group()
        return ""

    def abbreviates(self) -> bool:
        """Whether the tool takes the beginning of a long flag for it."""
        version = self._page("--version")
        return version == self._page("--versio") and version != self._page("--versioq")

    def reads_flags_after_operands(self) -> bool:
        return self._page("no-such-file", self._way) == self._page(self._way)

    @cached_property
    def _way(self) -> str:
        """The flag that brings the tool's help."""
        return best_help(((way, self._page(way)) for way in USUAL_WAYS), enough=1)[0]

    def _page(self, *words: str) -> str:
        if words not in self._pages:
            self._pages[words] = self._tool.ask(*words)
        return self._pages[words]
