"""Scopes: the parts of an input that a plan may change."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from argvfuzz.mutation.places import Region
from argvfuzz.mutation.weights import Weighted
from argvfuzz.mutation.words import Named

if TYPE_CHECKING:
    from toolgrammar import Grammar


class Range(NamedTuple):
    span: slice

    def places(self, data: bytes, grammar: Grammar | None) -> list[Region]:
        start, end, _ = self.span.indices(len(data))
        # An empty body behind a whole header can grow; a field that the input lacks can't.
        open_ended = self.span.stop is None or self.span.stop < 0
        empty_body = open_ended and len(data) == (self.span.start or 0) - (self.span.stop or 0)
        return [Region(start, end)] if start < end or (start == end and empty_body) else []


class Matches(NamedTuple):
    regex: re.Pattern[bytes]
    group: int | str

    def places(self, data: bytes, grammar: Grammar | None) -> list[Region]:
        spans = {match.span(self.group) for match in self.regex.finditer(data)}
        return [Region(start, end) for start, end in sorted(spans) if start >= 0]


WHOLE = Range(slice(None))


class PlanScope(NamedTuple):
    name: str = "input"
    where: Range | Matches | Named = WHOLE
    json_key: str | None = None  # Narrows `where`.
    weight: float = 1.0
    mix: Weighted[str] | None = None  # None: every mutator.

    @property
    def whole(self) -> bool:
        return self.where == WHOLE and self.json_key is None

    def places(self, data: bytes, grammar: Grammar | None) -> list[Region]:
        places = self.where.places(data, grammar)
        if self.json_key is None:
            return places
        from argvfuzz.mutation.formats.json import values_of

        return [
            Region(outer.start + start, outer.start + end, outer.lens)
            for outer in places
            for start, end in sorted(values_of(self.json_key, data[outer.start : outer.end]))
        ]
