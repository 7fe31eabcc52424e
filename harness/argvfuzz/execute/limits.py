"""How much one input may take."""

import math
from collections.abc import Callable
from dataclasses import dataclass

MEMORY_LIMIT_MB = 1024


@dataclass(frozen=True)
class Limits:
    seconds: float  # Of work and waiting. Time lost to other processes doesn't count.
    sleep: float = math.inf  # Seconds in `time.sleep`, which a fuzzing run skips.
    megabytes: int | None = None
    # Asked when the time is up. A run that is getting somewhere has its time again.
    progressing: Callable[[], bool] = bool
    utmost: float = math.inf  # Seconds of work, after which neither progress nor imports earn more.
    # For so many seconds, each process that is started and file that is made restarts the clock.
    patience: float = 0
