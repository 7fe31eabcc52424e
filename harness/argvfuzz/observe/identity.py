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
    frame_name,
    is_ours,
)
from argvfuzz.observe.sources import is_harness, is_own, is_parser, is_program
from argvfuzz.observe.syntax import path_to
from argvfuzz.observe.tracebacks import stack_of

_ACCIDENTS = (
    *(TypeError, IndexError, KeyError, AttributeError, NameError, AssertionError, StopIteration),
    *(ZeroDivisionError, OverflowError, RecursionError),
)
_ACCIDENTAL_VALUE = r"values to unpack|is (an )?empty|not in list|closed file|must not be zero"
_MOST_FRAMES = 30
_LONGEST_MESSAGE = 500
_LONGEST_STATEMENT = 80
_DUMPED_FRAME = r'(?m)^  File "(.*)", line (\d+|\?+) in (.*)$'
_SANITIZER_SUMMARY = r"(?m)^SUMMARY: (\w+: ([\w-]+))(?:.* in (\S+))?"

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
    frames = [frame for frame in stack if not between(frame.filename)] or stack
    shown = [it for it in frames[:-1] if package is None or _is_shown(it)] + frames[-1:]
    message = "".join(traceback.format_exception_only(error)).strip()[:_LONGEST_MESSAGE]
    if isinstance(error, MemoryError) and package is not None:
        check, place = MEMORY, _name(_blamed(frames))
    else:
        check, place = EXCEPTION, _place(error, frames, package)
    return Failure(
        *(check, place, message, tuple(argv)),
        exception=type(error).__name__,
        frame=_name(frames[-1]),
        traceback=_listing(shown) + message,
        nature=nature_of(error, package),
    )


def nature_of(error: BaseException, package: str | None) -> str:
    """Whether the target slipped, let through what it was told of, or raised the error itself."""
    for last in [it for it in stack_of(error) if not is_harness(it.filename)][-1:]:
        if is_own(last.filename, package) and re.search(r"(^|[:;] *)raise\b", last.line or ""):
            return DELIBERATE
    slipped = isinstance(error, ValueError) and re.search(_ACCIDENTAL_VALUE, str(error))
    return ACCIDENT if slipped or isinstance(error, _ACCIDENTS) else UNHANDLED


def hung(stack: Sequence[FrameType], seconds: float, argv: Sequence[str] = ()) -> Failure:
    """The failure for calls that never returned, outermost first."""
    calls = [FrameSummary(it.f_code.co_filename, it.f_lineno, it.f_code.co_name) for it in stack]
    frames: list[FrameSummary] = []
    for frame in reversed(calls):
        if frames and is_harness(frame.filename):
            break
        if _is_shown(frame):
            frames.insert(0, frame)
    frames = frames or calls
    place = _name(frames[-1])
    message = f"Still running after {seconds:.3g} seconds, in {place}"
    return Failure(TIMEOUT, place, message, tuple(argv), traceback=_listing(frames) + message)


def stopped(check: str, message: str, log: bytes | bytearray) -> Failure:
    """The failure for a process that had to be stopped, from the stacks that it has logged."""
    frames = _lasting_frames(log.decode(errors="replace"))
    own = [frame for frame in frames if is_program(frame.filename)] or frames
    place = _name(own[-1]) if own else ""
    return Failure(
        check, place, message, (), frame=place or None, traceback=_listing(frames) or None
    )


def died(status: int, log: bytes | bytearray) -> Failure:
    """The failure for a process that ended by itself, with this status or minus this signal."""
    last, text = stopped(SIGNAL, "", log), log.decode(errors="replace")
    where, trace = last.place, last.traceback
    if report := re.search(_SANITIZER_SUMMARY, text):
        cause, message, where, trace = (
            report[2],
            report[1],
            report[3] or where,
            text[: report.end()],
        )
    elif status >= 0:
        cause, message = f"status {status}", f"the process ended with status {status}"
    else:
        cause = next((one.name for one in signal.Signals if one == -status), f"signal {-status}")
        message = f"the process was killed by {cause} ({signal.strsignal(-status)})"
    place = f"{cause} in {where}" if where else cause
    return Failure(SIGNAL, place, message, (), frame=last.frame, traceback=trace)


def are_one(first: Identity, second: Identity) -> bool:
    """Whether to count two as one finding. A process that runs out of memory may give no stack."""
    unplaced = first.check == second.check == MEMORY and not (first.place and second.place)
    return first == second or unplaced


