"""A document as places: its values, and the edits that change its structure.

Documents are edited where they stand and never written out anew, so that all else in them
keeps its bytes.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.mutators.structure import Span, copies, exchanged
from argvfuzz.mutation.places import Lens, Region
from argvfuzz.rng import Rng

MAX_DEPTH = 100  # Well inside what the recursive parsers read under the default recursion limit.
_VALUE_WEIGHT = 4  # A name's is 1: most readers stop early at a name that they don't know.
_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


class Move(StrEnum):
    REPEAT = "repeat"
    DELETE = "delete"
    SWAP = "swap"
    NEST = "nest"
    RETYPE = "retype"


# In a document, these mutators act on its structure rather than on one value.
MOVES = {
    **dict.fromkeys(("tree_repeat", "line_repeat"), Move.REPEAT),
    **dict.fromkeys(("tree_delete", "line_delete"), Move.DELETE),
    **dict.fromkeys(("tree_swap", "line_swap"), Move.SWAP),
    "nesting": Move.NEST,
    "odd_literal": Move.RETYPE,
}


class Layout:
    """A place that is listed twice is drawn twice as often."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.values: list[Region] = []
        self.moves: defaultdict[Move, list[Region]] = defaultdict(list)

    def add_value(self, span: Span, lens: Lens) -> None:
        self.values += [Region(span[0], span[1], lens)] * _VALUE_WEIGHT

    def add_name(self, span: Span, lens: Lens) -> None:
        self.values.append(Region(span[0], span[1], lens))

    def add_move(self, move: Move, span: Span, lens: Lens) -> None:
        self.moves[move].append(Region(span[0], span[1], lens))

    def add_items(self, items: Sequence[Span], separator: bytes) -> None:
        """Lets each of a row of siblings be repeated, or deleted with one separator."""
        repeat = partial(_repeat, separator)
        for index, (start, end) in enumerate(items):
            self.add_move(Move.REPEAT, (start, end), repeat)
            if index + 1 < len(items):
                end = items[index + 1][0]
            elif index:
                start = items[index - 1][1]
            self.add_move(Move.DELETE, (start, end), delete)

    def add_swaps(self, items: Sequence[Span]) -> None:
        for left, right in pairwise(items):
            self.add_move(Move.SWAP, (left[0], right[1]), partial(_swap, self.data, left, right))


class Format(NamedTuple):
    parse: Callable[[bytes], object]  # Raises unless the bytes are well-formed.
    layout: Callable[[bytes], Layout]
    holding: Callable[[bytes], bytes]  # A small document with these bytes as its one value.
    # The place for a scope that covers no whole value. Its edits are left to `parse` to judge.
    fragment: Callable[[bytes, Region], Region] = lambda data, place: place

    def accepts(self, data: bytes) -> bool:
        try:
            self.parse(data)
        except Exception:  # Parsers refuse with all from LookupError to RecursionError.
            return False
        return True


def as_text(value: bytes) -> str:
    """Text without surrogates: a byte that is not UTF-8 becomes the character of its number."""
    return value.decode("utf-8", "surrogateescape").translate(_AS_LATIN_1)


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ValueError(f"nested more than {MAX_DEPTH} deep")


def one_of(*texts: bytes) -> Lens:
    return lambda text, mutator, rng: rng.choice(texts)


def nest(*wrappers: tuple[bytes, bytes]) -> Lens:
    def lens(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
        opening, closing = rng.choice(wrappers)
        depth = 1 << rng.below(1 + rng.below(7))
        return opening * depth + text + closing * depth

    return lens


def delete(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    return b""


def _repeat(separator: bytes, text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    return text + copies(separator + text, rng)


def _swap(data: bytes, left: Span, right: Span, text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    return exchanged(data, left, right)
