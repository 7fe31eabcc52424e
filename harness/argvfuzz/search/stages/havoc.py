"""Changes the bytes that the corpus's inputs read, without regard to their format."""

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.contents.changes import is_text
from argvfuzz.mutation.contents.havoc import Havoc
from argvfuzz.search.corpus import Seed
from argvfuzz.search.search import Search
from argvfuzz.search.stage import PAUSE, Job, Stage

_DONORS_SHARE = 0.08  # Contents that have done something new under other options come as they are.


class ByteHavoc(Stage):
    name = "havoc"
    needs = Observed.COVERAGE | Observed.ACCESS

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        # Broken bytes find the faults of memory. Where there are none, they mostly find nuisances.
        self._is_native = Observed.SIGNALS in search.observed
        self.share = 80 if self._is_native else 2
        self._havoc = Havoc(search.instruments.mutate, search.syntax.constants, search.rng)
        self._offsets: dict[int, int] = {}  # Where new contents differ from their parent's.

    def on_seed(self, seed: Seed) -> None:
        if any(self._is_native or not is_text(data) for _, data in seed.reads):
            self.add(self._change(seed), seed.contents_price)

    def _change(self, seed: Seed) -> Job:
        rng, havoc, hints = self.search.rng, self._havoc, seed.hints
        while seed.weight:
            place, data = seed.draw_read(rng)
            hints.offset, donor = self._offsets.get(hash(data)), rng.choice(place.contents)
            mutant, offset = donor, 0
            if not rng.chance(_DONORS_SHARE):
                mutant, offset = havoc.mutant(place.name, data, hints, donor)
            outcome = yield seed.given.holding(place.name, mutant)
            if outcome.fresh or outcome.novel:
                self._offsets[hash(mutant)] = offset
            if outcome.fresh:
                havoc.paid(place.name, offset)
            yield PAUSE
