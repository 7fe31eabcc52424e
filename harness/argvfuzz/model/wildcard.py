"""Patterns, as the model matches them."""

import re
import string
from typing import Final

_LOWER: Final = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_WILDCARD: Final = re.compile(r"(?<!\\)\*")
_LITERALS: Final[dict[str, list[str]]] = {}


def ascii_lower(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_LOWER)


def literals(pattern: str) -> list[str]:
    """The texts that stand before, between and after a pattern's wildcards."""
    found = _LITERALS.get(pattern)
    if found is None:
        found = _LITERALS[pattern] = [it.replace("\\*", "*") for it in _WILDCARD.split(pattern)]
    return found


def matches(pattern: str, value: str, insensitive: bool) -> bool:
    if insensitive:
        pattern, value = ascii_lower(pattern), ascii_lower(value)
    parts = literals(pattern)
    if len(parts) == 1:
        return value == parts[0]
    if not value.startswith(parts[0]):
        return False
    # The earliest place for each literal leaves the most room for the rest: no backtracking.
    position = len(parts[0])
    for part in parts[1:-1]:
        position = value.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return value[position:].endswith(parts[-1])


def matches_any(patterns: tuple[str, ...], value: str, insensitive: bool) -> bool:
    return any(matches(pattern, value, insensitive) for pattern in patterns)
