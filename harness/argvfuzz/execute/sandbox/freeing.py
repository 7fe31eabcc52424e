"""Frees what a confined process removes, so that the process doesn't wait for the disk.

On ext4 with `discard` and no journal, as in many small virtual machines, the last user of a removed
file or folder waits for the disk to drop its blocks. That takes as long as several inputs. So the
supervisor opens an entry before it goes, and threads close it.
"""

import contextlib
import os
import threading
from queue import SimpleQueue

_THREADS = 4  # The disk takes their requests together.
_MOST_HELD = 128
_LARGEST = 1 << 20  # What is held doesn't count towards the limit on the disk.


class Freeing:
    def __init__(self, scratch: str) -> None:
        self._device = os.stat(scratch).st_dev
        self.is_needed = _discards(self._device)
        self._held: list[int] = []
        self._due: SimpleQueue[int] = SimpleQueue()
        self._threads = 0

    def hold(self, path: str) -> None:
        """For an entry that a waiting call is about to remove. The calls before it have ended."""
        if len(self._held) >= _MOST_HELD // 2:
            self.release()
        if self._due.qsize() > _MOST_HELD // 2:
            return
        with contextlib.suppress(OSError):
            status = os.lstat(path)
            if status.st_dev == self._device and status.st_blocks and status.st_size <= _LARGEST:
                self._held.append(os.open(path, os.O_PATH | os.O_NOFOLLOW))

    def release(self) -> None:
        while self._held:
            self._due.put(self._held.pop())
            if self._threads < _THREADS:
                self._threads += 1
                with contextlib.suppress(RuntimeError):  # Without any, the queue just stays full.
                    threading.Thread(target=self._close_all, daemon=True).start()

    def _close_all(self) -> None:
        while True:
            os.close(self._due.get())


def _discards(device: int) -> bool:
    number = f"{os.major(device)}:{os.minor(device)}"
    with contextlib.suppress(OSError), open("/proc/self/mountinfo", errors="replace") as mounts:
        rows = map(str.split, mounts)
        return any(it[2] == number and "discard" in it[-1].split(",") for it in rows)
    return False
