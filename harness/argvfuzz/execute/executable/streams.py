"""The standard streams of an executable. They last from one input to the next."""

import contextlib
import fcntl
import glob
import os

from argvfuzz.execute.processes import out_of_reach
from argvfuzz.execute.sandbox import kernel
from argvfuzz.execute.sandbox.rules import SANITIZER_LOG

_PIPE_SIZE = 1 << 20
_KEPT = 1 << 17


class Stdin:
    def __init__(self) -> None:
        self._file = out_of_reach(kernel.memory_file("stdin"))
        self.theirs = out_of_reach(os.open(f"/proc/self/fd/{self._file}", os.O_RDONLY))
        self.is_empty = True

    def fill(self, data: bytes) -> None:
        if data or not self.is_empty:
            os.pwrite(self._file, data, 0)
            os.ftruncate(self._file, len(data))
            os.lseek(self.theirs, 0, os.SEEK_SET)
        self.is_empty = not data

    def has_moved(self) -> bool:
        return os.lseek(self.theirs, 0, os.SEEK_CUR) > 0

    def last_read(self) -> int:
        """This changes even when there is nothing to read, but only with each tick of the clock."""
        return os.fstat(self._file).st_atime_ns


class Output:
    """A pipe so large that a quick input needn't wake us. Its start and its end are kept."""

    def __init__(self) -> None:
        self.ours, self.theirs = map(out_of_reach, os.pipe())
        os.set_blocking(self.ours, False)
        with contextlib.suppress(PermissionError):  # The user's pipes have had their share.
            fcntl.fcntl(self.ours, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
        self._kept = bytearray()
        self._buffer = memoryview(bytearray(_PIPE_SIZE))

    def drain(self) -> None:
        try:
            self._kept += self._buffer[: os.readv(self.ours, [self._buffer])]
        except BlockingIOError:
            return
        del self._kept[_KEPT:-_KEPT]

    def take(self) -> str:
        self.drain()
        text = self._kept.decode(errors="replace")
        self._kept.clear()
        return text


class SanitizerLog:
    """Where a sanitizer reports in place of stderr, so that no program's words pass for its own."""

    def __init__(self, folder: str) -> None:
        self._prefix = os.path.join(os.path.realpath(folder), SANITIZER_LOG)
        self.option = f'log_path="{self._prefix}"'

    def take(self) -> str:
        """What all processes have logged, each in a file of its own."""
        text = b""
        for path in sorted(glob.glob(f"{glob.escape(self._prefix)}.*")):
            with contextlib.suppress(OSError), open(path, "rb") as file:
                os.unlink(path)
                text += file.read(_KEPT)
        return text.decode(errors="replace")
