"""Finds the exception with which a catch-all has ended a program.

A handler that tells the user prints or exits while its exception is current, so nothing has to be
traced. The source then says which `except` clause it was, and whether the program goes on.
"""

import ast
import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from types import CodeType, FrameType

from argvfuzz.observe.failure import ACCIDENT, is_ours
from argvfuzz.observe.identity import nature_of
from argvfuzz.observe.sources import is_parser, is_program
from argvfuzz.observe.stacks import callers
from argvfuzz.observe.syntax import path_to
from argvfuzz.observe.tracebacks import stack_of

_MOST_TOLD = 20
_MOST_PLACES = 1024  # In the source, whose answers are remembered.
_FAILING_NAME = re.compile(r"(?i)fail|err|exit|status|code|crash|internal|^rc$|^ret")
_CLOSING_CALL = re.compile(r"(?i)exit|quit|flush|close|clean|shutdown|debug|info")

Stack = Sequence[tuple[FrameType, int]]  # Innermost first.


class Handlers:
    """Notes the exceptions that are being handled as a program writes."""

    def __init__(self) -> None:
        self._told: dict[int, tuple[BaseException, Stack]] = {}
        self._last: BaseException | None = None  # That of the last write.

    def clear(self) -> None:
        self._told.clear()
        self._last = None

    def on_write(self) -> None:
        self._last = error = sys.exception()
        if error is None or id(error) in self._told:
            return
        if len(self._told) >= _MOST_TOLD:
            del self._told[next(iter(self._told))]
        self._told[id(error)] = error, [(it, it.f_lineno) for it in callers(sys._getframe(1))]

    def endings(self, exit: BaseException | None, status: int) -> Iterator[BaseException]:
        """The exceptions whose handlers ended the program, and those that led to them."""
        if exit is not None:
            yield from _chain(exit.__context__)
        for error, stack in reversed(self._told.values()):
            if error.__traceback__ and _ends(error, stack, status, error is self._last):
                yield from _chain(error)


def uncaught(
    endings: Iterable[BaseException], said: str, package: str, rejected: bool = False
) -> BaseException | None:
    """The one of these that only a catch-all has stopped, if it is as bad as a crash."""
    for error in endings:
        if not isinstance(error, Exception) or not _is_for_all(error):
            continue
        # A catch-all around a conversion may end in a usage error of the program's own wording.
        reworded = rejected and str(error) not in said
        if is_crash(error, said, package) and not reworded:
            return error
    return None


def is_crash(error: BaseException, said: str, package: str) -> bool:
    """Whether the user saw at least a frame of its traceback, or else it is an accident."""
    if re.search(r'Traceback|Stack trace|[Ff]ile "', said):
        lines = ((os.path.basename(it.file), it.line) for it in stack_of(error))
        places = (rf"{re.escape(file)}\W+(line )?{line}\b" for file, line in lines)
        if re.search("|".join(places), said) and type(error).__name__ in said:
            return True
    return nature_of(error, package) == ACCIDENT


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(_MOST_TOLD):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _is_for_all(error: BaseException) -> bool:
    if error.__traceback__ is None:
        return False
    frame = error.__traceback__.tb_frame
    if not is_program(frame.f_code.co_filename) or is_parser(frame.f_code.co_filename):
        return False
    handler, kinds = _handler(error)
    if handler is None:  # A context manager, or there is no source.
        return not any("suppress(" in _header(node) for node in _path(error))
    if not all(kind in (Exception, BaseException) for kind in kinds):
        return False
    # It may sort what it has caught by `isinstance`.
    own = {kind.__name__ for kind in type(error).__mro__} - {"Exception", "BaseException"}
    return not own & _names_in(handler)


@functools.lru_cache(_MOST_PLACES)
def _names_in(handler: ast.ExceptHandler) -> set[object]:
    return {getattr(it, "id", None) or getattr(it, "attr", None) for it in ast.walk(handler)}


def _path(error: BaseException) -> Sequence[ast.AST]:
    """A traceback begins in the frame that caught the error."""
    caught = error.__traceback__
    return path_to(caught.tb_frame.f_code.co_filename, caught.tb_lineno) if caught else ()


