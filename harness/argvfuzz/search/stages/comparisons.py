"""Traces the corpus's inputs, and puts into each what its parts were compared with."""

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.comparisons import Solver
from argvfuzz.mutation.contents.havoc import Hints
from argvfuzz.search.backlog import Backlog
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage, Traced

_MOST_WAITING = 2000


class Comparisons(Stage):
    name = "comparisons"
    needs = Observed.COMPARISONS
    share = 45

    def start(self) -> None:
        self._solver = Solver(self.search.executor.stop_logging, self.search.rng)
        self._backlog = Backlog(self, self._solve, _MOST_WAITING)

    def on_seed(self, seed: Seed) -> None:
        if seed.outcome.coverage and not seed.outcome.failed:
            self._backlog.add(seed)

    def _solve(self, seed: Seed) -> Job:
        subjects = [(seed.given, {place.name: data for place, data in seed.reads}, seed.hints)]
        for given, contents, hints in subjects:
            log = (yield Traced(given)).trace.log
            for attempt, makes_way in self._solver.attempts(given, contents, hints, log):
                if makes_way and given is seed.given:
                    subjects.append((attempt, {}, Hints()))
                else:
                    yield attempt
