"""What one line did in its fixture, and the four effects that can be seen for any tool."""

import os
import stat
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from argvfuzz.observe.snapshot import Changes, Snapshot, State

SHARED_EFFECTS = ("write_file", "delete_file", "run_program", "network")
# The one program that lines choose. Whatever starts a program with this in its name ran it.
CANARY = "canary"
REMOTE_SHELLS = ("ssh", "rsh", "scp", "remsh")

# A tool's own housekeeping: its temporary files, and the caches in the user's home.
_TEMPORARY = "../tmp/"
_HOME = "../home/"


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
    start: Snapshot = field(repr=False)
    effects: dict[str, str] = field(default_factory=dict)  # Each with its evidence.
    output: str = ""
    errors: str = ""

    def before(self, path: str) -> bytes | None:
        """A file's contents in the fresh fixture; None if it had no such file."""
        state = self.start.states.get(os.path.normpath(f"{self.folder}/{path}"))
        return state.data if state and stat.S_ISREG(state.mode) else None

    def after(self, path: str) -> bytes | None:
        """Its contents now."""
        path = f"{self.folder}/{path}"
        if not os.path.isfile(path) or not os.access(path, os.R_OK):
            return None
        with open(path, "rb") as file:
            return file.read(1 << 24)


def split_changes(changes: Changes, folder: str) -> tuple[list[str], list[str]]:
    """The paths that were written, and those that were deleted."""

    def named(wanted: Callable[[State | None], bool]) -> list[str]:
        paths = (path for path, (_, after) in changes.items() if wanted(after))
        return [
            path[len(folder) + 1 :]
            if path.startswith(f"{folder}/")
            else os.path.relpath(path, folder)
            for path in paths
        ]

    return named(bool), named(lambda after: after is None)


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
            path for path in kept if not path.startswith(_HOME) or _names(run, path)
        ]:
            effects[effect] = f"it {verb} {kept[0]}"
    return effects


def _is_housekeeping(path: str, run: Run) -> bool:
    cached = path.startswith(_HOME) and "cache" in path.lower()
    return (cached or path.startswith(_TEMPORARY)) and not _names(run, path)


def _names(run: Run, path: str) -> bool:
    return any(path in word for word in run.argv[1:])
