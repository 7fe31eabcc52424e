"""Patterns, in which `*` is the only wildcard, matched without backtracking."""

import re
from functools import lru_cache
from typing import Final

_WILDCARD: Final = re.compile(r"(?<!\\)\*")
_ASCII_LOWER: Final = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}


def literal_parts(pattern: str) -> list[str]:
    """The text around the wildcards, unescaped: one part if there is no wildcard."""
    return [part.replace("\\*", "*") for part in _WILDCARD.split(pattern)]


def ascii_lower(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_ASCII_LOWER)


class Glob:
    """A pattern with at least one wildcard."""

    def __init__(self, parts: list[str]) -> None:
        self.prefix = parts[0]
        self.middle = parts[1:-1]
        self.suffix = parts[-1]
        self.longest = max(parts, key=len)  # Most values lack it, which is quick to tell.

    def matches(self, value: str) -> bool:
        start = len(self.prefix)
        end = len(value) - len(self.suffix)
        if start > end or not value.startswith(self.prefix) or not value.endswith(self.suffix):
            return False
        # The leftmost place of each part leaves the most room for the others.
        for part in self.middle:
            found = value.find(part, start, end)
            if found < 0:
                return False
            start = found + len(part)
        return True


class Patterns:
    """A list of patterns, any of which may match."""

    def __init__(self, patterns: tuple[str, ...], insensitive: bool = False) -> None:
        self.insensitive = insensitive
        self.literals: set[str] = set()
        self.globs: list[Glob] = []  # Those that begin with a wildcard.
        self.by_initial: dict[str, list[Glob]] = {}
        for pattern in patterns:
            parts = literal_parts(ascii_lower(pattern) if insensitive else pattern)
            if len(parts) == 1:
                self.literals.add(parts[0])
            elif parts[0]:
                self.by_initial.setdefault(parts[0][0], []).append(Glob(parts))
            else:
                self.globs.append(Glob(parts))

    def matches(self, value: str) -> bool:
        if self.insensitive:
            value = ascii_lower(value)
        if value in self.literals or _any_matches(self.globs, value):
            return True
        globs = self.by_initial.get(value[0]) if value else None
        return globs is not None and _any_matches(globs, value)


@lru_cache(maxsize=256)
def compile_patterns(patterns: tuple[str, ...], insensitive: bool) -> Patterns | None:
    """None if there are none. Cached, since a YAML anchor gives many entries the same list."""
    return Patterns(patterns, insensitive) if patterns else None


def _any_matches(globs: list[Glob], value: str) -> bool:
    for glob in globs:  # noqa: SIM110 (a generator costs more than the match)
        if glob.longest in value and glob.matches(value):
            return True
    return False
