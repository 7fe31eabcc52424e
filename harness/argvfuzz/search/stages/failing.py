"""Makes a line that changes a file fail late, when it may already have begun to."""

from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Stage, each
from argvfuzz.syntax.line import Line

_MOST_OPTIONS = 20
_EDGES = 3
_UNWRITABLE = "missing/new.txt"
_BAD_ENDS = (b"\xff\n", b"\n(\n", b"\n\0\n", "\né€\U0001f600\n".encode())


class FailingLate(Stage):
    name = "failing-late"
    needs = Observed.ACCESS
    share = 1

    def on_seed(self, seed: Seed) -> None:
        line, changes = seed.line, seed.outcome.changes
        for path, (old, _) in changes.items() if seed.is_promising else ():
            if old and old.is_file and path in seed.outcome.access.read:
                if self.search.is_first("failing", line.shape):
                    price = 1 + len(line.shape[1])
                    self.add(each(self._spoilt(line, path, old.read())), price)
                return

    def _spoilt(self, line: Line, path: str, data: bytes) -> Iterator[Line]:
        """With a fault at the end of the file, in a later operand, or in an option's value."""
        yield from (line.holding(path, data + end) for end in _BAD_ENDS)
        # An escape that can be read, and then not written.
        yield line.holding(path, data.replace(b'"', b'"\\ud800', 1))
        yield line.holding(path, data[: len(data) * 2 // 3])
        yield from (line.with_operands(*line.operands, it) for it in ("missing", "binary.bin"))
        slots = [it for it in line.node.choices if it.flags and it.valued and it.open]
        for slot in slots[:_MOST_OPTIONS]:
            for value in (_UNWRITABLE, "ascii", *slot.edge[:_EDGES]):
                yield line.setting(slot, value)
