"""Python source that people wrote, in pieces that are small enough to run quickly and to change."""

import ast
import glob
import os
import sysconfig
from collections.abc import Iterator

from argvfuzz.checkout.formats import python_tree
from argvfuzz.rng import Rng

_PIECE = 3000  # Bytes.
_LARGEST_MODULE = 40_000  # To parse a larger one takes as long as a hundred inputs.


def standard_library(rng: Rng) -> Iterator[bytes]:
    """Its modules, in random order."""
    folder = glob.escape(sysconfig.get_path("stdlib"))
    paths = sorted([*glob.glob(f"{folder}/[a-z]*.py"), *glob.glob(f"{folder}/[a-z]*/[a-z]*.py")])
    paths = [it for it in paths if not os.path.dirname(it).endswith(("-packages", "encodings"))]
    for path in rng.sample(paths, len(paths)):
        try:
            with open(path, "rb") as file:
                data = file.read(_LARGEST_MODULE)
        except OSError:
            continue
        if len(data) < _LARGEST_MODULE:
            yield data


def pieces_of(source: bytes) -> list[bytes]:
    """Runs of whole statements. A long class is cut between its members, each under its head."""
    tree = python_tree(source) if len(source) > _PIECE else None
    if tree is None:
        return [source]
    lines = source.splitlines(keepends=True)
    return list(_pieces(lines, tree.body, 0, b""))


def _pieces(lines: list[bytes], body: list[ast.stmt], at: int, head: bytes) -> Iterator[bytes]:
    piece = b""
    for statement in body:
        end = statement.end_lineno or statement.lineno
        text = b"".join(lines[at:end])
        if piece and len(piece) + len(text) > _PIECE:
            yield head + piece.lstrip(b"\n")
            piece = b""
        first = statement.body[0] if isinstance(statement, ast.ClassDef) else statement
        if isinstance(statement, ast.ClassDef) and len(text) > _PIECE and first.lineno < end:
            start = min(it.lineno for it in (first, *getattr(first, "decorator_list", ()))) - 1
            inner = head + b"".join(lines[at:start]).lstrip(b"\n")
            yield from _pieces(lines, statement.body, start, inner)
        else:
            piece += text
        at = end
    if piece:
        yield head + piece.lstrip(b"\n")
