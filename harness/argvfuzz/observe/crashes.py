"""Says which fault ended an executable: its kind, and the innermost frame of its own source.

`report` is what our runtime has recorded. Stderr can hold any fuzzed text, so it counts only
together with the status that such an ending has.
"""

import re
import signal
from collections.abc import Sequence
from typing import NamedTuple

from argvfuzz.observe import stacks
from argvfuzz.observe.failure import EXCEPTION, MEMORY, SIGNAL, Failure
from argvfuzz.observe.stacks import Frame, Symbolize

SANITIZER = "sanitizer"

# Any other signal is sent by someone on purpose.
_FATAL = {
    -signal.Signals[f"SIG{name}"]: name for name in ("SEGV", "BUS", "ILL", "FPE", "ABRT", "TRAP")
}
_OVERFLOW = "stack-overflow"
_RUST_STATUS, _GO_STATUS = 101, 2
_LONGEST_MESSAGE = 300
_DEEP = 80  # Frames. Without a sanitizer, that is how a stack's overflow shows.

_SANITIZER = re.compile(r"(?s)==\d+== ?ERROR: (\w+Sanitizer): .*?\nSUMMARY: \1: ([\w-]+)")
_ASSERTION = re.compile(r"(?m)([^\s:]+):\d+: (.+): (Assertion [`'].*' failed)\.$")
_UNCAUGHT = re.compile(
    r"terminate called after throwing an instance of '(.+)'\n(?: +what\(\): +(.*))?"
)
_REFUSED = re.compile(r"failed to allocate (0x[0-9a-f]+) bytes")
_RUST_PANIC = re.compile(r"(?m)^thread '.*' (?:\(\d+\) )?panicked at (.+?):\d+:\d+:\n(.*)")
_RUST_MEMORY = re.compile(r"(?m)^memory allocation of \d+ bytes failed$")
_GO_PANIC = re.compile(
    r"(?ms)^(panic|fatal error): ([^\n]*).*?^goroutine \d+ [^\n]*:\n(.*?)(\n\n|\Z)"
)
_NODE_TRAILER = re.compile(r"\nNode\.js v[\d.]+\n\Z")
_NODE_ERROR = re.compile(r"(?m)^(?:Uncaught )?\[?(\w*(?:Error|Exception))(?: \[\w+\])?(?::.*)?$")


class _Fault(NamedTuple):
    check: str
    kind: str
    message: str
    frames: Sequence[Frame]
    recurs: bool = False
    text: str = ""  # In place of a listing of the frames.


def crashed(status: int, report: str, err: str, symbolize: Symbolize) -> Failure | None:
    """The failure, if any, of a program that ended with this status, or minus this signal."""
    if not status and not report:
        return None
    sanitized = _SANITIZER.search(report) or (status and _SANITIZER.search(err))
    if sanitized:
        fault: _Fault | None = _sanitizer(sanitized, err, symbolize)
    elif status == _RUST_STATUS or (status in _FATAL and _RUST_PANIC.search(err)):
        fault = _rust_panic(report, err, symbolize)
    elif status in _FATAL:
        frames = _recorded(report, "SIGNAL", symbolize)
        overflowed = "has overflowed its stack" in err or len(frames) > _DEEP
        fault = _signal(_FATAL[status], frames, err)._replace(recurs=overflowed)
    elif status == _GO_STATUS:
        fault = _go_panic(err)
    else:
        fault = _node_exception(err) if status and _NODE_TRAILER.search(err[-40:]) else None
    return _failure(fault) if fault else None


def stopped(check: str, message: str, report: str, symbolize: Symbolize) -> Failure:
    """The failure of a program that had to be stopped, from the samples of its stack."""
    addresses = stacks.addresses_in(report)
    symbolize([it for sample in addresses for it in sample])  # One look-up serves all samples.
    samples = [stacks.own_frames(symbolize(it)) for it in addresses]
    frames = stacks.lasting(samples)
    if not frames:
        return Failure(check, check, message, ())
    name = frames[0].name
    return Failure(
        check, name, f"{message}, in {name}", (), frame=name, traceback=stacks.listing(frames)
    )


