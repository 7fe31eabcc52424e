"""The memory that a target's workers share with their supervisor.

Counts in shared memory cost a worker no system call, and survive whatever ends it.
"""

import fcntl
import mmap
import os
import struct
from typing import Final

from argvfuzz.errors import UserError
from argvfuzz.execute.processes import out_of_reach
from argvfuzz.observe.other_workers import RECENT_BYTES
from argvfuzz.observe.stage_counts import STAGE_BYTES

MOST_WORKERS: Final = 512

# The header's words.
STOP: Final = 0
SEEDS_TRIED: Final = 1
LOADING_LEFT: Final = 2  # The microseconds that may still go into running the stored corpus.
JOBS: Final = 3
# The words of a worker's own row. Rows share no cache line, so workers don't slow one another.
RUNS: Final = 0
FAILED: Final = 1
REFUSED: Final = 2  # Inputs to which anything was refused.
ENDINGS: Final = 3  # The first of one for each Ending.
# What a goal's byte holds, if not 0.
REACHED: Final = 1
NO_GOAL: Final = 2

_ROW: Final = 16
_STAGES_OFFSET: Final = (1 + MOST_WORKERS) * _ROW * 8
_RECENT_OFFSET: Final = _STAGES_OFFSET + STAGE_BYTES
_GOALS_OFFSET: Final = _RECENT_OFFSET + RECENT_BYTES


class SharedStats:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        memory = memoryview(mmap.mmap(descriptor, 0))
        self._words = memory[:_STAGES_OFFSET].cast("q")
        self.header = self._words[:_ROW]
        self.stages = memory[_STAGES_OFFSET:_RECENT_OFFSET]
        self.recent = memory[_RECENT_OFFSET:_GOALS_OFFSET]
        self.goals = memory[_GOALS_OFFSET:]

    @classmethod
    def create(cls, path: str, goals: int) -> "SharedStats":
        with open(path, "wb") as file:
            file.write(bytes(_GOALS_OFFSET + goals))
        return cls.open(path)

    @classmethod
    def open(cls, path: str) -> "SharedStats":
        return cls(out_of_reach(os.open(path, os.O_RDWR)))

    def claim_row(self) -> memoryview:
        """A row that no living process has. Its counts go on from its last owner's."""
        for row in range(1, MOST_WORKERS + 1):
            # The lock belongs to the open file, so it follows a worker into its sandbox.
            lock = struct.pack("hhqqi4x", fcntl.F_WRLCK, os.SEEK_SET, row, 1, 0)
            try:
                fcntl.fcntl(self._descriptor, fcntl.F_OFD_SETLK, lock)
            except OSError:
                continue
            return self._words[row * _ROW : (row + 1) * _ROW]
        raise UserError(f"a run has at most {MOST_WORKERS} workers.")

    def total(self, column: int) -> int:
        return sum(self._words[_ROW + column :: _ROW])

    def close(self) -> None:
        os.close(self._descriptor)


def private_row() -> memoryview:
    """A row, or a header, for a process that has no supervisor."""
    return memoryview(bytearray(_ROW * 8)).cast("q")
