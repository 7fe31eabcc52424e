"""Whether an error is the sandbox's doing: a refusal, or what comes of a handled one."""

import ast
import errno
import os
import re
import traceback
from collections.abc import Iterator

from argvfuzz.execute.python.watchdog import Overdue
from argvfuzz.execute.refusals import CallStack, Refused
from argvfuzz.observe.syntax import path_to
from argvfuzz.observe.tracebacks import stack_of

NO_THREAD = "can't start new thread"

_DENIALS = (errno.EPERM, errno.EACCES, errno.EXDEV)
# How Python spells such an error, and a failed look-up of a host.
_DENIAL_TEXT = re.compile(rf"\[Errno ({'|'.join(map(str, _DENIALS))}|-\d+)\] ")
_RELAYS = ("subprocess", "sqlite3", "socket", "shutil")


def causes(error: BaseException) -> Iterator[BaseException]:
    """The error, and all that it was raised from, was raised during, or holds."""
    found = [error]
    for each in found:
        yield each
        held = each.exceptions if isinstance(each, BaseExceptionGroup) else each.args
        for other in (each.__cause__, each.__context__, *held):
            if isinstance(other, BaseException) and not any(other is known for known in found):
                found.append(other)


def is_caused_by(refused: Refused, error: BaseException) -> bool:
    if isinstance(error, Overdue):
        return refused.attempts > 1 and bool(refused.refusals)  # It keeps trying.
    if any(_is_refusal(each, refused) for each in causes(error)):
        return True
    return any(_follows_from(site, error) for site in set(refused.sites))


def _is_refusal(error: BaseException, refused: Refused) -> bool:
    if isinstance(error, OSError) and error.filename == "/dev/tty":
        return True
    if isinstance(error, InterruptedError):
        return True  # The watchdog has broken into a call that waited for the supervisor.
    if isinstance(error, RuntimeError) and error.args == (NO_THREAD,):
        return True  # An input may have only so many.
    if not refused.refusals:
        return False
    if type(error).__module__.partition(".")[0] in _RELAYS:
        return True
    raiser = [frame for frame in stack_of(error)[:1] if frame.is_system]
    if any(it.file.endswith("/pty.py") for it in raiser):  # It hides the cause.
        return any(it.subject.startswith("/dev/pt") for it in refused.refusals)
    if isinstance(error, EOFError) and raiser:  # The refusal has ended the other side.
        return True
    if isinstance(error, OSError) and error.errno:
        # What it could not make is missing afterwards.
        paths = tuple(f"{it.subject}/" for it in refused.refusals if it.subject.startswith("/"))
        return error.errno in _DENIALS or f"{error.filename}/".startswith(paths)
    return any(_quotes(text, refused) for text in error.args if isinstance(text, str))


def _quotes(text: str, refused: Refused) -> bool:
    """Whether a message passes on the error of a call that the sandbox has refused."""
    is_named = any(it.subject and it.subject in text for it in refused.refusals)
    has_cause = any(os.strerror(number) in text for number in _DENIALS)
    return (is_named and has_cause) or bool(_DENIAL_TEXT.search(text))


def _follows_from(site: CallStack, error: BaseException) -> bool:
    """Whether the failing statement uses what the refused call would have given.

    Names are followed from that call, through assignments and returns, to a frame of the error.
    """
    failing = dict(traceback.walk_tb(error.__traceback__))
    attributes: set[str] = set()
    spoilt, raising = True, True  # What the call of the next frame gives.
    for frame, line in site:
        path = path_to(frame.f_code.co_filename, line)
        if len(path) < 2:
            return False
        handlers = [node for node in path if isinstance(node, ast.Try) or _suppresses(node)]
        source = handlers[-1] if raising and handlers else path[-1]
        raising &= not handlers
        names = attributes | (_assigned(source, line) if spoilt else set())
        returned = spoilt and any(isinstance(node, ast.Return) for node in ast.walk(source))
        for node in sorted(_statements(path[0]), key=lambda node: node.lineno):
            if line < node.lineno < failing.get(frame, node.lineno + 1) and _used(node) & names:
                names |= _assigned(node, line)
                returned |= isinstance(node, ast.Return)
        if frame in failing:
            last = path_to(frame.f_code.co_filename, failing[frame])[-1:]
            if last and last[0] is path[-1]:
                return spoilt and frame is list(failing)[-1]
            return any(_used(node) & names for node in last)
        attributes, spoilt = {name for name in names if name[0] == "."}, returned or raising
    return False


def _suppresses(node: ast.AST) -> bool:
    items = node.items if isinstance(node, ast.With) else ()
    return any("suppress" in ast.unparse(item) for item in items)


def _statements(function: ast.AST) -> Iterator[ast.stmt]:
    simple = (node for node in ast.walk(function) if not hasattr(node, "body"))
    return (node for node in simple if isinstance(node, ast.stmt))


def _names(node: ast.AST, context: type[ast.expr_context], line: int = 0) -> set[str]:
    return {
        it.id if isinstance(it, ast.Name) else f".{it.attr}"
        for it in ast.walk(node)
        if isinstance(it, ast.Name | ast.Attribute)
        if isinstance(it.ctx, context) and it.lineno >= line
    }


def _assigned(node: ast.AST, line: int) -> set[str]:
    """In a `try`, what is assigned before the line doesn't depend on it."""
    return _names(node, ast.Store, line if hasattr(node, "body") else 0)


def _used(node: ast.AST) -> set[str]:
    """By a statement itself, not by those that it holds."""
    parts = [it for it in ast.iter_child_nodes(node) if isinstance(it, ast.expr | ast.withitem)]
    return {name for part in parts for name in _names(part, ast.Load)}
