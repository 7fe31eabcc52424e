"""What a program's help says of the words of a line.

The help is asked for again in each process. So a promise needs no more than the input to be
confirmed, replayed or gated, and it ends when the help no longer makes it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from argvfuzz.inputs.spelling import is_short
from argvfuzz.syntax import helptext
from argvfuzz.syntax.helptext.asking import USUAL_WAYS, best_help
from argvfuzz.syntax.helptext.options import OPTIONAL, REQUIRED, Listed
from argvfuzz.syntax.helptext.usage import Positional
from toolgrammar.schema import Mode

_DEEPEST = 4
_LONGEST_QUOTE = 120
_ENDING_FLAGS = frozenset(("--help", "--version", "--usage", "-?"))


@dataclass(eq=False)
class Page:
    """The help of the program, or of one of its subcommands."""

    path: tuple[str, ...]
    text: str
    summary: str = ""  # What the command further out says of it.

    @cached_property
    def help(self) -> helptext.HelpText:
        return helptext.read(self.text)

    @cached_property
    def options(self) -> dict[str, Listed]:
        return {flag: it for it in reversed(self.help.options) for flag in it.flags}

    @cached_property
    def commands(self) -> dict[str, helptext.ListedCommand]:
        return {name: it for it in self.help.commands for name in (it.name, *it.aliases)}

    @cached_property
    def about(self) -> str:
        """What is said of the command itself: its summary, and the prose before its options."""
        head = re.split(r"\n +-\w|\n +--\w|\n\w[\w ]*:\n", self.text.removeprefix("Usage:\n"))[0]
        prose = (it for it in head.splitlines() if not re.search(r"(?i)^\s*usage|[\[<]", it))
        return "\n".join([self.summary, *prose])

    @cached_property
    def forms(self) -> list[list[Positional]]:
        """The operands of each usage line that has any."""
        forms = (
            [it for it in usage.positionals if it.name not in self.path]
            for usage in self.help.usages
        )
        return list(filter(None, forms))


class Use(NamedTuple):
    """One occurrence of an option."""

    option: Listed
    page: Page
    flag: str
    values: tuple[str, ...]
    start: int  # Its words are `argv[start:stop]`. The letters of a cluster have one start.
    stop: int
    attached: bool

    @property
    def name(self) -> str:
        return max(self.option.flags, key=len)

    @property
    def said(self) -> str:
        return f"{self.option.shown} {self.option.description}"

    @property
    def promise(self) -> str:
        """Where it is described, and how."""
        said = self.option.description or self.option.shown
        said = said if len(said) <= _LONGEST_QUOTE else f"{said[:_LONGEST_QUOTE]}..."
        return f'{" ".join((*self.page.path, "--help"))} says of {self.name}: "{said}"'


class ManualLine(NamedTuple):
    argv: Sequence[str]
    page: Page
    uses: list[Use]
    operands: list[int]  # Their places in the argv.

    def place(self, *details: str) -> str:
        """For a failure of this command."""
        return " ".join((*self.page.path, *details))

    def is_clustered(self, use: Use) -> bool:
        return sum(it.start == use.start for it in self.uses) > 1

    def without(self, *unwanted: Use) -> list[str]:
        argv = list(self.argv)
        for start in sorted({it.start for it in unwanted}, reverse=True):
            sharing = [it for it in self.uses if it.start == start]
            kept = (word for it in sharing if it not in unwanted for word in (it.flag, *it.values))
            argv[start : sharing[-1].stop] = kept
        return argv


class Manual:
    def __init__(self, ask: Callable[[list[str]], str], *, tries_empty_line: bool = True) -> None:
        """`ask` gives all that the program prints for a line."""
        self._ask, self._tries_empty_line = ask, tries_empty_line
        self._pages: dict[tuple[str, ...], Page] = {}
        self._latest: tuple[Sequence[str] | None, ManualLine | None] = None, None

    def read(self, argv: Sequence[str]) -> ManualLine | None:
        """Nothing if the line asks for help, or has a flag that the help doesn't list.

        The search reads any words as the nearest line. A promise holds only for a known one.
        """
        if argv is not self._latest[0]:
            self._latest = argv, self._read(argv)
        return self._latest[1]

    def skim(self, argv: Sequence[str]) -> ManualLine | None:
        """As `read`, but without the flags that the help doesn't list."""
        if (line := self.read(argv)) or not _ENDING_FLAGS.union(["-h"]).isdisjoint(argv):
            return line
        return self._read([word for word in argv if not _is_flag(word)])

    def page(self, path: tuple[str, ...], summary: str = "") -> Page:
        if path not in self._pages:
            # A program that knows neither flag mostly shows its usage for an empty line.
            ways = [*([it] for it in USUAL_WAYS), *[[]] * (self._tries_empty_line and not path)]
            answers = (("", self._ask([*path, *way])) for way in ways)
            self._pages[path] = Page(path, best_help(answers, enough=1)[1], summary)
        return self._pages[path]

    def _read(self, argv: Sequence[str]) -> ManualLine | None:
        pages, uses, operands, at = [self.page(())], list[Use](), list[int](), 0
        while at < len(argv):
            word, page = argv[at], pages[-1]
            if word == "--":
                operands += range(at + 1, len(argv))
                break
            if _is_flag(word):
                found = _uses(pages, argv, at)
                if not found or any(ends_run(it.option) for it in found):
                    return None
                uses += found
                at = found[-1].stop
                continue
            if (command := page.commands.get(word)) and not operands and len(pages) <= _DEEPEST:
                pages.append(self.page((*page.path, command.name), command.description))
            else:
                operands.append(at)
            at += 1
        return ManualLine(argv, pages[-1], uses, operands)


def ends_run(option: Listed) -> bool:
    return not _ENDING_FLAGS.isdisjoint(option.flags)


def is_plain(option: Listed) -> bool:
    """Whether the help leaves no doubt that it takes no value, or just one."""
    one_value = option.modes == REQUIRED and option.arity in (None, 1)
    return not option.guessed and (one_value or not option.value)


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _uses(pages: list[Page], argv: Sequence[str], at: int) -> list[Use]:
    """The options of one word. There are none if any part of it is unknown."""
    uses, word = list[Use](), argv[at]

    def page_of(flag: str) -> Page | None:
        return next((it for it in reversed(pages) if flag in it.options), None)

    while True:
        flag, equals, rest = word.partition("=")
        if not page_of(flag) and is_short(word[:2]):
            flag, equals, rest = word[:2], "", word[2:]
        if (page := page_of(flag)) is None:
            return []
        option = page.options[flag]
        if option.value and (equals or rest):
            return [*uses, Use(option, page, flag, (rest,), at, at + 1, True)]
        values = _values(option, argv[at + 1 :])
        uses.append(Use(option, page, flag, values, at, at + 1 + len(values), False))
        if equals or not re.fullmatch(r"(\w.*)?", rest):
            return []
        if not rest:
            return uses
        word = f"-{rest}"


def _values(option: Listed, following: Sequence[str]) -> tuple[str, ...]:
    if not option.value or option.modes == OPTIONAL:
        return ()
    if option.modes == REQUIRED:
        return tuple(following[: option.arity or 1])
    count = next((at for at, it in enumerate(following) if _is_flag(it)), len(following))
    return tuple(following[: count if Mode.MANY in option.modes else min(count, 1)])
