"""Places in an input, and how edits to several of them make one mutant."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from argvfuzz.mutation.mutators import Mutator
from argvfuzz.rng import Rng

# Shows a mutator the value that a place's text stands for, and returns the new value as text.
Lens = Callable[[bytes, Mutator, Rng], bytes]


def plain(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    return mutator(text, rng)


class Region(NamedTuple):
    start: int
    end: int
    lens: Lens = plain


Step = tuple[Region, Mutator]
_Edit = tuple[int, int, bytes]


start_of: Callable[[Region], int] = itemgetter(0)


def within(places: Sequence[Region], outer: Region) -> list[Region]:
    """Those of the places, which are in order of their starts, that `outer` covers."""
    low = bisect_left(places, outer.start, key=start_of)
    high = bisect_left(places, outer.end + 1, key=start_of)
    return [place for place in places[low:high] if place.end <= outer.end]


def apply(data: bytes, steps: Sequence[Step], limit: int, rng: Rng) -> bytes:
    """The data after the steps, less those that would make it grow past `limit` bytes."""
    place = steps[0][0]
    for other, _ in steps:
        if other is not place:
            return _apply_at_several(data, steps, limit, rng)
    start, end, lens = place
    text = data[start:end]
    longest = limit - len(data) + len(text)
    for _, mutator in steps:
        new = lens(text, mutator, rng)
        if len(new) <= longest or len(new) <= len(text):
            text = new
    return data[:start] + text + data[end:]


def _apply_at_several(data: bytes, steps: Sequence[Step], limit: int, rng: Rng) -> bytes:
    """Places keep their positions in the original, so no edit moves one onto other bytes.

    Inner places go first, and an outer one sees their result. Of two places that cross, only
    the first is edited.
    """
    edits: list[_Edit] = []  # Apart from each other, and in order.
    room = limit - len(data)
    for (start, end, lens), mutator in sorted(steps, key=lambda step: step[0].end - step[0].start):
        low = high = bisect_left(edits, (start,))
        while high < len(edits) and edits[high][1] <= end:
            high += 1
        if (low and edits[low - 1][1] > start) or (high < len(edits) and edits[high][0] < end):
            continue
        old = _patched(data, start, end, edits[low:high])
        new = lens(old, mutator, rng)
        if len(new) - len(old) <= max(room, 0):
            room -= len(new) - len(old)
            edits[low:high] = [(start, end, new)]
    return _patched(data, 0, len(data), edits)


def _patched(data: bytes, start: int, end: int, edits: Iterable[_Edit]) -> bytes:
    pieces: list[bytes] = []
    for edit_start, edit_end, text in edits:
        pieces += data[start:edit_start], text
        start = edit_end
    pieces.append(data[start:end])
    return b"".join(pieces)
