"""The differences between a grammar and a tool's descriptions, and what they leave open."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from argvfuzz import sandbox
from argvfuzz.argv.quoting import printable
from argvfuzz.errors import UserError
from argvfuzz.installed import layout
from argvfuzz.installed.description import Description, Extent, Help
from argvfuzz.installed.git import GitHelp
from argvfuzz.installed.layout import Listed
from argvfuzz.installed.scope import Scope, scopes
from argvfuzz.installed.tool import Tool
from toolgrammar import Grammar
from toolgrammar.schema import Mode, Option


@dataclass(frozen=True)
class Comparison:
    tool: str  # With its version.
    differences: list[str]
    unchecked: list[str]


def compare(grammar: Grammar) -> Comparison:
    """Compare the grammar with the program of its name on PATH, which only describes itself."""
    program = grammar.program
    path = shutil.which(program)
    if path is None:
        raise UserError(f"{grammar.path}: {program} is not on PATH. Install it to compare the two.")
    if reason := sandbox.unavailable():
        raise UserError(f"Can't ask {program} for its help, which is only done confined: {reason}.")
    with tempfile.TemporaryDirectory(prefix="argvfuzz-") as scratch:
        tool = Tool(program, Path(path).absolute(), Path(scratch))
        source = GitHelp(tool) if program == "git" else Help(tool)
        title = _title(program, source.version())
        commands = scopes(grammar.schema)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            described = list(pool.map(source.describe, [scope.command for scope in commands]))
        pairs = {
            frozenset(row.flags) for each in described for row in each.options if row.flags[1:]
        }
        checks = [_Check(tool, *each, pairs) for each in zip(commands, described, strict=True)]
        differences = [line for check in checks for line in check.differences()]
        unchecked = [
            line for check in checks if check.described.options for line in check.unchecked()
        ]
    if silent := [check.name for check in checks if not check.described.options]:
        unchecked.append(f"no flags were found in the help of {', '.join(silent)}")
    if any(scope.abbreviations for scope in commands):
        unchecked.append(f"{program}: its help does not say whether it takes abbreviations")
    return Comparison(title, [*map(printable, differences)], [*map(printable, unchecked)])


def _title(program: str, version: str) -> str:
    if not version:
        return f"{program} (version unknown)"
    version = printable(version)
    return version if program.lower() in version.lower() else f"{program} ({version})"


@dataclass(frozen=True)
class _Check:
    """One command, as the grammar has it and as the tool describes it."""

    tool: Tool
    scope: Scope
    described: Description
    pairs: set[
        frozenset[str]
    ]  # The letters and long flags that any of the commands lists together.

    def differences(self) -> Iterator[str]:
        for option, flag in self._unlisted():
            if not self._may_exist(option, flag):
                yield f"{self.name}: {flag} is in the grammar, but the tool does not list it"
        for option, flag, shown in self._misfits():
            if not _fits(option, self._in_manual(flag)):
                mode = _mode(option)
                yield f'{self.name}: {flag} has {mode} in the grammar, but the tool shows "{shown}"'
        known = self.scope.meanings
        if lacking := [flag for flag in self.described.flags if flag not in known]:
            yield f"{self.name}: the grammar lacks {', '.join(lacking)}"
        if self.scope.abbreviations:
            yield from self._ambiguities().values()

    def unchecked(self) -> Iterator[str]:
        hidden = [
            flag
            for option, flag in self._unlisted()
            if "--help" not in option.flags and self._may_exist(option, flag)
        ]
        doubts = {
            "not listed in its help, but may exist": hidden,
            "the help disagrees with the grammar, but the manual agrees": [
                flag for option, flag, _ in self._misfits() if _fits(option, self._in_manual(flag))
            ],
            "the help does not show whether a value is needed": [
                flag
                for option in self.scope.own
                for flag in option.flags
                if any({Mode.REQUIRED, Mode.OPTIONAL} <= row.modes for row in self._listing(flag))
            ],
        }
        for doubt, flags in doubts.items():
            if flags:
                yield f"{self.name}: {doubt}: {_some(flags)}"

    @property
    def name(self) -> str:
        return " ".join([self.tool.name, *self.scope.command])

    def _listing(self, flag: str) -> list[Listed]:
        return self.described.listing(flag)

    def _unlisted(self) -> Iterator[tuple[Option, str]]:
        for option in self.scope.own:
            for flag in (*option.flags, *option.negations):
                if not self._listing(flag):
                    yield option, flag

    def _may_exist(self, option: Option, flag: str) -> bool:
        """Whether anything speaks for a flag that the help does not list."""
        extent = self.described.extent
        if extent is Extent.SOME or flag == "--help" or flag in self.described.mentions:
            return True
        if extent is Extent.ALL:
            return len(flag) == 2 and not self.described.hidden.isdisjoint(option.flags)
        if not re.match(r"-.", flag):  # An operator of find's, such as "(".
            return True
        # Help lists one of --x and --no-x, where the other is implied.
        if option.negations and self._listing(_opposite(flag)):
            return True
        hidden = [name for name in option.flags if not self._listing(name)]
        # A command may keep, unlisted, an option that its siblings list: cargo update -p.
        if frozenset(hidden) in self.pairs and self.scope.command:
            return True
        names = hidden if len(flag) == 2 else [flag]  # A hidden flag hides its letter too.
        if any(map(self.tool.holds, names)) or self._in_manual(flag):
            return True
        return flag.startswith("--no-") and flag in layout.mentions(self._manual)

    def _misfits(self) -> Iterator[tuple[Option, str, str]]:
        """The flags whose value the help shows otherwise, with what it shows."""
        for option in self.scope.own:
            if "--help" in option.flags and option.mode is Mode.OPTIONAL_NEXT:
                continue  # Whatever value it shows, it has just answered without one.
            for flag in option.flags:
                rows = self._listing(flag)
                if rows and not _fits(option, rows):
                    yield option, flag, rows[0].shown

    def _in_manual(self, flag: str) -> list[Listed]:
        """The manual's entries for a flag. One such as -newerXY stands for a family."""
        return [
            row
            for row in self._manual_rows
            for name in row.flags
            if name == flag or _in_family(flag, name)
        ]

    @cached_property
    def _manual(self) -> str:
        """A second opinion where the help leaves room for one. It never adds a difference."""
        return "" if self.described.extent is Extent.ALL else self.tool.manual(self.scope.command)

    @cached_property
    def _manual_rows(self) -> list[Listed]:
        return layout.rows(self._manual)

    def _ambiguities(self) -> dict[str, str]:
        found: dict[str, str] = {}
        meanings = self.scope.meanings
        listed = self.described.flags
        for flag, meaning in meanings.items():
            if meaning is None or not flag.startswith("--") or flag not in listed:
                continue
            aliases = {name for row in self._listing(flag) for name in row.flags}
            prefix = _shortest_abbreviation(flag, meanings)
            if prefix is None or prefix in listed:
                continue
            if rivals := [
                name for name in listed if name.startswith(prefix) and name not in aliases
            ]:
                found[prefix] = (
                    f"{self.name}: the grammar reads {prefix} as {flag}, "
                    f"but to the tool it is ambiguous with {_some(rivals)}"
                )
        return found


