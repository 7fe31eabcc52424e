"""Typed access to a document. A wrong value is reported and read as absent, so decoding goes on."""

import re
from collections.abc import Collection, Mapping
from typing import TypeVar

from toolgrammar.errors import quoted
from toolgrammar.loading.document import Document
from toolgrammar.loading.node import Node

T = TypeVar("T")

_INTEGER = re.compile(r"[-+]?[0-9]{1,30}")
_BOOLEANS = {
    spelling: value
    for value, words in [(True, ["true", "yes", "on"]), (False, ["false", "no", "off"])]
    for word in words
    for spelling in (word, word.title(), word.upper())
}


def typed(node: Node) -> object:
    """The node's value where a boolean or an integer may stand."""
    if node.unquoted and isinstance(node.value, str):
        if _INTEGER.fullmatch(node.value):
            return int(node.value)
        return _BOOLEANS.get(node.value, node.value)
    return node.value


def _describe(node: Node) -> str:
    if isinstance(node.value, str):
        return quoted(node.value) if node.unquoted else f"the string {quoted(node.value)}"
    names = {dict: "a mapping", list: "a list", bool: "a boolean", int: "an integer"}
    names |= {float: "a decimal number", type(None): "empty"}
    return names.get(type(node.value), "a date or time")


class Section:
    """One mapping of a document."""

    def __init__(self, document: Document, node: Node, path: str = "") -> None:
        self.document = document
        self.line = node.line
        self.path = path
        self.is_mapping = isinstance(node.value, dict)
        self.nodes: dict[str, Node] = node.value if isinstance(node.value, dict) else {}
        if not self.is_mapping:
            self.error(f"must be a mapping, but is {_describe(node)}.")

    def __contains__(self, key: str) -> bool:
        return key in self.nodes

    def error(self, message: str, key: str | None = None, item: str | None = None) -> None:
        """Report a problem with the mapping, one of its keys, or an item in that key's list."""
        node = None if key is None else self.nodes.get(key)
        line = self.line if node is None else node.line
        if item is not None and node is not None and isinstance(node.value, list):
            line = next((each.line for each in node.value if each.value == item), line)
        place = self.path if key is None else self._place(key)
        self.document.report(line, f"{place or 'the top level'} {message}")

    def allow(
        self, keys: Collection[str], newer: Mapping[str, int] | None = None, format: int = 1
    ) -> None:
        """Report each key that is unknown, or that `newer` gives a later format than the file's."""
        newer = newer or {}
        refused = [k for k in self.nodes if k not in keys and newer.get(k, format + 1) > format]
        for key in refused:
            if key in newer:
                self.error(f"needs format {newer[key]}.", key)
            else:
                known = [*keys, *(it for it in newer if newer[it] <= format)]
                hint = self.document.suggest(key, known) or f" Known: {', '.join(known)}."
                self.error(f"is not a known key.{hint}", key)
        if refused:
            hidden = set(refused)
            self.nodes = {key: node for key, node in self.nodes.items() if key not in hidden}

    def require(self, *keys: str) -> None:
        for key in keys:
            if self.is_mapping and key not in self.nodes:
                self.error("is required.", key)

    def string(self, key: str) -> str | None:
        node = self.nodes.get(key)
        if node is None:
            return None
        if isinstance(node.value, str):
            return node.value
        self.wrong_type(key, "a string")
        return None

    def boolean(self, key: str, default: bool = False) -> bool:
        if key not in self.nodes:
            return default
        value = typed(self.nodes[key])
        if isinstance(value, bool):
            return value
        self.wrong_type(key, "true or false")
        return default

    def integer(self, key: str, lowest: int, highest: int) -> int | None:
        if key not in self.nodes:
            return None
        value = typed(self.nodes[key])
        if type(value) is not int:
            self.wrong_type(key, f"an integer from {lowest} to {highest}")
        elif lowest <= value <= highest:
            return value
        else:
            self.error(f"must be from {lowest} to {highest}.", key)
        return None

    def choice(self, key: str, choices: Mapping[str, T], default: T) -> T:
        text = self.string(key)
        if text is None:
            return default
        if text not in choices:
            hint = self.document.suggest(text, choices)
            self.error(f"is {quoted(text)}, which is not one of {', '.join(choices)}.{hint}", key)
        return choices.get(text, default)

    def strings(self, key: str) -> tuple[str, ...]:
        """A list of strings."""
        if key not in self.nodes:
            return ()
        found = []
        for index, node in enumerate(self._items(key)):
            if isinstance(node.value, str):
                found.append(node.value)
            else:
                hint = " Quote it." if isinstance(node.value, dict | list) else ""
                message = f"[{index}] must be a string, but is {_describe(node)}.{hint}"
                self.document.report(node.line, self._place(key) + message)
        return tuple(found)

    def strs(self, key: str) -> tuple[str, ...]:
        """One string, or a list of them."""
        node = self.nodes.get(key)
        if node is None:
            return ()
        if isinstance(node.value, str):
            return (node.value,)
        if isinstance(node.value, list):
            return self.strings(key)
        self.wrong_type(key, "a string or a list of strings")
        return ()

    def names(self, key: str, known: Collection[str], what: str) -> tuple[str, ...]:
        """A list of strings, each of which is one of `known`."""
        names = self.strings(key)
        for name in names:
            if name not in known:
                hint = self.document.suggest(name, known)
                self.error(f"names {quoted(name)}, which is not {what}.{hint}", key, name)
        return names

    def section(self, key: str) -> "Section":
        """A mapping, which is empty if the key is absent."""
        return Section(self.document, self.nodes.get(key) or Node({}, self.line), self._place(key))

    def sections(self, key: str) -> list["Section"]:
        """A list of mappings."""
        return [
            Section(self.document, node, f"{self._place(key)}[{index}]")
            for index, node in enumerate(self._items(key))
        ]

    def wrong_type(self, key: str, wanted: str) -> None:
        self.error(f"must be {wanted}, but is {_describe(self.nodes[key])}.", key)

    def _items(self, key: str) -> list[Node]:
        node = self.nodes.get(key)
        if node is None:
            return []
        if isinstance(node.value, list):
            return node.value
        self.wrong_type(key, "a list")
        return []

    def _place(self, key: str) -> str:
        shown = key if key.isidentifier() and len(key) <= 80 else quoted(key)
        return f"{self.path}.{shown}" if self.path else shown
