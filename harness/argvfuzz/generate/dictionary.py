"""The text and the numbers in a parser's source, which are what it treats specially."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

_MOST_BYTES = 300_000
_LONGEST_TEXT = 40
_LARGEST_LIMIT = 4000


def constants_in(files: Iterable[str]) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Strings and integers, from as many of the files as can be read quickly."""
    found: dict[object, None] = {}
    allowance = _MOST_BYTES
    for file in files:
        source = Path(file).read_bytes()
        if len(source) <= allowance:
            allowance -= len(source)
            found |= dict.fromkeys(_constants(ast.parse(source)))
    texts = [it for it in found if isinstance(it, str) and _could_be_in_a_word(it)]
    return tuple(texts), tuple(it for it in found if type(it) is int and 2 < it <= _LARGEST_LIMIT)


def _constants(tree: ast.AST) -> Iterator[object]:
    """Those of messages and docstrings are left out."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Constant):
            value = node.value
            yield value.decode("utf-8", "surrogateescape") if isinstance(value, bytes) else value
        elif not isinstance(node, ast.Raise | ast.JoinedStr):
            waiting.extend(ast.iter_child_nodes(node))


def _could_be_in_a_word(text: str) -> bool:
    strays = any("\ud800" <= char < "\udc80" or "\udd00" <= char <= "\udfff" for char in text)
    return 0 < len(text) <= _LONGEST_TEXT and "\0" not in text and not strays
