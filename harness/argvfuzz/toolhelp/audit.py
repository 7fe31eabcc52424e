"""The differences in one command between a grammar and a description, and what is left open."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from argvfuzz.inputs.quoting import abridged
from argvfuzz.syntax.helptext import options as layout
from argvfuzz.syntax.helptext.options import Listed
from argvfuzz.toolhelp.description import Description, Extent
from argvfuzz.toolhelp.scope import CommandOptions
from argvfuzz.toolhelp.tool import Tool
from toolgrammar.schema import SWITCHES, Mode, Option

_MOST_NAMED = 8


@dataclass(frozen=True)
class Audit:
    tool: Tool
    scope: CommandOptions
    described: Description
    # The sets of flags, such as -p and --package, that sibling commands list as one option.
    siblings: frozenset[frozenset[str]]

    @property
    def name(self) -> str:
        return " ".join([self.tool.name, *self.scope.command])

    def differences(self) -> list[str]:
        kinds = (self._absent(), self._other_modes(), self._lacking(), self._ambiguities())
        return [f"{self.name}: {line}" for kind in kinds for line in kind]

    def unchecked(self) -> list[str]:
        if self.described.silent:
            return []
        doubts = {
            "not in its help, but may exist": [
                flag for option, flag in self._unlisted() if self._may_exist(option, flag)
            ],
            "its help and its manual disagree on the value": [
                flag for option, flag in self._misfits() if self._manual_agrees(option, flag)
            ],
            "its help does not show whether a value is needed": [
                flag
                for option in self.scope.own
                for flag in option.flags
                for row in self.described.listing(flag)[:1]
                if {Mode.REQUIRED, Mode.OPTIONAL} <= row.modes
            ],
        }
        return [
            f"{self.name}: {doubt}: {abridged(flags, _MOST_NAMED)}"
            for doubt, flags in doubts.items()
            if flags
        ]

    def _absent(self) -> Iterator[str]:
        for option, flag in self._unlisted():
            if not self._may_exist(option, flag):
                yield f"{flag} is in the grammar, but the tool does not list it"

    def _other_modes(self) -> Iterator[str]:
        for option, flag in self._misfits():
            if not self._manual_agrees(option, flag):
                shown = self.described.listing(flag)[0].shown
                yield f'{flag} has {_mode(option)} in the grammar, but the tool shows "{shown}"'

    def _lacking(self) -> Iterator[str]:
        # A grammar need not read a request for help.
        known = {*self.scope.meanings, *self.described.aliases("--help")}
        flags = [flag for flag in self.described.flags if not self._is_summary(flag)]
        if lacking := [flag for flag in flags if flag not in known]:
            yield f"the grammar lacks {', '.join(lacking)}"

    def _is_summary(self, flag: str) -> bool:
        """Whether it stands for several flags, as --TYPE-format does, or -abc beside -a and -b."""
        if flag.startswith("--"):
            return re.match("--[A-Z]{2,}-[a-z]", flag) is not None
        return len(flag) > 2 and all(f"-{letter}" in self.scope.meanings for letter in flag[1:])

    def _ambiguities(self) -> Iterator[str]:
        listed = self.described.flags
        for prefix, flag in self.scope.shortest_abbreviations().items():
            rivals = [name for name in listed if name.startswith(prefix)]
            rivals = [name for name in rivals if name not in self.described.aliases(flag)]
            if rivals and flag in listed and prefix not in listed:
                yield (
                    f"the grammar reads {prefix} as {flag}, "
                    f"but to the tool it is ambiguous with {abridged(rivals, _MOST_NAMED)}"
                )

    def _unlisted(self) -> Iterator[tuple[Option, str]]:
        for option in self.scope.own:
            if "--help" in option.flags and not self.described.listing("--help"):
                continue  # Many tools take it without saying so.
            for flag in (*option.flags, *option.negations):
                if not self.described.listing(flag):
                    yield option, flag

    def _misfits(self) -> Iterator[tuple[Option, str]]:
        """The flags whose value the help shows otherwise."""
        for option in self.scope.own:
            if "--help" in option.flags and option.mode is Mode.OPTIONAL_NEXT:
                continue  # Whatever value it shows, it has just answered without one.
            for flag in option.flags:
                rows = self.described.listing(flag)
                if option.mode in SWITCHES and any(row.may_be_switch(flag) for row in rows):
                    continue
                is_shown = not rows or _fits(option, rows) or self._is_shown_so(option, flag)
                if not is_shown and not self._proves_optional(option, flag):
                    yield option, flag

    def _proves_optional(self, option: Option, flag: str) -> bool:
        """Whether the tool does without the value, though its help shows one: wget's --backups."""
        if option.mode is not Mode.OPTIONAL or not self._leaves_next_word(flag):
            return False
        # Some tools answer --help wherever it stands, even as a flag's value.
        controls = (it.flags[-1] for it in self.scope.own if it.mode is Mode.REQUIRED)
        control = next(filter(self.described.listing, controls), None)
        return control is not None and not self._leaves_next_word(control)

    def _leaves_next_word(self, flag: str) -> bool:
        """It does if --help after it is answered, or changes nothing in a complaint about it."""
        command, ask = self.scope.command, self.tool.ask
        said = ask(*command, flag, "--help")
        return bool(said) and (
            said == ask(*command, "--help") or (flag in said and said == ask(*command, flag))
        )

    def _is_shown_so(self, option: Option, flag: str) -> bool:
        """A row may show more than its modes say: `-c, -C NUM, --context[=NUM]`, `-j [N]`."""
        rows = [row for name in option.flags for row in self.described.listing(name)]
        if option.mode is Mode.OPTIONAL_NEXT:
            return any(f"{name} [" in row.shown for row in rows for name in option.flags)
        if option.mode is not Mode.REQUIRED or option.arity > 1 or len(flag) > 2:
            return False
        # Without a comma after it, a letter is cut off from its long flag and their value.
        is_cut_off = self.described.listing(flag)[0].shown == flag
        shown = rf"{re.escape(flag)} [A-Z]|--[\w-]+=" if is_cut_off else rf"{re.escape(flag)} [A-Z]"
        return any(re.search(shown, row.shown + " " + row.description[:40]) for row in rows)

    def _may_exist(self, option: Option, flag: str) -> bool:
        """Whether anything speaks for a flag that the help does not list."""
        described, letter = self.described, len(flag) == 2
        if described.extent is Extent.UNKNOWN or flag in described.mentions:
            return True
        if described.extent is Extent.ALL:
            return letter and not described.hidden.isdisjoint(option.flags)
        if described.extent is Extent.FEW:
            return letter or self.tool.holds(flag.removeprefix("--no-").lstrip("-"))
        unlisted = [name for name in option.flags if not described.listing(name)]
        return bool(
            not flag.startswith("-")  # An operator of find's, such as "(".
            or (option.negations and described.listing(_opposite(flag)))
            or frozenset(unlisted) in self.siblings  # cargo update keeps -p and hides it.
            or any(map(self._compiled_in, unlisted if letter else [flag]))
            or (letter and self._is_hidden_letter(flag))
            or self._in_manual(flag)
            or ((letter or flag.startswith("--no-")) and flag in layout.mentions(self._manual))
            or (
                letter and option.mode is Mode.OPTIONAL and self.tool.holds(f"{flag[1]}::")
            )  # getopt's
        )

    def _is_hidden_letter(self, flag: str) -> bool:
        """Whether getopt is told of it, or it is mentioned in a pair such as `-nv`."""
        listed = {it for it in self.described.flags if len(it) == len("-x")}
        if flag in self.tool.letters_beside(listed):
            return True
        mentioned = self.described.mentions | layout.mentions(self._manual)
        return any(len(it) == len("-xy") and flag[1] in it and it[1] != "-" for it in mentioned)

    def _compiled_in(self, flag: str) -> bool:
        """Whether a long flag is a C string of the program, with its dashes or without."""
        strings = (f"{flag}\0", f"\0{flag[2:]}\0")
        return flag.startswith("--") and any(map(self.tool.holds, strings))

    def _manual_agrees(self, option: Option, flag: str) -> bool:
        return _fits(option, [row for row in self._in_manual(flag) if row.modes != layout.ANY_MODE])

    def _in_manual(self, flag: str) -> list[Listed]:
        """The manual's first entry for a flag. Later ones tend to be remarks."""
        rows = self._manual_entries
        return [row for row in rows if any(_stands_for(name, flag) for name in row.flags)][:1]

    @cached_property
    def _manual(self) -> str:
        """A second opinion where the help leaves room for one. It never adds a difference."""
        return "" if self.described.extent is Extent.ALL else self.tool.manual(self.scope.command)

    @cached_property
    def _manual_entries(self) -> list[Listed]:
        return layout.entries(self._manual)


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


def _stands_for(entry: str, flag: str) -> bool:
    """An entry such as -newerXY stands for a family of flags."""
    family = re.fullmatch(r"(-[a-z]+)[A-Z]+", entry)
    return flag.startswith(family[1]) and len(flag) == len(entry) if family else flag == entry
