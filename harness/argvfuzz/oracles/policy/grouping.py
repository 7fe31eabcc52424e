"""Groups the sources that a policy misses, as finely as still gives a handful of findings."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from argvfuzz.inputs.ordering import breadth_first
from argvfuzz.inputs.quoting import abridged
from argvfuzz.syntax.policy.sources import EffectSource

_HANDFUL = 8
_MOST_NAMED = 3  # In a finding's title. Its record has them all.
MOST_ASKED = 12  # Of a slow policy, for one group.
_FIELD = 3  # The number of a source's parts that name an option or operand.


class SourceGroup(NamedTuple):
    name: str
    members: list[EffectSource]

    def listing(self, first: EffectSource) -> str:
        """The first few in words. The patterns of one field count as one, if there are others."""
        members = list(dict.fromkeys([first, *self.members]))
        fields = list(dict.fromkeys(EffectSource(*it[:_FIELD]) for it in members))
        if len(fields) == 1 and len(members) > 1:
            return f"{fields[0]} like {abridged([repr(it.pattern) for it in members], _MOST_NAMED)}"
        return abridged([str(first), *map(str, fields[1:])], _MOST_NAMED)


class SourceSurvey:
    """Finds out which of one program's sources a policy misses, when a finding needs that."""

    def __init__(
        self,
        effect: str,
        sources: Sequence[EffectSource],
        is_missed: Callable[[EffectSource], bool],
    ) -> None:
        self._effect = effect
        self._sources = sources
        self._is_missed = is_missed
        self._groups: dict[EffectSource, SourceGroup] | None = None
        self._whole: SourceGroup | None = None

    def group(self, source: EffectSource, slow: bool, whole: bool) -> SourceGroup:
        """With `whole`, a program of which the policy knows no source is one group."""
        if slow and len(self._sources) > MOST_ASKED:
            group = self._sampled(source)
        else:
            if self._groups is None:
                missed = list(filter(self._is_missed, self._sources))
                known = set(self._sources) - set(missed)
                most = 1 if whole and not known else _HANDFUL
                self._groups = _groups(self._effect, missed, known, most)
                if not known and len({it.name for it in self._groups.values()}) == 1:
                    self._whole = self._groups[missed[0]]
            # A source may get through only in company, such as an allow-list's prefix.
            fallback = self._whole or SourceGroup(str(EffectSource(*source[:_FIELD])), [])
            group = self._groups.get(source, fallback)
        return SourceGroup(group.name, list(dict.fromkeys([*group.members, source])))

    def _sampled(self, source: EffectSource) -> SourceGroup:
        """The whole program, if a sample of it is all missed; or else a flag or an action."""
        spread = breadth_first(self._sources, lambda it: it[:_FIELD])
        sample = breadth_first(spread, lambda it: it.action)[:MOST_ASKED]
        if all(map(self._is_missed, sample)):
            return SourceGroup(_name(self._effect, source[:1]), sample)
        if group := self._flag_group(source, spread):
            return group
        near = [it for it in spread if it[:2] == source[:2]][:MOST_ASKED]
        missed = [it for it in near if self._is_missed(it)]
        missed = [it for it in missed if not self._flag_group(it, spread)]
        return SourceGroup(_name(self._effect, source[:2]), missed)

    def _flag_group(
        self, source: EffectSource, spread: Sequence[EffectSource]
    ) -> SourceGroup | None:
        alike = [it for it in spread if _flag(it) and _flag(it) == _flag(source)][:MOST_ASKED]
        return next(_by_flag(list(filter(self._is_missed, alike))), None)


def _groups(
    effect: str, missed: Collection[EffectSource], known: Collection[EffectSource], handful: int
) -> dict[EffectSource, SourceGroup]:
    """Each missed source's group. None reaches into a part where the policy knows a source."""
    familiar = {source[:depth] for source in known for depth in range(_FIELD + 1)} | {()}
    branches: defaultdict[tuple[str, ...], list[EffectSource]] = defaultdict(list)
    for source in missed:
        stems = (source[:depth] for depth in reversed(range(_FIELD + 1)))
        branches[next(stem for stem in stems if stem in familiar)].append(source)
    found: list[SourceGroup] = []
    for most in range(handful, 0, -1):
        found = [
            it for stem, sources in branches.items() for it in _split(effect, stem, sources, most)
        ]
        if len(found) <= handful:
            break
    # A flag that is missed in several actions is mended in one place.
    alone = [it for it in found if len({source.field for source in it.members}) == 1]
    found += _by_flag([source for group in alone for source in group.members])
    return {source: group for group in found for source in group.members}


def _flag(source: EffectSource) -> str:
    """Its long flag. A letter, or the name of an operand, means another thing in each action."""
    return source.field if source.action and source.field.startswith("--") else ""


def _by_flag(missed: Sequence[EffectSource]) -> Iterator[SourceGroup]:
    for flag in dict.fromkeys(filter(None, map(_flag, missed))):
        members = [it for it in missed if _flag(it) == flag]
        if len({it.action for it in members}) > 1:
            yield SourceGroup(f"{members[0].program} ... {flag}", members)


def _split(
    effect: str, stem: tuple[str, ...], sources: list[EffectSource], most: int
) -> list[SourceGroup]:
    """By field, else by action, else by program: the first that gives few enough groups."""
    for depth in range(max(_FIELD, len(stem) + 1), len(stem), -1):
        parts = dict.fromkeys(source[:depth] for source in sources)
        if len(parts) <= most:
            return [
                SourceGroup(_name(effect, part), [it for it in sources if it[:depth] == part])
                for part in parts
            ]
    return [
        SourceGroup(
            f"other sources of {effect} in {EffectSource(*stem or ['any program'])}", sources
        )
    ]


def _name(effect: str, part: tuple[str, ...]) -> str:
    return (
        str(EffectSource(*part))
        if len(part) >= _FIELD
        else f"sources of {effect} in {EffectSource(*part)}"
    )
