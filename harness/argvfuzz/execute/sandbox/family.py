"""The processes in a sandbox. The supervisor adopts orphans, so they are its descendants."""

import contextlib
import os
import signal
import struct
import time
from collections.abc import Collection, Iterator
from typing import NamedTuple

from argvfuzz.execute.sandbox import kernel

_PATIENCE = 5.0  # A process that waits for a disk can't be ended at once.
# Where nanosleep and clock_nanosleep have their time, by their numbers.
_TIME_ARGUMENT = {"x86_64": {"35": 1, "230": 3}, "aarch64": {"101": 1, "115": 3}}


class Process(NamedTuple):
    pid: int
    parent: int
    group: int
    started: int  # With the id, this tells it from any later process.
    ended: bool


def process(pid: int) -> Process | None:
    try:
        with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
            fields = file.read(1024).rpartition(b")")[2].split()
        ended = fields[0] in b"ZX" and fields[17] == b"1"  # Other threads may outlive the first.
        return Process(pid, int(fields[1]), int(fields[2]), int(fields[19]), ended)
    except (OSError, IndexError):
        return None


def sleep_of(thread: int) -> float | None:
    """The seconds for which a thread sleeps, if it does."""
    with contextlib.suppress(OSError, KeyError, IndexError, struct.error):
        with open(f"/proc/{thread}/syscall") as file:
            call = file.read().split()
        at = _TIME_ARGUMENT[kernel.MACHINE][call[0]]
        with open(f"/proc/{thread}/mem", "rb", buffering=0) as memory:
            whole, nanoseconds = struct.unpack(
                "qq", os.pread(memory.fileno(), 16, int(call[at], 16))
            )
        is_deadline = at == 3 and int(call[2], 16)
        now = time.clock_gettime(int(call[1], 16)) if is_deadline else 0
        return float(whole + nanoseconds / 1e9 - now)
    return None


def _threads(pid: int) -> Iterator[tuple[int, bool, str]]:
    """Each one's id, whether it is running, and figures that change when it has run."""
    with contextlib.suppress(OSError):
        for name in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{name}/status", errors="replace") as file:
                status = file.read()
            running = status.partition("\nState:\t")[2][:1] in "RD"
            yield int(name), running, status.partition("voluntary_ctxt_switches")[2]


class Family:
    def __init__(self) -> None:
        self._root = os.getpid()
        self._strangers: set[tuple[str, int]] = set()
        self._last_look: list[tuple[int, bool, str]] = []

    def holds(self, pid: int) -> bool:
        """Whether a process or thread is in the sandbox."""
        found = process(pid)
        while found and found.parent not in (0, 1, self._root):
            # A parent that has just gone has left its children to another.
            found = process(found.parent) or self._adopted(pid, found)
        return found is not None and found.parent == self._root

    def _adopted(self, pid: int, orphan: Process) -> Process | None:
        now = process(orphan.pid)
        return None if now and now.parent == orphan.parent else now or process(pid)

    def members(self) -> list[Process]:
        # A new process has a new inode, even under an old id, so strangers are looked at once.
        listed = {(e.name, e.inode()) for e in os.scandir("/proc") if e.name.isdigit()}
        ours = {entry for entry in listed - self._strangers if self.holds(int(entry[0]))}
        self._strangers = listed - ours
        return [found for name, _ in ours if (found := process(int(name)))]

    def is_busy(self, kept: Collection[tuple[int, int]], seconds: float) -> bool:
        """Whether any but the `kept` has run since the last look, or will within this time."""
        others = [each for each in self.members() if (each.pid, each.started) not in kept]
        look = sorted(thread for each in others if not each.ended for thread in _threads(each.pid))
        before, self._last_look = self._last_look, look
        if (look and look != before) or any(it.ended and it.parent == self._root for it in others):
            return True
        sleeps = (0 if running else sleep_of(thread) for thread, running, _ in look)
        return any(sleep is not None and sleep < seconds for sleep in sleeps)

    def end(self, kept: Collection[tuple[int, int]]) -> tuple[int, list[Process]]:
        """End all but the `kept`. Returns how many were running, and those not yet waited for."""
        running: set[int] = set()
        deadline, quiet = time.monotonic() + _PATIENCE, False
        while True:
            others = [each for each in self.members() if (each.pid, each.started) not in kept]
            alive = [each.pid for each in others if not each.ended]
            # One that has just ended may have forked after the list was made.
            if (not alive and (quiet or not others)) or time.monotonic() > deadline:
                return len(running), others
            quiet = not alive
            if running.issuperset(alive) and alive:
                time.sleep(0.0005)
            running.update(alive)
            for pid in alive:
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
