"""Watches an input for what would do harm if the same line ran outside the sandbox."""

import os
import sys
from collections.abc import Sequence
from types import FrameType
from typing import Any

from argvfuzz.execute import sandbox
from argvfuzz.observe.access import Access, path_of
from argvfuzz.observe.audit import CHANGES, STARTS, WRITING, listen
from argvfuzz.observe.ending import Refusal
from argvfuzz.observe.failure import ESCAPES, LOOKS, RUNS_OTHERS, WRITES, is_ours
from argvfuzz.observe.sources import is_program

# A tree that is missing here is removed with no other event, and the user may have that tree.
_CHANGES = {**CHANGES, "open": 0, "shutil.rmtree": 0, "shutil.move": 0}
_REACHING_OUT = ("socket.connect", "socket.bind", "socket.sendto")


class Hazards:
    """Make it before the target is opened: what an import does, every command line does."""

    def __init__(self, scratch: str, project: str, executable: str | None) -> None:
        self._scratch = os.path.join(os.path.realpath(scratch), "")
        self._project, self._home = project, os.path.expanduser("~")
        self._executable = executable and os.path.realpath(executable)
        self._seen: set[str] = set()
        self._at_start: set[str] = set()
        if executable is None:
            listen((*_CHANGES, *STARTS, *_REACHING_OUT), self._on_event)

    def opened(self) -> None:
        self._at_start = set(self._seen)
        if box := sandbox.current():
            box.on_report = self._on_report
            if self._executable and not box.supervised:  # Nothing tells what it does.
                self._at_start.add(ESCAPES)

    def note_refusals(self, refusals: Sequence[Refusal]) -> None:
        self._seen.update([ESCAPES] if refusals else [])

    def note_access(self, access: Access) -> None:
        """With the user's files in place of none, the program goes where no one has seen it go."""
        paths = (path_of(name, self._project, self._home) for name in access.sought)
        if access.listed or any(map(os.path.lexists, paths)):
            self._seen.add(LOOKS)

    def take(self) -> list[str]:
        """Those of the last input, with its earlier commands."""
        seen, self._seen = self._seen, set()
        return sorted(seen | self._at_start)

    def _on_report(self, report: sandbox.Report) -> None:
        if report.refusals or report.exceeded:
            self._seen.add(ESCAPES)
        for path in report.changed:
            self._note_change(path)
        if any(it.act == "program" and it.subject != self._executable for it in report.notes):
            self._seen.add(RUNS_OTHERS)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if (event == "open" and not arguments[2] & WRITING) or not _is_by_program():
            return
        if event not in _CHANGES:
            self._seen.add(RUNS_OTHERS if event in STARTS else ESCAPES)
        elif isinstance(path := arguments[_CHANGES[event]], str | bytes | os.PathLike):
            self._note_change(os.path.normpath(os.fsdecode(path)))

    def _note_change(self, path: str) -> None:
        temporary = f"{self._scratch}world/tmp/"
        if not f"{path}/".startswith((temporary, "/dev/", ":memory:")):
            inside = path.startswith(self._scratch) or not path.startswith((os.sep, os.pardir))
            self._seen.add(WRITES if inside else ESCAPES)


def _is_by_program() -> bool:
    """Whether it is not we who are preparing its folder."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if is_program(frame.f_code.co_filename) and not is_ours(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False
