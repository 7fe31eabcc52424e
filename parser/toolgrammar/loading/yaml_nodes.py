"""YAML text to nodes, built from events so that no type is guessed and limits apply at once."""

import os
import re
from typing import Any

import yaml

from toolgrammar.errors import quoted
from toolgrammar.loading.node import (
    MAX_CHARACTERS,
    MAX_NESTING,
    MAX_VALUES,
    TOO_DEEP,
    TOO_MANY,
    Malformed,
    Node,
)

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# libyaml refuses escapes such as \udc80, which stand for bytes that are not UTF-8, and PyYAML's
# own loader refuses words such as -? in a list. So a mask hides those backslashes from libyaml.
_MASK = os.urandom(16).hex()
_SURROGATE = "(?:u|U0000)([dD][89a-fA-F][0-9a-fA-F]{2})"
_BACKSLASHES = re.compile(rf"\\\\|\\(?={_SURROGATE})")
_TAGS = {None, "tag:yaml.org,2002:str", "tag:yaml.org,2002:seq", "tag:yaml.org,2002:map"}


def yaml_nodes(text: str, problems: list[tuple[int, str]]) -> Node | None:
    """The document, if there is one. Keys that are written twice go to `problems`."""
    try:
        masked = _BACKSLASHES.sub(lambda found: _MASK if found[1] else found[0], text)
        return _Composer(_LOADER(masked), problems).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        raise Malformed(line, f"not YAML: it holds the character U+{error.character:04X}") from None
    except (ValueError, OverflowError):  # Only where PyYAML lacks libyaml.
        raise Malformed(1, "not YAML: an escape is out of range") from None


def _unmasked(scalar: str, style: str | None) -> str:
    if _MASK not in scalar:
        return scalar
    if style == '"':
        return re.sub(_MASK + _SURROGATE, lambda found: chr(int(found[1], 16)), scalar)
    return scalar.replace(_MASK, "\\")


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> Malformed:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    message = f"not YAML: {error.problem}"
    if source := "".join(text.splitlines()[line - 1 : line]).strip(" "):
        message += f" in {quoted(source)}"
    if error.context and error.context_mark:
        message += f" ({error.context} on line {error.context_mark.line + 1})"
        if "alias" in error.context:
            message += '. Quote a word that begins with "*"'
    return Malformed(line, message)


class _Composer:
    def __init__(self, loader: Any, problems: list[tuple[int, str]]) -> None:
        self.next_event = loader.get_event
        self.problems = problems
        self.path: list[str] = []
        self.anchors: dict[str, tuple[Node, int, int]] = {}  # With its values and characters.
        self.values = 0
        self.characters = 0

    def document(self) -> Node | None:
        self.next_event()
        if isinstance(self.next_event(), yaml.StreamEndEvent):
            return None
        root = self._node(self.next_event(), 1)
        self.next_event()
        after = self.next_event()
        if not isinstance(after, yaml.StreamEndEvent):
            raise Malformed(after.start_mark.line + 1, "a second YAML document begins here")
        return None if root.value is None else root

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event.anchor, line)
        if event.tag not in _TAGS:
            raise Malformed(line, 'tags are not read. Quote a word that begins with "!"')
        values, characters = self.values, self.characters
        if kind is yaml.ScalarEvent:
            unquoted = not event.style and event.tag is None
            text = _unmasked(event.value, event.style)
            node = Node(None if unquoted and not text else text, line, unquoted)
            self._count(1, len(text), line)
        elif depth > MAX_NESTING:
            raise Malformed(line, TOO_DEEP)
        else:
            self._count(1, 0, line)
            is_list = kind is yaml.SequenceStartEvent
            node = Node(self._list(depth + 1) if is_list else self._mapping(depth + 1), line)
        if event.anchor:
            self.anchors[event.anchor] = node, self.values - values, self.characters - characters
        return node

    def _alias(self, name: str, line: int) -> Node:
        if name not in self.anchors:
            raise Malformed(
                line,
                f"the alias {quoted('*' + name)} has no anchor that ends before it. "
                'Quote a word that begins with "*"',
            )
        node, values, characters = self.anchors[name]
        self._count(values, characters, line)
        return Node(node.value, line, node.unquoted)

    def _count(self, values: int, characters: int, line: int) -> None:
        self.values += values
        self.characters += characters
        if self.values > MAX_VALUES:
            raise Malformed(line, TOO_MANY)
        if self.characters > MAX_CHARACTERS:
            raise Malformed(line, f"aliases expand past the limit of {MAX_CHARACTERS:,} characters")

    def _list(self, depth: int) -> list[Node]:
        items: list[Node] = []
        while type(event := self.next_event()) is not yaml.SequenceEndEvent:
            self.path.append(f"[{len(items)}]")
            items.append(self._node(event, depth))
            self.path.pop()
        return items

    def _mapping(self, depth: int) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        while type(event := self.next_event()) is not yaml.MappingEndEvent:
            key = self._node(event, depth)
            if not isinstance(key.value, str):
                raise Malformed(key.line, 'a key is not a string. Quote a word such as "{}" or ":"')
            self.path.append("." + key.value[:80])
            value = self._node(self.next_event(), depth)
            value.line = key.line
            if key.unquoted and key.value == "<<":
                _merge(merged, value)
            elif (first := own.setdefault(key.value, value)) is not value:
                place = "".join(self.path).removeprefix(".")
                self.problems.append((key.line, f"{place} is already on line {first.line}."))
            self.path.pop()
        return merged | own if merged else own


def _merge(merged: dict[str, Node], source: Node) -> None:
    for node in source.value if isinstance(source.value, list) else [source]:
        if not isinstance(node.value, dict):
            raise Malformed(source.line, '"<<" takes a mapping, or a list of mappings')
        for key, value in node.value.items():
            merged.setdefault(key, value)
