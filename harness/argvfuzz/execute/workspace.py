"""The folders in which an input runs: what a command changes there, and the way back."""

import contextlib
import os
import stat
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from argvfuzz.execute.samples import Samples
from argvfuzz.execute.sandbox import Report
from argvfuzz.execute.sandbox.files import UNNOTED
from argvfuzz.inputs.input import Input
from argvfuzz.observe.access import path_of
from argvfuzz.observe.changes import Changes, FileChange, FileState

_SAMPLE_TIME = 10**18  # In nanoseconds: a day in 2001. So two runs see the same times.

_NO_INPUT = Input([])
_FOLDER = FileState(stat.S_IFDIR | 0o755)
_FILE_MODE, _PROGRAM_MODE = stat.S_IFREG | 0o644, stat.S_IFREG | 0o755
_MOST_OPEN = 64
# A file's times move in ticks, so only those of an older one show that it has not changed.
_SETTLED_NANOSECONDS = 50_000_000


class Workspace:
    """Call `reset` before an input, `changes` after each command, and `resume` between two.

    Executors in one process can take turns with one Workspace. In several processes, each makes
    its own with the same `parent` and with `shared`.
    """

    def __init__(
        self,
        parent: str,
        samples: Samples | None = None,
        *,
        depth: int = 0,
        keeps_open: bool = False,
        shared: bool = False,
    ) -> None:
        """Without `samples` it starts empty. `depth` more folders lie above the working folder.

        `keeps_open` spares the opening of an input's files, for a program in another process.
        """
        self.root = os.path.join(os.path.realpath(parent), "world")
        above = [self.root + "/_" * count for count in range(depth + 1)]
        self.work, self.home, self.tmp = (f"{above[-1]}/{it}" for it in ("work", "home", "tmp"))
        # Each of these tables is by real path.
        self._start = dict.fromkeys([*above, self.work, self.home, self.tmp], _FOLDER)
        self._start |= _states_of(samples, self.work) if samples else {}
        self._now: dict[str, FileState] = {}
        self._given: dict[str, bytes | None] = {}  # The input's files, and None for their folders.
        self._changed = set(self._start)  # Since the last reset.
        self._kept: dict[str, str] = {}  # What imports have made, and the module that made each.
        self._stamps: dict[str, tuple[int, int]] = {}  # Of files that are known to be as in `_now`.
        self._open_files: dict[str, int] = {}
        self._most_open = _MOST_OPEN if keeps_open and not shared else 0
        self._latest: list[FileState] = []  # What the last command wrote.
        self._entries: int | None = None  # As counted after it, if the sandbox could not watch it.
        self._shared, self._known = shared, False  # Whether `_now` is true.

    def reset(self, given: Input = _NO_INPUT) -> None:
        """Go back to the start, and put the input's files over it."""
        if self._shared or not self._known:
            self._known = True
            self._load_latest()
            self._compare([self.root])
        while self._latest:
            self._latest.pop().source = None
        old, self._given = self._given, (new := self._places(given.files))
        if not self._changed and old == new:
            return
        changed, self._changed = self._changed, set()
        stale = sorted(changed.union(path for path, _ in old.items() ^ new.items()))
        wanted = {path: self._wanted(path) for path in stale}
        for path in reversed(stale):
            now, state = self._now.get(path), wanted[path]
            # A program may still have a file open that it has changed. An import's must stay so.
            in_place = path not in changed or path in self._kept
            if now and not (state and _can_become(now, state, in_place)):
                self._attempt(self._remove if path in changed else self._take_back, path, now)
        for path, state in wanted.items():
            if state:
                self._attempt(self._put, path, state)
        if self._entries is not None:
            self._entries = self._count_entries()

    def changes(self, report: Report, *, tried: bool = True) -> Changes:
        """What the command has done that has just ended, with this report from the sandbox.

        Where that is incomplete, the caller may know that it has not `tried` to change anything.
        """
        if report.complete and not report.exceeded:
            if not report.notes and not self._kept:
                return Changes()
            # What an import has opened is written to with no call that names it.
            touched = [self.root] if _may_hide_a_change(report) else [*report.changed, *self._kept]
        else:
            # C code can make a file that no hook of Python's hears of.
            before, self._entries = self._entries, self._count_entries()
            unsure = tried or report.exceeded or before != self._entries
            touched = [self.root] if unsure else [*self._kept]
        found = sorted(self._compare(touched).items())
        changes = Changes((self._relative(path), change) for path, change in found)
        return changes.load() if self._shared else changes  # Another process may be next.

    def resume(self) -> bool:
        """Leave all as it is for one more command. Says whether there is a folder to run it in."""
        self._load_latest()
        return self._is_folder(self.work)

    def states(self) -> Mapping[str, FileState]:
        """All that is here now, by real path."""
        return dict(self._now)

    def adopt(self) -> None:
        """Make what is here now the start of every input, such as a fixture that is built."""
        self._compare([self.root])
        self._load_latest()
        self._start, self._given, self._changed = dict(self._now), {}, set()

    def keep(self, made: Mapping[str, str], others_by: str | None) -> None:
        """Keep these new entries for later inputs, each for a module; and maybe all other ones."""
        self._load_latest()
        for path in sorted(self._changed & self._now.keys()):
            module = made.get(path, others_by)
            known = path in self._given or path in self._start
            if module is not None and not known and os.path.dirname(path) in self._start:
                self._kept[path], self._start[path] = module, self._now[path]
                self._changed.remove(path)

    def forget(self, is_gone: Callable[[str], bool]) -> None:
        """No longer keep what those modules made."""
        gone = tuple(f"{path}/" for path, module in self._kept.items() if is_gone(module))
        for path in [path for path in self._kept if f"{path}/".startswith(gone)]:
            del self._kept[path], self._start[path]
            self._changed.add(path)

    def _compare(self, touched: Iterable[str]) -> dict[str, FileChange]:
        """How the disk differs from `_now` at these paths and below them. Updates `_now`."""
        found: dict[str, FileChange] = {}
        seen: set[str] = set()
        for top in sorted(touched):
            # This passes over paths outside, and never follows a link that has replaced a folder.
            if top in seen or not (top == self.root or self._is_folder(os.path.dirname(top))):
                continue
            below = f"{top}/"
            known = [it for it in self._now if it.startswith(below)] if self._is_folder(top) else []
            statuses = dict.fromkeys([top, *known]) | dict(_walk(top))
            seen.update(statuses)
            found |= {
                path: change
                for path, status in statuses.items()
                if (change := self._update(path, status))
            }
        # A file with several names has changed under all of them.
        if self.root not in seen and any(it and it.links > 1 for c in found.values() for it in c):
            found |= self._compare([self.root])
        return found

    def _update(self, path: str, status: os.stat_result | None) -> FileChange | None:
        stamp = status and (status.st_ino, status.st_ctime_ns)
        if stamp and self._stamps.get(path) == stamp:
            return None
        old, new = self._now.get(path), status and FileState.of(path, status)
        if old and new and new.matches(old):
            old.links = new.links
            if stamp and time.time_ns() - stamp[1] > _SETTLED_NANOSECONDS:
                self._stamps[path] = stamp
            return None
        if not old and not new:
            return None
        self._drop(path)
        self._changed.add(path)
        if new:
            self._latest.append(new)
            # A folder that a program has locked is open again after `_walk`.
            self._now[path] = FileState(new.mode | stat.S_IRWXU) if new.is_folder else new
        return FileChange(old, new)

    def _load_latest(self) -> None:
        """The next command may write over it."""
        while self._latest:
            self._latest.pop().read()

    def _places(self, files: Mapping[str, bytes]) -> dict[str, bytes | None]:
        """A file is left out if something else is in its way, or in that of its folders."""
        places: dict[str, bytes | None] = {}
        for name, data in files.items():
            parent = path = path_of(name, self.work, self.home)
            folders = []
            while (parent := parent.rpartition("/")[0]) not in self._start:
                folders.append(parent)
            old = self._start.get(path)
            taken = path in places or any(places.get(it) is not None for it in folders)
            if self._start[parent].is_folder and not taken and (old is None or old.is_file):
                places |= dict.fromkeys(folders)
                places[path] = data
        return places

    def _wanted(self, path: str) -> FileState | None:
        start = self._start.get(path)
        if path not in self._given:
            return start
        data = self._given[path]
        return _FOLDER if data is None else FileState(start.mode if start else _FILE_MODE, data)

    def _attempt(self, step: Callable[[str, FileState], None], path: str, state: FileState) -> None:
        try:
            step(path, state)
        except OSError:  # Such as a name that is too long. The next reset takes a new look.
            self._changed.add(path)
            self._known = False
            if not self._is_folder(path):
                self._drop(path)

    def _remove(self, path: str, state: FileState) -> None:
        if state.is_folder:
            empty(path)  # Of anything that was made unseen.
        (os.rmdir if state.is_folder else os.unlink)(path)
        self._drop(path)

    def _take_back(self, path: str, state: FileState) -> None:
        """An input's file is too new to have blocks, which the supervisor would help to free."""
        if path in self._start or not state.is_file:
            return self._remove(path, state)
        os.unlink(path, dir_fd=UNNOTED)
        return self._drop(path)

    def _put(self, path: str, state: FileState) -> None:
        if path != self.root and not self._is_folder(path.rpartition("/")[0]):
            raise NotADirectoryError(path)
        mode, now = stat.S_IMODE(state.mode), self._now.get(path)
        self._stamps.pop(path, None)
        if state.is_file:
            self._now[path] = self._write(path, state)
            return
        if state.is_folder:
            if now is None:
                os.mkdir(path, mode, dir_fd=UNNOTED)
            _set_mode(path, os.lstat(path), state)
        elif stat.S_ISLNK(state.mode):
            os.symlink(state.read(), path)
        elif stat.S_ISFIFO(state.mode):
            os.mkfifo(path, mode)
        else:
            return
        self._now[path] = FileState.of(path, os.lstat(path))

    def _write(self, path: str, state: FileState) -> FileState:
        # After an open that truncates, ext4 writes the file to the disk as it is closed.
        flags, data = os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, state.read()
        mode = stat.S_IMODE(state.mode)
        file = self._open_files.pop(path, None) or os.open(path, flags, mode, dir_fd=UNNOTED)
        try:
            os.pwrite(file, data, 0)
            if os.lseek(file, 0, os.SEEK_END) > len(data):  # To cut it costs more than to ask.
                os.ftruncate(file, len(data))
            if state.modified is not None:
                with contextlib.suppress(PermissionError):  # As in `_set_mode`.
                    os.utime(file, ns=(state.modified, state.modified))
            status = os.fstat(file)
            return FileState.of(path, _set_mode(file, status, state), data)
        finally:
            # No file can be run while it is open for writing.
            stays_open = path in self._given and not state.mode & stat.S_IXUSR
            if stays_open and len(self._open_files) < self._most_open:
                self._open_files[path] = file
            else:
                os.close(file)

    def _drop(self, path: str) -> None:
        self._now.pop(path, None)
        self._stamps.pop(path, None)
        if path in self._open_files:
            os.close(self._open_files.pop(path))

    def _is_folder(self, path: str) -> bool:
        return path in self._now and self._now[path].is_folder

    def _relative(self, path: str) -> str:
        inside = path.removeprefix(f"{self.work}/")
        return inside if inside != path else os.path.relpath(path, self.work)

    def _count_entries(self) -> int:
        try:
            return len(os.listdir(self.work)) + len(os.listdir(self.home))
        except OSError:
            return -1


