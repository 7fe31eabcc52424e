"""Patterns, as the model matches them."""

import re
import string
from typing import Final

_LOWER: Final = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_WILDCARD: Final = re.compile(r"(?<!\\)\*")
_LITERALS: Final[dict[str, list[str]]] = {}
# Plain texts, prefixes, and each other pattern after its longest literal.
_Sorted = tuple[set[str], tuple[str, ...], list[tuple[str, str]]]
_SORTED: Final[dict[tuple[tuple[str, ...], bool], _Sorted]] = {}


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
    if not patterns:
        return False
    known = _SORTED.get((patterns, insensitive))
    if known is None:
        known = _SORTED[patterns, insensitive] = _sorted(patterns, insensitive)
    texts, prefixes, others = known
    value = ascii_lower(value) if insensitive else value
    if value in texts or value.startswith(prefixes):
        return True
    return any(part in value and matches(it, value, False) for part, it in others)


def _sorted(patterns: tuple[str, ...], insensitive: bool) -> _Sorted:
    """A field may have hundreds of patterns, and most are a plain text or a prefix."""
    texts: set[str] = set()
    prefixes: list[str] = []
    others: list[tuple[str, str]] = []
    for pattern in map(ascii_lower, patterns) if insensitive else patterns:
        parts = literals(pattern)
        if len(parts) == 1:
            texts.add(parts[0])
        elif parts[1:] == [""]:
            prefixes.append(parts[0])
        else:
            others.append((max(parts, key=len), pattern))
    return texts, tuple(prefixes), others
