"""The instruments of a process that is fuzzing."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import atheris

from argvfuzz.engine import instrument
from argvfuzz.engine.reach import Reach
from argvfuzz.engine.shared_stats import ENDINGS, REACHED, REFUSED
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.observe.ending import Refusal
from argvfuzz.observe.instruments import Depth, Instruments
from argvfuzz.observe.stage_counts import StageCounts

_MOST_NOTED = 500


class FuzzingInstruments(Instruments):
    fuzzing = searching = True

    def __init__(
        self,
        row: memoryview,
        goals: memoryview | None = None,
        note: Callable[[dict[str, Any]], object] = bool,
        stages: memoryview | None = None,
    ) -> None:
        """`note` sends something to the supervisor."""
        self.endings = row[ENDINGS:]
        self._row = row
        self._stages = stages
        self._note = note
        self._reach = Reach(lambda name, labels: note({"command": name, "options": labels}))
        self._noted: Counter[object] = Counter()
        self._goals = memoryview(bytearray()) if goals is None else goals

    def trace_imports(self, wanted: Callable[[str, str], bool]) -> None:
        instrument.trace_imports(wanted)

    def share_counters(self, counters: memoryview) -> None:
        instrument.share(counters)

    def mutate(self, data: bytes, max_size: int) -> bytes:
        mutant: bytes = atheris.Mutate(data, max_size)
        return mutant

    def stage_counts(self, names: Sequence[str]) -> StageCounts:
        self._note({"stages": names})
        return StageCounts(names, self._stages)

    def declare_goals(self, count: int) -> None:
        # Without a supervisor, or after the grammar's file has changed, nobody reads the count.
        if count != len(self._goals):
            self._goals = memoryview(bytearray(count))

    def reach(self, goal: int) -> None:
        self._goals[goal] = self._goals[goal] or REACHED

    def reached(self, goal: int) -> bool:
        return bool(self._goals[goal])

    def refused(self, given: Input, refusals: Sequence[Refusal]) -> None:
        self._row[REFUSED] += 1
        for refusal in refusals:
            # Later examples are offered too, ever more rarely, as they may be shorter.
            if self._count((refusal.call, refusal.place)).bit_count() == 1:
                self._note({"refusal": refusal, "argv": given.argv})

    def complained(self, message: str) -> None:
        if (count := self._count(message)).bit_count() == 1:
            self._note({"message": message, "count": count})

    def learnt(self, vocabulary: Vocabulary) -> None:
        if not self._goals:  # A grammar's goals say more.
            self._reach.learn(vocabulary)

    def accepted(self, argv: Sequence[str]) -> None:
        self._reach.count(argv)

    def succeeded(self, argv: Sequence[str]) -> None:
        for command in self._reach.first_success(argv):
            self._note({"succeeded": command})

    def went(self, depth: Depth) -> None:
        self._note({"depth": depth})

    def remark(self, text: str) -> None:
        if self._count((text,)) == 1:
            self._note({"remark": text})

    def _count(self, key: object) -> int:
        """How often this has come, or 0 if there are too many others."""
        if key in self._noted or len(self._noted) < _MOST_NOTED * (1 if type(key) is str else 2):
            self._noted[key] += 1
        return self._noted[key]
