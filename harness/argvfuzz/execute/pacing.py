"""Keeps slow lines from using up a run."""

import itertools
from collections import Counter
from collections.abc import Callable

from argvfuzz.execute.python.watchdog import Limits

_MEGABYTES = 512
_LEAST_PATIENCE = 0.25
_PATIENCE = 25  # In multiples of a usual input's time.
_SLOW = 10
_SLOW_SHARE = 0.15
_MOST_TRAITS = 100_000


class Pacer:
    """Learns which words make a line slow, and passes over them once they have had their share."""

    def __init__(self, timeout: float, progressing: Callable[[], bool]) -> None:
        self._progressing = progressing
        self._timeout = timeout
        self._usual = 0.02
        self._seconds = self._slow_seconds = 0.0
        self._runs: Counter[object] = Counter()
        self._slow_runs: Counter[object] = Counter()
        self._deadly: set[object] = set()

    def limits(self, patience: float = 1) -> Limits:
        seconds = max(_LEAST_PATIENCE, self._usual * _PATIENCE) * patience
        return Limits(min(self._timeout, seconds), self._timeout, _MEGABYTES, self._progressing)

    def condemn(self, argv: list[str]) -> None:
        """This line has ended an earlier worker. Blame what no other line has had."""
        self._deadly.update(trait for trait in _traits(argv) if not self._runs[trait])

    def shuns(self, argv: list[str]) -> bool:
        if self._deadly and not self._deadly.isdisjoint(_traits(argv)):
            return True
        if self._slow_seconds <= self._seconds * _SLOW_SHARE:
            return False
        slow = self._slow_runs
        return any(
            slow[t] >= 2 and slow[t] * 2 >= self._runs[t] for t in _traits(argv) if t in slow
        )

    def note(self, argv: list[str], seconds: float) -> None:
        self._seconds += seconds
        traits = _traits(argv)
        if seconds > max(0.03, self._usual * _SLOW):
            self._slow_seconds += seconds
            self._slow_runs.update(traits)
        self._runs.update(traits)
        if len(self._runs) > _MOST_TRAITS:
            self._runs = Counter({trait: self._runs[trait] for trait in self._slow_runs})
        self._usual += (min(seconds, self._usual * 4) - self._usual) / 20


def _traits(argv: list[str]) -> set[object]:
    return {*argv, *itertools.pairwise(argv)}
