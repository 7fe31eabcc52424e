"""Runs few options on data in which they matter: repeats, ties, numbers, fields and odd ends.

Two programs can run the same code and still differ, so coverage doesn't lead to such inputs.
"""

import itertools

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.contents import changes
from argvfuzz.rng import Rng
from argvfuzz.search.corpus import Seed
from argvfuzz.search.places import Place
from argvfuzz.search.search import Search
from argvfuzz.search.stage import PAUSE, Job, Stage
from argvfuzz.search.stages.differences import OtherProgram
from argvfuzz.syntax.line import Line, filled
from argvfuzz.syntax.tree import Slot

_CELLS = "a A b B ab 0 1 01 2 10 -1 +1 2.5 1.10 1.9 1e3 2K v1.2 Jan feb é _ a-b".split()  # noqa: SIM905
_SEPARATORS = (" ", " ", "\t", "\t", ",", ":", "  ")
_SMALL_VALUES = ("1", "2", "3", "0", "-1", "+2", "1,2", "2,2", "2-", "-2", ",", ":", " ")
_MOST_PAIRED = 24
_MOST_PLACES = 12


class RecordData(Stage):
    name = "records"
    needs = Observed.OTHER_PROGRAM | Observed.ACCESS

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        # As much as broken bytes get, where those have most of the time.
        self.share = 140 if Observed.SIGNALS in search.observed else 8
        self._places = 0

    def on_seed(self, seed: Seed) -> None:
        if seed.outcome.status or self._places >= _MOST_PLACES * len(self.search.syntax.nodes):
            return
        for place, data in seed.reads:
            if changes.is_text(data) and self.search.is_first(self.name, place, seed.line.node):
                self._places += 1
                self.add(self._try(place, seed.line), place.price)

    def _try(self, place: Place, start: Line) -> Job:
        rng = self.search.rng
        switches = [slot for slot in self._shared(start) if not slot.valued][:_MOST_PAIRED]
        in_order = itertools.chain(zip(switches), itertools.combinations(switches, 2))
        while True:
            line, slots = start, self._shared(start)
            if not (chosen := next(in_order, ())):
                chosen = tuple(rng.choice(slots) for _ in range(rng.below(4) if slots else 0))
                if rng.chance(0.3):  # The options of the first line may bar others.
                    kept = (it for it in line.pieces if not it.slot.flags or it.slot.required)
                    line = Line(line.node, tuple(kept), line.setup)
            for slot in chosen:
                values = _SMALL_VALUES if slot.open and rng.chance(0.6) else slot.usual
                line = line.setting(slot, rng.choice(values) if slot.valued else None)
            if (operand := line.slot_of(place.name)) and not operand.flags and rng.chance(0.1):
                line = line.plus(filled(operand, place.name))
            yield line.holding(place.name, self._data(place))
            yield PAUSE

    def _shared(self, line: Line) -> list[Slot]:
        lacking, path = self.search.part(OtherProgram).lacking, line.node.path
        options = (slot for slot in line.node.choices if slot.flags and not slot.fatal)
        return [slot for slot in options if not any((path, it) in lacking for it in slot.flags)]

    def _data(self, place: Place) -> bytes:
        rng = self.search.rng
        is_plain = not place.format or Observed.SIGNALS in self.search.observed
        return _records(rng) if is_plain and rng.chance(0.75) else rng.choice(place.contents)


def _records(rng: Rng) -> bytes:
    """Few different cells, so that lines and keys repeat."""
    cells = [rng.choice(_CELLS) for _ in range(rng.between(2, 6))] + [""] * rng.chance(0.3)
    separator, end = rng.choice(_SEPARATORS), "\0" if rng.chance(0.1) else "\n"
    count = rng.between(2, 14)
    rows = (
        separator.join(rng.choice(cells) for _ in range(rng.between(1, 3))) for _ in range(count)
    )
    return (end.join(rows) + end * rng.chance(0.8)).encode()
