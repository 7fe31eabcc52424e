"""The folders that a program may change, and their repair."""

import contextlib
import os
import shutil
import time
from collections.abc import Iterator, Mapping

from argvfuzz.execute.samples import Samples
from argvfuzz.observe.access import name_of, path_of

_MOST_CHANGES = 100
_LARGEST_CHANGE = 1 << 16
# A file's times move in ticks, so only those of an older one show that it has not changed.
_SETTLED_NANOSECONDS = 50_000_000


class Scratch:
    def __init__(self, parent: str, samples: Samples | None = None) -> None:
        samples = samples or Samples()
        self.root = os.path.join(os.path.realpath(parent), "world")
        self.work, self.home, self.tmp = (f"{self.root}/{name}" for name in ("work", "home", "tmp"))
        self.touched = True  # By the program.
        self._given: Mapping[str, bytes] = {}
        files, folders = samples.with_built_in()
        self._files = {f"{self.work}/{name}": data for name, data in files.items()}
        self._executable = {f"{self.work}/{name}" for name in samples.executable}
        inner = [f"{self.work}/{name}" for name in folders]
        self._folders = dict.fromkeys([self.root, self.work, self.home, self.tmp, *inner])
        self._stamps: dict[str, tuple[int, int]] = {}
        self._count = 0

    def holds(self, path: str) -> bool:
        return (os.path.realpath(path) + os.sep).startswith(self.root + os.sep)

    def renew(self, files: Mapping[str, bytes] | None = None) -> None:
        """Put the samples back, and an input's files over them."""
        files = files or {}
        if not self._is_changed() and files.keys() >= self._given.keys():
            changed = {name: data for name, data in files.items() if self._given.get(name) != data}
        else:
            self._repair()
            changed = dict(files)
        for name, data in changed.items():
            path = path_of(name, self.work, self.home)
            with contextlib.suppress(OSError):  # A folder is in the way, or the name is too long.
                if "/" in name:
                    os.makedirs(os.path.dirname(path), exist_ok=True)
                self._write(path, data)
        self._given = files
        self.touched, self._count = False, self._entries()

    def changes(self) -> dict[str, bytes]:
        """The files that the program has written. An empty folder is shown by a file in it."""
        found: dict[str, bytes] = {}
        for entry in self._walk(self.root) if self._is_changed() else ():
            name = name_of(entry.path, self.work, self.home)
            if len(found) >= _MOST_CHANGES:
                break
            with contextlib.suppress(OSError):
                if name is None or entry.path in self._folders or self._is_intact(entry):
                    continue
                if entry.is_file(follow_symlinks=False):
                    data = _start_of(entry.path, _LARGEST_CHANGE)
                    found |= {name: data} if self._given.get(name) != data else {}
                elif entry.is_dir(follow_symlinks=False) and not os.listdir(entry.path):
                    found[f"{name}/.keep"] = b""
        return found

    def _walk(self, folder: str) -> Iterator[os.DirEntry[str]]:
        folders = [folder]
        while folders:
            with contextlib.suppress(OSError):
                entries = sorted(os.scandir(folders.pop()), key=lambda entry: entry.name)
                folders += [it.path for it in entries if it.is_dir(follow_symlinks=False)]
                yield from entries

    def _is_changed(self) -> bool:
        # C code can make a file without an audit event, and so without setting `touched`.
        return self.touched or self._count != self._entries()

    def _entries(self) -> int:
        try:
            return len(os.listdir(self.work)) + len(os.listdir(self.home))
        except OSError:
            return -1

    def _repair(self) -> None:
        missing = dict(self._files)
        for folder in self._folders:
            os.makedirs(folder, exist_ok=True)
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    if entry.path not in self._folders:
                        shutil.rmtree(entry.path, ignore_errors=True)
                elif self._is_intact(entry):
                    del missing[entry.path]
                else:
                    os.unlink(entry.path)
        for path, data in missing.items():
            self._write(path, data)

    def _write(self, path: str, data: bytes) -> None:
        mode = 0o777 if path in self._executable else 0o666
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)

    def _is_intact(self, entry: os.DirEntry[str]) -> bool:
        data = self._files.get(entry.path)
        if data is None or not entry.is_file(follow_symlinks=False):
            return False
        try:
            status = entry.stat()
            stamp = status.st_ino, status.st_ctime_ns
            if self._stamps.get(entry.path) != stamp:
                if _start_of(entry.path, len(data) + 1) != data:
                    return False
                if time.time_ns() - status.st_ctime_ns > _SETTLED_NANOSECONDS:
                    self._stamps[entry.path] = stamp
        except PermissionError:
            return False
        return True


def empty(folder: str) -> None:
    """Remove all that a folder holds, whatever its modes."""
    for entry in list(os.scandir(folder)):
        _remove(entry)


def _remove(entry: os.DirEntry[str]) -> None:
    with contextlib.suppress(OSError, RecursionError):
        if entry.is_dir(follow_symlinks=False):
            if not os.access(entry.path, os.R_OK | os.W_OK | os.X_OK):
                os.chmod(entry.path, 0o700)
            empty(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)


def _start_of(path: str, size: int) -> bytes:
    with open(path, "rb") as file:
        return file.read(size)
