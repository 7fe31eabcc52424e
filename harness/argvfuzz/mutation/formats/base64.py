"""Padded Base64 in the standard alphabet, on one line or several."""

import base64
import re

from argvfuzz.mutation.formats.layout import Format, Layout
from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.places import Region
from argvfuzz.rng import Rng

# `b64decode` tolerates surplus padding in some releases only.
_BASE64 = re.compile(rb"(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_LINE_BREAK = re.compile(rb"[\r\n]")


def _parse(data: bytes) -> None:
    if not _BASE64.fullmatch(data.translate(None, b"\r\n")):
        raise ValueError("not Base64")


def _layout(data: bytes) -> Layout:
    layout = Layout(data)
    layout.add_value((0, len(data.rstrip())), _payload)
    return layout


def _payload(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    try:
        old = base64.b64decode(text)
    except ValueError:  # A smaller scope has edited these characters as they stand.
        return text
    return base64.b64encode(mutator(old, rng))


def _fragment(data: bytes, place: Region) -> Region:
    """The whole groups of four characters in the place or, failing that, its characters."""
    text = data.rstrip()
    start, end = place.start + -place.start % 4, min(place.end, len(text)) // 4 * 4
    if start >= end or _LINE_BREAK.search(text):
        return place._replace(lens=_characters)
    return Region(start, end, _payload if end == len(text) else _middle)


def _characters(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    """Adds no line break: a strict reader refuses one, unless the input shows otherwise."""
    new = mutator(text, rng)
    return text if _LINE_BREAK.search(new) and not _LINE_BREAK.search(text.rstrip()) else new


def _middle(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    """Padding may only end the text, so the last group is filled up with zero bits."""
    return _payload(text, mutator, rng).replace(b"=", b"A")


FORMAT = Format(_parse, _layout, base64.b64encode, _fragment)
