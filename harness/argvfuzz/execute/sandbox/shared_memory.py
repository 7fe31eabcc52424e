"""A /dev/shm of the sandbox's own, so that semaphores work and the machine's stays as it is."""

import errno
import os

from argvfuzz.execute.sandbox import kernel
from argvfuzz.execute.sandbox.listener import Call

_FOLDER = "/dev/shm/"
_MOST = 256


class SharedMemory:
    """Its files are in memory, and have names in this object only."""

    def __init__(self) -> None:
        self._files: dict[str, int] = {}

    def holds(self, path: str) -> bool:
        return path.startswith(_FOLDER) and path.count("/") == _FOLDER.count("/")

    def open(self, call: Call, path: str, flags: int) -> int:
        if flags & os.O_CREAT and (flags & os.O_EXCL or path not in self._files):
            self._check_free(path)
            self._files[path] = kernel.memory_file("shm")
        copy = os.open(f"/proc/self/fd/{self._find(path)}", flags & (os.O_ACCMODE | os.O_TRUNC))
        try:
            return call.give(copy, flags)
        finally:
            os.close(copy)

    def link(self, old: str, new: str) -> int:
        self._check_free(new)
        self._files[new] = os.dup(self._find(old))
        return 0

    def remove(self, path: str) -> int:
        os.close(self._find(path))
        del self._files[path]
        return 0

    def _find(self, path: str) -> int:
        if path not in self._files:
            raise OSError(errno.ENOENT, path)
        return self._files[path]

    def _check_free(self, path: str) -> None:
        if path in self._files:
            raise OSError(errno.EEXIST, path)
        if len(self._files) >= _MOST:  # The oldest were left by inputs that are long over.
            self.remove(next(iter(self._files)))
