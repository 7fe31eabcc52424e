"""Logs a Python program's comparisons, as the runtime inside an executable logs its own."""

import ast
import collections
import contextlib
import functools
import linecache
import os
import warnings
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from argvfuzz.observe.blocks import is_plumbing
from argvfuzz.observe.python_conditions import ConditionReader
from argvfuzz.observe.python_peeking import Peek
from argvfuzz.observe.python_tracer import is_traced
from argvfuzz.observe.trace import Trace

_MOST_VISITS = 32  # Of one statement, and calls of one function, in a run.
# After the first visits of a run, one that asks for no new value counts for several. The first are
# spared, because a validator passes many checks in one statement before it gets to what is wrong.
_FIRST_VISITS, _BARREN_WEIGHT = 600, 8
_MOST_LINES = 5000  # That are watched in one function.
_TESTS = (ast.Compare, ast.Subscript, ast.Call, ast.Match, ast.For, ast.Tuple)

# The statements that test something, by their file and each of their lines.
_statements: dict[str, dict[int, ast.AST]] = collections.defaultdict(dict)


class ComparisonTracer:
    """`id` and a frame's `f_code` raise audit events, so each call uses them only once."""

    def __init__(self, trace: Trace) -> None:
        self.conditions = ConditionReader(trace.comparisons)
        self.latest: tuple[object, int] = (None, 0)  # A statement, and the line in it.
        self.visits = 0
        self._functions: dict[tuple[str, int, str], _Function] = {}

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if is_traced(file := code.co_filename):
            key = file, code.co_firstlineno, code.co_name
            if (function := self._functions.get(key)) is None:
                function = self._functions[key] = _Function(self, code, _is_own(frame))
            function.calls_left -= 1
            return function.on_event if function.calls_left >= 0 else None
        caller = frame.f_back
        if caller and (function := _watching(caller)) and function.is_due(caller):
            frame.f_trace_lines = False  # Of a library, only the result is of interest.
            return _on_result
        return None


class _Function:
    """The watch on one function's statements."""

    def __init__(self, tracer: ComparisonTracer, code: CodeType, is_own: bool) -> None:
        self.calls_left, self._lines_left = _MOST_VISITS * is_own, _MOST_LINES
        self._tracer = tracer
        self._place, self._has_no_probes = (
            os.path.basename(code.co_filename),
            code.co_name[0] == "<",
        )
        self._statements = _statements[code.co_filename]
        self._visits: collections.Counter[ast.AST] = collections.Counter()
        if is_own:
            _read(code)

    def on_event(self, frame: FrameType, event: str, argument: object) -> Any:
        if event != "line":
            _on_result(frame, event, argument)
            return self.on_event
        self._lines_left -= 1
        if self._lines_left <= 0:
            frame.f_trace_lines = False
        tracer, line = self._tracer, frame.f_lineno
        statement = self._statements.get(line)
        latest, tracer.latest = tracer.latest, (statement, line)
        if statement and (statement is not latest[0] or line <= latest[1]):
            self.examine(frame, {})
        return self.on_event

    def is_due(self, frame: FrameType) -> bool:
        """Whether the frame is at a statement that is still worth a look."""
        statement = self._statements.get(frame.f_lineno)
        return statement is not None and self._visits.get(statement, 0) < _MOST_VISITS

    def examine(self, frame: FrameType, results: dict[str, Any]) -> None:
        if not self.is_due(frame):
            return
        statement, tracer = self._statements[frame.f_lineno], self._tracer
        goals, peek = len(tracer.conditions.goals), Peek(frame.f_locals, frame.f_globals, results)
        with contextlib.suppress(RecursionError):
            tracer.conditions.examine(statement, self._place, peek, self._has_no_probes)
        tracer.visits += 1
        is_barren = len(tracer.conditions.goals) == goals and tracer.visits > _FIRST_VISITS
        self._visits[statement] += _BARREN_WEIGHT if is_barren else 1


def _on_result(frame: FrameType, event: str, argument: object) -> Any:
    """Now the caller's statement can be seen with this result in it."""
    if event == "return" and argument is not None and (caller := frame.f_back):
        function = _watching(caller)
        if function and function.is_due(caller):
            function.examine(caller, {frame.f_code.co_name: argument})
    return _on_result


def _watching(frame: FrameType) -> _Function | None:
    function = getattr(frame.f_trace, "__self__", None)
    return function if type(function) is _Function else None


def _is_own(frame: FrameType) -> bool:
    """What a module does as it is imported has nothing to do with the input."""
    module = str(frame.f_globals.get("__name__"))
    return not is_plumbing(module) and (frame.f_code.co_name != "<module>" or module == "__main__")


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
