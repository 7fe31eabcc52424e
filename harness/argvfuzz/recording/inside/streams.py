"""Notes a call's stdin without taking any of it from the program."""

from __future__ import annotations

import contextlib
import io
import os
import stat
import sys
from collections.abc import Iterator
from typing import Any

from .journal import Journal


@contextlib.contextmanager
def noting_stdin(journal: Journal) -> Iterator[None]:
    pipe = None
    with contextlib.suppress(Exception):  # A test may have put anything in its place.
        pipe = _note_or_give_pipe(journal, sys.stdin)
    try:
        yield
    finally:
        if pipe is not None:
            del pipe.readinto, pipe.readall


def _note_or_give_pipe(journal: Journal, stream: Any) -> Any:
    """All but a pipe can be read ahead. That is noted as the program reads it."""
    if isinstance(stream, io.StringIO):
        journal.has_stdin(stream.getvalue()[stream.tell() :].encode(errors="surrogateescape"))
        return None
    buffer = getattr(stream, "buffer", stream)
    raw = getattr(buffer, "raw", buffer)
    if not isinstance(raw, io.FileIO):
        journal.has_stdin(raw.getvalue()[raw.tell() :])
        return None
    status = os.fstat(raw.fileno())
    if not journal.is_tests_stdin(status.st_dev, status.st_ino):
        return None
    if stat.S_ISREG(status.st_mode):
        journal.has_stdin_file(f"/proc/self/fd/{raw.fileno()}", buffer.tell())
        return None
    if raw.isatty():
        return None

    def readinto(into: Any) -> int | None:
        count = io.FileIO.readinto(raw, into)
        journal.has_stdin(bytes(into[: count or 0]))
        return count

    def readall() -> bytes:
        data = io.FileIO.readall(raw)
        journal.has_stdin(data or b"")
        return data

    vars(raw).update(readinto=readinto, readall=readall)  # Its buffer looks these up by name.
    return raw
