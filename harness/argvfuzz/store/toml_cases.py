"""Adds to the text of a TOML corpus file, and leaves the rest as it is.

tomllib tells no positions, so each function tries the places where its addition could stand, and
keeps the first that gives the wanted data.
"""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.store.edit import Edit, edited


def append(text: str, case: Mapping[str, Any]) -> list[Edit]:
    wanted = tomllib.loads(text)
    wanted["case"].append(case)
    return _first_giving(wanted, text, _new_cases(text, case))


def extend(text: str, index: int, keys: Mapping[str, Any]) -> list[Edit]:
    """Add keys to a case."""
    wanted = tomllib.loads(text)
    wanted["case"][index].update(keys)
    return _first_giving(wanted, text, _new_keys(text, index, keys))


def _new_cases(text: str, case: Mapping[str, Any]) -> Iterator[Edit]:
    yield Edit(len(text), "\n[[case]]\n" + _lines(case))
    table = _value(case)
    for bracket in reversed(list(re.finditer(r"(^[ \t]*)?\]", text, re.MULTILINE))):
        yield Edit(bracket.start(), table if bracket[1] is None else f"  {table},\n")
        if (brace := text.rfind("}", 0, bracket.start())) >= 0:
            yield Edit(brace + 1, f", {table}")


def _new_keys(text: str, index: int, keys: Mapping[str, Any]) -> Iterator[Edit]:
    for key in list(re.finditer(r"""\bargv["']?\s*=""", text))[index:]:
        # Its array ends at one of the next brackets; the others are inside words.
        rest = text[key.end() :].partition("[[case]]\n")[0]
        for bracket in re.finditer(r"\]", rest):
            end = key.end() + bracket.end()
            yield Edit(text.index("\n", end) + 1, _lines(keys))
            yield Edit(end, ", " + _pairs(keys))


def _first_giving(wanted: dict[str, Any], text: str, edits: Iterable[Edit]) -> list[Edit]:
    for edit in edits:
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(edited(text, [edit])) == wanted:
                return [edit]
    return []


def _lines(keys: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in keys.items())


def _pairs(keys: Mapping[str, Any]) -> str:
    return ", ".join(f"{_key(key)} = {_value(value)}" for key, value in keys.items())


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{ {_pairs(value)} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    return json.dumps(value)


def _escaped(char: str) -> str:
    if "\ud800" <= char <= "\udfff":
        raise UserError("TOML can't hold bytes that aren't UTF-8. Use --dir for a YAML corpus.")
    if char in '"\\' or char < " ":
        return json.dumps(char)[1:-1]
    return char if char.isprintable() else f"\\U{ord(char):08X}"
