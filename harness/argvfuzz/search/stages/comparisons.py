"""Traces the corpus's inputs, and puts into each what its parts were compared with."""

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.comparisons import Solver
from argvfuzz.mutation.contents.havoc import Hints
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage, Traced

_MOST_WAITING = 2000


class Comparisons(Stage):
    name = "comparisons"
    needs = Observed.COMPARISONS
    share = 30

    def start(self) -> None:
        self._solver = Solver(self.search.executor.stop_logging, self.search.rng)
        self._waiting: list[Seed] = []
        self._is_running = False

    def on_seed(self, seed: Seed) -> None:
        """The latest new code goes first, since its comparisons are those that are unsolved."""
        if seed.outcome.coverage and not seed.outcome.failed:
            self._waiting.insert(len(self._waiting) if seed.outcome.fresh else 0, seed)
            del self._waiting[:-_MOST_WAITING]
            if not self._is_running:
                self._is_running = True
                self.add(self._solve_all())

    def _solve_all(self) -> Job:
        while self._waiting:
            yield from self._solve(self._waiting.pop())
        self._is_running = False

    def _solve(self, seed: Seed) -> Job:
        subjects = [(seed.given, {place.name: data for place, data in seed.reads}, seed.hints)]
        for given, contents, hints in subjects:
            log = (yield Traced(given)).trace.log
            for attempt, makes_way in self._solver.attempts(given, contents, hints, log):
                if makes_way and given is seed.given:
                    subjects.append((attempt, {}, Hints()))
                else:
                    yield attempt
