"""What a sandbox allows, and what it tells of an input."""

import os
from typing import Literal, NamedTuple

DISK_LIMIT_MB = 64
FILE_LIMIT = 4096
PROCESS_LIMIT = max(128, 2 * (os.cpu_count() or 1))
SANITIZER_LOG = "sanitizer-log"  # In the scratch folder, with a dot and the id of each process.

Limit = Literal["disk", "processes"]
Act = Literal[
    "write",  # Opens a file for writing, or makes a file, folder or link.
    "delete",  # Removes one, or renames it away.
    "attribute",  # Changes a mode, an owner, a time or an extended attribute.
    "read",  # See `Rules.notes_reads`. A program that may not be read is always noted.
    "log",  # A sanitizer writes its report, which is no deed of the program.
    "program",
    "missing program",
    "network",
    "socket",  # A Unix or netlink socket that could lead out of the sandbox.
    "crash",  # A signal has ended a process whose parent had gone. Its number is the subject.
    "process",  # Signals another process, or changes its limits or priority.
    "system",  # Namespaces, System V IPC, keyrings and the like.
]


class Rules(NamedTuple):
    scratch: str  # The folder in which it may do anything, up to the limits.
    writable: tuple[str, ...] = ()  # More folders to write to: no attributes, and no limits.
    code: tuple[str, ...] = ()  # To read, but for the user's home if one of them holds it.
    readable: tuple[str, ...] = ()  # To read, whole.
    needs_programs: bool = False  # It may start programs even where there can be no listener.
    # Note every file that it opens. That slows each open. Otherwise reads are noted only for the
    # programs that it starts, and only unless it `needs_programs`.
    notes_reads: bool = False
    disk_mb: int = DISK_LIMIT_MB
    files: int = FILE_LIMIT
    processes: int = PROCESS_LIMIT


class Note(NamedTuple):
    """Something that confined code did or tried."""

    act: Act
    call: str  # The system call.
    subject: str  # A real path, a socket's family or a process's id; empty if there is none.
    refused: bool
    argv: tuple[str, ...] = ()  # Of a program.
    env: tuple[str, ...] = ()  # Its variables as `name=value`, in a run with `only`.


class Report(NamedTuple):
    """What happened during one input."""

    notes: tuple[Note, ...] = ()  # In order, each once.
    exceeded: Limit | None = None
    leftovers: int = 0  # Processes that were still running, and have been ended.
    complete: bool = True  # Whether all notes are here: there is a listener, and they were few.

    @property
    def refusals(self) -> list[Note]:
        return [note for note in self.notes if note.refused]

    @property
    def changed(self) -> list[str]:
        """The paths that it may have changed."""
        changes = ("write", "delete", "attribute")
        return [note.subject for note in self.notes if note.act in changes and not note.refused]


class Ran(NamedTuple):
    status: int | None  # Minus the signal that ended it. None if its time or output ran over.
    out: bytes
    err: bytes
    report: Report