def _shortest_abbreviation(flag: str, meanings: dict[str, str | None]) -> str | None:
    others = [name for name, meaning in meanings.items() if meaning != meanings[flag]]
    for length in range(len("--x"), len(flag)):
        prefix = flag[:length]
        if prefix not in meanings and not any(name.startswith(prefix) for name in others):
            return prefix
    return None


def _fits(option: Option, rows: list[Listed]) -> bool:
    modes = {mode for row in rows for mode in row.modes}
    if len(rows) > 1 and {Mode.NONE, Mode.REQUIRED} <= modes:  # Listed with a value and without.
        modes.add(Mode.OPTIONAL)
    if option.mode is Mode.REQUIRED and all(row.arity not in (None, option.arity) for row in rows):
        return False
    return option.mode in modes


def _mode(option: Option) -> str:
    if option.mode is Mode.NONE:
        return "no value"
    arity = f" and arity {option.arity}" if option.arity > 1 else ""
    return f"value: {option.mode.value}{arity}"


def _opposite(flag: str) -> str:
    return flag.replace("--no-", "--", 1) if flag.startswith("--no-") else f"--no-{flag[2:]}"


def _in_family(flag: str, name: str) -> bool:
    family = re.fullmatch(r"(-[a-z]+)[A-Z]+", name)
    return family is not None and flag.startswith(family[1]) and len(flag) == len(name)


def _some(flags: list[str], most: int = 8) -> str:
    rest = f" and {len(flags) - most} more" if len(flags) > most else ""
    return ", ".join(flags[:most]) + rest
