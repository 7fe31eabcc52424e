"""Comma-separated values, as a strict `csv.reader` reads them. Rows keep a common width."""

import codecs
import csv
import io
import re
from collections.abc import Callable
from functools import partial

from argvfuzz.mutation.formats.layout import Format, Layout, Move, as_text
from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.mutators.structure import Span
from argvfuzz.rng import Rng

_FIELD = re.compile(rb'("(?:[^"]++|"")*+"|[^,\r\n]*)(,?)')
_NEEDS_QUOTES = re.compile(rb'[",\r\n]')

# What each move makes of a row's fields from one column on.
_COLUMN_MOVES: dict[Move, Callable[[list[bytes]], list[bytes]]] = {
    Move.REPEAT: lambda fields: fields[:1] + fields,
    Move.DELETE: lambda fields: fields[1:],
    Move.SWAP: lambda fields: fields[1:2] + fields[:1] + fields[2:],
}


def _parse(data: bytes) -> None:
    list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))


def _rows(data: bytes) -> list[list[Span]]:
    rows = []
    row: list[Span] = []
    for field in _FIELD.finditer(data, len(data) - len(data.removeprefix(codecs.BOM_UTF8))):
        if row or field[0]:
            row.append(field.span(1))
        if row and not field[2]:
            rows.append(row)
            row = []
    return rows


def _layout(data: bytes) -> Layout:
    layout = Layout(data)
    rows = _rows(data)
    for row in rows:
        for field in row:
            layout.add_value(field, _field)
    lines = [(row[0][0], row[-1][1]) for row in rows]
    layout.add_items(lines, b"\r\n" if b"\r\n" in data else b"\n")
    layout.add_swaps(lines)
    if not rows:
        layout.add_value((len(data), len(data)), _field)
        return layout
    for move, change in _COLUMN_MOVES.items():
        layout.add_move(move, (lines[0][0], lines[-1][1]), partial(_columns, change))
    return layout


def _columns(
    change: Callable[[list[bytes]], list[bytes]], text: bytes, mutator: Mutator, rng: Rng
) -> bytes:
    rows = _rows(text)
    column = rng.below(len(rows[0])) if rows else 0
    pieces: list[bytes] = []
    done = 0
    for row in rows:
        fields = [text[start:end] for start, end in row]
        line = b",".join(fields[:column] + change(fields[column:]))
        pieces += text[done : row[0][0]], line or b'""'
        done = row[-1][1]
    return b"".join(pieces) + text[done:]


def _field(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    old = text[1:-1].replace(b'""', b'"') if text.startswith(b'"') else text
    new = mutator(old, rng)
    return text if new == old else _quoted(new)


def _quoted(value: bytes) -> bytes:
    value = as_text(value).encode()
    # Bare, an empty field alone would be a blank line, and a first U+FEFF a byte order mark.
    if not value or _NEEDS_QUOTES.search(value) or value.startswith(codecs.BOM_UTF8):
        return b'"%b"' % value.replace(b'"', b'""')
    return value


FORMAT = Format(_parse, _layout, _quoted)