def is_same(stored: Failure, failure: Failure) -> bool:
    """Whether a failure is the stored one, whose place may say less than today's does."""
    if stored.identity == failure.identity:
        return True
    if stored.check == failure.check == SIGNAL:  # Only the message named the signal.
        same_cause = stored.message.rpartition(": ")[2] in failure.message
        return same_cause and stored.place == failure.place.partition(" in ")[2]
    return failure.exception is not None and stored.identity in (
        Identity(failure.check, re.sub(r"( #\d+)+$", "", failure.place)),
        Identity(EXCEPTION, f"{failure.exception} in {failure.frame}"),
    )


def _place(error: BaseException, frames: list[FrameSummary], package: str | None) -> str:
    kind = type(error)
    if isinstance(error, RecursionError):
        # Where a runaway recursion ends is chance; the function that recurs is not.
        names = [_name(frame) for frame in frames]
        return f"{kind.__name__} in {max(sorted(set(names)), key=names.count)}"
    library = _package(kind)
    if isinstance(error, OSError | UnicodeError):
        # Which subclass depends on the path or the encoding, not on the bug.
        kind = OSError if isinstance(error, OSError) else UnicodeError
    elif package is not None and library not in (package, *sys.stdlib_module_names):
        # A library that rejects a value does so in many places and with many classes.
        callers = [frame for frame in frames if f"/{library}/" not in frame.filename]
        if any(map(_is_shown, callers)):
            frames = callers
            kind = [base for base in kind.__mro__ if _package(base) == library][-1]
    frame = frames[-1] if package is None else _blamed(frames)
    statement = _statement(frame.filename, frame.lineno or 0)
    return f"{kind.__name__} in {_name(frame)}: {statement}{_which_key(error, frame)}"


def _which_key(error: BaseException, frame: FrameSummary) -> str:
    """A statement that spells out several keys can lack each, and one must not hide another."""
    keys = re.findall(r"""\[['"]([\w.-]+)['"]\]""", frame.line or "")
    key = error.args[0] if isinstance(error, KeyError) and error.args else None
    return f" #{keys.index(key) + 1}" if type(key) is str and key in keys and len(keys) > 1 else ""


@functools.cache
def _statement(filename: str, line: int) -> str:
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
    return "".join(getattr(node, "name", "") for node in path_to(filename, line)[:1])


def _lasting_frames(log: str) -> list[FrameSummary]:
    """The target's calls that are on every logged stack, outermost first.

    A loop is caught in a different callee each time; the function that loops is always there.
    """
    dumps = log.split("(most recent call first)")[1:]
    stacks = [re.findall(_DUMPED_FRAME, dump)[::-1] for dump in dumps]
    # A stack may be half written, or be taken after the signal has ended the wait.
    stacks = [stack for stack in stacks if stack and stack[0] == stacks[0][0]]
    stacks = [stack for stack in stacks if not is_ours(stack[-1][0])] or stacks
    shared = _shared_frames(stacks)
    # The first sample may have ended the wait, and the others be of the fuzzer's next call.
    return shared if any(is_program(it.filename) for it in shared) else _shared_frames(stacks[:1])


def _shared_frames(stacks: list[list[tuple[str, str, str]]]) -> list[FrameSummary]:
    lasting: list[FrameSummary] = []
    called = False
    for frames in zip(*stacks, strict=False):
        if len({(file, name) for file, _, name in frames}) > 1:
            break
        file, line, name = frames[0]
        if not is_ours(file):
            lasting.append(FrameSummary(file, int(line.strip("?") or 0), name))
        elif not called:  # What has called the fuzzer is not the target.
            lasting, called = [], True
    return [frame for frame in lasting if "runpy" not in frame.filename]


def _is_shown(frame: FrameSummary) -> bool:
    return is_program(frame.filename) and not is_parser(frame.filename)


def _blamed(frames: list[FrameSummary]) -> FrameSummary:
    """The innermost frame outside the standard library, whose parsers count as the program's."""
    for frame in reversed(frames):
        if is_program(frame.filename) or is_parser(frame.filename):
            return frame
    return frames[-1]


def _name(frame: FrameSummary) -> str:
    return frame_name(frame.filename, frame.name)


def _listing(frames: list[FrameSummary]) -> str:
    return "".join(traceback.format_list(frames[-_MOST_FRAMES:]))


def _package(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]
