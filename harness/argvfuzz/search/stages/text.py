"""Changes the texts that the corpus's inputs read, by their lines, words and keys."""

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.contents import changes, documents
from argvfuzz.search.corpus import Seed
from argvfuzz.search.places import Place
from argvfuzz.search.stage import Job, Stage
from argvfuzz.syntax.line import Line

_LATEST = 4


class Text(Stage):
    name = "text"
    needs = Observed.COVERAGE | Observed.ACCESS
    share = 7

    def start(self) -> None:
        self._kept: dict[Place, list[tuple[Line, bytes]]] = {}

    def on_seed(self, seed: Seed) -> None:
        for place, data in seed.reads if seed.is_promising else ():
            if changes.is_text(data) and len(data) < changes.LARGEST:
                if place not in self._kept:
                    self.add(self._change(place), place.price * (2 if place.format else 1))
                self._kept.setdefault(place, []).append((seed.line, data))

    def _change(self, place: Place) -> Job:
        rng, kept = self.search.rng, self._kept[place]
        while True:
            line, data = rng.choice(kept[-_LATEST:] if rng.chance(0.3) else kept)
            other_line = rng.chance(0.35)
            if other_line:
                line = rng.choice(list(place.lines.values()))
            elif rng.chance(0.15) and line.node.choices:
                slot = rng.choice(line.node.choices)
                if slot.flags and not slot.fatal:
                    line = line.setting(slot, rng.choice(slot.usual) if slot.valued else None)
            if not other_line or rng.chance(0.5):
                data = self._with_key(place, data) or self._changed(place, data)
            yield line.holding(place.name, data)

    def _with_key(self, place: Place, data: bytes) -> bytes | None:
        rng = self.search.rng
        document = documents.parse(place.format, data) if place.format and rng.chance(0.6) else None
        if document is None:
            return None
        path = rng.choice(place.keys if place.keys and rng.chance(0.7) else document.paths())
        value = rng.choice(document.odd_values)
        if rng.chance(0.25):
            value = rng.choice(self.search.syntax.words or [value])
        return document.setting(path, value).data()

    def _changed(self, place: Place, data: bytes) -> bytes:
        rng = self.search.rng
        words = place.words if place.words and rng.chance(0.6) else self.search.syntax.words
        name = f"file{place.format}" if place.format else place.name
        return changes.mutant(name, data, words, rng.choice(place.contents), rng)
