"""Checks of a shell string's reading that need no shell."""

import shlex
from collections.abc import Callable
from typing import Final

from argvfuzz.observe.failure import Failure
from toolgrammar import Script, Unmodeled

Read = Callable[[str], Script | Unmodeled]

INCONSISTENT: Final = "inconsistent-reading"
_LAST_LINE: Final = ("rm", "last")


def of_one_reading(text: str, reading: Script | Unmodeled) -> Failure | None:
    if isinstance(reading, Unmodeled):
        index = reading.index
        if index is None or not 0 <= index <= len(text):
            return _failure("place", "the place of what is not read lies outside the string")
        return None
    for _, action in reading.commands:
        if not action.effects <= reading.effects:
            return _failure("effects", "a command has an effect that the string lacks")
        if reading.complete and not action.complete:
            return _failure("complete", "the string is complete, and one of its commands is not")
    if reading.writes and "write_file" not in reading.effects:
        return _failure("writes", "the string writes a file without write_file")
    return None


def with_another_line(text: str, script: Script, read: Read) -> Failure | None:
    """A string that is read has ended: it swallows no line after it, and loses nothing to it."""
    longer = read(f"{text}\n{' '.join(_LAST_LINE)}")
    if isinstance(longer, Script) and longer.argvs != (*script.argvs, _LAST_LINE):
        return _failure("next line", "with one more line, its commands are not one more")
    return None


def as_a_body(text: str, script: Script, read: Read) -> Failure | None:
    outer = read(f"bash -c {shlex.quote(text)}")
    if isinstance(outer, Script) and _meaning(outer, 1) != _meaning(script, 0):
        return _failure("body", "it is read differently as the body of bash -c")
    return None


def _meaning(script: Script, skipped: int) -> tuple[object, ...]:
    return script.effects, script.complete, script.argvs[skipped:], script.writes


def _failure(place: str, message: str) -> Failure:
    return Failure(INCONSISTENT, place, message, ())
