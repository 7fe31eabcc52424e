"""Reads one value of a bundled grammar, at any place in its text, without PyYAML.

Importing PyYAML takes twice an interpreter's start, and it reads a file from the beginning only.
This knows the plain style of the bundled files and checks little: tests compare it with PyYAML.
"""

import re

from toolgrammar.loading.node import Node

_GAP = re.compile(r"(?:[ \n]+|#.*)*")
_NAME = re.compile(r"[&*]([\w-]+)")
_KEY = re.compile(r'"?([\w<-]+)"?:(?![^ \n])')
_QUOTED = re.compile(r""""((?:[^"\\\n]|\\["\\nt])*)"|'((?:[^'\n]|'')*)'""")
_BLOCK_WORD = re.compile(r".+?(?= +#| *\n)")
_FLOW_WORD = re.compile(r".+?(?= +#| *[],}\n]|: )")
_ESCAPES = {"n": "\n", "t": "\t"}


class NotPlain(Exception):
    """The text needs PyYAML."""


class PlainYaml:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._anchors: dict[int, Node] = {}

    def value_at(self, place: int, indent: int) -> Node:
        """The value that begins there, of a key in the column `indent`."""
        self._at = place
        return self._block(indent)

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self._text, self._at)
        if found is None:
            raise NotPlain
        self._at = found.end()
        return found

    def _next(self) -> str:
        self._match(_GAP)
        return self._text[self._at : self._at + 1]

    def _column(self) -> int:
        """Of the next token; -1 at the end."""
        return self._at - self._text.rfind("\n", 0, self._at) - 1 if self._next() else -1

    def _block(self, indent: int) -> Node:
        if self._next() == "&":
            self._match(_NAME)
        column = self._column()
        if column <= indent:
            raise NotPlain
        if self._text.startswith("- ", self._at):
            items = []
            while self._continues(column):
                self._at += 1
                items.append(self._block(column))
            return Node(items, 0)
        if _KEY.match(self._text, self._at):
            pairs = []
            while self._continues(column):
                pairs.append((self._match(_KEY)[1], self._block(column)))
            return _mapping(pairs)
        return self._flow(_BLOCK_WORD)

    def _continues(self, column: int) -> bool:
        found = self._column()
        if found > column:
            raise NotPlain
        return found == column

    def _flow(self, word: re.Pattern[str]) -> Node:
        if self._next() == "&":
            self._match(_NAME)
        first = self._next()
        if first == "*":
            return self._alias()
        if first == "[":
            items = []
            while self._has_item("]"):
                items.append(self._flow(_FLOW_WORD))
            return Node(items, 0)
        if first == "{":
            pairs = []
            while self._has_item("}"):
                pairs.append((self._match(_KEY)[1], self._flow(_FLOW_WORD)))
            return _mapping(pairs)
        if first in "&!|>":
            raise NotPlain
        if first not in "\"'":
            return Node(self._match(word)[0], 0, unquoted=True)
        double, single = self._match(_QUOTED).groups()
        if single is not None:
            return Node(single.replace("''", "'"), 0)
        if "\\" in double:
            double = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), double)
        return Node(double, 0)

    def _has_item(self, closer: str) -> bool:
        """Pass over the opening bracket or a comma, or else the closing bracket."""
        mark = self._next()
        if mark != closer:
            if not mark or mark not in "[{,":
                raise NotPlain
            self._at += 1
        if self._next() != closer:
            return True
        self._at += 1
        return False

    def _alias(self) -> Node:
        name, after = self._match(_NAME)[1], self._at
        place = max(self._text.rfind(f" &{name}{end}", 0, after) for end in " \n")
        if place < 0:
            raise NotPlain
        if place not in self._anchors:
            self._anchors[place] = self.value_at(place, -1)
            self._at = after
        return self._anchors[place]


def _mapping(pairs: list[tuple[str, Node]]) -> Node:
    own = dict(pairs)
    merged: dict[str, Node] = {}
    if source := own.pop("<<", None):
        for node in source.value if isinstance(source.value, list) else [source]:
            if not isinstance(node.value, dict):
                raise NotPlain
            merged |= {key: value for key, value in node.value.items() if key not in merged}
    return Node(merged | own, 0)
