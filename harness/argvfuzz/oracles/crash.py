"""Which outcomes are failures, and which of those are the same bug."""

import linecache
import re
import sys
import traceback
from collections.abc import Sequence
from traceback import FrameSummary

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.python.watchdog import Overdue
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import EXCEPTION, MEMORY, TIMEOUT, Failure, frame_name
from argvfuzz.observe.sources import is_harness, is_parser, is_program

_MOST_FRAMES = 30
_LONGEST_MESSAGE = 500
_LONGEST_STATEMENT = 80


class Judge:
    def __init__(self, package: str, expect: Sequence[str], timeout: float) -> None:
        self._package = package
        self._expect = [name.replace(":", ".") for name in expect]
        self._timeout = timeout

    def __call__(self, given: Input, outcome: Outcome) -> list[Failure]:
        failure = self.failure(outcome.error, given.argv)
        return [failure] if failure else []

    def while_fuzzing(self, given: Input, outcome: Outcome) -> list[Failure]:
        return [] if _trips_argparse(given.argv) else self(given, outcome)

    def failure(self, error: BaseException | None, argv: list[str]) -> Failure | None:
        if error is None or self._is_expected(error):
            return None
        if isinstance(error, Overdue):
            return self._hang(error, argv)
        frames = _frames(error)
        last = _name(frames[-1])
        message = _message(error)
        check, place = EXCEPTION, self._place(error, frames)
        if isinstance(error, MemoryError):
            check, place = MEMORY, _name(_blamed(frames))
        shown = [frame for frame in frames[:-1] if _is_shown(frame)] + frames[-1:]
        return Failure(
            *(check, place, message, tuple(argv)),
            exception=type(error).__name__,
            frame=last,
            traceback=_listing(shown) + message,
        )

    def _is_expected(self, error: BaseException) -> bool:
        if isinstance(error, BaseExceptionGroup) and all(map(self._is_expected, error.exceptions)):
            return True
        return any(_is_named(kind, name) for name in self._expect for kind in type(error).__mro__)

    def _hang(self, overdue: Overdue, argv: list[str]) -> Failure:
        stack = [
            FrameSummary(f.f_code.co_filename, f.f_lineno, f.f_code.co_name) for f in overdue.stack
        ]
        ours = [
            index
            for index, frame in enumerate(stack)
            if frame.name == "start" and is_harness(frame.filename)
        ]
        frames = [frame for frame in stack[ours[0] if ours else 0 :] if _is_shown(frame)] or stack
        place = _name(frames[-1])
        message = f"Still running after {self._timeout:g} seconds, in {place}"
        return Failure(TIMEOUT, place, message, tuple(argv), traceback=_listing(frames) + message)

    def _place(self, error: BaseException, frames: list[FrameSummary]) -> str:
        """The statement to mend, and the kind of error that it lets through."""
        kind = type(error)
        if isinstance(error, RecursionError):
            # Where a runaway recursion ends is chance; the function that recurs is not.
            names = [_name(frame) for frame in frames]
            return f"{kind.__name__} in {max(sorted(set(names)), key=names.count)}"
        library = _package(kind)
        if isinstance(error, OSError | UnicodeError):
            # Which subclass depends on the path or the encoding, not on the bug.
            kind = OSError if isinstance(error, OSError) else UnicodeError
        elif library not in (self._package, *sys.stdlib_module_names):
            # A library that rejects a value does so in many places and with many classes.
            callers = [frame for frame in frames if f"/{library}/" not in frame.filename]
            if any(map(_is_shown, callers)):
                frames = callers
                kind = [base for base in kind.__mro__ if _package(base) == library][-1]
        frame = _blamed(frames)
        statement = linecache.getline(frame.filename, frame.lineno or 0).strip()
        return f"{kind.__name__} in {_name(frame)}: {statement[:_LONGEST_STATEMENT]}"


def _trips_argparse(argv: list[str]) -> bool:
    """Before Python 3.13, argparse turns the value `--` into a list, which fells any program."""
    attached = any(re.fullmatch(r"-.*=--|-\w+--", word) for word in argv)
    affected = sys.version_info < (3, 13) and "argparse" in sys.modules
    return affected and (attached or argv.count("--") > 1)


def _frames(error: BaseException) -> list[FrameSummary]:
    stack = [
        FrameSummary(frame.f_code.co_filename, line, frame.f_code.co_name, lookup_line=False)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return [frame for frame in stack if not is_harness(frame.filename)] or stack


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


def _message(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()[:_LONGEST_MESSAGE]


def _package(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


def _is_named(kind: type, name: str) -> bool:
    """A dotted name may be any that the class is imported by, as `json.JSONDecodeError`."""
    module, _, bare = name.rpartition(".")
    if f".{kind.__module__}.{kind.__qualname__}".endswith(f".{name}"):
        return True
    return getattr(sys.modules.get(module or "builtins"), bare, None) is kind