def empty(folder: str) -> None:
    """Remove all that a folder holds, whatever its modes."""
    for path, status in reversed(list(_walk(folder))[1:]):
        with contextlib.suppress(OSError):
            (os.rmdir if stat.S_ISDIR(status.st_mode) else os.unlink)(path)


def _walk(top: str) -> Iterator[tuple[str, os.stat_result]]:
    """The path and all below it, parents first. Folders that were locked are opened on the way."""
    pending = [top]
    while pending:
        with contextlib.suppress(OSError):
            yield (path := pending.pop()), (status := os.lstat(path))
            if stat.S_ISDIR(status.st_mode):
                if status.st_mode & stat.S_IRWXU != stat.S_IRWXU:
                    os.chmod(path, status.st_mode | stat.S_IRWXU)
                pending += [f"{path}/{name}" for name in os.listdir(path)]


def _states_of(samples: Samples, work: str) -> dict[str, FileState]:
    files, folders = samples.with_built_in()
    states = {f"{work}/{name}": _FOLDER for name in folders}
    for name, data in files.items():
        mode = _PROGRAM_MODE if name in samples.executable else _FILE_MODE
        states[f"{work}/{name}"] = FileState(mode, data, _SAMPLE_TIME)
    return states


def _may_hide_a_change(report: Report) -> bool:
    """A second name for a file may have been made, written to and removed again."""
    links = [note.subject for note in report.notes if note.call in ("link", "linkat")]
    calls = Counter(report.changed if links else ())
    return any(calls[path] > 1 for path in links)


def _can_become(now: FileState, wanted: FileState, in_place: bool) -> bool:
    """Whether an entry can be mended without being removed first."""
    if now.is_folder:
        return wanted.is_folder
    writable = now.is_file and now.links == 1 and bool(now.mode & stat.S_IWUSR)
    return in_place and writable and now.mode == wanted.mode


def _set_mode(file: int | str, status: os.stat_result, wanted: FileState) -> os.stat_result:
    """The umask may have taken some of it."""
    if status.st_mode == wanted.mode:
        return status
    with contextlib.suppress(PermissionError):  # A sandbox without a supervisor refuses this.
        os.chmod(file, stat.S_IMODE(wanted.mode))
    return os.stat(file)
