"""Shares a run's time: whoever has had least goes next, and what finds new code costs less."""

import contextlib
import heapq
import itertools
from typing import NamedTuple

from argvfuzz.generate.explorer.trials import Result, Task, Trial

_order = itertools.count()
_WAIT = 3  # Turns that a task waits to begin, for each step of its price.
_IDLE_COST = 0.1
_MOST_COST = 50
_MEMORY = 150  # About how much of the latest cost a scheduler is judged by.
_REWARD = 30
_MOST_REWARD = 3
_DRY_SPELL = 100  # After this much cost with nothing new, a task gets half its turns.


class Turn(NamedTuple):
    spent: float
    order: int
    task: Task
    price: float  # The higher, the fewer its turns.
    trial: Trial | None  # Nothing, until the task has begun.
    dry: float = 0  # The cost since it last found new code.


class Scheduler:
    """Tasks of one kind. They take turns, so that each tries its likeliest lines early."""

    def __init__(self, share: float) -> None:
        self.spent = 0.0  # In proportion to its share.
        self._share = share
        self._finds = 0.0  # For each unit of cost, lately.
        self._waiting: list[Turn] = []
        self._current: Turn | None = None

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, task: Task, price: float = 1) -> None:
        now = self._current.spent if self._current else 0
        heapq.heappush(
            self._waiting, Turn(now + (price - 1) * _WAIT, next(_order), task, price, None)
        )

    def next_trial(self) -> Trial | None:
        """Nothing, if the task whose turn it is has no line to run."""
        self._current = turn = heapq.heappop(self._waiting)
        return turn.trial or next(turn.task, None)

    def postpone(self, trial: Trial, cost: float) -> None:
        """Let the last trial wait for as long as it would have taken."""
        self.spent += _IDLE_COST / self._share
        if (turn := self._current) is not None:
            later = turn._replace(spent=turn.spent + cost, order=next(_order), trial=trial)
            heapq.heappush(self._waiting, later)

    def as_task(self) -> Task:
        """All its tasks as one, so that their number gives them no more time."""
        while self:
            if (trial := self.next_trial()) is not None:
                self.charge((yield trial), 1)

    def charge(self, result: Result, cost: float) -> None:
        """Give the last trial's result to its task, which acts on it at once."""
        self._finds += (bool(result.fresh) - self._finds * min(cost, _MEMORY)) / _MEMORY
        # One hang holds its own task up, and not all the others.
        self.spent += (
            min(cost, _MOST_COST) / self._share / (1 + min(_MOST_REWARD, self._finds * _REWARD))
        )
        if (turn := self._current) is not None:
            dry = 0 if result.fresh else turn.dry + cost
            spent = turn.spent + cost * turn.price * (1 + dry / _DRY_SPELL)
            with contextlib.suppress(StopIteration):
                trial = turn.task.send(result)
                later = Turn(spent, next(_order), turn.task, turn.price, trial, dry)
                heapq.heappush(self._waiting, later)
