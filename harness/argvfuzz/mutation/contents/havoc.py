"""Changes to bytes that heed no format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from argvfuzz.inputs.input import LONGEST_INPUT, bytes_of
from argvfuzz.mutation.argv.sizes import long_text
from argvfuzz.mutation.contents import changes
from argvfuzz.mutation.mutators import binary, structure
from argvfuzz.mutation.values import SIZES
from argvfuzz.rng import Rng

LARGEST = LONGEST_INPUT * 7 // 8

ORDERS: tuple[Literal["little", "big"], ...] = ("little", "big")

EngineMutator = Callable[[bytes, int], bytes]  # Of data, and the most that may come back.

_MOST_OFFSETS = 300
_WINDOWS = (4, 8, 16, 16, 32, 64, 256, 1024)
_BYTES = (0, 0, 0, 1, 1, 2, 3, 4, 7, 8, 9, 15, 16, 31, 32, 64, 100, 127, 128, 129, 254, 255, 255)
_NUMBER = re.compile(rb"-?\d+")


class Patch(NamedTuple):
    """A change that would make one comparison come out equal."""

    place: str  # A file's name, or `STDIN`.
    start: int
    end: int
    data: bytes


@dataclass
class Hints:
    """What is known of one input's contents."""

    patches: list[Patch] = field(default_factory=list)
    tokens: list[bytes] = field(default_factory=list)  # What they were compared with.
    offset: int | None = None  # Where they differ from their parent's.


class Havoc:
    """A few changes at once, near the places where changes have paid."""

    def __init__(self, engine: EngineMutator, tokens: Sequence[str], rng: Rng) -> None:
        self._engine = engine
        self._tokens = tokens
        self._rng = rng
        self._offsets: dict[str, list[int]] = {}
        common = [self._by_engine, self._by_engine, self._use_token, self._copy, self._drop]
        self._for_binary = [*common, self._by_engine, *[self._set_byte] * 3, *[self._set_field] * 3]
        self._for_text = [*common, self._use_token, self._set_number, self._lengthen, self._repeat]

    def paid(self, place: str, offset: int) -> None:
        offsets = self._offsets.setdefault(place, [])
        offsets.append(offset)
        del offsets[:-_MOST_OFFSETS]

    def mutant(self, place: str, data: bytes, hints: Hints, donor: bytes) -> tuple[bytes, int]:
        """The changed data, and where the last change is."""
        rng, is_text, at = self._rng, changes.is_text(data), 0
        for _ in range(rng.choice((1, 1, 1, 2, 2, 3, 4, 6, 10))):
            roll, at = rng.random(), self._offset(hints, place, len(data))
            if roll < 0.1 and hints.patches and (patch := rng.choice(hints.patches)).place == place:
                data, at = data[: patch.start] + patch.data + data[patch.end :], patch.start
            elif roll > 0.97:
                data = data[:at]
            elif roll > 0.92:
                data = self._splice(data, at, donor)
            else:
                size = rng.choice(_WINDOWS)
                start = max(0, at - rng.below(min(size, 8)))
                change = rng.choice(self._for_text if is_text else self._for_binary)
                data = (
                    data[:start] + change(data[start : start + size], hints) + data[start + size :]
                )
        return data[:LARGEST], at

    def _offset(self, hints: Hints, place: str, size: int) -> int:
        """Headers come first, and most of a large file is only data."""
        rng, offsets = self._rng, self._offsets.get(place)
        roll = rng.random()
        if roll < 0.2 and hints.offset is not None:
            return min(size, hints.offset + rng.below(1 << rng.below(7)))
        if roll < 0.5 and offsets:
            return min(size, max(0, rng.choice(offsets) + rng.between(-12, 20)))
        return rng.below(min(size + 1, 32 << rng.below(8)) if roll < 0.75 else size + 1)

    def _splice(self, data: bytes, at: int, donor: bytes) -> bytes:
        rng = self._rng
        start = at if rng.chance(0.5) else rng.below(len(donor))
        piece = donor[start : start + rng.choice((*_WINDOWS, len(donor)))]
        return data[:at] + piece + data[at + len(piece) * rng.below(2) :]

    def _by_engine(self, window: bytes, hints: Hints) -> bytes:
        return self._engine(window, len(window) + self._rng.choice((0, 0, 8, 64)) or 8)

    def _use_token(self, window: bytes, hints: Hints) -> bytes:
        rng = self._rng
        if hints.tokens and rng.chance(0.5):
            token = rng.choice(hints.tokens)
        else:
            token = bytes_of(rng.choice(self._tokens or ["a"]))
        roll = rng.below(4)
        if roll == 0 and (found := changes.TOKEN.search(window, 1)):
            return window[: found.start()] + token + window[found.end() :]
        if roll == 1:
            return rng.choice((b" %b ", b"\n%b", b"%b\n", b"%b ")) % token + window
        return token + (window if roll == 2 else window[len(token) :])

    def _copy(self, window: bytes, hints: Hints) -> bytes:
        return structure.sequence_repeat(window, self._rng)

    def _drop(self, window: bytes, hints: Hints) -> bytes:
        return window[self._rng.between(1, len(window)) :]

    def _set_byte(self, window: bytes, hints: Hints) -> bytes:
        rng = self._rng
        if rng.chance(0.25):
            return binary.byte_flip(window, rng)
        near = (window or b"\0")[0] + rng.between(-16, 16)
        return bytes([rng.choice((rng.choice(_BYTES), near % 256, rng.below(256)))]) + window[1:]

    def _set_field(self, window: bytes, hints: Hints) -> bytes:
        """A length, a count or an offset."""
        rng = self._rng
        width = rng.choice((2, 2, 4))
        if len(window) < width or rng.chance(0.3):
            return binary.boundary_binary(window, rng)
        order = ORDERS[rng.below(2)]
        old = int.from_bytes(window[:width], order)
        new = rng.choice((old + rng.between(-32, 32), rng.choice(_BYTES), old * 2, old // 2))
        new = rng.choice((new, new, -rng.choice(_BYTES), 1 << rng.below(8 * width)))
        return (new % (1 << 8 * width)).to_bytes(width, order) + window[width:]

    def _set_number(self, window: bytes, hints: Hints) -> bytes:
        numbers = list(_NUMBER.finditer(window))
        start, end = self._rng.choice(numbers).span() if numbers else (0, 0)
        return window[:start] + self._rng.choice(SIZES).encode() + window[end:]

    def _lengthen(self, window: bytes, hints: Hints) -> bytes:
        return bytes_of(long_text(self._rng, window[:1].decode("latin-1"))) + window

    def _repeat(self, window: bytes, hints: Hints) -> bytes:
        """Many lines, items or open brackets."""
        rng = self._rng
        lines = window.splitlines(keepends=True)
        if len(lines) > 2:
            return lines[0] + lines[1] * (2 << rng.below(8)) + b"".join(lines[2:])
        return window[: rng.between(1, 8)] * (2 << rng.below(10)) + window
