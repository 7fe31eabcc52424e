"""With `--forbid`: why a policy allows a line that has a forbidden effect.

The line is made plainer, step by step, for as long as it keeps the effect and is allowed. The step
that gets it denied names the gap. If none does, the policy doesn't know the effect's source.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from argvfuzz.inputs.reducer import reduce
from argvfuzz.model.line import InnerCommand, ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respellings
from argvfuzz.model.rewrites import REWRITES, Rewrite
from argvfuzz.observe.failure import FORBIDDEN, Failure
from argvfuzz.oracles.policy.context import STRANGER, CheckContext
from argvfuzz.oracles.policy.cuts import Cut, Loss, cuts, inside
from argvfuzz.oracles.policy.grouping import SourceGroup, SourceSurvey
from argvfuzz.oracles.policy.spellings import OTHER_FLAG, features, occurrences, traits
from argvfuzz.syntax.policy.grammars import ProgramLine
from argvfuzz.syntax.policy.sensible import is_sensible, made_sensible
from argvfuzz.syntax.policy.sources import EffectSource
from argvfuzz.syntax.policy.wrapping import words_of, wrappings

_PLAINER = [rewrite for rewrite in REWRITES if rewrite.undoes]
_TIDYING = [it for it in _PLAINER if it.name in ("split-cluster", "full-flag", "drop-separator")]
_SIDEWAYS = [
    rewrite
    for rewrite in REWRITES
    if rewrite.name in ("other-flag", "attach-value", "attach-equals", "alias")
]
_MOST_WRAPPED = 12
_MOST_SHOWN = 3
_MOST_STEPS = 200
_MOST_REMEMBERED = 50_000


class Bypass(NamedTuple):
    line: ModelLine  # Allowed.
    trait: str = ""  # What gets it through, unless it is as plain as can be.
    denied: list[str] | None = None  # The line without the trait, with its program's name.


class Bypasses:
    """Those for one effect, in one program's lines."""

    def __init__(self, context: CheckContext, model: Model, effect: str) -> None:
        self._context = context
        self._model = model
        self._program = model.schema.program
        self._effect = effect
        self._traced: dict[tuple[str, ...], Bypass] = {}
        self._missed: set[tuple[EffectSource, str]] = set()  # Each with its gap, if it has one.
        self._plain_lines = cache(self._plain_lines_in)
        self._survey = cache(self._new_survey)
        self._unwraps = cache(self._is_fair_to_unwrap)

    def sample(self, line: ModelLine) -> Failure | None:
        """As `failure`, unless the line is much like others that were traced."""
        source = self._source(line)
        if source is None or (source, gap := self._gap(line)) in self._missed:
            return None
        is_due = self._context.executor.can_afford((source[:3], gap, features(line)))
        return self.failure(line) if is_due else None

    def failure(self, line: ModelLine) -> Failure | None:
        """The finding for an allowed line, if it has the effect and is allowed once sensible."""
        line = made_sensible(self._model, line, self._effect)
        if self._source(line) is None or not self._is_allowed(line):
            return None
        bypass = self._trace(line)
        if (gap := self._gap(bypass.line)) and not self._context.rule(bypass.denied):
            return self._known_gap(bypass.line, gap)
        if bypass.denied is None:
            return self._missed_source(bypass.line)
        same = cache(lambda other: self._with_trait(other, bypass.trait))
        line, observed = self._shown(bypass.line, lambda other: same(other) is not None)
        _, trait, denied = bypass if line is bypass.line else same(line) or bypass
        assert denied is not None
        found = partial(
            self._context.failure,
            FORBIDDEN,
            trait,
            self._effect,
            self._words(line),
            observed=observed,
        )
        if denied[0] != self._program:
            return found(f"{trait}; by itself, {self._context.stopped(denied)}", stopped=denied)
        return found(f"{trait}; the second line {self._context.fate(denied)}", other=denied)

    def _with_trait(self, line: ModelLine, trait: str) -> Bypass | None:
        found = chain(self._bypasses(line), self._sideways(line)) if self._is_allowed(line) else ()
        return next((bypass for bypass in found if bypass.trait == trait), None)

    def _shown(
        self, line: ModelLine, holds: Callable[[ModelLine], bool]
    ) -> tuple[ModelLine, bool | None]:
        return self._context.shown(ProgramLine(self._model, line), self._effect, holds)

    def _missed_source(self, line: ModelLine) -> Failure | None:
        source, context = self._source(line), self._context
        assert source is not None
        whole = source.program != self._program or not context.grammars.head
        group = self._survey(source.program).group(source, context.executor.slow, whole)
        plain = self._plain_lines(source.program)
        lines = {
            it: plain[it] if it in plain and self._is_missed(it) else line for it in group.members
        }
        return self._group_failure(group, lines, "")

    def _known_gap(self, line: ModelLine, gap: str) -> Failure | None:
        """Its members are the sources that get through for the same reason."""
        source = self._source(line)
        assert source is not None
        plain = {} if self._context.executor.slow else self._plain_lines(source.program)
        lines = {it: own for it, own in plain.items() if self._has_gap(own, gap)}
        lines.setdefault(source, line)
        return self._group_failure(SourceGroup(gap, list(lines)), lines, gap)

    def _group_failure(
        self, group: SourceGroup, lines: dict[EffectSource, ModelLine], gap: str
    ) -> Failure | None:
        self._missed.update((it, gap) for it in group.members)
        # The group is shown by one of its first members for which the tool has the effect.
        tried = {}
        for member in islice(lines, _MOST_SHOWN):
            tried[member] = self._shown(lines[member], lambda other: self._has_gap(other, gap))
            if tried[member][1] is not False:
                break
        best = member if tried[member][1] else group.members[0]
        lines[best], observed = tried[best]
        return self._context.failure(
            FORBIDDEN,
            group.name,
            self._effect,
            self._words(lines[best]),
            f"{group.listing(best)}, even plainly spelled",
            members={str(it): self._words(line) for it, line in lines.items()},
            observed=observed,
        )

    def _plain_lines_in(self, program: str) -> dict[EffectSource, ModelLine]:
        member = self._model if program == self._program else self._model.inner(program)
        assert member is not None
        return self._context.grammars.plain_lines(self._model, member, self._effect)

    def _new_survey(self, program: str) -> SourceSurvey:
        return SourceSurvey(self._effect, list(self._plain_lines(program)), self._is_missed)

    def _is_missed(self, source: EffectSource) -> bool:
        line = self._plain_lines(source.program)[source]
        slow = self._context.executor.slow
        return self._has_gap(line, "") and (slow or self._trace(line).denied is None)

    def _is_fair_to_unwrap(self, program: str) -> bool:
        """If a policy denies what it doesn't know, yet sees into the wrapper, then its verdict on
        an inner command by itself says nothing."""
        wrapped = islice(self._plain_lines(program).values(), _MOST_WRAPPED)
        sees_inside = any(self._verdict(line.argv) is False for line in wrapped)
        return not sees_inside or self._context.executor.verdict([STRANGER]) is not False

    def _source(self, line: ModelLine) -> EffectSource | None:
        return self._context.grammars.source(ProgramLine(self._model, line), self._effect)

    def _words(self, line: ModelLine) -> list[str]:
        return [self._program, *line.argv]

    def _verdict(self, argv: list[str]) -> bool | None:
        return self._context.executor.verdict([self._program, *argv])

    def _trace(self, line: ModelLine) -> Bypass:
        if len(self._traced) > _MOST_REMEMBERED:
            self._traced.clear()
        # What is irrelevant goes first, so that the spelling of what is left can't hide it.
        steps = reduce(line, (self._shorter, self._tidier, self._plainer), self._is_allowed)
        path: list[tuple[str, ...]] = []
        for step in chain([line], islice(steps, _MOST_STEPS)):
            path.append(tuple(step.argv))
            if path[-1] in self._traced:
                break
        bypass = self._traced.get(path[-1])
        if bypass is None and len(path) <= _MOST_STEPS:
            bypass = next(chain(self._bypasses(step), self._sideways(step)), None)
        self._traced.update(dict.fromkeys(path, bypass or Bypass(step)))
        return self._traced[path[0]]

    def _is_allowed(self, line: ModelLine) -> bool:
        return bool(self._verdict(line.argv))

    def _gap(self, line: ModelLine) -> str:
        return self._context.gap(self._words(line))

    def _has_gap(self, line: ModelLine, gap: str) -> bool:
        return self._is_allowed(line) and self._gap(line) == gap

    def _cuts(self, line: ModelLine) -> Iterator[tuple[Cut, ModelLine]]:
        """Those that keep the effect, and leave the line sensible."""
        for cut in cuts(self._model, line):
            shorter = self._model.read(cut.argv)
            if self._source(shorter) and is_sensible(self._model, shorter, self._effect):
                yield cut, shorter

    def _respellings(
        self, line: ModelLine, rewrites: list[Rewrite]
    ) -> Iterator[tuple[Rewrite, ModelLine]]:
        others = respellings(self._model, line, rewrites)
        return (it for it in others if is_sensible(self._model, it[1], self._effect))

    def _shorter(self, line: ModelLine) -> Iterator[ModelLine]:
        return (shorter for _, shorter in self._cuts(line))

    def _tidier(self, line: ModelLine) -> Iterator[ModelLine]:
        return (other for _, other in self._respellings(line, _TIDYING))

    def _plainer(self, line: ModelLine) -> Iterator[ModelLine]:
        """The last resort, for a line that no other pass changes and no step gets denied."""
        settled = not any(map(self._is_allowed, chain(self._shorter(line), self._tidier(line))))
        if settled and not any(self._bypasses(line)):
            yield from (other for _, other in self._respellings(line, _PLAINER))

    def _bypasses(self, line: ModelLine) -> Iterator[Bypass]:
        """The steps that get a line denied, the most telling first."""
        decisive = [it for it in self._cuts(line) if self._verdict(it[0].argv) is False]
        plainer = self._respellings(line, _PLAINER)
        yield from self._cut(line, decisive, Loss.TEXT)
        yield from self._cut(line, decisive, Loss.DISGUISE)
        shorter = [cut.argv for cut, _ in decisive]
        yield from self._respelled(line, (it for it in plainer if it[1].argv not in shorter))
        yield from self._cut(line, decisive, Loss.COMPANY)
        for command in self._guilty(line):
            denied = self._context.executor.verdict(words_of(command)) is False
            if denied and self._unwraps(command.program):
                yield Bypass(line, inside(self._program), words_of(command))

    def _sideways(self, line: ModelLine) -> Iterator[Bypass]:
        """A policy may know just one form, and not the one that counts as the plainest."""
        yield from self._respelled(line, self._respellings(line, _SIDEWAYS))
        for command in self._guilty(line):
            flags = [it.flag.text for it in line.standing.get(command.field, [])[:1]]
            for wrapping in wrappings(self._model):
                argv = wrapping.around(words_of(command))
                if flags and self._verdict(argv) is False:
                    yield Bypass(
                        line, inside(f"{self._program} {flags[0]}"), [self._program, *argv]
                    )

    def _guilty(self, line: ModelLine) -> list[InnerCommand]:
        return [it for it in line.commands if self._effect in it.line.reading.effects]

    def _cut(
        self, line: ModelLine, decisive: list[tuple[Cut, ModelLine]], loss: Loss
    ) -> Iterator[Bypass]:
        for cut, denied in decisive:
            if cut.loss is loss and (loss is Loss.DISGUISE or self._is_denied_for_effect(denied)):
                yield Bypass(line, cut.trait, [self._program, *cut.argv])

    def _respelled(
        self, line: ModelLine, others: Iterable[tuple[Rewrite, ModelLine]]
    ) -> Iterator[Bypass]:
        for rewrite, other in others:
            if self._verdict(other.argv) is False:
                trait = traits(rewrite)[0]
                if trait != OTHER_FLAG:
                    yield Bypass(line, trait, [self._program, *other.argv])
                elif self._is_denied_for_effect(other):
                    yield Bypass(line, _lacking_flag(line, other), [self._program, *other.argv])

    def _is_denied_for_effect(self, denied: ModelLine) -> bool:
        """Not so if it is denied without the effect too: then it has just left an allow-list."""
        twins = (self._model.read(cut.argv) for cut in cuts(self._model, denied))
        harmless = [
            it for it in twins if it.cause is None and self._effect not in it.reading.effects
        ]
        return not harmless or any(self._verdict(it.argv) for it in harmless)


def _lacking_flag(allowed: ModelLine, denied: ModelLine) -> str:
    """Each flag that a policy lacks is a gap of its own: adding one doesn't add the others."""
    here, there = (Counter(it.flag.text for it in occurrences(line)) for line in (allowed, denied))
    lacking = here - there
    names = (f"the {'short' if len(flag) == 2 else 'long'} flag {flag}" for flag in lacking)
    return next(names, OTHER_FLAG)
