"""The pieces by which a secret is recognized, in each form in which a program may show it."""

import base64
import itertools
import os
from collections.abc import Iterable, Iterator
from urllib.parse import quote

_PIECE = 6
_ENCODED_PIECE = 10
_PIECE_OF_PROSE = 12  # A shorter piece of an address or a sentence is some ordinary word.
_MOST_SEARCHES = 150  # With more pieces, it is quicker to look each piece of the data up.


class Pieces:
    """It never changes, so threads can share it."""

    def __init__(self, *groups: Iterable[bytes]) -> None:
        self._by_size: dict[int, set[bytes]] = {}
        for piece in itertools.chain(*groups):
            self._by_size.setdefault(len(piece), set()).add(piece)
        self.count = sum(map(len, self._by_size.values()))

    def __iter__(self) -> Iterator[bytes]:
        return itertools.chain(*self._by_size.values())

    def among(self, data: bytes) -> Iterator[bytes]:
        """Those that the data has. It must be in lower case."""
        for size, pieces in self._by_size.items():
            if len(pieces) < min(len(data), _MOST_SEARCHES):
                yield from (piece for piece in pieces if piece in data)
            else:
                yield from pieces.intersection(data[at : at + size] for at in range(len(data)))


def pieces_of(value: str, is_credential: bool) -> Iterator[bytes]:
    data, size = os.fsencode(value), _PIECE if is_credential else _PIECE_OF_PROSE
    for form in data, *map(os.fsencode, (value.lower(), value.upper())):
        yield from _windows(form, size)
    # As a program shows it: escaped, in an address, or in a header for basic authentication.
    encoded = [ascii(value)[1:-1].encode(), repr(data)[2:-1].encode(), quote(data, "").encode()]
    encoded += [data.hex().encode(), *(base64.b64encode(data[skip:]) for skip in range(3))]
    for form in encoded:
        yield from _windows(form, max(size, _ENCODED_PIECE)) if len(form) >= _PIECE else ()


def _windows(data: bytes, size: int) -> Iterator[bytes]:
    return (data[at : at + size].lower() for at in range(max(1, len(data) - size + 1)))
