"""Gives a command that takes several files two that differ in one value.

To merge or compare them, it has to settle a conflict that no single file has.
"""

from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.contents import documents
from argvfuzz.mutation.contents.samples import suffix_of
from argvfuzz.search.backlog import Backlog
from argvfuzz.search.corpus import Seed
from argvfuzz.search.places import Place
from argvfuzz.search.stage import Job, Stage
from argvfuzz.syntax.line import Line, filled
from argvfuzz.syntax.tree import Slot

_MOST_WAITING = 50
_MOST_VALUES = 24
_RANDOM_TWINS = 8


class Twins(Stage):
    name = "twins"
    needs = Observed.COVERAGE | Observed.ACCESS
    share = 2

    def start(self) -> None:
        self._backlog = Backlog(self, self._pair, _MOST_WAITING)
        self._single: set[Slot] = set()  # These read only one file.

    def on_seed(self, seed: Seed) -> None:
        if seed.outcome.fresh and not seed.outcome.status and any(self._named(seed)):
            self._backlog.add(seed)

    def _named(self, seed: Seed) -> Iterator[tuple[Slot, Place, bytes]]:
        for place, data in seed.reads:
            if (slot := seed.line.slot_of(place.name)) and slot not in self._single:
                yield slot, place, data

    def _pair(self, seed: Seed) -> Job:
        for slot, place, data in self._named(seed):
            name = "twin" + suffix_of(place.name)
            if seed.line.slot_of(name) or not self.search.is_first(self, slot, hash(data)):
                continue
            line = _with_twin(seed.line, slot, name)
            outcome = yield line.holding(name, data)
            if not {name, place.name} <= {*outcome.access.read}:
                self._single.add(slot)
            elif place.format or outcome.coverage != seed.outcome.coverage:
                for twin in self._twins(place, data):
                    yield line.holding(name, twin)

    def _twins(self, place: Place, data: bytes) -> Iterator[bytes]:
        search, document = self.search, documents.parse(place.format_of(data), data)
        for path in document.paths()[::-1][:_MOST_VALUES] if document else ():
            assert document is not None
            if type(value := document.at(path)) in (int, float, str):
                other = f"{value}1" if isinstance(value, str) else value + 1
                yield from filter(None, [document.setting(path, other).data()])
        for _ in range(_RANDOM_TWINS):
            yield place.mutant(data, search.syntax.words, search.rng)


def _with_twin(line: Line, slot: Slot, name: str) -> Line:
    """As the command's other file if it has a slot for one, or else in the same slot again."""
    others = (it.slot for it in line.pieces if it.slot is not slot and not it.slot.flags)
    other = None if slot.flags else next((it for it in others if it.takes_files), None)
    return line.setting(other, name) if other else line.plus(filled(slot, name))
