"""Runs a line after another that has changed the fixture, which may give it something to act on."""

from argvfuzz.execute.executor import Observed
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import Bases, Promise, promise
from argvfuzz.syntax.line import Line

_WITH_AN_OPTION = 0.5


class EarlierCommands(Stage):
    name = "earlier-commands"
    needs = Observed.EFFECTS

    def start(self) -> None:
        self._writers: list[list[str]] = []
        self._idle: list[Line] = []  # Lines that the tool understood, and that changed nothing.

    def on_seed(self, seed: Seed) -> None:
        if not seed.given.plain or promise(seed.outcome) is Promise.REFUSED:
            return
        if not seed.outcome.changes:
            self._idle += [seed.line] if seed.line.node.parent else []
        elif not seed.outcome.status:
            self._writers.append(seed.given.argv)
        if self._idle and self._writers and self.search.is_first(self):
            self.add(self._pair())

    def _pair(self) -> Job:
        rng, values = self.search.rng, self.search.part(Bases).values
        while True:
            line = rng.choice(self._idle)
            # An option that has nothing to act on is often silent, and so in no seed.
            if line.node.options and rng.chance(_WITH_AN_OPTION):
                line = line.plus(values.first(rng.choice(list(line.node.options.values()))))
            yield line.within(line.setup.replace(before=[rng.choice(self._writers)]))