def _failure(fault: _Fault) -> Failure:
    own = stacks.own_frames(fault.frames)
    blamed = stacks.recurring(own) if fault.recurs else next(iter(own), None)
    place = f"{fault.kind} in {blamed.name}" if blamed else fault.kind
    detail = fault.message[:_LONGEST_MESSAGE]
    return Failure(
        *(fault.check, place, f"{place}: {detail}" if detail else place, ()),
        exception=fault.kind,
        frame=blamed.name if blamed else None,
        traceback=fault.text or stacks.listing(fault.frames) or None,
    )


def _sanitizer(found: re.Match[str], err: str, symbolize: Symbolize) -> _Fault:
    kind, addresses = found[2], stacks.addresses_in(found[0])
    frames = symbolize(addresses[0]) if addresses else []
    if kind in _FATAL.values():
        return _signal(kind, frames, err)
    # Addresses and process ids would make each report of one fault differ.
    body = found[0].partition("\n")[2].rpartition("SUMMARY")[0]
    text = re.sub(r"0x[0-9a-f]{9,}", "0x…", stacks.with_names(body, symbolize))
    text = re.sub(r"\n\n+", "\n", re.sub(r"(?m)^(==\d+==|HINT: | +\(longjmp).*\n", "", text))
    access = re.search(r"(READ|WRITE) of size \d+", body)
    return _Fault(SANITIZER, kind, access[0] if access else "", frames, kind == _OVERFLOW, text)


def _signal(name: str, frames: Sequence[Frame], err: str) -> _Fault:
    message = signal.strsignal(signal.Signals[f"SIG{name}"]) or ""
    if name == "ABRT" and (found := _ASSERTION.search(err)):
        message = found[3]
        frames = frames or [stacks.compiled_frame("", found[2], found[1], 0)]
    elif name == "ABRT" and (found := _UNCAUGHT.search(err)):
        message = f"uncaught {found[1]}" + (f" ({found[2]})" if found[2] else "")
    elif name == "ABRT" and (found := _RUST_MEMORY.search(err)):
        return _Fault(MEMORY, "SIGABRT", found[0], frames or stacks.rust_frames(err))
    elif found := _REFUSED.search(err):
        message += f", after an allocation of {int(found[1], 16):,} bytes was refused"
    return _Fault(SIGNAL, f"SIG{name}", message, frames)


def _recorded(report: str, title: str, symbolize: Symbolize) -> list[Frame]:
    addresses = stacks.addresses_in(report.partition(f"{title}\n")[2])
    return symbolize(addresses[0]) if addresses else []


def _rust_panic(report: str, err: str, symbolize: Symbolize) -> _Fault | None:
    """The first panic is the cause of any others."""
    found = _RUST_PANIC.search(err)
    frames = _recorded(report, "PANIC", symbolize) or _recorded(report, "SIGNAL", symbolize)
    if found and not stacks.own_frames(frames):
        frames = stacks.rust_frames(err[found.end() :].partition("\nthread '")[0])
    if found and not stacks.own_frames(frames):
        frames = [stacks.compiled_frame("", "?", found[1], 0)._replace(function="?")]
    return _Fault(EXCEPTION, "panic", found[2] if found else "", frames) if frames else None


def _go_panic(err: str) -> _Fault | None:
    found = _GO_PANIC.search(err)
    if found is None:
        return None
    check = MEMORY if "out of memory" in found[2] and found[1] != "panic" else EXCEPTION
    return _Fault(
        check, found[1], found[2], stacks.go_frames(found[3]), found[2] == "stack overflow"
    )


def _node_exception(err: str) -> _Fault:
    # The statement that threw comes first, with a line of carets below it.
    carets = list(re.finditer(r"(?m)^[ \t]*\^+$", err))
    text = err[carets[-1].end() :] if carets else err
    found, frames = _NODE_ERROR.search(text), stacks.node_frames(text)
    if not frames and (thrown := re.search(r"(?m)^(?:file://)?(/.+):(\d+)$", err)):
        frames = [Frame("?", thrown[1], int(thrown[2]))]
    kind = found[1] if found else "exception"
    message = found[0].partition(": ")[2] if found else text.strip().partition("\n")[0]
    return _Fault(EXCEPTION, kind, message, frames, message == "Maximum call stack size exceeded")
