"""Says which fault an exception, a hang or the death of a process is, from its stack.

A place holds no fuzzed word, and survives edits that only move lines.
"""

import functools
import linecache
import re
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from traceback import FrameSummary
from types import FrameType

from argvfuzz.observe.failure import (
    ACCIDENT,
    DELIBERATE,
    EXCEPTION,
    MEMORY,
    SIGNAL,
    TIMEOUT,
    UNHANDLED,
    Failure,
    Identity,
    PassedLimit,
    is_ours,
)
from argvfuzz.observe.sources import is_harness, is_own, is_parser
from argvfuzz.observe.stack_texts import dumped_stacks
from argvfuzz.observe.stacks import Frame, lasting_in_target, live_frame, preferred, recurring
from argvfuzz.observe.syntax import path_to
from argvfuzz.observe.tracebacks import stack_of

_ACCIDENTS = (
    TypeError,
    IndexError,
    KeyError,
    AttributeError,
    NameError,
    AssertionError,
    StopIteration,
    ZeroDivisionError,
    OverflowError,
    RecursionError,
)
_ACCIDENTAL_VALUE = r"values to unpack|is (an )?empty|not in list|closed file|must not be zero"
_MOST_FRAMES = 30
_LONGEST_MESSAGE = 500
_LONGEST_STATEMENT = 80
_SANITIZER_SUMMARY = r"(?ms)^==\d+== ?ERROR: .*?^SUMMARY: (\w+: ([\w-]+))(?:[^\n]* in (\S+))?"

# Each gets the exception behind a failure, for a debugger.
watchers: list[Callable[[BaseException], object]] = []


def raised(error: BaseException, argv: Sequence[str] = (), package: str | None = None) -> Failure:
    """The failure for an exception. Its place is the statement to mend, and the kind of error.

    With the `package` of a program, an error from a library is blamed on the program's call.
    """
    for watcher in watchers:
        watcher(error)
    stack = stack_of(error)
    between = is_ours if package is None else is_harness
    frames = preferred(stack, lambda frame: not between(frame.file))
    shown = frames[:1] + [it for it in frames[1:] if package is None or _is_shown(it)]
    said = "".join(traceback.format_exception_only(error))
    if isinstance(error, MemoryError) and package is not None:
        check, place = MEMORY, _blamed(frames).name
    else:
        check, place = EXCEPTION, _place(error, frames, package)
    return Failure(
        check,
        place,
        headline_of(error),
        tuple(argv),
        exception=type(error).__name__,
        frame=frames[0].name,
        traceback=_traceback(shown) + said.rstrip()[:_LONGEST_MESSAGE],
        nature=nature_of(error, package),
    )


def headline_of(error: BaseException) -> str:
    """Its class and its message."""
    lines = traceback.format_exception_only(error)
    # A SyntaxError begins with indented lines on the text that was parsed.
    first = next((count for count, line in enumerate(lines) if not line.startswith(" ")), 0)
    return "".join(lines[first:] + lines[:first]).strip()[:_LONGEST_MESSAGE]


def nature_of(error: BaseException, package: str | None) -> str:
    """Whether the target slipped, let through what it was told of, or raised the error itself."""
    for last in [it for it in stack_of(error) if not is_harness(it.file)][:1]:
        if is_own(last.file, package) and re.search(r"(^|[:;] *)raise\b", _source(last)):
            return DELIBERATE
    slipped = isinstance(error, ValueError) and re.search(_ACCIDENTAL_VALUE, str(error))
    return ACCIDENT if slipped or isinstance(error, _ACCIDENTS) else UNHANDLED


def hung(stack: Sequence[FrameType], seconds: float, argv: Sequence[str] = ()) -> Failure:
    """The failure for calls that never returned."""
    calls = [live_frame(it) for it in stack]
    frames: list[Frame] = []
    for frame in calls:
        if frames and is_harness(frame.file):
            break
        if _is_shown(frame):
            frames.append(frame)
    frames = frames or calls
    place = frames[0].name
    message = f"Still running after {seconds:.3g} seconds, in {place}"
    return Failure(TIMEOUT, place, message, tuple(argv), traceback=_traceback(frames) + message)


def exceeded(limit: PassedLimit, stack: Sequence[Frame], argv: Sequence[str] = ()) -> Failure:
    """The failure for a limit of the sandbox that these calls of Python code have passed."""
    return Failure(limit.check, caller_name(stack), limit.message, tuple(argv))


def caller_name(stack: Sequence[Frame]) -> str:
    """That of the innermost function outside installed libraries, if there is one."""
    return preferred(stack, lambda frame: "-packages" not in frame.file)[0].name if stack else ""


def stopped(check: str, message: str, log: bytes | bytearray) -> Failure:
    """The failure for a process that had to be stopped, from the stacks that it has logged."""
    return _caught_in(logged_stack(log.decode(errors="replace")), check, message)


def died(status: int, log: bytes | bytearray) -> Failure:
    """The failure for a process that ended by itself, with this status or minus this signal."""
    text = log.decode(errors="replace")
    failure = ended(status, logged_stack(text))
    # A sanitizer ends the process with a failing status, or aborts it.
    report = (status > 0 or status == -signal.SIGABRT) and re.search(_SANITIZER_SUMMARY, text)
    if not report:
        return failure
    where = report[3] or failure.frame
    place = f"{report[2]} in {where}" if where else report[2]
    return replace(failure, place=place, message=report[1], traceback=text[: report.end()])


