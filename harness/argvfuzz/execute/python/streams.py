"""Standard streams that act like real ones, and outlive whatever a program does to them."""

import contextlib
import fcntl
import io
import os
import sys
from collections.abc import Callable
from typing import Any

from argvfuzz.execute.sandbox import kernel

_MOST_KEPT = 1 << 17
_FIRST_SPARE_DESCRIPTOR = 100


class _Device(io.RawIOBase):
    """Reads from its descriptor, and keeps the start of what is written."""

    def __init__(self, name: str, descriptor: int) -> None:
        self.name = name
        self.mode = "wb" if descriptor else "rb"
        self.closefd = False
        self.kept = bytearray()
        self.shut = self.was_read = self.was_named = False
        self.real: int | None = None  # In a fork, the descriptor that its parent hears.
        self._descriptor = descriptor

    def readable(self) -> bool:
        return not self._descriptor

    def writable(self) -> bool:
        return bool(self._descriptor)

    def seekable(self) -> bool:
        return not self._descriptor

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if self._descriptor:
            return super().seek(offset, whence)
        self.was_read |= (offset, whence) != (0, os.SEEK_CUR)
        return os.lseek(0, offset, whence)

    def fileno(self) -> int:
        self.was_named = True
        return self._descriptor

    def readinto(self, buffer: Any) -> int:
        self.was_read = True
        return os.readv(self._descriptor, [buffer])

    def write(self, data: Any) -> int:
        if self.real is not None:
            return os.write(self.real, data)
        self.kept += data[: _MOST_KEPT - len(self.kept)]
        return len(data)

    @property
    def closed(self) -> bool:
        return self.shut

    def close(self) -> None:
        self.shut = True


def _make_lasting(stream: Any, inner: Any, on_write: Callable[[], None]) -> None:
    """Have it close only until the next input: modules keep the streams that they saw at import.

    Libraries look a stream up by its exact class, so the object is changed and not its class.
    """
    real_write = stream.write

    def close() -> None:
        if not stream.closed:
            stream.flush()
            inner.close()

    def write(data: Any) -> Any:
        on_write()
        return real_write(data)

    vars(stream).update(close=close, detach=lambda: inner, write=write)


class Streams:
    def __init__(self, on_write: Callable[[], None]) -> None:
        self._devices = _Device("<stdin>", 0), _Device("<stdout>", 1), _Device("<stderr>", 2)
        source, *sinks = self._devices
        buffers: list[Any] = [io.BufferedReader(source), *map(io.BufferedWriter, sinks)]
        self._texts: list[io.TextIOWrapper[Any]] = [
            io.TextIOWrapper(buffer, "utf-8") for buffer in buffers
        ]
        for text, mode in zip(self._texts, "rww", strict=True):
            text.mode = mode  # type: ignore[misc]
        for stream, inner in zip((*buffers, *self._texts), (*self._devices, *buffers), strict=True):
            _make_lasting(stream, inner, on_write)
        os.register_at_fork(after_in_child=self._pass_on)
        self._spares = [
            fcntl.fcntl(number, fcntl.F_DUPFD_CLOEXEC, _FIRST_SPARE_DESCRIPTOR)
            for number in range(3)
        ]

    def _pass_on(self) -> None:
        self._devices[1].real, self._devices[2].real = 1, 2
        with contextlib.suppress(ValueError):  # It is closed.
            self._texts[2].reconfigure(line_buffering=True)

    def install(self) -> None:
        for name, text in zip(("stdin", "stdout", "stderr"), self._texts, strict=True):
            setattr(sys, name, text)
            setattr(sys, f"__{name}__", text)

    @property
    def stdin_was_read(self) -> bool:
        return self._devices[0].was_read

    @property
    def stdin_was_used(self) -> bool:
        """It was read, or its descriptor was asked for."""
        return self.stdin_was_read or self._devices[0].was_named

    def reset(self, stdin: bytes | None) -> None:
        used = self.stdin_was_read
        for device in self._devices:
            device.shut = device.was_read = device.was_named = False
            device.kept.clear()
        source = kernel.memory_file("stdin") if stdin else os.open(os.devnull, os.O_RDONLY)
        if stdin:
            os.pwrite(source, stdin, 0)
        os.dup2(source, 0)
        os.close(source)
        if used:  # Both layers may hold what the last program left unread.
            text = self._texts[0]
            io.BufferedReader.__init__(text.buffer, self._devices[0])
            io.TextIOWrapper.__init__(text, text.buffer, "utf-8")
        for text in self._texts[1:]:
            # With a strict encoding, any program that echoes a word would seem to have a bug.
            text.reconfigure(encoding="utf-8", errors="backslashreplace")

    def collect(self) -> tuple[str, str]:
        """What was written to stdout and stderr. Descriptors that were closed are open again."""
        for number, spare in enumerate(self._spares):
            os.dup2(spare, number)
        for text in (sys.stdout, sys.stderr, *self._texts[1:]):
            with contextlib.suppress(Exception):
                text.flush()
        out, err = (device.kept.decode("utf-8", "replace") for device in self._devices[1:])
        return out, err
