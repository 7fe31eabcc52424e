"""Mutators that see numbers, words and characters. None consults the Unicode database."""

import re
from collections.abc import Sequence
from itertools import chain, islice

from argvfuzz.rng import Rng

_SCANNED_WHOLE = 1024  # In longer data, a match is one of those that follow a random position.

_NUMBER = re.compile(rb"(?:(?<!\w)-)?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_INTEGER = re.compile(rb"(?:(?<!\w)-)?\d+")
_WORD = re.compile(rb"[\w\x80-\xff]+")
_LETTERS = re.compile(rb"[A-Za-z]+")
_SPACE = re.compile(rb"\s+")
_DELIMITER = re.compile(rb"[,;:=|&/\\.@#?'\"-]")

_POWERS = [2**bits for bits in (7, 8, 15, 16, 31, 32, 53, 63, 64, 128)]
_BOUNDARIES = tuple(
    b"%d" % number
    for number in (
        *[0, 1, -1] * 6,
        *(power + step for power in _POWERS for step in (-1, 0, 1)),
        *(-power + step for power in _POWERS for step in (-1, 0)),
        2,
        10,
        100,
        1000,
        1024,
        4096,
        10**6,
        10**20,
        10**309,  # No float holds the last.
    )
)
_FLOATS = tuple(
    b"nan NaN -nan inf -inf Infinity -Infinity 0.0 -0.0 0.5 -1.5 .5 5. 1e0 1e-7 1e16 1e308 1e309 "
    b"-1e309 1e-400 5e-324 2.2250738585072014e-308 1.7976931348623157e308 3.4028236e38 "
    b"0.30000000000000004 0.99999999999999999 9007199254740993.0 0x1p-1074".split()
)
_LITERALS = (b"", b'""', *b"null true false None yes no [] {} 0 -1".split())
_CHARACTERS = tuple(
    char.encode()
    for char in (
        "\xe9\xdf\u0130\u0131\u017f\u01c5\u212a\ufb03\ufdfa"  # Case or NFKC changes these.
        "\xb2\xbd\u0663\uff11\u2167\U0001d7d8"  # Digits to some functions, not to others.
        "\x85\xa0\u2028\u2029\u3000"  # Spaces and line ends.
        "\xad\u0301\u200b\u200d\u202e\ufeff"  # Invisible.
        "\u0430\u2013\u2212\u2024\uff0f\uff1d"  # Like ASCII.
        "\u4e2d\ud7ff\ue000\ufffd\uffff\U0001f4a9\U0010ffff"  # Wide, or at an edge.
    )
)
_INVALID = (
    b"\x80",
    b"\xff",
    b"\xc3",
    b"\xe2\x82",
    b"\xf0\x9f\x92",
    b"\xc0\xaf",
    b"\xc0\x80",
    b"\xed\xa0\x80",
    b"\xf4\x90\x80\x80",
)
_SPACES = (b" ", b"  ", b"\t", b"\n", b"\r", b"\r\n", b"\v", b"\f")
_DELIMITERS = (*(bytes([byte]) for byte in b",;:=|&/\\.@#?'\"-"), b"--", b"..", b"::", b"//")
_TOKENS = tuple(
    rb"% %s %n %(x)s %00 %zz { } {} {0} {x} ${x} $ * ** ? [ ] [a- ( ) \ \x \u ~ . .. ../ / - -- "
    rb"< > & &amp; [/] [/x] __class__ 0x 1_0 +1 00 1970-01-01 9999-12-31 0000-00-00 24:60".split()
)


def boundary_number(data: bytes, rng: Rng) -> bytes:
    start, end = _find(_INTEGER, data, rng) or _word(data, rng)
    return data[:start] + rng.choice(_BOUNDARIES) + data[end:]


def odd_float(data: bytes, rng: Rng) -> bytes:
    start, end = _find(_NUMBER, data, rng) or _word(data, rng)
    return data[:start] + rng.choice(_FLOATS) + data[end:]


def odd_literal(data: bytes, rng: Rng) -> bytes:
    start, end = _word(data, rng)
    return data[:start] + rng.choice(_LITERALS) + data[end:]


def unicode(data: bytes, rng: Rng) -> bytes:
    start = end = _gap(data, rng)
    if data[start : start + 1].isalnum() and rng.chance(0.3):
        end += 1
    return data[:start] + rng.choice(_CHARACTERS) + data[end:]


def invalid_utf8(data: bytes, rng: Rng) -> bytes:
    at = _gap(data, rng)
    return data[:at] + rng.choice(_INVALID) + data[at:]


def case(data: bytes, rng: Rng) -> bytes:
    start, end = _find(_LETTERS, data, rng) or (0, 0)
    if start < end and rng.chance(0.5):
        start += rng.below(end - start)
        end = start + 1
    return data[:start] + data[start:end].swapcase() + data[end:]


def whitespace(data: bytes, rng: Rng) -> bytes:
    return _vary(_SPACE, _SPACES, data, rng)


def delimiter(data: bytes, rng: Rng) -> bytes:
    return _vary(_DELIMITER, _DELIMITERS, data, rng)


def dictionary(data: bytes, rng: Rng, words: Sequence[bytes] = _TOKENS) -> bytes:
    if rng.chance(0.5):
        start, end = _word(data, rng)
    else:
        start = end = _gap(data, rng)
    return data[:start] + rng.choice(words) + data[end:]


def _find(pattern: re.Pattern[bytes], data: bytes, rng: Rng) -> tuple[int, int] | None:
    if len(data) <= _SCANNED_WHOLE:
        matches = list(pattern.finditer(data))
    else:
        at = rng.below(len(data))
        around = chain(pattern.finditer(data, at), pattern.finditer(data, 0, at))
        matches = list(islice(around, 64))
    return rng.choice(matches).span() if matches else None


def _word(data: bytes, rng: Rng) -> tuple[int, int]:
    return _find(_WORD, data, rng) or (len(data), len(data))


def _gap(data: bytes, rng: Rng) -> int:
    """A position that is not inside a UTF-8 character."""
    at = rng.below(len(data) + 1)
    while 0 < at < len(data) and data[at] & 0xC0 == 0x80:
        at -= 1
    return at


def _vary(pattern: re.Pattern[bytes], pieces: Sequence[bytes], data: bytes, rng: Rng) -> bytes:
    """Drops, doubles or replaces a match of the pattern, or inserts one of the pieces."""
    piece = rng.choice(pieces)
    if rng.chance(0.6) and (found := _find(pattern, data, rng)):
        start, end = found
        return data[:start] + rng.choice((b"", data[start:end] * 2, piece)) + data[end:]
    at = _gap(data, rng)
    return data[:at] + piece + data[at:]
