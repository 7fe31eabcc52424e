"""What the runtime inside an executable has logged of one input. See `runtime/runtime.h`."""

import enum
import struct
from collections.abc import Iterator
from typing import NamedTuple

_ENTRY = struct.Struct("=BBHHxxI")


class Tag(enum.IntEnum):
    READ = 0
    SOUGHT = 1
    LISTED = 2
    VARIABLE = 3
    TABLE = 4  # The options that follow are one parser's.
    OPTION = (
        5  # Its letter is the site, getopt's has_arg the detail; then its name and its value's.
    )
    NUMBERS = 6  # Two variables, little-endian.
    CONSTANT = 7  # A variable, and a constant.
    TEXTS = 8  # Two strings.
    KEYWORD = 9  # A string, and a literal.


class Entry(NamedTuple):
    tag: int
    detail: int
    site: int  # For a comparison, a hash of its place and its constant.
    first: bytes
    second: bytes


def entries(log: bytes) -> Iterator[Entry]:
    at = 0
    while at + _ENTRY.size <= len(log):
        tag, detail, first, second, site = _ENTRY.unpack_from(log, at)
        middle = at + _ENTRY.size + first
        at = middle + second
        yield Entry(tag, detail, site, log[middle - first : middle], log[middle:at])
