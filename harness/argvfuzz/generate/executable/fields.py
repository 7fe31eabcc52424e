"""Sets each number in a sample to its extremes, under the lines that open the most code.

A size or an offset that the reader accepts often breaks only the code behind one option.
"""

import itertools
import re
from collections.abc import Iterator

from argvfuzz.generate.executable.contents import LARGEST
from argvfuzz.generate.executable.seeds import Seed, Seeds
from argvfuzz.generate.executable.sources import OVERHEAD, Tries, Try
from argvfuzz.mutation.contents.changes import is_text

_MOST_FIELDS = 150
_LEAST_EDGES = 8  # Fewer are the parsing of an option, and no use of the sample.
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


class FieldSweep:
    def __init__(self) -> None:
        self._seeds = Seeds()
        self._left: dict[Seed, Iterator[tuple[str, bytes]]] = {}
        self._spoilt: set[int] = set()  # Hashes of contents that were rejected, or were slow.

    def add(self, seed: Seed, new_edges: int) -> None:
        """Take an accepted line that has reached new code, if it reads its samples as they are."""
        given = seed.given
        if new_edges >= _LEAST_EDGES and seed.contents and not given.files and not given.stdin:
            self._seeds.add(seed, new_edges)
            self._left[seed] = (
                (place, changed)
                for place, data in seed.contents.items()
                for changed in extremes(data[:LARGEST])
                if hash(changed) not in self._spoilt
            )

    def tries(self) -> Tries:
        while True:
            while not self._seeds:
                yield None
            seed, weight = self._seeds.take()
            if change := next(self._left[seed], None):
                outcome = yield Try(seed.holding(*change))
                if outcome.status or outcome.seconds > _SLOW:
                    self._spoilt.add(hash(change[1]))
                self._seeds.put_back(seed, weight, min(outcome.seconds, _SLOW) + OVERHEAD)
            else:
                del self._left[seed]
