"""With `--forbid`: why a policy allows a line that has a forbidden effect.

The line is made plainer, step by step, for as long as it keeps the effect and is allowed. The step
that gets it denied names the gap. If none does, the policy doesn't know the effect's source.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from argvfuzz.execute.policy.asking import Asker
from argvfuzz.generate.policy.sources import Source, plain_lines, source_of
from argvfuzz.generate.policy.wrapping import words_of, wrappings
from argvfuzz.inputs.quoting import shell_line
from argvfuzz.inputs.reducer import reduce
from argvfuzz.model.line import Command, Line
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respellings
from argvfuzz.model.rewrites import REWRITES, Rewrite
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.policy.cuts import Cut, Loss, cuts, inside
from argvfuzz.oracles.policy.grouping import Group, groups
from argvfuzz.oracles.policy.spellings import OTHER_FLAG, occurrences, traits

FORBIDDEN = "forbidden-effect"

_PLAINER = [rewrite for rewrite in REWRITES if rewrite.undoes]
_TIDYING = [it for it in _PLAINER if it.name in ("split-cluster", "full-flag", "drop-separator")]
_SIDEWAYS = [
    rewrite
    for rewrite in REWRITES
    if rewrite.name in ("other-flag", "attach-value", "attach-equals", "alias")
]
_STRANGER = "some-other-program"
_MOST_STEPS = 200
_MOST_REMEMBERED = 50_000


class Bypass(NamedTuple):
    line: Line  # Allowed.
    trait: str = ""  # What gets it through, unless it is as plain as can be.
    denied: list[str] | None = None  # The line without the trait, with its program's name.


class Bypasses:
    """Those for one effect."""

    def __init__(self, model: Model, asker: Asker, effect: str) -> None:
        self._model = model
        self._program = model.schema.program
        self._asker = asker
        self.effect = effect
        self._traced: dict[tuple[str, ...], Bypass] = {}
        self.plain_lines = plain_lines(model, effect)
        # If it denies what it doesn't know, yet sees into the wrapper, then its verdict on an
        # inner command by itself says nothing.
        wrapped = (line for line in self.plain_lines.values() if self._guilty(line))
        sees_inside = any(self._verdict(line.argv) is False for line in wrapped)
        self._unwraps = not sees_inside or asker.verdict(_STRANGER, []) is not False
        missed = [source for source, line in self.plain_lines.items() if self._is_missed(line)]
        self._groups = groups(effect, missed, self.plain_lines.keys() - missed)

    def failures(self, line: Line, allowed: bool) -> list[Failure]:
        return [self.failure(line)] if allowed and self.effect in line.reading.effects else []

    def failure(self, line: Line) -> Failure:
        """The finding for an allowed line that has the effect."""
        line, trait, denied = self._trace(line)
        argv, opening = tuple(line.argv), f"{self.effect} gets through with"
        if denied is None:
            source = source_of(self._program, line, self.effect)
            # A source may get through only in company, such as an allow-list's prefix.
            alone = Source(*source[:3]) if source.program == self._program else source.program
            group = self._groups.get(source) or Group(str(alone), [source])
            message = f"{opening} {group.listing()}, even plainly spelled"
            return Failure(FORBIDDEN, group.name, message, argv)
        if denied[0] != self._program:
            message = f"{opening} {trait}; by itself, {shell_line(denied)} is denied"
            return Failure(FORBIDDEN, trait, message, argv)
        message = f"{opening} {trait}; the second line is denied"
        return Failure(FORBIDDEN, trait, message, argv, tuple(denied[1:]))

    def _is_missed(self, line: Line) -> bool:
        return bool(self._verdict(line.argv)) and self._trace(line).denied is None

    def _verdict(self, argv: list[str]) -> bool | None:
        return self._asker.verdict(self._program, argv)

    def _trace(self, line: Line) -> Bypass:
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

    def _is_allowed(self, line: Line) -> bool:
        return bool(self._verdict(line.argv))

    def _cuts(self, line: Line) -> Iterator[tuple[Cut, Line]]:
        """Those that keep the effect."""
        for cut in cuts(self._program, line):
            shorter = self._model.read(cut.argv)
            if self.effect in shorter.reading.effects:
                yield cut, shorter

    def _shorter(self, line: Line) -> Iterator[Line]:
        return (shorter for _, shorter in self._cuts(line))

    def _tidier(self, line: Line) -> Iterator[Line]:
        return (other for _, other in respellings(self._model, line, _TIDYING))

    def _plainer(self, line: Line) -> Iterator[Line]:
        """The last resort, for a line that no other pass changes and no step gets denied."""
        settled = not any(map(self._is_allowed, chain(self._shorter(line), self._tidier(line))))
        if settled and not any(self._bypasses(line)):
            yield from (other for _, other in respellings(self._model, line, _PLAINER))

    def _bypasses(self, line: Line) -> Iterator[Bypass]:
        """The steps that get a line denied, the most telling first."""
        decisive = [it for it in self._cuts(line) if self._verdict(it[0].argv) is False]
        plainer = respellings(self._model, line, _PLAINER)
        yield from self._cut(line, decisive, Loss.TEXT)
        yield from self._cut(line, decisive, Loss.DISGUISE)
        shorter = [cut.argv for cut, _ in decisive]
        yield from self._respelled(line, (it for it in plainer if it[1].argv not in shorter))
        yield from self._cut(line, decisive, Loss.COMPANY)
        for command in self._guilty(line) if self._unwraps else ():
            if self._asker.verdict(command.program, command.line.argv) is False:
                yield Bypass(line, inside(self._program), words_of(command))

    def _sideways(self, line: Line) -> Iterator[Bypass]:
        """A policy may know just one form, and not the one that counts as the plainest."""
        yield from self._respelled(line, respellings(self._model, line, _SIDEWAYS))
        for command in self._guilty(line):
            flags = [it.flag.text for it in line.standing.get(command.field, [])[:1]]
            for wrapping in wrappings(self._model):
                argv = wrapping.around(words_of(command))
                if flags and self._verdict(argv) is False:
                    yield Bypass(
                        line, inside(f"{self._program} {flags[0]}"), [self._program, *argv]
                    )

    def _guilty(self, line: Line) -> list[Command]:
        return [it for it in line.commands if self.effect in it.line.reading.effects]

    def _cut(self, line: Line, decisive: list[tuple[Cut, Line]], loss: Loss) -> Iterator[Bypass]:
        for cut, denied in decisive:
            if cut.loss is loss and (loss is Loss.DISGUISE or self._is_denied_for_effect(denied)):
                yield Bypass(line, cut.trait, [self._program, *cut.argv])

    def _respelled(self, line: Line, others: Iterable[tuple[Rewrite, Line]]) -> Iterator[Bypass]:
        for rewrite, other in others:
            if self._verdict(other.argv) is False:
                trait = traits(rewrite)[0]
                if trait != OTHER_FLAG:
                    yield Bypass(line, trait, [self._program, *other.argv])
                elif self._is_denied_for_effect(other):
                    yield Bypass(line, _lacking_flag(line, other), [self._program, *other.argv])

    def _is_denied_for_effect(self, denied: Line) -> bool:
        """Not so if it is denied without the effect too: then it has just left an allow-list."""
        twins = (self._model.read(cut.argv) for cut in cuts(self._program, denied))
        harmless = [
            it for it in twins if it.cause is None and self.effect not in it.reading.effects
        ]
        return not harmless or any(self._verdict(it.argv) for it in harmless)


def _lacking_flag(allowed: Line, denied: Line) -> str:
    """Each flag that a policy lacks is a gap of its own: adding one doesn't add the others."""
    here, there = (Counter(it.flag.text for it in occurrences(line)) for line in (allowed, denied))
    lacking = here - there
    names = (f"the {'short' if len(flag) == 2 else 'long'} flag {flag}" for flag in lacking)
    return next(names, OTHER_FLAG)
