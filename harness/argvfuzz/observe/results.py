"""What a user is left with after a run: its status, its output and its files."""

import stat
from collections.abc import Mapping
from typing import NamedTuple

from argvfuzz.inputs.input import text_of
from argvfuzz.observe.changes import IN_TMP, Changes, FileState

REMOVED, FOLDER = "(removed)", "(a folder)"

_LONGEST_FILE = 1 << 20


class Result(NamedTuple):
    """Unlike an `Outcome`, it can be kept past the next run, and sent to another process."""

    status: int
    output: str
    files: Mapping[str, str]  # What each changed path now holds, or REMOVED, or FOLDER.
    before: Mapping[str, str]  # What it held, if it was there.

    @classmethod
    def of(cls, status: int, output: str, changes: Changes) -> "Result":
        """A file that was only touched has not changed. Temporary files and caches don't count."""
        files, before = dict[str, str](), dict[str, str]()
        for path, (old, new) in changes.items():
            if _is_private(path):
                continue
            was, now = _held(old), _held(new)
            if old and new and old.is_file and new.is_file and old.mode != new.mode:
                now = f"(mode {stat.S_IMODE(new.mode):o})\n{now}"
            if was != now:
                files[path] = now
                before |= {path: was} if old else {}
        return cls(status, output, files, before)

    def holds(self, path: str, other: "Result") -> str | None:
        """What is at a path that either run has changed. None if there is nothing."""
        held = self.files.get(path, other.before.get(path))
        return None if held == REMOVED else held


def _held(state: FileState | None) -> str:
    if state is None:
        return REMOVED
    if state.is_folder:
        return FOLDER
    text = text_of(state.read(_LONGEST_FILE))
    return f"(a link to {text})" if stat.S_ISLNK(state.mode) else text


def _is_private(path: str) -> bool:
    hidden = (part for part in path.split("/") if part.startswith((".", "__")))
    return path.startswith(IN_TMP) or any("cache" in part for part in hidden)
