"""The decisions that a signature leaves open, and the order in which to try them."""

import heapq
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from argvfuzz.drivers.subject import Draft, Drafts
from argvfuzz.drivers.verdict import Fault, Verdict

T = TypeVar("T")

CRASHES = frozenset(
    {Fault.COMPILE, Fault.LINK, Fault.DRIVER_CRASH, Fault.LIBRARY_CRASH, Fault.EXIT}
    | {Fault.TIMEOUT, Fault.MEMORY}
)
IDLE = frozenset({Fault.NOT_CALLED, Fault.CONSTANT_DATA, Fault.NO_GROWTH, Fault.CHECKER})
LEAKS = frozenset({Fault.LEAK})


@dataclass(frozen=True)
class _Point:
    options: int
    mends: frozenset[Fault]  # The faults that another option may cure.
    about: str  # A function whose name in a diagnostic points at this decision.


class Choices:
    """Answers each question with the first option, unless told another."""

    def __init__(self, taken: Mapping[str, int]) -> None:
        self._taken = taken
        self.asked: dict[str, _Point] = {}

    def pick(self, label: str, options: Sequence[T], mends: frozenset[Fault], about: str = "") -> T:
        self.asked.setdefault(label, _Point(len(options), mends, about))
        return options[min(self._taken.get(label, 0), len(options) - 1)]


def search(write: Callable[[Choices], Draft]) -> Drafts:
    """Best first: change one decision of the driver that got furthest."""
    order = itertools.count()
    queue: list[tuple[tuple[int, ...], dict[str, int]]] = [((), {})]
    written = set()
    while queue:
        _, taken = heapq.heappop(queue)
        choices = Choices(taken)
        draft = write(choices)
        if draft.source in written:
            continue
        written.add(draft.source)
        verdict = yield draft
        assert verdict.fault is not None
        for label, point in choices.asked.items():
            if verdict.fault in point.mends and label not in taken:
                unnamed = not _names(verdict, point.about)
                for option in range(1, point.options):
                    rank = (-verdict.fault.stage, len(taken), option + 2 * unnamed, next(order))
                    heapq.heappush(queue, (rank, {**taken, label: option}))


def _names(verdict: Verdict, function: str) -> bool:
    return bool(function) and function in verdict.diagnostic
