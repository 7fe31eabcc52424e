"""The calls that the filter holds back, and the ways to answer one (seccomp_unotify(2))."""

import contextlib
import errno
import fcntl
import os
import struct

from argvfuzz.execute.sandbox import kernel

LATER = -(1 << 16)  # In place of a result: the handler will answer the call itself.

_RECEIVE, _SEND, _STILL_WAITING = 0xC0502100, 0xC0182101, 0x40082102
_ADD_DESCRIPTOR, _SET_FLAGS = 0x40182103, 0x40082104
_REQUEST = struct.Struct("QIIiIQ6Q")
_RESPONSE = struct.Struct("QqiI")
_GO_ON = _SAME_CORE = _AT_NUMBER = 1
_PAGE = 4096
_MOST_WORDS = 256
_LONGEST_WORD = 1 << 17
_NAMES = kernel.names() if kernel.MACHINE in kernel.MACHINES else {}


def prefer_one_core(listener: int) -> None:
    """Caller and supervisor take turns, which is quickest on one core. It needs Linux 6.6."""
    with contextlib.suppress(OSError):
        fcntl.ioctl(listener, _SET_FLAGS, _SAME_CORE)


class Call:
    """A system call that waits for its answer. Raises OSError if its thread has given up."""

    def __init__(self, listener: int) -> None:
        request = bytearray(_REQUEST.size)
        fcntl.ioctl(listener, _RECEIVE, request)
        fields = _REQUEST.unpack(request)
        self._listener = listener
        self._id: int = fields[0]
        self._memory = -1
        self.thread: int = fields[1]
        self.name = _NAMES[fields[3]]
        self.arguments: tuple[int, ...] = fields[6:]

    def answer(self, result: int | None) -> None:
        """End it with a result, or with minus an error's number; with None, the kernel does it."""
        if self._memory >= 0:
            os.close(self._memory)
        value, flags = (0, _GO_ON) if result is None else (result, 0)
        try:
            response = _RESPONSE.pack(self._id, max(value, 0), min(value, 0), flags)
            fcntl.ioctl(self._listener, _SEND, response)
        except OSError:
            pass

    def confirm(self) -> None:
        """Raises OSError unless the thread still waits, so that its id can't be another's."""
        fcntl.ioctl(self._listener, _STILL_WAITING, struct.pack("Q", self._id))

    def give(self, descriptor: int, flags: int, number: int | None = None) -> int:
        """Copy a descriptor into the caller, maybe over one of its own. Returns its number."""
        how = 0 if number is None else _AT_NUMBER
        request = struct.pack("QIIiI", self._id, how, descriptor, number or 0, flags & os.O_CLOEXEC)
        return int(fcntl.ioctl(self._listener, _ADD_DESCRIPTOR, bytearray(request)))

    def integer(self, place: int) -> int:
        """An argument that is a C int."""
        return (self.arguments[place] + 2**31) % 2**32 - 2**31

    def read(self, address: int, size: int) -> bytes:
        try:
            return os.pread(self._opened_memory(), size, address)
        except (OSError, OverflowError):
            raise OSError(errno.EFAULT, "bad address") from None

    def write(self, address: int, data: bytes) -> None:
        os.pwrite(self._opened_memory(), data, address)

    def text(self, address: int) -> str:
        data = self.read(address, 256)
        while b"\0" not in data and len(data) < _LONGEST_WORD:
            data += self.read(address + len(data), _PAGE) or b"\0"
        return os.fsdecode(data.partition(b"\0")[0])

    def words(self, address: int, most: int = _MOST_WORDS) -> tuple[str, ...]:
        """The start of an argv."""
        table = self.read(address, 8 * most) if address else b""
        pointers = [*memoryview(table[: len(table) & ~7]).cast("Q"), 0]
        return tuple(map(self.text, pointers[: pointers.index(0)]))

    def _opened_memory(self) -> int:
        if self._memory < 0:
            self._memory = os.open(f"/proc/{self.thread}/mem", os.O_RDWR)
        return self._memory
