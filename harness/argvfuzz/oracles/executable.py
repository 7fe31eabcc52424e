"""Which outcomes of an executable are failures: their kind, and the frame of its own source."""

import re
import signal
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe import buffers, stack_texts, stacks
from argvfuzz.observe.crashes import Panic, uncaught_in
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import EXCEPTION, MEMORY, SIGNAL, Failure, PassedLimit
from argvfuzz.observe.identity import statement_at
from argvfuzz.observe.stacks import Frame
from argvfuzz.oracles.oracle import RunInput

SANITIZER = "sanitizer"

_OVERFLOWS = ("stack overflow", "Maximum call stack size exceeded")  # Go's and Node's.
_LONGEST_MESSAGE = 300
_DEEP = 80  # Frames. Without a sanitizer, that is how a stack's overflow shows.

_ASSERTION = re.compile(r"(?m)([^\s:]+):\d+: (.+): (Assertion [`'].*' failed)\.$")
_UNALLOCATED = re.compile(r"failed to allocate (0x[0-9a-f]+) bytes")
_RUST_MEMORY = re.compile(r"(?m)^memory allocation of \d+ bytes failed$")


class _Fault(NamedTuple):
    check: str
    kind: str
    message: str
    frames: Sequence[Frame]
    recurs: bool = False
    text: str = ""  # In place of a listing of the frames.
    # The program has stopped itself, so each statement that does is a fault of its own.
    is_check: bool = False


def crashed(given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
    if not outcome.broke or outcome.ending is Ending.REFUSED:
        return []
    stack, report = outcome.stack, outcome.sanitizer
    if outcome.limit is not None:
        failure = _stopped(outcome.limit, stack)
    elif outcome.panic is not None:
        failure = _failure(_panic(outcome.panic, stack))
    elif outcome.signal is not None:
        deep = "has overflowed its stack" in outcome.err or len(stack) > _DEEP
        fault = _signal(signal.Signals(outcome.signal), stack, outcome.err)
        failure = _failure(fault._replace(recurs=deep and report is None))
    else:
        assert report is not None
        recurs = report.kind == "stack-overflow"
        message, text = report.access, report.text
        if part := buffers.part_of_line(report.kind, text):
            message = f"{message}, outside {part} of the line"
            text = f"{buffers.OF_THE_LINE.format(part)}\n{text}"
        failure = _failure(_Fault(SANITIZER, report.kind, message, stack, recurs, text))
    return [replace(failure, argv=tuple(given.argv))]


def _stopped(limit: PassedLimit, stack: Sequence[Frame]) -> Failure:
    if not stack:
        return Failure(limit.check, limit.check, limit.message, ())
    name = stack[0].name
    message = f"{limit.message}, in {name}"
    return Failure(limit.check, name, message, (), frame=name, traceback=stacks.listing(stack))


def _failure(fault: _Fault) -> Failure:
    own = stacks.own_frames(fault.frames)
    blamed = stacks.recurring(own, whole=False) if fault.recurs else next(iter(own), None)
    place = f"{fault.kind} in {blamed.name}" if blamed else fault.kind
    message = ": ".join(filter(None, [place, fault.message[:_LONGEST_MESSAGE]]))
    if blamed and blamed.line and fault.is_check and not fault.recurs:
        place += f": {statement_at(blamed.file, blamed.line)}"
    return Failure(
        fault.check,
        place,
        message,
        (),
        exception=fault.kind,
        frame=blamed.name if blamed else None,
        traceback=fault.text or stacks.listing(fault.frames) or None,
    )


def _panic(panic: Panic, stack: Sequence[Frame]) -> _Fault:
    starved = panic.kind == "fatal error" and "out of memory" in panic.message
    check = MEMORY if starved else EXCEPTION
    recurs = panic.message in _OVERFLOWS
    return _Fault(check, panic.kind, panic.message, stack, recurs, is_check=not starved)


def _signal(number: signal.Signals, stack: Sequence[Frame], err: str) -> _Fault:
    """What the C library or a language's runtime has said adds the details."""
    message, aborted = signal.strsignal(number) or "", number == signal.SIGABRT
    if aborted and (found := _ASSERTION.search(err)):
        message = found[3]
        stack = stack or [stack_texts.compiled_frame("", found[2], found[1], 0)]
    elif aborted and (uncaught := uncaught_in(err)):
        message = uncaught
    elif aborted and (found := _RUST_MEMORY.search(err)):
        return _Fault(MEMORY, number.name, found[0], stack or stack_texts.rust_frames(err))
    elif found := _UNALLOCATED.search(err):
        message += f", after an allocation of {int(found[1], 16):,} bytes was refused"
    return _Fault(SIGNAL, number.name, message, stack, is_check=aborted)
