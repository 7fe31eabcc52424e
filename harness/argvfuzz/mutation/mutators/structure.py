"""Mutators that move whole pieces: runs of bytes, lines and bracketed trees."""

import re
from collections.abc import Sequence

from argvfuzz.rng import Rng

Span = tuple[int, int]

_LONGEST_RUN = 32
_REPEAT_BYTES = 512
_PAIRS = (b"()", b"[]", b"{}", b"<>")
_BRACKET = re.compile(rb"[][(){}<>]")


def copies(piece: bytes, rng: Rng) -> bytes:
    """The piece once or more: mostly a few times, and often only if it is short."""
    return piece * (1 + rng.below(min(1 << rng.below(7), _REPEAT_BYTES // (len(piece) or 1))))


def exchanged(data: bytes, left: Span, right: Span) -> bytes:
    """The bytes from the start of `left` to the end of `right`, with those two swapped."""
    return data[right[0] : right[1]] + data[left[1] : right[0]] + data[left[0] : left[1]]


def sequence_repeat(data: bytes, rng: Rng) -> bytes:
    return _repeat(data, _run(0, len(data), rng), rng)


def sequence_delete(data: bytes, rng: Rng) -> bytes:
    start, end = _run(0, len(data), rng)
    return data[:start] + data[end:]


def sequence_swap(data: bytes, rng: Rng) -> bytes:
    if len(data) < 2:
        return data
    left = _run(0, len(data) - 1, rng)
    return _swap(data, left, _run(left[1], len(data), rng))


def splice(data: bytes, rng: Rng, donors: Sequence[bytes] = ()) -> bytes:
    """Replaces a run with a piece of a donor or, without donors, of the data itself."""
    donor = rng.choice(donors) if donors else data
    start, end = _run(0, len(data), rng)
    source = rng.below(len(donor))
    size = 1 + rng.below(min(_REPEAT_BYTES, len(donor) - source))
    return data[:start] + donor[source : source + size] + data[end:]


def line_repeat(data: bytes, rng: Rng) -> bytes:
    lines = data.removesuffix(b"\n").split(b"\n")
    at = rng.below(len(lines))
    lines[at] = copies(lines[at] + b"\n", rng) + lines[at]
    return _joined(lines, data)


def line_delete(data: bytes, rng: Rng) -> bytes:
    lines = data.removesuffix(b"\n").split(b"\n")
    del lines[rng.below(len(lines))]
    return _joined(lines, data) if lines else b""


def line_swap(data: bytes, rng: Rng) -> bytes:
    lines = data.removesuffix(b"\n").split(b"\n")
    one = rng.below(len(lines))
    other = (one + 1 + rng.below(len(lines) - 1)) % len(lines)
    lines[one], lines[other] = lines[other], lines[one]
    return _joined(lines, data)


def tree_repeat(data: bytes, rng: Rng) -> bytes:
    trees = _trees(data)
    return _repeat(data, rng.choice(trees), rng) if trees else data


def tree_delete(data: bytes, rng: Rng) -> bytes:
    start, end = rng.choice(_trees(data) or [(0, 0)])
    return data[:start] + data[end:]


def tree_swap(data: bytes, rng: Rng) -> bytes:
    trees = _trees(data)
    if not trees:
        return data
    one = rng.choice(trees)
    apart = [tree for tree in trees if tree[1] <= one[0] or tree[0] >= one[1]]
    return _swap(data, *sorted((one, rng.choice(apart)))) if apart else data


def nesting(data: bytes, rng: Rng) -> bytes:
    """Wraps a tree in more of its own brackets, or data without one in any brackets."""
    if trees := _trees(data):
        start, end = rng.choice(trees)
        opening, closing = data[start : start + 1], data[end - 1 : end]
    else:
        start, end = 0, len(data)
        pair = rng.choice(_PAIRS)
        opening, closing = pair[:1], pair[1:]
    depth = 1 << rng.below(1 + rng.below(11))
    return data[:start] + opening * depth + data[start:end] + closing * depth + data[end:]


def _run(low: int, high: int, rng: Rng) -> Span:
    start = low + rng.below(high - low)
    return start, start + 1 + rng.below(min(_LONGEST_RUN, high - start))


def _repeat(data: bytes, span: Span, rng: Rng) -> bytes:
    start, end = span
    return data[:end] + copies(data[start:end], rng) + data[end:]


def _swap(data: bytes, left: Span, right: Span) -> bytes:
    return data[: left[0]] + exchanged(data, left, right) + data[right[1] :]


def _joined(lines: list[bytes], original: bytes) -> bytes:
    return b"\n".join(lines) + b"\n" * original.endswith(b"\n")


def _trees(data: bytes) -> list[Span]:
    """Every balanced pair of brackets. A `<` or `>` that pairs with nothing is an operator."""
    trees = []
    opened: list[int] = []
    for bracket in _BRACKET.finditer(data):
        char = bracket[0]
        if char in b"([{<":
            opened.append(bracket.start())
            continue
        while char != b">" and opened and data.startswith(b"<", opened[-1]):
            opened.pop()
        if opened and data[opened[-1] : opened[-1] + 1] + char in _PAIRS:
            trees.append((opened.pop(), bracket.end()))
    return trees
