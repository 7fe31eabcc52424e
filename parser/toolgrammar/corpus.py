"""Corpus files: command lines, each with the reading that is expected of it."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from toolgrammar.errors import quoted
from toolgrammar.grammar import Grammar
from toolgrammar.library import bundled_grammars, grammars_in
from toolgrammar.loading.document import Document
from toolgrammar.loading.node import Node
from toolgrammar.loading.section import Section, typed
from toolgrammar.reading import Action, Unmodeled, Value
from toolgrammar.schema import Kind, Option, Slot

_READING_KEYS = ("action", "fields", "effects", "commands", "complete")
_PART_KEYS = ("script", "files", "stdin", "env", "before")
_HINT_KEYS = ("build", "frequency", "rejected")
_TARGET_TEXTS = ("grammar", "program", "parser", "policy", "policy_command", "folder")
_TARGET_LISTS = ("forbid", "expect", "path", "samples", "example", "only", "skip")


@dataclass(frozen=True)
class Expected:
    """A reading, as a corpus file writes it. Without an action, nothing is expected."""

    action: str | None = None
    fields: dict[str, Value] = field(default_factory=dict)
    effects: frozenset[str] = frozenset()
    commands: "tuple[tuple[str, Expected], ...] | None" = None  # None is not compared.
    complete: bool = True
    # Unquoted YAML such as `5` or `true` is this text where the field turns out to be a string.
    texts: dict[str, str] = field(default_factory=dict, repr=False, compare=False)


@dataclass(frozen=True)
class Case(Expected):
    argv: list[str] = field(default_factory=list)  # With the program's name.
    # What else the invocation has: `script`, `files`, `stdin`, `env` and `before`.
    parts: dict[str, Any] = field(default_factory=dict)
    hints: dict[str, Any] = field(default_factory=dict)  # For the gate that runs it.
    note: str = ""
    line: int = 0


@dataclass(frozen=True)
class Corpus:
    path: Path
    cases: tuple[Case, ...]
    target: dict[str, Any] | None = None


def load_corpus(path: str | os.PathLike[str]) -> Corpus:
    """Raises GrammarError with every problem in the file."""
    document = Document(str(Path(path)))
    top = Section(document, document.root)
    top.allow(("case", "target"))
    top.require("case")
    cases = tuple(_case(section) for section in top.sections("case"))
    target = _target(top.section("target")) if "target" in top else None
    document.raise_problems()
    return Corpus(Path(path), cases, target)


def grammar_for(corpus_path: str | os.PathLike[str]) -> Path | None:
    """The grammar with a corpus file's stem: beside it, in ../valid or ../grammars, or bundled."""
    path = Path(corpus_path)
    stem = path.stem[:-7] if path.stem.lower().endswith(".corpus") else path.stem
    above = Path(os.path.normpath(path.parent / os.pardir))
    for folder in (path.parent, above / "valid", above / "grammars"):
        if found := grammars_in(folder).get(stem):
            return found
    return bundled_grammars().get(stem)


def mismatch(case: Case, grammar: Grammar) -> str | None:
    """How the grammar's reading of a case differs from the expected one, if it does."""
    if case.argv[0] != grammar.program:
        return f"argv begins with {quoted(case.argv[0])}, not with {quoted(grammar.program)}"
    if case.action is None:
        return None
    return "; ".join(_differences(case, grammar.parse(case.argv[1:]), grammar)) or None


def _case(section: Section) -> Case:
    section.allow(("argv", *_PART_KEYS, *_READING_KEYS, *_HINT_KEYS, "note"))
    section.require("argv")
    if "argv" in section and section.nodes["argv"].value == []:
        section.error("must begin with the program's name.", "argv")
    return Case(
        **vars(_expected(section)),
        argv=list(section.strings("argv")),
        parts=_parts(section),
        hints=_hints(section),
        note=_note(section),
        line=section.line,
    )


def _hints(section: Section) -> dict[str, Any]:
    builds = {name: name for name in ("python", "native", "asan")}
    frequency = section.string("frequency")
    if frequency is not None and not re.fullmatch(r"[1-9]\d{0,2} of [1-9]\d{0,3}", frequency):
        section.wrong_type("frequency", "failures of tries, as in 2 of 10")
    hints = {
        "build": section.choice("build", builds, "python"),
        "frequency": frequency,
        "rejected": section.boolean("rejected"),
    }
    return {key: value for key, value in hints.items() if key in section}


def _note(section: Section) -> str:
    node = section.nodes.get("note")
    return "" if node is None or node.value is None else section.string("note") or ""


