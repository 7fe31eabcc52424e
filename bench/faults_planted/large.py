"""A large real grammar in format 1: the bundled git, without what only later formats can say."""

import functools
import json
from pathlib import Path
from typing import Any

import toolgrammar
from toolgrammar.schema import Entry, Mode, Option, Rules, Separator, Slot, Usage

_MODES = {Mode.COUNT: "none", Mode.BOOLEAN_ATTACHED: "boolean", Mode.UNTIL: "many"}


def write_git_in_format_1(path: Path) -> None:
    path.write_text(_document())


@functools.cache
def _document() -> str:
    schema = toolgrammar.load("git").schema
    top = {"format": 1, "version": 1, "name": "git", "program": "git", "effects": schema.effects}
    shell = {usage.name: _action(usage) for usage in schema.actions}
    shared = {"options": _options(schema.globals.options)}
    return json.dumps(top | {"global": shared, "shell": shell})


def _action(usage: Usage) -> dict[str, Any]:
    left = [_slot(slot) for slot in usage.slots if not slot.right]
    right = [_slot(slot) for slot in usage.slots if slot.right]
    separator = {Separator.NONE: [], Separator.SOFT: ["[--]"], Separator.HARD: ["--"]}
    start = ["git", *["[global options]"] * usage.takes_globals, *usage.spellings[0], "[options]"]
    return {
        "usage": " ".join(start + left + separator[usage.separator] + right),
        "aliases": [" ".join(spelling) for spelling in usage.spellings[1:]],
        "adds": usage.adds,
        "options_first": usage.options_first,
        "options": _options(usage.table.options),
        "operands": {slot.name: _rules(slot.rules) | {"rest": slot.rest} for slot in usage.slots},
    }


def _slot(slot: Slot) -> str:
    text = f"<{slot.name}>{'...' * slot.variadic}"
    return text if slot.required else f"[{text}]"


def _options(options: tuple[Option, ...]) -> dict[str, Any]:
    return {
        it.name: _rules(it.rules)
        | {"flag": it.flags, "value": _MODES.get(it.mode, it.mode.value), "repeated": it.repeated}
        for it in options
        if it.flags
    }


def _rules(rules: Rules) -> dict[str, Any]:
    keys = ("like", "not_like", "adds", "removes", "unmodeled")
    own, *when = [
        {key: getattr(entry, key) for key in keys if getattr(entry, key) and _fits(entry)}
        for index, entry in enumerate(rules.entries)
        if _fits(entry) or index == 0
    ]
    case = {"case": "insensitive"} if rules.insensitive and when else {}
    return own | case | {"when": when}


def _fits(entry: Entry) -> bool:
    if entry.with_any or entry.without or entry.except_in:
        return False
    if entry.not_like and (entry.removes or (entry.unmodeled and not entry.like)):
        return False
    return not any("*" in pattern for pattern in entry.not_like)
