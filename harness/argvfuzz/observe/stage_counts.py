"""What each stage of a search has cost and found, in memory that a supervisor can share."""

from collections.abc import Sequence
from typing import NamedTuple


class StageFigures(NamedTuple):
    name: str
    seconds: float  # To make its inputs, and to run and judge them.
    inputs: int
    new_coverage: int  # The blocks or edges that its inputs were the first to reach.
    findings: int  # The failures that they were the first to show in their worker.


_COLUMNS = len(StageFigures._fields) - 1
_MOST_STAGES = 64
STAGE_BYTES = 8 * _COLUMNS * _MOST_STAGES


class StageCounts:
    """All workers add to the same cells, and two that do so at one instant may lose a count."""

    def __init__(self, names: Sequence[str], memory: memoryview | None = None) -> None:
        self._rows = {name: at * _COLUMNS for at, name in enumerate(names)}
        self._cells = (memory or memoryview(bytearray(STAGE_BYTES))).cast("d")

    def add(self, name: str, seconds: float, new_coverage: int, findings: int) -> None:
        cells, row = self._cells, self._rows[name]
        for column, count in enumerate((seconds, 1, new_coverage, findings)):
            if count:
                cells[row + column] += count

    def figures(self) -> list[StageFigures]:
        """Of the stages that have run, the costliest first."""
        rows = {name: self._cells[row : row + _COLUMNS] for name, row in self._rows.items()}
        found = [
            StageFigures(name, round(it[0], 3), *map(int, it[1:])) for name, it in rows.items()
        ]
        return sorted((it for it in found if it.inputs), key=lambda it: -it.seconds)
