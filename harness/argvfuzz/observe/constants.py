"""The constants in a target's code, which are what it treats specially.

A look-up with `in` gives libFuzzer no hint of them.
"""

import ast
import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType

_MOST_BYTES = 300_000
_LONGEST_TEXT = 40
_LARGEST_LIMIT = 4000


def constants_in(files: Iterable[str]) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The strings and the integers of Python files."""
    found = dict.fromkeys(it for source in _sources(files) for it in _constants(ast.parse(source)))
    texts = [it for it in found if isinstance(it, str) and _could_be_in_a_word(it)]
    return tuple(texts), tuple(it for it in found if type(it) is int and 2 < it <= _LARGEST_LIMIT)


def words_in(code: CodeType) -> Iterator[str]:
    """The constants of a function that could be words of a command line."""
    for constant in code.co_consts:
        group = constant if isinstance(constant, tuple | frozenset) else (constant,)
        yield from sorted(filter(is_word, (str(it) for it in group if type(it) in (str, int))))


def is_word(text: str) -> bool:
    plain = text.isprintable() and " " not in text and not text.startswith("__")
    return plain and 0 < len(text) <= _LONGEST_TEXT


def _sources(files: Iterable[str]) -> Iterator[bytes]:
    """As many of the files as can be read quickly."""
    allowance = _MOST_BYTES
    for file in map(Path, files):
        with contextlib.suppress(OSError):
            if file.is_file() and file.stat().st_size <= allowance:
                allowance -= file.stat().st_size
                yield file.read_bytes()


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
