"""Adds to the text of a YAML corpus file, in its own style, and leaves the rest as it is.

Texts here have `\\n` or `\\r\\n` line ends and end with one; additions have `\\n`.
"""

import math
import re
from collections.abc import Mapping
from typing import Any, cast

import yaml

from argvfuzz.store.edit import TextEdit, edited

_DASH = re.compile(r"^( *)-(?=\s)", re.MULTILINE)


def new_file(target: Mapping[str, Any] | None) -> str:
    """A corpus without cases."""
    return ("target:\n" + _block(target, 2) + "\n" if target else "") + "case: []\n"


def only(case: Mapping[str, Any]) -> str:
    """A corpus of one case."""
    return "case:\n" + _item(case, 2)


def added(text: str, index: int | None, keys: Mapping[str, Any]) -> str:
    """The text with the keys added to the case at `index`, or as a new last case."""
    return edited(text, _append(text, keys) if index is None else _extend(text, index, keys))


def _append(text: str, case: Mapping[str, Any]) -> list[TextEdit]:
    root, key, cases = _layout(text)
    if not cases.value and not root.flow_style and "#" not in _source(text, cases):
        gap = len(text[: cases.start_mark.index].rstrip(" "))
        end = _line_end(text, cases.end_mark.index)
        item = _item(case, key.start_mark.column + 2)
        return [TextEdit(gap, "", cases.end_mark.index - gap), TextEdit(end, item)]
    if cases.flow_style:
        return _append_to_flow(text, cases, case)
    return [_append_to_block(text, key, cases, case)]


def _extend(text: str, index: int, keys: Mapping[str, Any]) -> list[TextEdit]:
    """Add keys to a case, after its `argv`."""
    case = _layout(text)[2].value[index]
    if not isinstance(case, yaml.MappingNode):
        return []
    key, value = next((pair for pair in case.value if pair[0].value == "argv"), case.value[-1])
    if case.flow_style:
        return [TextEdit(value.end_mark.index, ", " + flow(keys)[1:-1])]
    return [TextEdit(_line_end(text, _content_end(value)), _block(keys, key.start_mark.column))]


def _append_to_block(
    text: str, key: yaml.Node, cases: yaml.Node, case: Mapping[str, Any]
) -> TextEdit:
    last = cases.value[-1]
    dash = list(_DASH.finditer(text, 0, last.start_mark.index + 1))[-1]
    block = isinstance(last, yaml.MappingNode) and not last.flow_style
    column = last.value[0][0].start_mark.column if block else len(dash[1]) + 2
    body = _block(case, column).lstrip() if block else flow(case) + "\n"
    spaced = len(cases.value) > 1 and re.search(
        r"\n\s*\n", text[_content_end(cases.value[-2]) : dash.start()]
    )
    end = _list_end(text, key, cases)
    gap = "\n" if spaced and not text.endswith(("\n\n", "\n\r\n"), 0, end) else ""
    return TextEdit(end, gap + f"{dash[1]}-".ljust(column) + body)


def _list_end(text: str, key: yaml.Node, cases: yaml.Node) -> int:
    """The end of a block list's lines, before any comment that introduces the next key."""
    end = _line_end(text, _content_end(cases))
    if cases.end_mark.index == len(text):
        return len(text)
    indented = re.compile(rf"(\s*^ {{{key.start_mark.column + 1},}}#.*\n)*", re.MULTILINE)
    return cast(re.Match[str], indented.match(text, end)).end()


def _append_to_flow(text: str, cases: yaml.Node, case: Mapping[str, Any]) -> list[TextEdit]:
    bracket = cases.end_mark.index - 1
    if not cases.value:
        return [TextEdit(bracket, flow(case))]
    last = cases.value[-1]
    line_start = text.rfind("\n", 0, bracket) + 1
    if text[line_start:bracket].strip():
        return [TextEdit(last.end_mark.index, ", " + flow(case))]
    comma = "," in re.sub("#.*", "", text[last.end_mark.index : bracket])
    line = " " * last.start_mark.column + flow(case) + (",\n" if comma else "\n")
    return [TextEdit(last.end_mark.index, "" if comma else ","), TextEdit(line_start, line)]


class _Layout(yaml.SafeLoader):
    """Composes nodes that say where their text is: an alias stands for itself."""

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()  # type: ignore[no-untyped-call]
        return yaml.ScalarNode("alias", alias.anchor, alias.start_mark, alias.end_mark)


def _layout(text: str) -> tuple[Any, yaml.Node, Any]:
    """The root, the key `case`, and its list."""
    root: Any = yaml.compose(text, _Layout)
    key, cases = {pair[0].value: pair for pair in root.value}["case"]
    return root, key, cases


def _source(text: str, node: yaml.Node) -> str:
    return text[node.start_mark.index : node.end_mark.index]


def _content_end(node: yaml.Node) -> int:
    """Where a node's last character is. A block's own end lies past the comments after it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _content_end(last[1] if isinstance(node, yaml.MappingNode) else last)
    return int(node.end_mark.index)


def _line_end(text: str, index: int) -> int:
    return text.index("\n", index - 1) + 1


class _CaseWriter(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _word(writer: _CaseWriter, word: str) -> yaml.Node:
    # Only double quotes have escapes, which keep any word on one line of printable text.
    return writer.represent_scalar(
        "tag:yaml.org,2002:str", word, None if word.isprintable() else '"'
    )


_CaseWriter.add_representer(str, _word)


def flow(value: object) -> str:
    text: str = yaml.dump(
        [value],
        Dumper=_CaseWriter,
        default_flow_style=True,
        allow_unicode=True,
        sort_keys=False,
        width=math.inf,
    )
    return "".join(map(visible, text.strip()[1:-1]))


def visible(char: str) -> str:
    """PyYAML leaves some invisible characters raw, such as those that reverse a line."""
    return char if char.isprintable() else f"\\U{ord(char):08X}"


def _block(keys: Mapping[str, Any], column: int) -> str:
    return "".join(f"{' ' * column}{key}: {flow(value)}\n" for key, value in keys.items())


def _item(case: Mapping[str, Any], column: int) -> str:
    return " " * column + "- " + _block(case, column + 2).lstrip()
