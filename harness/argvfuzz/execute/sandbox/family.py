"""The processes in a sandbox. The supervisor adopts orphans, so they are its descendants."""

import contextlib
import os
import signal
import time
from collections.abc import Collection
from typing import NamedTuple

_PATIENCE = 5.0  # A process that waits for a disk can't be ended at once.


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


class Family:
    def __init__(self) -> None:
        self._root = os.getpid()
        self._strangers: set[tuple[str, int]] = set()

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
