"""JSON, as `json.loads` reads it, without NaN and Infinity."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple, NoReturn

from argvfuzz.mutation.formats.layout import (
    MAX_DEPTH,
    Format,
    Layout,
    Move,
    as_text,
    check_depth,
    nest,
    one_of,
)
from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.mutators.structure import Span
from argvfuzz.rng import Rng

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_BARE = re.compile(rb"-?(?:0|[1-9]\d{0,999})(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null")
# The closing quote is optional so that an open string is passed over once, not at each escape.
_TOKEN = re.compile(rb"(%b?)\s*:|%b?|[][{}]|[-+.\w]+" % (_STRING, _STRING))
_LEVELS = {b"[": 1, b"{": 1, b"]": -1, b"}": -1}

RETYPE = one_of(*b'null true false 0 -1 0.5 "" "0" [] {} [null] [[]] {"":null}'.split())
NEST = nest((b"[", b"]"), (b'{"a": ', b"}"))


class _Node(NamedTuple):
    span: Span
    key: Span | None
    children: list["_Node"]


def values_of(key: str, data: bytes) -> Iterator[Span]:
    """The values, at any depth, whose keys joined by dots end with `key`. Takes any bytes."""
    wanted = b"." + key.encode("utf-8", "surrogatepass")
    pending = [(node, b"") for node in _roots(data)]
    while pending:
        node, path = pending.pop()
        if node.key:
            path = (path + b"." + _unquoted(data[slice(*node.key)]))[-len(wanted) :]
            if path == wanted:
                yield node.span
        pending += [(child, path) for child in node.children]


def _roots(data: bytes) -> list[_Node]:
    siblings: list[_Node] = []
    opened: list[tuple[int, Span | None, list[_Node]]] = []
    key = None
    for token in _TOKEN.finditer(data):
        if token[1]:
            key = token.span(1)
            continue
        if token[0] in b"[{":
            opened.append((token.start(), key, siblings))
            siblings = []
        elif token[0] not in b"]}":
            siblings.append(_Node(token.span(), key, []))
        elif opened:
            children = siblings
            start, key, siblings = opened.pop()
            siblings.append(_Node((start, token.end()), key, children))
        key = None
    return [node for _, _, earlier in opened for node in earlier] + siblings


def _layout(data: bytes) -> Layout:
    layout = Layout(data)
    pending = _roots(data)
    while pending:
        span, key, children = pending.pop()
        pending += children
        layout.add_move(Move.RETYPE, span, RETYPE)
        layout.add_move(Move.NEST, span, NEST)
        if key:
            layout.add_name(key, _scalar)
        if children:
            layout.add_items([((c.key or c.span)[0], c.span[1]) for c in children], b",")
            layout.add_swaps([child.span for child in children])
        elif data[span[0]] not in b"[{":
            layout.add_value(span, _scalar)
    return layout


def _scalar(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    if text.startswith(b'"'):
        old = _unquoted(text)
        new = mutator(old, rng)
        return text if new == old else _quoted(new)
    if text.startswith((b"[", b"{")):  # An earlier step has put a container here.
        return text
    new = mutator(text, rng)
    if _BARE.fullmatch(new):
        return new
    # Most mutators spoil a number, and numbers that mostly turn into strings test little.
    return _quoted(new) if rng.chance(0.25) else text


def _unquoted(text: bytes) -> bytes:
    try:
        value: str = json.loads(as_text(text))
    except ValueError:
        return text
    return value.encode("utf-8", "surrogatepass")


def _quoted(value: bytes) -> bytes:
    return json.dumps(as_text(value), ensure_ascii=False).encode()


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


_DECODER = json.JSONDecoder(parse_constant=_refuse)


def _parse(data: bytes) -> None:
    if data.count(b"[") + data.count(b"{") > MAX_DEPTH:
        check_depth(max(accumulate(_LEVELS.get(token[0], 0) for token in _TOKEN.finditer(data))))
    _DECODER.decode(data.decode("utf-8-sig"))


FORMAT = Format(_parse, _layout, _quoted)
