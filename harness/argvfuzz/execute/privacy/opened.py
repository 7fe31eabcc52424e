"""Tells which files have been opened. The kernel knows, whatever the program is written in."""

import ctypes
import os
import select
import struct
from collections.abc import Iterable

from argvfuzz.execute.processes import out_of_reach

_IN_OPEN, _IN_ONESHOT = 0x20, 1 << 31
_EVENT = struct.Struct("iIII")  # An event of a watched file has no name after it.
_EVENTS_A_READ = 1024


class Opened:
    """An open by any process counts, and is known before that process can have read a byte."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._watched: dict[int, list[str]] = {}
        self._unwatched = list(paths)  # Without a watch, a file has to count as opened.
        libc = ctypes.CDLL(None) if self._unwatched else None
        if libc is None or not hasattr(libc, "inotify_init1"):
            return
        if (descriptor := libc.inotify_init1(os.O_NONBLOCK)) < 0:
            return
        self._events = open(out_of_reach(descriptor), "rb", buffering=0)  # noqa: SIM115
        self._poll = select.poll()
        self._poll.register(self._events, select.POLLIN)
        mask = ctypes.c_uint32(_IN_OPEN | _IN_ONESHOT)
        for path in self._unwatched:
            watch = libc.inotify_add_watch(self._events.fileno(), os.fsencode(path), mask)
            self._watched.setdefault(watch, []).append(path)
        self._unwatched = self._watched.pop(-1, [])

    def __del__(self) -> None:
        if hasattr(self, "_events"):
            self._events.close()

    def take(self) -> list[str]:
        """The files that have been opened for the first time since the last call."""
        paths, self._unwatched = self._unwatched, []
        while self._watched and self._poll.poll(0):
            try:
                events = self._events.read(_EVENT.size * _EVENTS_A_READ) or b""
                watches = [watch for watch, *_ in _EVENT.iter_unpack(events)]
            except (OSError, struct.error):  # A target has closed our descriptor.
                watches = list(self._watched)
            for watch in watches:
                paths += self._watched.pop(watch, ())
        return paths
