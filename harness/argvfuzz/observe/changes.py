"""What one command has made, changed and removed in its workspace."""

import enum
import os
import stat
from collections.abc import Mapping
from typing import NamedTuple

from argvfuzz.observe.access import HOME

IN_HOME, IN_TMP = "../home/", "../tmp/"  # As paths begin, seen from the working folder.

_LONGEST_FILE = 64 << 20  # The sandbox allows no more, so a longer one is full of holes.
_MOST_WRITTEN = 100
_LONGEST_WRITTEN = 1 << 16  # No input holds more.


class Expired(RuntimeError):
    """Contents were asked for after the workspace had moved on. `Changes.load` keeps them."""


class FileState:
    """A file, folder or link as it was at one time. Its contents are read when first asked for."""

    __slots__ = ("_data", "links", "mode", "modified", "size", "source")

    def __init__(
        self,
        mode: int,
        data: bytes | None = b"",
        modified: int | None = None,
        *,
        size: int = 0,
        links: int = 1,
        source: str | None = None,
    ) -> None:
        self.mode = mode
        self.modified = modified  # In nanoseconds. A folder has none: it follows the entries.
        self.size = size if data is None else len(data)
        self.links = links  # How many names a file has.
        self.source = source  # The path of contents that are not yet read, while they are there.
        self._data = data

    @staticmethod
    def of(path: str, status: os.stat_result, data: bytes | None = None) -> "FileState":
        """`data` is a file's contents, if they are known."""
        mode, size, links = status.st_mode, status.st_size, status.st_nlink
        if stat.S_ISREG(mode):
            return FileState(mode, data, status.st_mtime_ns, size=size, links=links, source=path)
        return FileState(mode, os.fsencode(os.readlink(path)) if stat.S_ISLNK(mode) else b"")

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    def read(self, most: int = _LONGEST_FILE) -> bytes:
        """A file's contents, or a link's target. A file that may not be read counts as empty."""
        if self._data is not None:
            return self._data[:most]
        if self.source is None:
            raise Expired("a later command has run in this workspace")
        try:
            with open(self.source, "rb") as file:
                data = file.read(min(most, self.size))
        except OSError:
            data = b""
        if most >= min(self.size, _LONGEST_FILE):
            self._data = data
        return data

    def matches(self, other: "FileState") -> bool:
        same = (self.mode, self.modified, self.size) == (other.mode, other.modified, other.size)
        return same and self.read() == other.read()


class ChangeKind(enum.Enum):
    MADE = "made"
    CHANGED = "changed"  # In its contents, mode or time.
    REMOVED = "removed"


class FileChange(NamedTuple):
    old: FileState | None
    new: FileState | None

    @property
    def kind(self) -> ChangeKind:
        if self.old is None:
            return ChangeKind.MADE
        return ChangeKind.REMOVED if self.new is None else ChangeKind.CHANGED

    @property
    def before(self) -> bytes | None:
        """The contents; None unless there was a file."""
        return contents(self.old)

    @property
    def after(self) -> bytes | None:
        return contents(self.new)


class Changes(dict[str, FileChange]):
    """By path as seen from the working folder, such as `a` or `../home/a`. Parents come first.

    New contents can be read until the workspace's next command, and after `load` for ever.
    """

    def load(self) -> "Changes":
        for change in self.values():
            contents(change.new)
        return self

    def followed_by(self, later: "Changes") -> "Changes":
        """Those of both commands together."""
        both = dict(self)
        for path, (old, new) in later.items():
            both[path] = FileChange(self[path].old if path in self else old, new)
        return Changes(sorted((path, change) for path, change in both.items() if any(change)))

    def written(self) -> list[str]:
        """The paths that were made or changed."""
        return [path for path, change in self.items() if change.new]

    def removed(self) -> list[str]:
        return [path for path, change in self.items() if not change.new]

    def as_files(self) -> Mapping[str, bytes]:
        """What was written, as an input's files. An empty folder is shown by a file in it."""
        files: dict[str, bytes] = {}
        parents = {os.path.dirname(path) for path in self}
        for path, (old, new) in self.items():
            name = HOME + path.removeprefix(IN_HOME) if path.startswith(IN_HOME) else path
            if len(files) >= _MOST_WRITTEN:
                break
            if new is None or f"{name}/".startswith("../"):
                continue
            if new.is_file:
                data = new.read(_LONGEST_WRITTEN)
                if not (old and old.is_file and old.read(_LONGEST_WRITTEN) == data):
                    files[name] = data
            elif new.is_folder and old is None and path not in parents:
                files[f"{name}/.keep"] = b""
        return files


def contents(state: FileState | None) -> bytes | None:
    return state.read() if state and state.is_file else None
