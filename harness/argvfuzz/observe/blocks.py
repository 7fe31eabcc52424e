"""Which blocks of a program ran, at the cost of one store each."""

import ast
import builtins
import contextlib
import gc
import mmap
import os
import re
import warnings
from collections.abc import Callable, Iterator
from types import CodeType

from argvfuzz.observe.changed_lines import ChangedLines
from argvfuzz.observe.sources import STANDARD_PARSERS, is_parser, is_program

_COUNTERS = "__argvfuzz_blocks__"
_SIZE = 1 << 16
# Probing takes about a second for each megabyte of source.
_OWN_BYTES = 3_000_000
_LIBRARY_BYTES = 500_000
# These serve many programs, and their branches say little about a command line.
PLUMBING = frozenset(
    """_distutils_hack attr attrs colorama dill importlib_metadata markdown_it numpy packaging
    pkg_resources platformdirs pydantic pygments rich setuptools six typing_extensions urllib3
    zipp""".split()  # noqa: SIM905
)
_VENDORED = re.compile(r".*\._?vendor(ed)?\.")
_DIGITS = b"0".ljust(256, b"1")
_LOAD, _STORE = ast.Load(), ast.Store()


class BlockMap:
    """Chooses the modules that are worth probes, compiles them, and holds the probes' counters."""

    def __init__(self, package: str, changed: ChangedLines | None = None) -> None:
        self._changed = changed
        self._path, self._changed_lines = "", set[int]()  # Of the module that is being compiled.
        # Probes store into a list, which is several times as quick as any buffer. Those of a fork
        # store into the shared counters, which are also what libFuzzer reads.
        self._marks: list[int] = []
        self._no_marks: list[int] = []
        self.counters = mmap.mmap(-1, _SIZE)
        self.share: Callable[[], bool] | None = None  # Asked before each input, until it can.
        self._in_parsers = 0  # The bits of the blocks that belong to parser libraries.
        self._package = package
        self._blocks = self._seen = self._ran = 0
        self._allowance = {True: _OWN_BYTES, False: _LIBRARY_BYTES}
        setattr(builtins, _COUNTERS, self._marks)
        os.register_at_fork(after_in_child=lambda: setattr(builtins, _COUNTERS, self.counters))

    def __call__(self, module: str, path: str) -> bool:
        package = _VENDORED.sub("", module).partition(".")[0]
        own = package == self._package
        if module in STANDARD_PARSERS or is_parser(path):
            return True
        if not own and (is_plumbing(module) or not is_program(path)):
            return False
        self._allowance[own] -= os.path.getsize(path)
        return self._allowance[own] > 0

    def compile(self, source: bytes, path: str) -> CodeType | None:
        """The module with a probe in each block of each function; nothing if it is mostly data."""
        if len(source) > 4000 * (source.count(b"def ") + 2):
            return None
        collecting = gc.isenabled()
        gc.disable()  # A syntax tree has many nodes and no cycles.
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source, path)
                first = self._blocks
                if self._changed:
                    self._path, self._changed_lines = path, self._changed.lines_of(path)
                self._visit(tree.body, False)
                if is_parser(path):
                    self._in_parsers |= (1 << self._blocks) - (1 << first)
                return compile(tree, path, "exec", dont_inherit=True)
        finally:
            if collecting:
                gc.enable()

    def clear(self) -> None:
        if self.share is not None and self.share():
            self.share = None
        self._marks[:] = self._no_marks
        self.counters[: len(self._marks)] = bytes(len(self._marks))

    def hits(self) -> int:
        """A set of bits, with one for each block outside a parser that ran since `clear`.

        libFuzzer sees a block only once this has been asked.
        """
        self._ran = int(self._gather().translate(_DIGITS)[::-1] or b"0", 2)
        return self._ran & ~self._in_parsers

    def ran(self) -> list[int]:
        """The numbers of the blocks that ran since `clear`."""
        return [number for number, count in enumerate(self._gather()) if count]

    def forget(self, numbers: list[int]) -> None:
        for number in numbers:
            self._marks[number] = self.counters[number] = 0

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """What runs meanwhile leaves no trace."""
        before = self._gather()
        try:
            yield
        finally:
            self.clear()
            self.counters[: len(before)] = before

    def _gather(self) -> bytes:
        """The counters, once the marks have been added to them."""
        marks = bytearray(self._marks)
        both = int.from_bytes(marks) | int.from_bytes(self.counters[: len(marks)])
        self.counters[: len(marks)] = gathered = both.to_bytes(len(marks))
        return gathered

    def parser_ran(self) -> bool:
        """Whether a parser library had run when `hits` was last asked."""
        return bool(self._ran & self._in_parsers)

    def fresh(self) -> int:
        """The blocks that have run for the first time since this was last asked."""
        fresh = self.hits() & ~self._seen
        self._seen |= fresh
        return fresh

    def _visit(self, statements: list[ast.stmt], in_function: bool) -> None:
        for node in statements:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                self._visit(node.body, True)
                documented = ast.get_docstring(node, clean=False) is not None
                node.body.insert(documented, self._probe(node.body[0]))
            elif isinstance(node, ast.ClassDef):
                self._visit(node.body, False)
            elif hasattr(node, "body") or isinstance(node, ast.Match):
                self._visit_branches(node, in_function)
        if self._changed and self._changed_lines and in_function:
            for at, node in reversed(list(enumerate(statements))):
                if node.lineno in self._changed_lines and not _is_constant(node):
                    self._changed.add_probe(self._blocks, self._path, node.lineno)
                    statements.insert(at, self._probe(node))

    def _visit_branches(self, node: ast.stmt, in_function: bool) -> None:
        clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
        for clause in clauses:
            for field in ("body", "orelse", "finalbody"):
                block = getattr(clause, field, None)
                if block is None:
                    continue
                self._visit(block, in_function)
                # The `else` of an `if` or a `try` is a way through, even where none is written.
                implied = field == "orelse" and (isinstance(node, ast.If) or len(clauses) > 1)
                if in_function and (block or implied):
                    block.insert(0, self._probe(block[0] if block else node))

    def _probe(self, beside: ast.stmt) -> ast.stmt:
        line = beside.lineno
        at = {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}
        index = ast.Constant(self._blocks % _SIZE, None, **at)
        self._blocks += 1
        if self._blocks <= _SIZE:
            self._marks.append(0)
            self._no_marks.append(0)
        counter = ast.Subscript(ast.Name(_COUNTERS, _LOAD, **at), index, _STORE, **at)
        return ast.Assign([counter], ast.Constant(1, None, **at), None, **at)


def _is_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_plumbing(module: str) -> bool:
    return _VENDORED.sub("", module).partition(".")[0] in PLUMBING
