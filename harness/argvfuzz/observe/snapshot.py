"""A folder as it was, what has changed in it since, and the way back."""

import contextlib
import os
import stat
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_LONGEST_FILE = 64 << 20  # A longer one is full of holes, and no fixture's.


class State(NamedTuple):
    mode: int
    data: bytes = b""  # A file's contents, or a link's target.
    changed_at: int = 0  # Of a file only: a folder's time changes with its entries.


Changes = dict[str, tuple[State | None, State | None]]  # By real path: before and after.


class Snapshot:
    def __init__(self, root: str) -> None:
        self._root = root
        self.states = {path: _state(path, status) for path, status in _walk(root)}

    def changes(self, touched: Iterable[str] | None) -> Changes:
        """What differs at these real paths and below them; with None, anywhere."""
        now: dict[str, os.stat_result | None] = {}
        for path in [self._root] if touched is None else touched:
            if f"{path}/".startswith(f"{self._root}/") and path not in now:
                old = self.states.get(path)
                gone = [path]
                if old and stat.S_ISDIR(old.mode):
                    gone += [known for known in self.states if known.startswith(f"{path}/")]
                now |= dict.fromkeys(gone) | dict(_walk(path))
        found: Changes = {}
        for path, status in sorted(now.items()):
            # A file may have been written under another of its names.
            if (
                touched is not None
                and status
                and status.st_nlink > 1
                and stat.S_ISREG(status.st_mode)
            ):
                return self.changes(None)
            before, after = self.states.get(path), status and _state(path, status)
            if before != after:
                found[path] = before, after
        return found

    def restore(self, changes: Changes) -> None:
        for path, (before, after) in reversed(changes.items()):
            if after and not (before and stat.S_ISDIR(before.mode) and stat.S_ISDIR(after.mode)):
                with contextlib.suppress(FileNotFoundError):
                    (os.rmdir if stat.S_ISDIR(after.mode) else os.unlink)(path)
        for path, (before, _) in changes.items():
            if before:
                _make(path, before)


def _walk(path: str) -> Iterator[tuple[str, os.stat_result]]:
    """The path and all below it. Folders that were locked are opened on the way."""
    pending = [path]
    while pending:
        try:
            yield (path := pending.pop()), (status := os.lstat(path))
            if stat.S_ISDIR(status.st_mode):
                if status.st_mode & stat.S_IRWXU != stat.S_IRWXU:
                    os.chmod(path, status.st_mode | stat.S_IRWXU)
                pending += [f"{path}/{name}" for name in os.listdir(path)]
        except OSError:
            continue


def _state(path: str, status: os.stat_result) -> State:
    if stat.S_ISLNK(status.st_mode):
        return State(status.st_mode, os.fsencode(os.readlink(path)))
    if not stat.S_ISREG(status.st_mode):
        return State(status.st_mode)
    try:
        with open(path, "rb", buffering=0) as file:
            data = file.read(min(status.st_size, _LONGEST_FILE))
    except OSError:
        data = b""
    return State(status.st_mode, data, status.st_mtime_ns)


def _make(path: str, state: State) -> None:
    mode = stat.S_IMODE(state.mode)
    if stat.S_ISLNK(state.mode):
        os.symlink(state.data, path)
    elif stat.S_ISDIR(state.mode):
        os.makedirs(path, exist_ok=True)
        os.chmod(path, mode)
    elif stat.S_ISREG(state.mode):
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(state.data)
            file.flush()
            if os.fstat(file.fileno()).st_mode != state.mode:  # The umask has taken some.
                os.chmod(file.fileno(), mode)
            os.utime(file.fileno(), ns=(state.changed_at,) * 2)
    elif stat.S_ISFIFO(state.mode):
        os.mkfifo(path, mode)
