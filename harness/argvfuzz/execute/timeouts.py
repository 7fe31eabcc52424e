"""Keeps slow inputs from using up a run."""

import itertools
import math
from collections import Counter
from collections.abc import Callable

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.limits import MEMORY_LIMIT_MB, Limits
from argvfuzz.observe.ending import Ending

_SHORTEST_LIMIT = 0.25
_LIMIT = 25  # In multiples of a usual input's time.
_SLOW = 10
_SLOW_SHARE = 0.15
# Only time tells long work from a loop that starts work for ever, and a run has little of it.
_PATIENCE = 10  # In multiples of the time-out.
_MOST_PATIENCE = 30.0
_MOST_TRAITS = 100_000


class Timeouts:
    """Learns which words make a line slow, and passes over them once they have had their share."""

    def __init__(
        self,
        timeout: float,
        *,
        hurried: bool = True,
        progressing: Callable[[], bool] = bool,
        shortest: float = _SHORTEST_LIMIT,
        usual: float = 0.02,
    ) -> None:
        """Unless `hurried`, each input has the whole time-out until one has hung."""
        self._hurried = hurried
        self._shortest = shortest
        patience = min(timeout * _PATIENCE, _MOST_PATIENCE)
        self.full_limits = Limits(timeout, timeout, MEMORY_LIMIT_MB, patience=patience)
        self._progressing = progressing
        self._timeout = timeout
        self._usual = usual  # The seconds of an input, which it goes on learning.
        self._seconds = self._slow_seconds = 0.0
        self._runs: Counter[object] = Counter()
        self._slow_runs: Counter[object] = Counter()
        self._deadly: set[object] = set()

    def limits(self, factor: float = 1) -> Limits:
        """Those of an input while fuzzing. A hang is confirmed with the full ones."""
        seconds = min(self._timeout, max(self._shortest, self._usual * _LIMIT) * factor)
        seconds = seconds if self._hurried else self._timeout
        # Some lines go on reaching new code for minutes, such as one that lists every plug-in.
        spare = 0 if self._is_indebted() else self._timeout / 2
        utmost = max(2 * seconds, spare) if self._hurried else math.inf
        return Limits(seconds, self._timeout, MEMORY_LIMIT_MB // 2, self._progressing, utmost)

    def _is_indebted(self) -> bool:
        return self._slow_seconds > self._seconds * _SLOW_SHARE

    def condemn(self, argv: list[str]) -> None:
        """This line has ended an earlier worker. Blame what no other line has had."""
        self._deadly.update(trait for trait in _traits(argv) if not self._runs[trait])

    def avoids(self, argv: list[str]) -> bool:
        if self._deadly and not self._deadly.isdisjoint(_traits(argv)):
            return True
        if not self._is_indebted():
            return False
        slow = self._slow_runs
        suspects = slow.keys() & _traits(argv)
        return any(slow[t] >= 2 and slow[t] * 2 >= self._runs[t] for t in suspects)

    def note(self, argv: list[str], outcome: Outcome) -> None:
        self._hurried |= outcome.hung
        if outcome.traced or (outcome.fresh and not outcome.hung):  # First times are slow.
            return
        seconds, traits = outcome.seconds, _traits(argv)
        self._seconds += seconds
        # A crash, or a policy's silence, may have cost the executor a child.
        costly = outcome.broke and (outcome.error is None or outcome.ending is Ending.DENIED)
        if outcome.hung or seconds > max(0 if costly else 0.03, self._usual * _SLOW):
            self._slow_seconds += seconds
            self._slow_runs.update(traits)
        self._runs.update(traits)
        if len(self._runs) > _MOST_TRAITS:
            self._runs = Counter({trait: self._runs[trait] for trait in self._slow_runs})
        self._usual += (min(seconds, self._usual * 4) - self._usual) / 20


def _traits(argv: list[str]) -> set[object]:
    return {*argv, *itertools.pairwise(argv)}
