"""The time and the threads that the triage of all targets shares."""

import dataclasses
import math
import threading
import time
from concurrent.futures import Executor
from typing import NamedTuple

# Where the workers need every core, shrinking goes on beside them for this share of the time,
_SHRINKING_SHARE = 0.2
_FIRST_SHRINKING = 1.5  # and for so many seconds more, in which a lone finding is done at once.


@dataclasses.dataclass
class Clock:
    """Shared by all triage, so that a run ends on time."""

    stop: threading.Event = dataclasses.field(default_factory=threading.Event)
    deadline: float = math.inf  # For shrinking. It is set when the fuzzing is over.
    crowded: bool = False  # Whether the workers need every core.
    shrinking: float = 0.0  # The seconds that it has had.
    began: float = dataclasses.field(default_factory=time.monotonic)

    @property
    def spare_seconds(self) -> float:
        """How long shrinking may go on before it has to wait for the workers."""
        if not self.crowded or self.is_ending:
            return math.inf
        earned = _SHRINKING_SHARE * (time.monotonic() - self.began)
        return _FIRST_SHRINKING + earned - self.shrinking

    @property
    def is_ending(self) -> bool:
        """Whether the fuzzing is over."""
        return self.deadline < math.inf

    @property
    def may_shrink(self) -> bool:
        return time.monotonic() < self.deadline and not self.stop.is_set()


class Lanes(NamedTuple):
    """Where the slow steps run. A hang takes seconds to confirm, and holds up no other finding."""

    failures: Executor  # It has one thread.
    hangs: Executor
