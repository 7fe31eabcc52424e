"""Reads how an executable crashed, from what a sanitizer or a language's runtime has recorded.

Stderr can hold any text. It counts only for a runtime that has no other place to report to, if the
program has that runtime and ends with the status that such an ending has.
"""

import re
import signal
from collections.abc import Callable
from typing import NamedTuple

from argvfuzz.observe import stack_texts, stacks
from argvfuzz.observe.stack_texts import Symbolize
from argvfuzz.observe.stacks import Frame

RUST, GO, NODE = "Rust", "Go", "Node"

# By a sanitizer's names for them. Any other signal is sent by someone on purpose.
CRASH_SIGNALS = {
    name: signal.Signals[f"SIG{name}"] for name in ("SEGV", "BUS", "ILL", "FPE", "ABRT", "TRAP")
}
_RUST_STATUS, _GO_STATUS = 101, 2

_SANITIZER = re.compile(r"(?s)==\d+== ?ERROR: (\w+Sanitizer): .*?\nSUMMARY: \1: ([\w-]+)")
_RECORDED_SIGNAL = re.compile(r"(?m)^SIGNAL (\d+)$")
_UNCAUGHT = re.compile(
    r"terminate called after throwing an instance of '(.+)'\n(?: +what\(\): +(.*))?"
)
_RUST_PANIC = re.compile(r"(?m)^thread '.*' (?:\(\d+\) )?panicked at (.+?):\d+:\d+:\n(.*)")
_GO_PANIC = re.compile(
    r"(?ms)^(panic|fatal error): ([^\n]*).*?^goroutine \d+ [^\n]*:\n(.*?)(\n\n|\Z)"
)
_NODE_TRAILER = re.compile(r"\nNode\.js v[\d.]+\n\Z")
_NODE_ERROR = re.compile(r"(?m)^(?:Uncaught )?\[?(\w*(?:Error|Exception))(?: \[\w+\])?(?::.*)?$")
# How these runtimes spell EACCES and EPERM.
_DENIAL = re.compile(r"(?i)permission ?denied|operation not permitted|\bEACCES\b|\bEPERM\b")


class SanitizerReport(NamedTuple):
    kind: str  # Such as heap-buffer-overflow, or SEGV.
    access: str  # Such as "READ of size 1", or nothing.
    text: str


class Panic(NamedTuple):
    kind: str  # "panic", Go's "fatal error", or the class of an exception.
    message: str


class Crash(NamedTuple):
    stack: tuple[Frame, ...] = ()
    signal: int | None = None
    sanitizer: SanitizerReport | None = None
    panic: Panic | None = None


def crash_of(
    status: int, record: str, err: str, symbolize: Symbolize, has_runtime: Callable[[str], bool]
) -> Crash | None:
    """That of a program with this status, or minus this signal.

    `record` is what our runtime and the sanitizer have written where the program doesn't write.
    """
    if not status and not record:
        return None
    sanitized, recorded = _SANITIZER.search(record), _RECORDED_SIGNAL.search(record)
    # What ends a handler of the program's own is not the fault that started it.
    if sanitized and not (recorded and sanitized[2] in CRASH_SIGNALS):
        return _sanitizer(sanitized, symbolize)
    number = int(recorded[1]) if recorded else -status
    is_fatal = number in CRASH_SIGNALS.values()
    panicked = status == _RUST_STATUS or (is_fatal and _RUST_PANIC.search(err))
    if panicked and has_runtime(RUST) and (crash := _rust_panic(record, err, symbolize)):
        return crash
    if is_fatal:
        return Crash(tuple(_recorded(record, "SIGNAL", symbolize)), number)
    if status == _GO_STATUS and (found := _GO_PANIC.search(err)) and has_runtime(GO):
        return Crash(tuple(stack_texts.go_frames(found[3])), panic=Panic(found[1], found[2]))
    if status and _NODE_TRAILER.search(err[-40:]) and has_runtime(NODE):
        return _node_exception(err)
    return None


def looping_stack(record: str, symbolize: Symbolize) -> tuple[Frame, ...]:
    """The program's own calls that are in every sample of its stack."""
    addresses = stack_texts.addresses_in(record)
    symbolize([it for sample in addresses for it in sample])  # One look-up serves all samples.
    samples = [stacks.own_frames(symbolize(it)) for it in addresses]
    return tuple(stacks.lasting(samples, lambda frame: frame.name))


def uncaught_in(err: str) -> str:
    """The C++ exception for which the runtime has aborted, if any."""
    found = _UNCAUGHT.search(err)
    return f"uncaught {found[1]}" + (f" ({found[2]})" if found[2] else "") if found else ""


def carries_denial(crash: Crash, err: str) -> bool:
    """Whether the error that ended the program is the one that a refused call gets."""
    if crash.panic is not None:
        return bool(_DENIAL.search(crash.panic.message))
    return crash.signal == signal.SIGABRT and bool(_DENIAL.search(uncaught_in(err)))


def _sanitizer(found: re.Match[str], symbolize: Symbolize) -> Crash:
    kind, addresses = found[2], stack_texts.addresses_in(found[0])
    stack = tuple(symbolize(addresses[0]) if addresses else ())
    # Addresses and process ids would make each report of one fault differ.
    body = found[0].partition("\n")[2].rpartition("SUMMARY")[0]
    text = re.sub(r"0x[0-9a-f]{9,}", "0x…", stack_texts.with_names(body, symbolize))
    text = re.sub(r"\n\n+", "\n", re.sub(r"(?m)^(==\d+==|HINT: | +\(longjmp).*\n", "", text))
    access = re.search(r"(READ|WRITE) of size \d+", body)
    report = SanitizerReport(kind, access[0] if access else "", text)
    return Crash(stack, CRASH_SIGNALS.get(kind), report)


def _recorded(record: str, title: str, symbolize: Symbolize) -> list[Frame]:
    addresses = stack_texts.addresses_in(record.partition(title)[2])
    return symbolize(addresses[0]) if addresses else []


def _rust_panic(record: str, err: str, symbolize: Symbolize) -> Crash | None:
    """The first panic is the cause of any others."""
    found = _RUST_PANIC.search(err)
    frames = _recorded(record, "PANIC", symbolize) or _recorded(record, "SIGNAL", symbolize)
    if found and not stacks.own_frames(frames):
        frames = stack_texts.rust_frames(err[found.end() :].partition("\nthread '")[0])
    if found and not stacks.own_frames(frames):
        frames = [stack_texts.compiled_frame("", "?", found[1], 0)._replace(function="?")]
    return Crash(tuple(frames), panic=Panic("panic", found[2] if found else "")) if frames else None


def _node_exception(err: str) -> Crash:
    # The statement that threw comes first, with a line of carets below it.
    carets = list(re.finditer(r"(?m)^[ \t]*\^+$", err))
    text = err[carets[-1].end() :] if carets else err
    found, frames = _NODE_ERROR.search(text), stack_texts.node_frames(text)
    if not frames and (thrown := re.search(r"(?m)^(?:file://)?(/.+):(\d+)$", err)):
        frames = [Frame("?", thrown[1], int(thrown[2]))]
    kind = found[1] if found else "exception"
    message = found[0].partition(": ")[2] if found else text.strip().partition("\n")[0]
    return Crash(tuple(frames), panic=Panic(kind, message))