def _parts(section: Section) -> dict[str, Any]:
    parts: dict[str, Any] = {
        key: section.string(key) for key in ("script", "stdin") if key in section
    }
    for key in ("files", "env"):
        if (listing := section.section(key)).nodes:
            parts[key] = {name: listing.string(name) for name in listing.nodes}
    if "before" in section and not isinstance(section.nodes["before"].value, list):
        section.wrong_type("before", "a list of command lines")
    elif "before" in section and (lines := cast(list[Node], section.nodes["before"].value)):
        holders = (Node({"before": line}, line.line) for line in lines)
        commands = (Section(section.document, holder, section.path) for holder in holders)
        parts["before"] = [list(command.strings("before")) for command in commands]
    return parts


def _expected(section: Section) -> Expected:
    listing = section.section("fields")
    expected = Expected(
        action=section.string("action"),
        fields={name: _field_value(listing, name) for name in listing.nodes},
        effects=frozenset(section.strings("effects")),
        commands=tuple(map(_command, section.sections("commands")))
        if "commands" in section
        else None,
        complete=section.boolean("complete", True),
        texts={name: str(node.value) for name, node in listing.nodes.items() if node.unquoted},
    )
    says_more = expected.fields or expected.effects or expected.commands or not expected.complete
    if says_more and ("action" not in section or expected.action == "unmodeled"):
        section.error("describes a reading, so it needs an action other than unmodeled.")
    return expected


def _command(section: Section) -> tuple[str, Expected]:
    # Aliases can nest commands far deeper than the text does.
    if section.path.count(".commands[") > 64:
        section.document.report(section.line, "commands nest deeper than the limit of 64.")
        return "", Expected()
    section.allow(("program", *_READING_KEYS))
    section.require("program", "action")
    return section.string("program") or "", _expected(section)


def _field_value(listing: Section, name: str) -> Value:
    value = typed(listing.nodes[name])
    if isinstance(value, list):
        return listing.strings(name)
    if isinstance(value, str) or (isinstance(value, int) and abs(value) < 10**30):
        return value
    listing.wrong_type(name, "true, a count, a string or a list of strings")
    return ""


def _target(section: Section) -> dict[str, Any]:
    target: dict[str, Any] = {}
    for key, node in section.nodes.items():
        looks = "" if key in _TARGET_TEXTS or key == "timeout" else typed(node)
        if key in _TARGET_LISTS or isinstance(looks, list):
            target[key] = list(section.strings(key))
        elif key == "sandbox" or isinstance(looks, bool):
            target[key] = section.boolean(key)
        elif key == "timeout":
            target[key] = _seconds(section, key)
        else:
            target[key] = section.string(key)
    return target


def _seconds(section: Section, key: str) -> float:
    node = section.nodes[key]
    try:
        seconds = float(str(node.value)) if node.unquoted or type(node.value) in (int, float) else 0
    except ValueError:
        seconds = 0
    if not 0 < seconds < float("inf"):
        section.wrong_type(key, "a positive number of seconds")
    return seconds


def _differences(expected: Expected, reading: Action | Unmodeled, grammar: Grammar) -> list[str]:
    if reading.action != expected.action:
        why = f" ({reading.reason})" if isinstance(reading, Unmodeled) else ""
        return [f"action: expected {expected.action}, got {reading.action}{why}"]
    if isinstance(reading, Unmodeled):
        return []
    found = _field_differences(expected, reading, grammar)
    if expected.effects != reading.effects:
        found.append(_differs("effects", sorted(expected.effects), sorted(reading.effects)))
    if expected.complete != reading.complete:
        found.append(_differs("complete", expected.complete, reading.complete))
    if expected.commands is None:
        return found
    wanted, got = [each[0] for each in expected.commands], [each[0] for each in reading.commands]
    if wanted != got:
        return [*found, _differs("commands", wanted, got)]
    for (program, inner), (_, read) in zip(expected.commands, reading.commands, strict=True):
        differences = _differences(inner, read, grammar.inner(program) or grammar)
        found += [f"in {program}, {difference}" for difference in differences]
    return found


def _field_differences(expected: Expected, reading: Action, grammar: Grammar) -> list[str]:
    found = []
    fields = reading.fields
    for name in sorted(expected.fields.keys() | fields.keys()):
        wanted, got = expected.fields.get(name), fields.get(name)
        if isinstance(got, str):
            wanted = expected.texts.get(name, wanted)
        elif isinstance(wanted, tuple) and not _is_list(grammar, reading.action, name):
            wanted = tuple(sorted(wanted))
        if wanted != got or type(wanted) is not type(got):
            found.append(_differs(f"field {name}", wanted, got))
    return found


def _is_list(grammar: Grammar, action: str, name: str) -> bool:
    schema = grammar.schema
    sources: list[Option | Slot] = []
    for usage in schema.actions:
        if usage.name == action:
            sources += [*usage.table.options, *usage.slots]
            sources += schema.globals.options if usage.takes_globals else ()
    return any(source.name == name and source.kind is Kind.LIST for source in sources)


def _differs(what: str, wanted: object, got: object) -> str:
    shown = ["the default" if value is None else json.dumps(value) for value in (wanted, got)]
    return f"{what}: expected {shown[0]}, got {shown[1]}"
