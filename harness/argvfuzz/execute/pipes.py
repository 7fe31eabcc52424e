"""The one loop that feeds a process, reads what it prints, and waits for its end."""

import os
import select
import time
from collections.abc import Callable

_CHUNK = 1 << 16


class Pipes:
    def __init__(self, outputs: dict[int, bytearray], end: int = -1, stdin: int = -1) -> None:
        """`outputs` has the buffer for each pipe. `end` can be read once the process has ended.

        The descriptors stay the caller's.
        """
        self.outputs = dict(outputs)  # Those that are still open.
        self.ended = False  # Without `end`, the caller sets this.
        self._end, self._stdin = end, stdin
        self._unsent = memoryview(b"")
        self._events = select.poll()
        for source in {*outputs, end} - {-1}:
            self._events.register(source, select.POLLIN)

    def send(self, data: bytes) -> None:
        """Have `wait` write this to stdin, which must not block."""
        self._unsent = memoryview(data)

    def wait(self, seconds: float, done: Callable[[], bool] = bool) -> None:
        """Write and read until `done`, or the time is up, or the process has ended.

        What it has started may hold its pipes open, so their end is not waited for.
        """
        deadline = time.monotonic() + seconds
        while not done():
            ended, left = self.ended, deadline - time.monotonic()
            busy = self._transfer(0 if ended else max(0, left))
            if (left <= 0 and ended == self.ended) or (ended and not busy):
                return

    def _transfer(self, seconds: float) -> bool:
        """Write and read what can be, waiting that long for either. Says whether more may wait."""
        if self._unsent:
            try:
                self._unsent = self._unsent[os.write(self._stdin, self._unsent) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                self._unsent = memoryview(b"")
        if self._unsent:
            self._events.register(self._stdin, select.POLLOUT)
        busy = False
        for source, _ in self._events.poll(seconds * 1000):
            if source in self.outputs and (chunk := os.read(source, _CHUNK)):
                self.outputs[source] += chunk
                busy = True
            else:
                self.ended |= source == self._end
                self.outputs.pop(source, None)
                self._events.unregister(source)
        return busy
