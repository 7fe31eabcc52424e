"""A way to make inputs, and its share of the time."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input

OVERHEAD = 0.0002  # Seconds that an input costs us.

_MEMORY = 3.0  # Seconds of its own time, after which what a source has found counts little.
_LEAST_SHARE = 0.4


class Try(NamedTuple):
    given: Input
    traced: bool = False


Tries = Generator[Try | None, Outcome, None]  # None: it has nothing to do for now.


@dataclass(eq=False)
class Source:
    tries: Tries | None  # The explorer has its own tasks.
    share: float
    spent: float = 0.0  # The source that has spent least goes next.
    found: float = 1.0  # Lately,
    seconds: float = 0.1  # in this time.
    next: Try | None = None

    def charge(self, seconds: float, gain: float, rivals: Iterable["Source"]) -> None:
        """Time counts for more, the less a source finds beside the best one."""
        kept = max(0.0, 1 - seconds / _MEMORY)
        self.found, self.seconds = self.found * kept + gain, self.seconds * kept + seconds
        best = max(it.found / it.seconds for it in rivals)
        merit = self.found / self.seconds / best if best else 1
        self.spent += seconds / (self.share * max(_LEAST_SHARE, merit))
