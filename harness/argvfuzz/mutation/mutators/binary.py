"""Mutators that see bytes and bits."""

from collections.abc import Iterator

from argvfuzz.rng import Rng

_SWAP_REACH = 8


def byte_flip(data: bytes, rng: Rng) -> bytes:
    if not data:
        return data
    at, bit = divmod(rng.below(8 * len(data)), 8)
    return b"%b%c%b" % (data[:at], data[at] ^ 1 << bit, data[at + 1 :])


def byte_swap(data: bytes, rng: Rng) -> bytes:
    if len(data) < 2:
        return data
    left = rng.below(len(data) - 1)
    right = left + 1 + rng.below(min(_SWAP_REACH, len(data) - 1 - left))
    buffer = bytearray(data)
    buffer[left], buffer[right] = data[right], data[left]
    return bytes(buffer)


def byte_insert(data: bytes, rng: Rng) -> bytes:
    at, byte = divmod(rng.below(256 * (len(data) + 1)), 256)
    return b"%b%c%b" % (data[:at], byte, data[at:])


def byte_drop(data: bytes, rng: Rng) -> bytes:
    at = rng.below(len(data))
    return data[:at] + data[at + 1 :]


def byte_repeat(data: bytes, rng: Rng) -> bytes:
    at = rng.below(len(data))
    return data[:at] + data[at : at + 1] * (1 + rng.below(1 << rng.below(7))) + data[at:]


def byte_increment(data: bytes, rng: Rng) -> bytes:
    return _add(data, 1, rng)


def byte_decrement(data: bytes, rng: Rng) -> bytes:
    return _add(data, -1, rng)


def walking_bit(data: bytes, rng: Rng, steps: Iterator[int] | None = None) -> bytes:
    """Flips the bit that `steps` has come to. Without a walk to go on with, any bit."""
    if not data or steps is None:
        return byte_flip(data, rng)
    at, bit = divmod(next(steps) % (8 * len(data)), 8)
    return b"%b%c%b" % (data[:at], data[at] ^ 0x80 >> bit, data[at + 1 :])


def boundary_binary(data: bytes, rng: Rng) -> bytes:
    if not data:
        return data
    width = 1 << rng.below(min(4, len(data).bit_length()))
    half = 1 << 8 * width - 1
    value = rng.choice((0, 1, half - 1, half, 2 * half - 2, 2 * half - 1))
    field = value.to_bytes(width, "big" if rng.chance(0.5) else "little")
    at = rng.below(len(data) - width + 1)
    return data[:at] + field + data[at + width :]


def truncation(data: bytes, rng: Rng) -> bytes:
    return data[: rng.below(len(data))]


def padding(data: bytes, rng: Rng) -> bytes:
    """Pads to a length at which buffers tend to end: a power of two, or one off it."""
    size = 8 << rng.below(1 + rng.below(8))
    fill = rng.choice((b"A", b"0", b" ", b"/", b"\xff")) * (
        (size + rng.between(-1, 1) - len(data)) % (2 * size) or 1
    )
    return data + fill if rng.chance(0.7) else fill + data


def _add(data: bytes, amount: int, rng: Rng) -> bytes:
    if not data:
        return data
    at = rng.below(len(data))
    return b"%b%c%b" % (data[:at], (data[at] + amount) % 256, data[at + 1 :])
