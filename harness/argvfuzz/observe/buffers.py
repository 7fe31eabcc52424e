"""Which buffer an overflow has left, as a sanitizer's report with names tells it."""

import os
import re

OF_THE_LINE = (
    "The block is {} of the command line. A build with plain -fsanitize=address won't show"
    " this, as it doesn't watch the words."
)

_OVERFLOW = re.compile(r"-buffer-(over|under)flow$")
_DISTANCE = re.compile(r"is located (\d+) bytes (?:to the|after|before)")
_ALLOCATION = re.compile(r"(?m)^allocated by thread .*\n((?:  at .*\n)+)")
_CALL = re.compile(r"(?m)^  at (\S+) (.+):(\d+)$")
_GLOBAL = re.compile(r"global variable '([^']+)' defined in '([^']+?:\d+)")
_LOCAL = re.compile(r"(?s)in frame\n  at (\S+) .*?'([^'\n]+)'[^'\n]* <== Memory access")
_RUNTIME = re.compile(r"(?m)^  at (call_main|__wrap_main)$")
# Such a function allocates for its caller, which is the one that knows the buffer.
_ALLOCATOR = re.compile(r"(?i)alloc|(str|wcs|mem|^x)n?dup|asprintf|axprintf|^operator|^x?new$")
_NEAR = 64  # Bytes. An access that is further off is next to a buffer by chance.


def part_of_line(kind: str, report: str) -> str | None:
    """What to call the block, if it is one of the copies that our runtime gives to `main`."""
    stack = _ALLOCATION.search(report) if _is_near_overflow(kind, report) else None
    if not stack or not _RUNTIME.search(stack[1]):
        return None
    return "a word" if "strdup" in stack[1] else "the argv"


def overflowed(kind: str, report: str) -> str | None:
    """Such as "the block from parse.c:12, in read_line". None if the report doesn't say."""
    if not _is_near_overflow(kind, report):
        return None
    if stack := _ALLOCATION.search(report):
        calls = (it for it in _CALL.findall(stack[1]) if not _ALLOCATOR.search(it[0]))
        function, file, line = next(calls, ("", "", ""))
        return f"the block from {os.path.basename(file)}:{line}, in {function}" if file else None
    if local := _LOCAL.search(report):
        return f"{local[2]}, a variable of {local[1]}"
    # An address between two variables is told as past the one, and ahead of the other.
    nearest = min(report.splitlines(), key=_distance)
    named = _GLOBAL.search(nearest)
    return f"{named[1]}, defined at {os.path.basename(named[2])}" if named else None


def _is_near_overflow(kind: str, report: str) -> bool:
    distances = [int(it) for it in _DISTANCE.findall(report)]
    return bool(_OVERFLOW.search(kind)) and min(distances, default=0) <= _NEAR


def _distance(line: str) -> float:
    found = _DISTANCE.search(line)
    return int(found[1]) if found else float("inf")
