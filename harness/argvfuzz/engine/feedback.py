"""The instruments of a process that is fuzzing."""

from collections.abc import Callable

from argvfuzz.engine import instrument
from argvfuzz.engine.shared_stats import REACHED, REFUSED
from argvfuzz.observe.instruments import Instruments


class FuzzingInstruments(Instruments):
    fuzzing = True

    def __init__(self, row: memoryview, goals: memoryview | None = None) -> None:
        self._row = row
        self._goals = memoryview(bytearray()) if goals is None else goals

    def trace_imports(self, wanted: Callable[[str, str], bool]) -> None:
        instrument.trace_imports(wanted)

    def declare_goals(self, count: int) -> None:
        # Without a supervisor, or after the grammar's file has changed, nobody reads the count.
        if count != len(self._goals):
            self._goals = memoryview(bytearray(count))

    def reach(self, goal: int) -> None:
        self._goals[goal] = self._goals[goal] or REACHED

    def reached(self, goal: int) -> bool:
        return bool(self._goals[goal])

    def refused(self) -> None:
        self._row[REFUSED] += 1