def _handler(error: BaseException) -> tuple[ast.ExceptHandler | None, list[type]]:
    """The clause that kept the error, and those of its classes that match."""
    assert error.__traceback__ is not None
    frame = error.__traceback__.tb_frame
    for node, inner in reversed([*pairwise(_path(error))]):
        for handler in node.handlers if isinstance(node, ast.Try) and inner in node.body else ():
            if kinds := [kind for kind in _classes(handler, frame) if isinstance(error, kind)]:
                if isinstance(last := handler.body[-1], ast.Raise) and last.exc is None:
                    break
                return handler, kinds
    return None, []


def _classes(handler: ast.ExceptHandler, frame: FrameType) -> list[type]:
    if handler.type is None:
        return [BaseException]
    try:
        found = eval(_compiled(handler.type), frame.f_globals, dict(frame.f_locals))
    except Exception:
        return [object]
    return [it for it in (found if isinstance(found, tuple) else [found]) if isinstance(it, type)]


@functools.lru_cache(_MOST_PLACES)
def _compiled(expression: ast.expr) -> CodeType:
    return compile(ast.Expression(expression), "<except>", "eval")


def _ends(error: BaseException, stack: Stack, status: int, said_last: bool) -> bool:
    """Whether the program did no more work after it had handled the error."""
    assert error.__traceback__ is not None
    frames = [frame for frame, _ in stack]
    catcher = error.__traceback__.tb_frame
    if catcher not in frames or frames[-1].f_code.co_name == "_bootstrap":
        return False  # A thread's handler doesn't end the program.
    if is_parser(catcher.f_code.co_filename) or not isinstance(error, Exception):
        return bool(status)
    handler = _handler(error)[0] if is_program(catcher.f_code.co_filename) else None
    if status and handler is not None and _gives_up(handler, said_last):
        return True
    outer = stack[frames.index(catcher) :]
    return all(
        _is_last(frame.f_code.co_filename, line)
        for frame, line in outer
        if is_program(frame.f_code.co_filename) and not is_parser(frame.f_code.co_filename)
        if not is_ours(frame.f_code.co_filename)
    )


@functools.lru_cache(_MOST_PLACES)
def _gives_up(handler: ast.ExceptHandler, said_last: bool) -> bool:
    nodes = list(ast.walk(handler))
    returns = any(isinstance(node, ast.Return) for node in nodes)
    return any(map(_says_failed, nodes)) or (returns and said_last)


def _says_failed(node: ast.AST) -> bool:
    """Whether it returns or sets what looks like a failing exit status."""
    if not isinstance(node, ast.Return | ast.Assign | ast.AugAssign) or node.value is None:
        return False
    value = node.value
    if isinstance(value, ast.Constant):
        target = _FAILING_NAME.search(ast.unparse(node).partition("=")[0])
        return isinstance(value.value, int) and bool(value.value and target)
    named = isinstance(value, ast.Name | ast.Attribute) and ast.unparse(value)[-1].isupper()
    return named and bool(_FAILING_NAME.search(ast.unparse(value)))


@functools.lru_cache(_MOST_PLACES)
def _is_last(file: str, line: int) -> bool:
    """Whether nothing but leave-taking follows a statement in its function."""
    leaves = False  # The loop around it.
    for node, inner in reversed([*pairwise(path_to(file, line))]):
        blocks = (getattr(node, name, ()) for name in ("body", "orelse", "finalbody"))
        block = next((it for it in blocks if inner in it), [inner])
        for later in block[block.index(inner) :]:
            if later is not inner and not _is_closing(later):
                return False
            if isinstance(later, ast.Return | ast.Raise):
                return True
            leaves |= isinstance(later, ast.Break)
        if isinstance(node, ast.For | ast.While | ast.AsyncFor):
            if not leaves:
                return False
            leaves = False
    return True


def _is_closing(statement: ast.AST) -> bool:
    if re.search(r"exit\(f?['\"]", ast.unparse(statement)):  # It has a complaint of its own.
        return False
    calls = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return all(_CLOSING_CALL.search(ast.unparse(call)) for call in calls)


def _header(node: ast.AST) -> str:
    return " ".join(map(ast.unparse, node.items)) if isinstance(node, ast.With) else ""
