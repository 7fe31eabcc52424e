"""URLs and relative references, as `urllib.parse.urlsplit` reads them, the port included."""

import re
from urllib.parse import quote, unquote_to_bytes, urlsplit

from argvfuzz.mutation.formats.layout import Format, Layout, Move, as_text, delete, one_of
from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.mutators.structure import Span
from argvfuzz.mutation.places import Lens
from argvfuzz.rng import Rng

# Stricter about brackets than any `urlsplit`, whose own rules differ from release to release.
_URL = re.compile(
    rb"(?=[^\0-\x1f\x7f]+\Z)(?:(?P<scheme>[A-Za-z][-+.A-Za-z0-9]*):)?+"
    rb"(?://(?:(?P<user>[^][/?#]*)@)?(?P<host>\[[0-9A-Fa-f:.]+\]|[^][/?#:@]*)(?::(?P<port>\d*))?"
    rb"(?![^/?#])|(?!//))(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?"
)
_LITERALS = {
    "scheme": one_of(*b"http https HTTP ftp file ws git+ssh".split()),
    "host": one_of(*b"localhost 127.0.0.1 [::1] example.com. xn--bcher-kva.example".split()),
}
_ENDINGS = one_of(*b"/ /.. /. // ;a ? ?a ?a= ?a=1&a=2 &a[]= # #a".split())


def _parts(data: bytes) -> re.Match[bytes]:
    parts = _URL.fullmatch(data.rstrip(b"\r\n"))
    if not parts:
        raise ValueError("not a URL")
    return parts


def _parse(data: bytes) -> object:
    return urlsplit(_parts(data)[0].decode()).port


def _layout(data: bytes) -> Layout:
    layout, parts = Layout(data), _parts(data)
    for name, lens in _PARTS.items():
        if parts[name] is not None:
            layout.add_value(parts.span(name), lens)
    for name, lens in _LITERALS.items():
        if parts[name]:
            layout.add_move(Move.RETYPE, parts.span(name), lens)
    layout.add_move(Move.RETYPE, (parts.end(), parts.end()), _ENDINGS)
    for name in ("port", "query", "fragment"):
        if parts[name] is not None:
            layout.add_move(Move.DELETE, (parts.start(name) - 1, parts.end(name)), delete)
    if parts["path"]:
        start, end = parts.span("path")
        for segment in _add_list(layout, (start + data.startswith(b"/", start), end), b"/"):
            layout.add_value(segment, _component)
    if parts["query"] is not None:
        for start, end in _add_list(layout, parts.span("query"), b"&"):
            if (equals := data.find(b"=", start, end)) >= 0:
                layout.add_name((start, equals), _component)
            layout.add_value((max(start, equals + 1), end), _component)
    return layout


def _add_list(layout: Layout, span: Span, separator: bytes) -> list[Span]:
    items = []
    start = span[0]
    for item in layout.data[slice(*span)].split(separator):
        items.append((start, start + len(item)))
        start += len(item) + 1
    layout.add_items(items, separator)
    layout.add_swaps(items)
    return items


def _component(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    old = unquote_to_bytes(text)
    new = mutator(old, rng)
    return text if new == old else _quoted(new)


def _quoted(value: bytes) -> bytes:
    return quote(as_text(value), safe="").encode()


def _only(pattern: bytes) -> Lens:
    """For a part that has no escapes: a change stands only if the result matches."""

    def lens(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
        new = mutator(text, rng)
        return new if re.fullmatch(pattern, new) else text

    return lens


_PARTS = {
    "user": _component,
    "host": _only(rb"[-.\w]+"),
    "port": _only(rb"\d{1,5}"),
    "fragment": _component,
}

FORMAT = Format(_parse, _layout, lambda value: b"/" + _quoted(value))
