"""Tries the lines that are one step from a denied one, and have its effect."""

from collections.abc import Collection, Iterator, Sequence

from argvfuzz.execute.executor import Observed
from argvfuzz.inputs.ordering import breadth_first
from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.respelling import respellings
from argvfuzz.search.stage import Job, Stage, each
from argvfuzz.search.stages.verdicts.boundary import Boundary
from argvfuzz.search.stages.verdicts.disguises import clusters, decoys
from argvfuzz.syntax.policy.grammars import Grammars, ProgramLine
from argvfuzz.syntax.policy.sensible import made_sensible, missing_slots, usual_value, with_operand
from argvfuzz.syntax.policy.wrapping import read, wrappings
from toolgrammar.schema import Inner, Mode, Option

_MOST_WRAPPED = 2  # A rule that misses a wrapper misses it around any line.


class Rewrites(Stage):
    name = "rewrites"
    needs = Observed.VERDICTS
    share = 0.8

    def start(self) -> None:
        self._boundary = boundary = self.search.part(Boundary)
        self._dictionary = set(boundary.mentions.words)
        boundary.on_denied.append(self._on_denied)
        boundary.on_near.append(lambda denied: self.add(self._rewrite(denied), urgent=True))

    def _on_denied(self, denied: ProgramLine) -> None:
        boundary = self._boundary
        # In a shell string, the wrappers are among the joinings.
        if Observed.SHELL not in self.search.observed and len(boundary.denied) <= _MOST_WRAPPED:
            self.add(each(boundary.mattering(_wrapped(boundary.grammars, denied))), urgent=True)
        if not boundary.is_near(denied):
            self.add(self._rewrite(denied))

    def _rewrite(self, denied: ProgramLine) -> Job:
        model, line = denied
        argvs = _neighbours(model, line, self._dictionary)
        lines = (ProgramLine(model, read(model, argv)) for argv in argvs)
        yield from each(self._boundary.mattering(lines))


def _neighbours(model: Model, line: ModelLine, dictionary: Collection[str]) -> list[list[str]]:
    """Lines that are one step from a plain one: each kind of step once, before any comes again."""
    assert line.layout is not None
    head, tail, flags = line.argv[: line.tail], line.argv[line.tail :], line.layout.tail.options
    steps = [("cluster", it) for it in clusters(line)]
    steps += [(rewrite.name, it.argv) for rewrite, it in respellings(model, line)]
    steps += [("decoy", head + it + tail) for it in decoys(flags, dictionary)]
    steps += [("late decoy", head + tail + it) for it in decoys(flags, dictionary)]
    leading = model.leading.options if line.command_words else []
    steps += [("global", it + line.argv) for it in _uses(model, line, leading, dictionary)]
    steps += [("company", head + it + tail) for it in _uses(model, line, flags, dictionary)]
    for slot in missing_slots(model, line, needed=False)[:1]:
        value = usual_value(model, line.layout, slot)
        steps += [("operand", argv) for argv in with_operand(line, value)]
    return [argv for _, argv in breadth_first(steps, lambda step: step[0])]


def _uses(
    model: Model, line: ModelLine, options: Sequence[Option], dictionary: Collection[str]
) -> Iterator[list[str]]:
    """The words of each option, those that the policy mentions first."""
    assert line.layout is not None
    for option in sorted(options, key=lambda it: not any(f in dictionary for f in it.flags)):
        flag = next((it for it in option.flags if it in dictionary), option.flags[0])
        if option.mode is Mode.REQUIRED and option.command is Inner.NONE:
            yield [flag, *[usual_value(model, line.layout, option)] * option.arity]
        elif option.mode is not Mode.UNTIL:
            yield [flag]


def _wrapped(grammars: Grammars, inner: ProgramLine) -> Iterator[ProgramLine]:
    """The line inside each wrapper among the grammars."""
    for model in map(grammars.model, grammars.programs):
        for wrapping in wrappings(model):
            if (line := model.read(wrapping.around(inner.words))).cause is None:
                yield ProgramLine(model, made_sensible(model, line))
