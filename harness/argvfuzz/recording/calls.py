"""A call of the program as its journal has it, with the paths of the machine that it ran on."""

import ast
import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from argvfuzz.recording.inside import journal


@dataclass
class RecordedCall:
    words: list[str]
    folder: str
    env: dict[str, str] = field(default_factory=dict)  # What the tests have set.
    stdin: bytes = b""
    files: dict[str, bytes] = field(default_factory=dict)  # By absolute path.
    new: set[str] = field(default_factory=set)  # The files that were written during the tests.
    folders: list[str] = field(default_factory=list)  # Those that it names.


def read_call(path: Path) -> RecordedCall | None:
    """Nothing, if its process was killed before the words were noted."""
    notes = []
    for line in path.read_text("ascii").splitlines():
        with contextlib.suppress(SyntaxError, ValueError):  # Cut short.
            notes.append(ast.literal_eval(line))
    last = dict(notes)
    if journal.WORDS not in last:
        return None
    call = RecordedCall(last[journal.WORDS], last[journal.FOLDER], last[journal.VARIABLES])
    for kind, value in notes:
        if kind == journal.STDIN:
            call.stdin += value
        elif kind == journal.DIRECTORY:
            call.folders.append(value)
        elif kind == journal.FILE:
            name, data, is_new = value
            call.files.setdefault(name, data)  # A child process may have seen it later.
            call.new.update([name] * is_new)
    return call
