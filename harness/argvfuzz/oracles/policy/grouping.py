"""Groups the sources that a policy misses, as finely as still gives a handful of findings."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from argvfuzz.generate.policy.sources import Source

_HANDFUL = 8
_MOST_LISTED = 12
_MOST_PATTERNS = 4
_FIELD = 3  # The number of a source's parts that name an option or operand.


class Group(NamedTuple):
    name: str
    members: list[Source]

    def listing(self) -> str:
        """The members in words. The patterns of one field count as one, if there are others."""
        fields = list(dict.fromkeys(Source(*it[:_FIELD]) for it in self.members))
        if len(fields) == 1 and len(self.members) > 1:
            patterns = [repr(it.pattern) for it in self.members]
            return f"{fields[0]} like {_some(patterns, _MOST_PATTERNS)}"
        return _some([str(it) for it in (self.members if len(fields) == 1 else fields)])


def _some(names: list[str], most: int = _MOST_LISTED) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def groups(
    effect: str, missed: Collection[Source], known: Collection[Source]
) -> dict[Source, Group]:
    """Each missed source's group. None reaches into a part where the policy knows a source."""
    familiar = {source[:depth] for source in known for depth in range(_FIELD + 1)} | {()}
    branches: defaultdict[tuple[str, ...], list[Source]] = defaultdict(list)
    for source in missed:
        stems = (source[:depth] for depth in reversed(range(_FIELD + 1)))
        branches[next(stem for stem in stems if stem in familiar)].append(source)
    found: list[Group] = []
    for most in range(_HANDFUL, 0, -1):
        found = [
            it for stem, sources in branches.items() for it in _split(effect, stem, sources, most)
        ]
        if len(found) <= _HANDFUL:
            break
    return {source: group for group in found for source in group.members}


def _split(effect: str, stem: tuple[str, ...], sources: list[Source], most: int) -> list[Group]:
    """By field, else by action, else by program: the first that gives few enough groups."""
    for depth in range(max(_FIELD, len(stem) + 1), len(stem), -1):
        parts = dict.fromkeys(source[:depth] for source in sources)
        if len(parts) <= most:
            return [
                Group(_name(effect, part), [it for it in sources if it[:depth] == part])
                for part in parts
            ]
    return [Group(f"other sources of {effect} in {Source(*stem or ['any program'])}", sources)]


def _name(effect: str, part: tuple[str, ...]) -> str:
    return str(Source(*part)) if len(part) >= _FIELD else f"sources of {effect} in {Source(*part)}"
