"""The statements of a program that differ from another version's, and which of them have run."""

import ast
import difflib
import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path


class ChangedLines:
    """`BlockMap` gives each changed statement in a function a probe of its own."""

    def __init__(self, folders: Sequence[tuple[str, str]], package: str) -> None:
        """Each folder comes with the other version's. The first holds the package."""
        self._folders = [(os.path.realpath(ours), theirs) for ours, theirs in folders]
        self._package = os.path.join(self._folders[0][0], package, "")
        self.probed = 0  # The bits of those probes.
        self.unreported: list[tuple[str, int, bool]] = []  # Each path and line, and if it has run.
        self._waiting: dict[int, tuple[str, int]] = {}  # By their probes, those that have not run.
        self._unrun = 0
        self.lines_of = functools.cache(self._lines_of)
        for path in sorted(Path(self._package).rglob("*.py")):  # Some may never be imported.
            if {"test", "tests"}.isdisjoint(path.relative_to(self._package).parts):
                self.lines_of(str(path))

    def _lines_of(self, path: str) -> set[int]:
        """The first lines of the changed statements in a module's functions."""
        path = os.path.realpath(path)
        is_library = "-packages/" in path and not path.startswith(self._package)
        for ours, theirs in () if is_library else self._folders:
            if path.startswith(os.path.join(ours, "")):
                new, old = _source(path), _source(theirs + path.removeprefix(ours))
                lines = set() if new == old else _changed(_statements(new), _statements(old))
                self.unreported += [(path, line, False) for line in sorted(lines)]
                return lines
        return set()

    def add_probe(self, block: int, path: str, line: int) -> None:
        self._waiting[block] = os.path.realpath(path), line
        self.probed |= 1 << block
        self._unrun |= 1 << block

    def note(self, coverage: int) -> bool:
        """Says whether a run with these blocks has reached a change."""
        if coverage & self._unrun:
            self._unrun &= ~coverage
            for block in [it for it in self._waiting if coverage >> it & 1]:
                self.unreported.append((*self._waiting.pop(block), True))
        return bool(coverage & self.probed)


def _source(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError:
        return b""


def _changed(new: list[tuple[str, int]], old: list[tuple[str, int]]) -> set[int]:
    """Where statements were only removed, the next one stands for them."""
    matcher = difflib.SequenceMatcher(None, [it for it, _ in new], [it for it, _ in old], False)
    spans = (
        new[start : max(stop, start + 1)]
        for tag, start, stop, _, _ in matcher.get_opcodes()
        if tag != "equal"
    )
    return {line for span in spans for _, line in span if line}


def _statements(source: bytes) -> list[tuple[str, int]]:
    """Each one's own text, without layout, comments and docstrings; and its line, in a function."""
    try:
        return list(_walk(ast.parse(source), False))
    except (SyntaxError, ValueError, RecursionError):
        return []


def _walk(node: ast.AST, in_function: bool) -> Iterator[tuple[str, int]]:
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    blocks = (ast.stmt, ast.excepthandler, ast.match_case)
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.stmt):
        own = [ast.dump(it) for it in children if not isinstance(it, blocks)]
        yield f"{type(node).__name__} {getattr(node, 'name', '')} {own}", node.lineno * in_function
    inside = (in_function or is_function) and not isinstance(node, ast.ClassDef)
    for child in children:
        yield from _walk(child, inside) if isinstance(child, blocks) else ()
