"""Sets each number in a sample to its extremes, under the lines that open the most code.

A size or an offset that the reader accepts often breaks only the code behind one option.
"""

import itertools
import re
from collections.abc import Iterator

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.contents.changes import is_text
from argvfuzz.search.corpus import Seed
from argvfuzz.search.places import Place
from argvfuzz.search.search import Search
from argvfuzz.search.stage import PAUSE, Job, Stage

_MOST_FIELDS = 150
_LEAST_EDGES = 8  # Fewer are the parsing of an option, and no use of the sample.
_MANY_EDGES = 100  # A line that opens so many has the price 1.
_SLOW = 0.05  # In seconds.
_DIGITS = re.compile(rb"\d+")
# A small number in binary has a zero byte. A long run of them is padding, but for its ends.
_NEAR_ZERO = re.compile(rb"(?=\0|.\0)(?!(?<=\0{4})\0{6}).", re.DOTALL)
_IN_TEXT = [b"2147483647", b"0", b"-1", b"65536"]
_IN_BINARY = [b"\xff\xff", b"\0\0", b"\0\1", b"\1\0"]


def extremes(data: bytes) -> Iterator[bytes]:
    """The data with one number changed. Each field gets a value before any gets the next."""
    if is_text(data):
        spans, values = (it.span() for it in _DIGITS.finditer(data)), _IN_TEXT
    else:
        spans, values = ((it.start(), it.end() + 1) for it in _NEAR_ZERO.finditer(data)), _IN_BINARY
    for value, (start, end) in itertools.product(values, itertools.islice(spans, _MOST_FIELDS)):
        if data[start:end] != value:
            yield data[:start] + value + data[end:]


class FieldSweep(Stage):
    name = "fields"
    needs = Observed.COVERAGE | Observed.ACCESS

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        # Without fixed sizes, a large number in a text only asks for much work.
        self._takes_text = Observed.SIGNALS in search.observed
        self.share = 30 if self._takes_text else 3
        self._spoilt: set[int] = set()  # Hashes of contents that were rejected, or were slow.

    def on_seed(self, seed: Seed) -> None:
        """Take an accepted line that has reached new code, if it reads its samples as they are."""
        edges = seed.outcome.fresh.bit_count()
        for place, data in seed.reads if edges >= _LEAST_EDGES and not seed.outcome.status else ():
            is_sample = data == place.contents[0] or not seed.has_own(place)
            if is_sample and (self._takes_text or not is_text(data)):
                self.add(self._sweep(seed, place, data), _MANY_EDGES / edges)

    def _sweep(self, seed: Seed, place: Place, data: bytes) -> Job:
        for changed in (it for it in extremes(data) if hash(it) not in self._spoilt):
            outcome = yield seed.given.holding(place.name, changed)
            if outcome.status or outcome.seconds > _SLOW:
                self._spoilt.add(hash(changed))
            yield PAUSE  # Meanwhile another line may spoil the next contents.
