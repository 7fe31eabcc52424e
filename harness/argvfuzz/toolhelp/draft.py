"""A grammar in the making, and its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from argvfuzz.inputs.quoting import printable
from argvfuzz.store.yaml_cases import flow

_MEANINGS = {
    "write_file": "Creates or changes a file",
    "delete_file": "Removes a file or folder",
    "run_program": "Starts a program that the line chooses",
    "network": "Uses the network",
}
_RESERVED = """true false if then else in is like has unmodeled program program_path cwd args
    effects credential_reads"""
_LONGEST_REMARK = 60


@dataclass
class DraftField:
    """An option or an operand."""

    keys: dict[str, object]
    remark: str = ""
    effects: dict[str, str] = field(default_factory=dict)  # Each with the line that showed it.

    @property
    def flags(self) -> list[object]:
        flags = self.keys["flag"]
        return flags if isinstance(flags, list) else [flags]


@dataclass
class DraftTable:
    """An action, or the global options."""

    keys: dict[str, object] = field(default_factory=dict)
    options: dict[str, DraftField] = field(default_factory=dict)
    operands: dict[str, DraftField] = field(default_factory=dict)
    unmodeled: dict[str, str] = field(default_factory=dict)  # Flags, each with the reason.
    effects: dict[str, str] = field(default_factory=dict)


@dataclass
class GrammarDraft:
    program: str
    describes: str
    syntax: dict[str, object] = field(default_factory=dict)
    shared: DraftTable = field(default_factory=DraftTable)
    actions: dict[str, DraftTable] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def add_effect(self, effect: str, cause: str, line: str) -> None:
        """`cause` is an action, a flag or a `<slot>`, or an action and one of those."""
        first, _, rest = cause.partition(" ")
        table = self.actions.get(first, self.shared)
        label = (rest if first in self.actions else first).partition(" ")[0]
        named = [it for it in table.options.values() if label in it.flags]
        named += [it for name, it in table.operands.items() if label == f"<{name}>"]
        actions = [table] if first in self.actions else list(self.actions.values())
        owners: Sequence[DraftField | DraftTable] = named or actions
        for owner in owners:
            owner.effects.setdefault(effect, line)

    def __str__(self) -> str:
        tables = [self.shared, *self.actions.values()]
        fields = [it for t in tables for it in (*t.options.values(), *t.operands.values())]
        effects = {
            *(e for it in fields for e in it.effects),
            *(e for t in tables for e in t.effects),
        }
        top: dict[str, object] = {"format": 3, "version": 1, "name": name_for(self.program, set())}
        top |= {"program": self.program, "describes": self.describes}
        lines = [f"# {_comment(remark)}" for remark in self.remarks]
        lines += [f"{key}: {flow(value)}" for key, value in top.items()]
        lines += [f"syntax: {flow(self.syntax)}"] * bool(self.syntax)
        meanings = _MEANINGS | {
            it: it.replace("_", " ").capitalize() for it in effects - {*_MEANINGS}
        }
        lines += ["effects:", *(f"  {name}: {meaning}" for name, meaning in meanings.items())]
        if shared := list(_table_lines(self.shared, "  ")):
            lines += ["global:", *shared]
        lines.append("shell:")
        for name, table in self.actions.items():
            lines += [f"  {name}:", *_table_lines(table, "    ")]
        return "".join(f"{line}\n" for line in lines)


def name_for(text: str, taken: set[str]) -> str:
    """A name that the format allows and that is not yet taken. It is then taken."""
    stem = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_") or "flag"
    stem = f"n{stem}" if stem[0].isdigit() else stem
    names = (stem + f"_{number}" * (number > 1) for number in range(1, len(taken) + 3))
    name = next(it for it in names if it not in taken and it not in _RESERVED.split())
    taken.add(name)
    return name


def _table_lines(table: DraftTable, indent: str) -> Iterator[str]:
    yield from (f"{indent}{key}: {flow(value)}" for key, value in table.keys.items())
    if table.effects:
        yield from _evidence(table.effects, indent)
        yield f"{indent}adds: {flow(sorted(table.effects))}"
    if table.unmodeled:
        yield f"{indent}unmodeled:"
        yield from (
            f"{indent}  - {flow(it)}  # {_comment(why)}" for it, why in table.unmodeled.items()
        )
    for heading, fields in (("options", table.options), ("operands", table.operands)):
        entries = {name: it for name, it in fields.items() if it.keys or it.effects}
        yield from [f"{indent}{heading}:"] * bool(entries)
        for name, entry in entries.items():
            keys = entry.keys | ({"adds": sorted(entry.effects)} if entry.effects else {})
            remark = entry.remark and f"  # {_comment(entry.remark)[:_LONGEST_REMARK].rstrip()}"
            yield from _evidence(entry.effects, f"{indent}  ")
            yield f"{indent}  {name}: {flow(keys)}{remark}"


def _evidence(effects: dict[str, str], indent: str) -> Iterator[str]:
    return (
        f"{indent}# {name} was seen with: {_comment(effects[name])}" for name in sorted(effects)
    )


def _comment(text: str) -> str:
    return printable(text).replace("\n", " ")
