"""YAML, as PyYAML's safe loader reads it."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import yaml

from argvfuzz.mutation.formats.json import NEST, RETYPE
from argvfuzz.mutation.formats.layout import Format, Layout, Move, as_text, check_depth
from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.mutators.structure import Span
from argvfuzz.rng import Rng

_PLAIN = re.compile(rb"[-+]?\.?\w[-+.\w]*")
_ANCHOR_AND_TAG = re.compile(rb"(?:[&!]\S*\s+)*")


class _Loader(yaml.SafeLoader):
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        check_depth(self.depth)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


class _Collection(NamedTuple):
    event: yaml.CollectionStartEvent
    start: int
    children: list[Span]


def _parse(data: bytes) -> None:
    list(yaml.load_all(data.decode(), _Loader))


def _layout(data: bytes) -> Layout:
    text = data.decode()
    offsets = [0, *accumulate(len(char.encode()) for char in text)]
    layout = Layout(data)
    opened: list[_Collection] = []
    events: Iterator[Any] = yaml.parse(text, yaml.SafeLoader)
    for event in events:
        start, end = offsets[event.start_mark.index], offsets[event.end_mark.index]
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append(_Collection(event, start, []))
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            closed = opened.pop()
            _add_collection(layout, closed)
            # A block ends only at the next token, beyond any comments.
            span = closed.start, end if closed.event.flow_style else closed.children[-1][1]
        elif isinstance(event, yaml.NodeEvent):
            span = start, start + len(data[start:end].rstrip())
        else:
            continue
        _add_node(layout, event, span, bool(opened) and _awaits_key(opened[-1]))
        if opened:
            opened[-1].children.append(span)
    return layout


def _awaits_key(collection: _Collection) -> bool:
    is_mapping = isinstance(collection.event, yaml.MappingStartEvent)
    return is_mapping and len(collection.children) % 2 == 0


def _add_node(layout: Layout, event: yaml.Event, span: Span, is_key: bool) -> None:
    if isinstance(event, yaml.ScalarEvent) and span[0] < span[1]:
        properties = _ANCHOR_AND_TAG.match(layout.data, *span)
        span = (properties.end() if properties else span[0]), span[1]
        value = event.value.encode("utf-8", "surrogatepass")
        lens = partial(_scalar, layout.data[slice(*span)], value, not event.style)
        (layout.add_name if is_key else layout.add_value)(span, lens)
    if not is_key:
        layout.add_move(Move.RETYPE, span, RETYPE)
        layout.add_move(Move.NEST, span, NEST)


def _add_collection(layout: Layout, collection: _Collection) -> None:
    items = values = collection.children
    if not items:
        return
    column = items[0][0] - layout.data.rfind(b"\n", 0, items[0][0]) - 1
    if isinstance(collection.event, yaml.MappingStartEvent):
        values = items[1::2]
        items = [(key[0], value[1]) for key, value in zip(items[::2], values, strict=True)]
        separator = b"\n" + b" " * column
    else:
        separator = b"\n" + layout.data[items[0][0] - column : items[0][0]].replace(b"-", b" ")
        separator = separator[:-2] + b"- "
    layout.add_items(items, b", " if collection.event.flow_style else separator)
    layout.add_swaps(values)


def _scalar(
    source: bytes, value: bytes, plain: bool, text: bytes, mutator: Mutator, rng: Rng
) -> bytes:
    if text != source:  # An earlier step wrote this, so it is plain or as `_quoted` writes it.
        plain = not text.startswith(b'"')
        value = text if plain else text[1:-1].decode("unicode_escape", "replace").encode()
    new = mutator(value, rng)
    if new == value:
        return text
    return new if plain and _PLAIN.fullmatch(new) else _quoted(new)


def _quoted(value: bytes) -> bytes:
    return b'"%b"' % as_text(value).encode("unicode_escape").replace(b'"', b'\\"')


FORMAT = Format(_parse, _layout, _quoted)
