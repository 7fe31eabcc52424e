"""Shares a run's time among queues by their cost and recent yield, and within one among its jobs.

Every queue and every job has a clock, which advances by what it costs. The one whose clock is
furthest behind goes next. The scheduler reads no real clock: its caller says what a turn has cost,
in units of about one usual input.
"""

import heapq
import itertools
import operator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_WAIT = 3  # A job begins this much later for each step of its price, so that cheap ones go first.
_MOST_UNFORESEEN = 50  # To its queue: a hang holds up its own job, and not all the others.
_MEMORY = 150  # A queue's yield is that of about this much of its latest cost.
_GOOD_YIELD = 0.1  # With so many finds for each unit of cost, a queue gets the whole bonus:
_BONUS = 3  # this many times its share, on top of that share.
_DRY_SPELL = 100  # After this much cost with nothing new, a job gets half its turns.
_POSTPONING_COST = 0.5  # So that a queue whose jobs all wait gives way to the others.

_clock_of = operator.attrgetter("clock")


class Turn(NamedTuple, Generic[T]):
    clock: float
    order: int
    job: T
    price: float  # The higher, the fewer its turns.
    dry: float  # Its cost since it last found anything.
    queue: "Queue[T]"


@dataclass(eq=False)
class Queue(Generic[T]):
    share: float
    clock: float = 0.0
    finds: float = 0.0  # For each unit of cost, lately.
    now: float = 0.0  # The clock of the job that had the last turn.
    waiting: list[Turn[T]] = field(default_factory=list)


class Scheduler(Generic[T]):
    def __init__(self) -> None:
        self._order = itertools.count()
        self._busy: list[Queue[T]] = []  # Those with a job that waits.
        self._now = 0.0

    def add(self, queue: Queue[T], job: T, price: float = 1) -> None:
        self._push(Turn(queue.now + (price - 1) * _WAIT, next(self._order), job, price, 0, queue))

    def take(self, queue: Queue[T] | None = None) -> Turn[T] | None:
        """The next turn, of this queue or of any. Its job is gone unless it is put back."""
        if not self._busy:
            return None
        queue = queue or min(self._busy, key=_clock_of)
        turn = heapq.heappop(queue.waiting)
        self._now, queue.now = queue.clock, max(queue.now, turn.clock)
        if not queue.waiting:
            self._busy.remove(queue)
        return turn

    def charge(
        self, turn: Turn[T], cost: float, found: bool, *, again: bool, unforeseen: bool = False
    ) -> None:
        """Account for a turn, and put its job back if it wants to go `again`."""
        queue = turn.queue
        queue.finds += (found - queue.finds * min(cost, _MEMORY)) / _MEMORY
        bonus = _BONUS * min(1, queue.finds / _GOOD_YIELD)
        shared_cost = min(cost, _MOST_UNFORESEEN) if unforeseen else cost
        queue.clock += shared_cost / (queue.share * (1 + bonus))
        if again:
            dry = 0 if found else turn.dry + cost
            clock = turn.clock + cost * turn.price * (1 + dry / _DRY_SPELL)
            self._push(Turn(clock, next(self._order), turn.job, turn.price, dry, queue))

    def postpone(self, turn: Turn[T], cost: float) -> None:
        """Let a job wait for as long as its turn would have taken."""
        turn.queue.clock += _POSTPONING_COST / turn.queue.share
        self._push(turn._replace(clock=turn.clock + cost, order=next(self._order)))

    def _push(self, turn: Turn[T]) -> None:
        queue = turn.queue
        if not queue.waiting:
            queue.clock = max(queue.clock, self._now)  # An idle queue earns no credit.
            self._busy.append(queue)
        heapq.heappush(queue.waiting, turn)
