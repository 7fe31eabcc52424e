"""Counts the goals of grammar coverage that lines reach, and tries a line for each of the rest."""

from argvfuzz.execute.executor import Observed
from argvfuzz.inputs.input import Input
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.verdicts.boundary import Boundary
from argvfuzz.syntax.grammar.goals import Coverage


class Goals(Stage):
    name = "goals"
    needs = Observed.VERDICTS
    share = 2

    def start(self) -> None:
        boundary = self.search.part(Boundary)
        if head := boundary.grammars.head:
            coverage = Coverage(boundary.grammars.model(*head), self.search.instruments)
            boundary.on_verdict.append(lambda found, allowed: coverage.count(found.line))
            if not boundary.slow:
                self.add(_reach(coverage, boundary))


def _reach(coverage: Coverage, boundary: Boundary) -> Job:
    for given in map(Input, iter(coverage.next_line, None)):
        if (yield given).allowed is False and (found := boundary.line(given)):
            coverage.count(found.line)  # The boundary reads only some of the denied lines.
