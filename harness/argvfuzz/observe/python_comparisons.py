"""Logs a Python program's comparisons, as the runtime inside an executable logs its own."""

import ast
import collections
import contextlib
import functools
import linecache
import os
import warnings
from collections import Counter
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from argvfuzz.observe.blocks import is_plumbing
from argvfuzz.observe.python_conditions import ConditionReader
from argvfuzz.observe.python_peeking import Peek
from argvfuzz.observe.python_tracer import is_traced
from argvfuzz.observe.trace import Trace

_MOST_VISITS = 32  # Of one statement, and calls of one function, in a run.
_MOST_LINES = 5000  # That are watched in one function.
_TESTS = (ast.Compare, ast.Subscript, ast.Call, ast.Match, ast.For, ast.Tuple)

# The statements that test something, by their file and each of their lines.
_statements: dict[str, dict[int, ast.AST]] = collections.defaultdict(dict)


class ComparisonTracer:
    def __init__(self, trace: Trace) -> None:
        self._conditions = ConditionReader(trace.comparisons)
        self._visits: Counter[object] = Counter()
        self._latest: tuple[object, int] = (None, 0)  # A statement, and the line in it.

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code, caller = frame.f_code, frame.f_back
        if is_traced(code.co_filename):
            self._visits[id(code)] += 1
            if self._visits[id(code)] <= _MOST_VISITS and _is_own(frame):
                _read(code)
                return self._on_event
        elif caller and caller.f_trace and caller.f_trace_lines and _statement_at(caller):
            frame.f_trace_lines = False  # Of a library, only the result is of interest.
            return self._on_event
        return None

    def _on_event(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            self._visits[id(frame.f_code), 0] += 1
            frame.f_trace_lines = self._visits[id(frame.f_code), 0] < _MOST_LINES
            statement = _statement_at(frame)
            latest, self._latest = self._latest, (statement, frame.f_lineno)
            if statement is not latest[0] or frame.f_lineno <= latest[1]:
                self._examine(frame, statement, {})
        elif event == "return" and argument is not None and frame.f_back:
            # Now the caller's statement can be seen with this result in it.
            caller = frame.f_back
            self._examine(caller, _statement_at(caller), {frame.f_code.co_name: argument})
        return self._on_event

    def _examine(
        self, frame: FrameType, statement: ast.AST | None, results: dict[str, Any]
    ) -> None:
        if statement is not None and self._visits[statement] < _MOST_VISITS:
            self._visits[statement] += 1
            code = frame.f_code
            names = collections.ChainMap(frame.f_locals, frame.f_globals)
            place, has_no_probes = os.path.basename(code.co_filename), code.co_name[0] == "<"
            with contextlib.suppress(RecursionError):
                self._conditions.examine(statement, place, Peek(names, results), has_no_probes)


def _is_own(frame: FrameType) -> bool:
    """What a module does as it is imported has nothing to do with the input."""
    module = str(frame.f_globals.get("__name__"))
    return not is_plumbing(module) and (frame.f_code.co_name != "<module>" or module == "__main__")


def _statement_at(frame: FrameType) -> ast.AST | None:
    return _statements[frame.f_code.co_filename].get(frame.f_lineno)


@functools.cache
def _read(code: CodeType) -> None:
    """Only functions that run are parsed. A comprehension belongs to the function around it."""
    if code.co_name[0] == "<" and code.co_name != "<module>":
        return
    first, lines = code.co_firstlineno, linecache.getlines(code.co_filename)
    last = max(end or 0 for _, end, _, _ in code.co_positions())
    source = "".join(lines[first - 1 : last])
    opening = "if 1:\n" if source[:1] in " \t" else ""
    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        tree = ast.parse("\n" * (first - 1 - bool(opening)) + opening + source)
        for statement, end in _heads(tree):
            _statements[code.co_filename] |= dict.fromkeys(
                range(statement.lineno, end + 1), statement
            )


def _heads(block: ast.AST) -> Iterator[tuple[ast.stmt, int]]:
    """Each statement that tests something, with the last line before its body."""
    for node in ast.iter_child_nodes(block):
        if isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield from _heads(node)
        if isinstance(node, ast.stmt) and not hasattr(node, "name") and type(node) is not ast.Raise:
            parts = [it for it in ast.iter_child_nodes(node) if isinstance(it, ast.expr)]
            inner = (it for part in parts for it in ast.walk(part))
            if isinstance(node, _TESTS) or any(isinstance(it, _TESTS) for it in inner):
                yield node, max(it.end_lineno or 0 for it in parts)