def ended(status: int, stack: Sequence[Frame]) -> Failure:
    """The failure for a Python process that ended here, with this status or minus this signal."""
    if status >= 0:
        cause, message = f"status {status}", f"the process ended with status {status}"
    else:
        cause = next((one.name for one in signal.Signals if one == -status), f"signal {-status}")
        message = f"the process was killed by {cause} ({signal.strsignal(-status)})"
    failure = _caught_in(stack, SIGNAL, message)
    return replace(failure, place=f"{cause} in {failure.place}" if failure.place else cause)


def logged_stack(log: str) -> list[Frame]:
    """The target's calls that are on every stack in a log."""
    return lasting_in_target(dumped_stacks(log))


def _caught_in(stack: Sequence[Frame], check: str, message: str) -> Failure:
    place = preferred(stack, lambda frame: not frame.is_system)[0].name if stack else ""
    trace = _traceback(stack) or None
    return Failure(check, place, message, (), frame=place or None, traceback=trace)


def are_one(first: Identity, second: Identity) -> bool:
    """Whether to count two as one finding. A process that runs out of memory may give no stack."""
    unplaced = first.check == second.check == MEMORY and not (first.place and second.place)
    return first == second or unplaced


def is_same(stored: Failure, failure: Failure) -> bool:
    """Whether a failure is the stored one, whose place may say less than today's does."""
    if stored.identity == failure.identity:
        return True
    if stored.check == failure.check and failure.exception and _lacks_statement(stored, failure):
        return True
    if stored.check == failure.check == SIGNAL:  # Only the message named the signal.
        same_cause = stored.message.rpartition(": ")[2] in failure.message
        return same_cause and stored.place == failure.place.partition(" in ")[2]
    return failure.exception is not None and stored.identity in (
        Identity(failure.check, re.sub(r"( #\d+)+$", "", failure.place)),
        Identity(EXCEPTION, f"{failure.exception} in {failure.frame}"),
    )


def _lacks_statement(stored: Failure, failure: Failure) -> bool:
    """Whether both name one function, and only one quotes a statement, as that takes the source."""
    head, _, old = stored.place.partition(": ")
    function, _, new = failure.place.partition(": ")
    return head == function and (not old or old.startswith(" #") != new.startswith(" #"))


def _place(error: BaseException, frames: list[Frame], package: str | None) -> str:
    kind = type(error)
    if isinstance(error, RecursionError) and (again := recurring(frames, whole=True)):
        return f"{kind.__name__} in {again.name}"
    library = _package(kind)
    if isinstance(error, OSError | UnicodeError):
        # Which subclass depends on the path or the encoding, not on the bug.
        kind = OSError if isinstance(error, OSError) else UnicodeError
    elif package is not None and library not in (package, *sys.stdlib_module_names):
        # A library that rejects a value does so in many places and with many classes.
        callers = [frame for frame in frames if f"/{library}/" not in frame.file]
        if any(map(_is_shown, callers)):
            frames = callers
            kind = [base for base in kind.__mro__ if _package(base) == library][-1]
    frame = frames[0] if package is None else _blamed(frames)
    statement = statement_at(frame.file, frame.line)
    return f"{kind.__name__} in {frame.name}: {statement}{_which_key(error, frame)}"


def _which_key(error: BaseException, frame: Frame) -> str:
    """A statement that spells out several keys can lack each, and one must not hide another."""
    keys = re.findall(r"""\[['"]([\w.-]+)['"]\]""", _source(frame))
    key = error.args[0] if isinstance(error, KeyError) and error.args else None
    return f" #{keys.index(key) + 1}" if type(key) is str and key in keys and len(keys) > 1 else ""


@functools.cache
def statement_at(filename: str, line: int) -> str:
    """The line's text, numbered if functions of this name have it more than once."""
    lines = linecache.getlines(filename)
    texts = [text.strip()[:_LONGEST_STATEMENT] for text in lines]
    if not 0 < line <= len(texts):
        return f" #{line}"
    twins = [number for number, text in enumerate(texts, 1) if text == texts[line - 1]]
    if len(twins) > 1:
        twins = [it for it in twins if _function(filename, it) == _function(filename, line)]
    return texts[line - 1] + (f" #{twins.index(line) + 1}" if len(twins) > 1 else "")


def _function(filename: str, line: int) -> str:
    """Empty unless the file is Python."""
    return "".join(getattr(node, "name", "") for node in path_to(filename, line)[:1])


def _is_shown(frame: Frame) -> bool:
    return not frame.is_system and not is_parser(frame.file)


def _blamed(frames: list[Frame]) -> Frame:
    """The innermost frame outside the standard library, whose parsers count as the program's."""
    return preferred(frames, lambda frame: not frame.is_system or is_parser(frame.file))[0]


def _source(frame: Frame) -> str:
    return linecache.getline(frame.file, frame.line).strip()


def _traceback(frames: Sequence[Frame]) -> str:
    shown = reversed(frames[:_MOST_FRAMES])
    return "".join(
        traceback.format_list([FrameSummary(it.file, it.line, it.function) for it in shown])
    )


def _package(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]
