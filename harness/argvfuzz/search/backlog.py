"""The seeds that a stage has yet to work on."""

from collections.abc import Callable

from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage


class Backlog:
    """One job of the stage works through them, one seed after another.

    The latest seed with new code goes first, since its comparisons are those that are unsolved.
    """

    def __init__(self, stage: Stage, work: Callable[[Seed], Job], most: int) -> None:
        """With more than `most` waiting, those that would come last are dropped."""
        self._stage, self._work, self._most = stage, work, most
        self._waiting: list[Seed] = []
        self._is_running = False

    def add(self, seed: Seed) -> None:
        self._waiting.insert(len(self._waiting) if seed.outcome.fresh else 0, seed)
        del self._waiting[: -self._most]
        if not self._is_running:
            self._is_running = True
            self._stage.add(self._work_through())

    def _work_through(self) -> Job:
        while self._waiting:
            yield from self._work(self._waiting.pop())
        self._is_running = False
