"""Adds to the text of a TOML corpus file, and leaves the rest as it is."""

import json
from collections.abc import Mapping
from typing import Any

import tomlkit

from argvfuzz.errors import UserError
from argvfuzz.store.edit import line_end_of
from argvfuzz.store.yaml_cases import visible


def added(text: str, index: int | None, keys: Mapping[str, Any]) -> str:
    """The text with the keys added to the case at `index`, or as a new last case."""
    document: Any = tomlkit.parse(text)
    cases, line_end = document["case"], line_end_of(text)
    if isinstance(cases, tomlkit.items.Array):
        old = {} if index is None else cases[index].unwrap()
        table = tomlkit.value(_value({**old, **keys}))
        if index is None:
            cases.append(table)
        else:
            cases[index] = table
        return str(document.as_string())
    lines = "".join(f"{key} = {_value(value)}{line_end}" for key, value in keys.items())
    if index is None:
        return f"{text}{line_end}[[case]]{line_end}{lines}"
    for key, value in tomlkit.parse(lines).items():
        cases[index].add(key, value)
    return str(document.as_string())


def _value(value: object) -> str:
    """tomlkit would leave characters raw that reverse a line, and make a mapping a section."""
    if isinstance(value, Mapping):
        pairs = (f"{tomlkit.key(key).as_string()} = {_value(it)}" for key, it in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    text = json.dumps(value, ensure_ascii=False)
    if any("\ud800" <= char <= "\udfff" for char in text):
        raise UserError("TOML can't hold bytes that aren't UTF-8. Use --dir for a YAML corpus.")
    return "".join(map(visible, text))
