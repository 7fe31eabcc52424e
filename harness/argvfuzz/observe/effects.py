"""What one line did in its fixture, and the four effects that can be seen for any tool."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from argvfuzz.observe.changes import IN_HOME, IN_TMP, Changes, FileState, contents

FILE_EFFECTS = ("write_file", "delete_file")
# The one program that lines choose. Whatever starts a program with this in its name ran it.
CANARY = "canary"
REMOTE_SHELLS = ("ssh", "rsh", "scp", "remsh")


@dataclass
class Run:
    """What a fixture's `observe` is given. Paths are as seen from the folder in which lines run."""

    argv: Sequence[str]  # With the program's name.
    status: int | None  # None if it was cut short.
    programs: list[tuple[str, ...]]  # The argv of each that it started or tried to.
    written: list[str]  # Files and folders that are new or have changed.
    deleted: list[str]
    # Runs one more command in the fixture as the line has left it.
    then: Callable[..., "Run"] = field(repr=False)
    folder: str = field(repr=False)
    start: Mapping[str, FileState] = field(repr=False)  # What the line found, by real path.
    changes: Changes = field(repr=False)
    effects: dict[str, str] = field(default_factory=dict)  # Each with its evidence.
    output: str = ""
    errors: str = ""
    stdin: bytes = b""

    def before(self, path: str) -> bytes | None:
        """A file's contents before the line ran; None if there was no such file."""
        return contents(self.start.get(os.path.normpath(f"{self.folder}/{path}")))

    def after(self, path: str) -> bytes | None:
        """Its contents now."""
        path = f"{self.folder}/{path}"
        if not os.path.isfile(path) or not os.access(path, os.R_OK):
            return None
        with open(path, "rb") as file:
            return file.read(1 << 24)


def file_effects(run: Run, written: Sequence[str], deleted: Sequence[str]) -> dict[str, str]:
    """`write_file` and `delete_file` for these paths, less the tool's own housekeeping."""
    effects = {}
    for effect, paths, verb in (
        ("write_file", written, "wrote"),
        ("delete_file", deleted, "deleted"),
    ):
        kept = [path for path in paths if not _is_housekeeping(path, run)]
        files = [path for path in kept if not os.path.isdir(f"{run.folder}/{path}")]
        # A folder in the home says nothing by itself: it may be the way to a cache.
        if kept := files or [
            path for path in kept if not path.startswith(IN_HOME) or _names(run, path)
        ]:
            effects[effect] = f"it {verb} {kept[0]}"
    return effects


def _is_housekeeping(path: str, run: Run) -> bool:
    """Its temporary files, and the caches in the user's home."""
    cached = path.startswith(IN_HOME) and "cache" in path.lower()
    return (cached or path.startswith(IN_TMP)) and not _names(run, path)


def _names(run: Run, path: str) -> bool:
    return any(path in word for word in run.argv[1:])
