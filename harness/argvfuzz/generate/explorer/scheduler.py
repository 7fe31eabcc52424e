"""Shares a run's time fairly: whoever has had least goes next."""

import contextlib
import heapq
import itertools
from typing import NamedTuple

from argvfuzz.generate.explorer.trials import Result, Task, Trial

_order = itertools.count()


class Turn(NamedTuple):
    spent: float
    order: int
    task: Task
    price: float  # The higher, the fewer its turns.
    trial: Trial | None  # Nothing, until the task has begun.


class Scheduler:
    """Tasks of one kind. They take turns, so that each tries its likeliest lines early."""

    def __init__(self, share: float) -> None:
        self.spent = 0.0  # In proportion to its share.
        self._share = share
        self._waiting: list[Turn] = []
        self._current: Turn | None = None

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, task: Task, price: float = 1) -> None:
        now = self._current.spent if self._current else 0
        heapq.heappush(self._waiting, Turn(now + price - 1, next(_order), task, price, None))

    def next_trial(self) -> Trial | None:
        """Nothing, if the task whose turn it is has no line to run."""
        self._current = turn = heapq.heappop(self._waiting)
        return turn.trial or next(turn.task, None)

    def charge(self, result: Result, cost: float) -> None:
        """Give the last trial's result to its task, which acts on it at once."""
        self.spent += cost / self._share
        if (turn := self._current) is not None:
            with contextlib.suppress(StopIteration):
                later = turn._replace(spent=turn.spent + cost * turn.price, order=next(_order))
                heapq.heappush(self._waiting, later._replace(trial=turn.task.send(result)))
