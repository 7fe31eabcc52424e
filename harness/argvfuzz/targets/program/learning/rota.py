"""Shares a run's time fairly: whoever has had least goes next."""

import heapq
import itertools
from dataclasses import dataclass, field

from argvfuzz.targets.program.learning.trials import Result, Task, Trial

_order = itertools.count()


@dataclass(order=True)
class Turn:
    spent: float
    order: int
    task: Task = field(compare=False)
    price: float = field(compare=False)  # The higher, the fewer its turns.
    last: Result | None = field(default=None, compare=False)


class Rota:
    """Tasks of one kind. They take turns, so that each tries its likeliest lines early."""

    def __init__(self, share: float) -> None:
        self.spent = 0.0  # In proportion to its share.
        self._share = share
        self._waiting: list[Turn] = []
        self._current: Turn | None = None
        self._now = 0.0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, task: Task, price: float = 1) -> None:
        heapq.heappush(self._waiting, Turn(self._now + price - 1, next(_order), task, price))

    def next_trial(self) -> Trial | None:
        """Nothing, if the task whose turn it is has ended."""
        self._current = turn = heapq.heappop(self._waiting)
        self._now = turn.spent
        try:
            return turn.task.send(turn.last)  # type: ignore[arg-type]
        except StopIteration:
            return None

    def charge(self, result: Result, cost: float) -> None:
        self.spent += cost / self._share
        if (turn := self._current) is not None:
            turn.spent, turn.order, turn.last = turn.spent + cost * turn.price, next(_order), result
            heapq.heappush(self._waiting, turn)
