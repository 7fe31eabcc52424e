"""The folders that a program may change, and their repair."""

import contextlib
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping

from argvfuzz.execute.samples import Samples
from argvfuzz.execute.sandbox import Report
from argvfuzz.observe.access import name_of, path_of

_MOST_CHANGES = 100
_MOST_OPEN = 64
_LARGEST_CHANGE = 1 << 16
# A file's times move in ticks, so only those of an older one show that it has not changed.
_SETTLED_NANOSECONDS = 50_000_000


class Workspace:
    def __init__(
        self, parent: str, samples: Samples | None = None, *, keeps_open: bool = False
    ) -> None:
        """`keeps_open` spares the opening of an input's files, for a program in another process."""
        samples = samples or Samples()
        self.root = os.path.join(os.path.realpath(parent), "world")
        self.work, self.home, self.tmp = (f"{self.root}/{name}" for name in ("work", "home", "tmp"))
        self.touched = True  # By the program.
        self._descriptors: dict[str, int] | None = {} if keeps_open else None
        self._given: Mapping[str, bytes] = {}
        files, folders = samples.with_built_in()
        self._files = {f"{self.work}/{name}": data for name, data in files.items()}
        self._executable = {f"{self.work}/{name}" for name in samples.executable}
        inner = [f"{self.work}/{name}" for name in folders]
        self._folders = dict.fromkeys([self.root, self.work, self.home, self.tmp, *inner])
        self._written: dict[str, None] = {}  # By the program, since the last renewal.
        self._stamps: dict[str, tuple[int, int]] = {}
        self._traits: dict[str, tuple[int, ...]] = {}  # What else must be as it was written.
        self._kept: dict[str, str] = {}  # What imports have made, and the module that made each.
        self._count: int | None = 0  # Of entries, unless every change is noted.

    def renew(self, files: Mapping[str, bytes] | None = None) -> None:
        """Put the samples back, and an input's files over them."""
        files = files or {}
        written, self._written = self._written, {}
        gone = [path_of(name, self.work, self.home) for name in self._given if name not in files]
        if not self._is_changed() and self._take_back([*gone, *written]):
            changed = {
                name: data
                for name, data in files.items()
                if self._given.get(name) != data or path_of(name, self.work, self.home) in written
            }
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
        self.touched, self._count = False, None if self._count is None else self._entries()

    def note(self, changed: bool, *, all_seen: bool) -> None:
        """Say whether a run changed anything. Unless `all_seen`, entries are counted as well."""
        self.touched |= changed
        self._count = None if all_seen else self._count or 0

    def hear(self, report: Report, tried: bool) -> None:
        """Learn what a run has changed; without a complete report, from whether it `tried`."""
        self.note(tried and not report.complete, all_seen=report.complete)
        for note in report.notes:
            if note.act in ("write", "delete", "attribute") and not note.refused:
                path = note.subject
                new = note.call.startswith("unlink") and path not in self._files
                # Most runs only write a file or two. Those are mended without a look at the rest.
                plain = os.path.dirname(path) in self._folders and path not in self._folders
                if plain and (new or note.call in ("open", "openat", "creat")):
                    self._written[path] = None
                else:
                    self.touched = True

    def keep(self, made: Mapping[str, str], others_by: str | None) -> None:
        """Keep these new entries for later inputs, each for a module; and maybe all other ones."""
        for entry in self._walk(self.root):
            path, module = entry.path, made.get(entry.path, others_by)
            given = name_of(path, self.work, self.home) in self._given
            known = given or path in self._files or path in self._folders
            if module is None or known or os.path.dirname(path) not in self._folders:
                continue
            self._kept[path] = module
            with contextlib.suppress(OSError):
                if entry.is_dir(follow_symlinks=False):
                    self._folders[path] = None
                elif entry.is_file(follow_symlinks=False):
                    self._files[path] = _start_of(path, -1)
                self._traits[path] = _traits(entry.stat())

    def forget(self, is_gone: Callable[[str], bool]) -> None:
        """No longer keep what those modules made."""
        gone = tuple(f"{path}/" for path, module in self._kept.items() if is_gone(module))
        for path in [path for path in self._kept if f"{path}/".startswith(gone)]:
            for table in self._kept, self._files, self._folders, self._traits, self._stamps:
                table.pop(path, None)
            self.touched = True

    def changes(self) -> dict[str, bytes]:
        """The files that the program has written. An empty folder is shown by a file in it."""
        found: dict[str, bytes] = {}
        if not self._is_changed():
            for path in list(self._written)[:_MOST_CHANGES]:
                with contextlib.suppress(OSError):
                    name, data = (
                        name_of(path, self.work, self.home),
                        _start_of(path, _LARGEST_CHANGE),
                    )
                    if name and data != self._given.get(name, self._files.get(path)):
                        found[name] = data
            return found
        for entry in self._walk(self.root):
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
        if self.touched or (self._count is not None and self._count != self._entries()):
            return True
        try:  # What an import has opened is written to with no call that names it.
            return any(_traits(os.stat(it)) != self._traits.get(it) for it in self._kept)
        except OSError:
            return True

    def _entries(self) -> int:
        try:
            return len(os.listdir(self.work)) + len(os.listdir(self.home))
        except OSError:
            return -1

    def _take_back(self, paths: Iterable[str]) -> bool:
        """Undo some files, unless that takes a repair of the whole."""
        for path in paths:
            if os.path.dirname(path) not in self._folders or path in self._folders:
                return False
            with contextlib.suppress(OSError):
                if path in self._files:
                    self._write(path, self._files[path])
                else:
                    self._close([path])
                    os.unlink(path)
        return True

    def _close(self, paths: Iterable[str]) -> None:
        for path in paths:
            if self._descriptors and path in self._descriptors:
                os.close(self._descriptors.pop(path))

    def _repair(self) -> None:
        self._close(list(self._descriptors or ()))
        missing = dict(self._files)
        for folder in self._folders:
            self._repair_folder(folder)
            for entry in list(os.scandir(folder)):
                if entry.path in self._folders:
                    continue
                if self._is_intact(entry):
                    del missing[entry.path]
                # One that an import has made may be open, and so is mended in its place.
                elif entry.path not in self._kept or entry.is_dir(follow_symlinks=False):
                    _remove(entry)
        for path, data in missing.items():
            self._write(path, data)

    def _repair_folder(self, folder: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            if stat.S_ISDIR(mode := os.lstat(folder).st_mode):
                if (mode,) != self._traits.setdefault(folder, (mode,)):
                    os.chmod(folder, self._traits[folder][0])
                return
            os.unlink(folder)
        os.makedirs(folder, self._traits.get(folder, (0o777,))[0], exist_ok=True)
        self._traits.setdefault(folder, _traits(os.lstat(folder)))

    def _write(self, path: str, data: bytes) -> None:
        mode = 0o777 if path in self._executable else 0o666
        if path in self._kept:
            mode = self._traits[path][0]
            if os.path.islink(path) or (os.path.exists(path) and os.stat(path).st_mode != mode):
                os.unlink(path)
        held = {} if self._descriptors is None or mode & 0o111 else self._descriptors
        # After an open that truncates, ext4 writes the file to the disk as it is closed.
        file = held.pop(path, None) or os.open(path, os.O_WRONLY | os.O_CREAT, mode)
        try:
            os.pwrite(file, data, 0)
            os.ftruncate(file, len(data))
            if path in self._files:
                self._traits[path] = _traits(os.fstat(file))
        finally:
            if held is self._descriptors and len(held) < _MOST_OPEN:
                held[path] = file
            else:
                os.close(file)

    def _is_intact(self, entry: os.DirEntry[str]) -> bool:
        data = self._files.get(entry.path)
        if data is None or not entry.is_file(follow_symlinks=False):
            return False
        try:
            status = entry.stat()
            stamp = status.st_ino, status.st_ctime_ns
            if self._stamps.get(entry.path) != stamp:
                if _traits(status) != self._traits.get(entry.path):
                    return False
                if _start_of(entry.path, len(data) + 1) != data:
                    return False
                if time.time_ns() - status.st_ctime_ns > _SETTLED_NANOSECONDS:
                    self._stamps[entry.path] = stamp
        except PermissionError:
            return False
        return True


def _traits(status: os.stat_result) -> tuple[int, ...]:
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_mtime_ns, status.st_size, status.st_uid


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
