"""XML, as `xml.etree.ElementTree` reads it."""

import re
from xml.etree import ElementTree
from xml.parsers import expat

from argvfuzz.mutation.formats.layout import (
    Format,
    Layout,
    Move,
    as_text,
    check_depth,
    delete,
    nest,
    one_of,
)
from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.mutators.structure import Span
from argvfuzz.rng import Rng

_ATTRIBUTE = re.compile(rb"""\s+[^\s=<>]+\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_START_TAG = re.compile(rb"<([^\s/>\0]+)(?:%b)*\s*(?P<empty>/?)>" % _ATTRIBUTE.pattern)
_ESCAPES: dict[int, str | None] = {
    **dict.fromkeys([*range(0x20), 0xFFFE, 0xFFFF]),  # XML has no way to write these.
    **{ord(char): f"&#{ord(char)};" for char in "\t\n\r<>&'\""},
}
_CONTENT = one_of(b"", b" ", b"<a/>", b"<![CDATA[]]>", b"<!---->", b"<?a?>", b"0<a/>0")


def _parse(data: bytes) -> None:
    level, depth = [ElementTree.fromstring(data)], 1
    while level := [child for element in level for child in element]:
        depth += 1
    check_depth(depth)


def _layout(data: bytes) -> Layout:
    layout = Layout(data)
    parser = expat.ParserCreate()
    tags: list[re.Match[bytes] | None] = []  # None for an element that comes from an entity.
    children: list[list[Span]] = [[]]

    def open_element(name: str, attributes: object) -> None:
        tags.append(_START_TAG.match(data, parser.CurrentByteIndex))
        children.append([])

    def close_element(name: str) -> None:
        tag, inner = tags.pop(), children.pop()
        if tag:
            children[-1].append(_add_element(layout, tag, parser.CurrentByteIndex, inner))

    parser.StartElementHandler, parser.EndElementHandler = open_element, close_element
    parser.Parse(data, True)
    return layout


def _add_element(layout: Layout, tag: re.Match[bytes], end_tag: int, children: list[Span]) -> Span:
    data, (start, end) = layout.data, tag.span()
    for attribute in _ATTRIBUTE.finditer(data, start, end):
        layout.add_value(attribute.span(1 if attribute[1] is not None else 2), _text)
        layout.add_move(Move.DELETE, attribute.span(), delete)
    if not tag["empty"]:
        layout.add_move(Move.RETYPE, (end, end_tag), _CONTENT)
        for text_start in (end, *(child[1] for child in children)):
            text_end = data.index(b"<", text_start)
            if not children or data[text_start:text_end].strip():
                layout.add_value((text_start, text_end), _text)
        end = data.index(b">", end_tag) + 1
    layout.add_items(children, b"")
    layout.add_swaps(children)
    layout.add_move(Move.NEST, (start, end), nest((b"<%b>" % tag[1], b"</%b>" % tag[1])))
    return start, end


def _text(text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    try:
        old = (ElementTree.fromstring(b"<a>%b</a>" % text).text or "").encode()
    except ElementTree.ParseError:  # It needs the document's own entities or encoding.
        old = text
    new = mutator(old, rng)
    return text if new == old else _escaped(new)


def _escaped(value: bytes) -> bytes:
    """ASCII, which suits whatever encoding the document declares."""
    return as_text(value).translate(_ESCAPES).encode("ascii", "xmlcharrefreplace")


FORMAT = Format(_parse, _layout, lambda value: b"<a>%b</a>" % _escaped(value))
