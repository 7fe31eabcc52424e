"""Tells what the sandbox refused an input, where in the target, and which limit it passed."""

import functools
import os
import socket
import sys
from types import FrameType
from typing import Any, NamedTuple

from argvfuzz.execute.sandbox import Note, Report, Sandbox
from argvfuzz.execute.sandbox.access import homes
from argvfuzz.inputs.quoting import shell_line
from argvfuzz.observe.audit import CHANGES, STARTS, WRITING, Listener, listen
from argvfuzz.observe.ending import Refusal
from argvfuzz.observe.failure import DISK, PROCESSES, PassedLimit, is_ours
from argvfuzz.observe.identity import caller_name
from argvfuzz.observe.sources import is_program
from argvfuzz.observe.stacks import Frame, callers, live_frame

_FAMILIES = {-1: "AF_INET", 1: "AF_UNIX", 2: "AF_INET", 10: "AF_INET6", 16: "AF_NETLINK"}
_MOST_SITES = 100
_HOMES = [f"{home}/" for home in homes()]  # Before a target gets a home of its own.
_LOOKUPS = ("getaddrinfo", "gethostbyname", "gethostbyaddr", "getnameinfo")
_ACTS = {
    **{f"socket.{name}": "network" for name in (*_LOOKUPS, "connect", "bind")},
    **dict.fromkeys(("os.kill", "os.killpg"), "process"),
    **dict.fromkeys(STARTS, "start"),
}

CallStack = tuple[
    tuple[FrameType, int], ...
]  # The target's frames and their lines, innermost first.


class Refused(NamedTuple):
    refusals: tuple[Refusal, ...] = ()
    sites: tuple[CallStack, ...] = ()  # Where Python code made each call, as far as that is known.
    attempts: int = 0
    limit: PassedLimit | None = None
    stack: tuple[Frame, ...] = ()  # Of the call that passed the limit.
    report: Report = Report()


_QUIET = Refused()
_UNHEARD = Refused(report=Report(complete=False))


def refusal_for(note: Note, place: str = "") -> Refusal:
    return Refusal(note.call, note.subject, place, _option(note.act, note.subject))


def passed_limit(box: Sandbox, report: Report) -> PassedLimit | None:
    rules = box.rules
    if report.exceeded == "disk":
        message = f"it wrote more than {rules.disk_mb} MB, or more than {rules.files:,} files"
        return PassedLimit(DISK, message)
    if report.exceeded == "processes":
        return PassedLimit(PROCESSES, f"it had more than {rules.processes} processes")
    return None


def _option(act: str, subject: str) -> str:
    # No one should open up the root, a folder at the top such as /tmp, or a whole home.
    at_top = os.path.isabs(subject) and subject.count(os.sep) == 1
    if at_top or (subject and any(home.startswith(f"{subject}/") for home in _HOMES)):
        return ""
    return shell_line(["--allow-read", subject]) if act == "read" else "--no-sandbox"


class Refusals:
    """Only the kernel enforces. Python's audit events add where, and the reads that it refuses."""

    def __init__(self, box: Sandbox | None) -> None:
        self._box = box
        listeners: dict[str, Listener] = {
            **dict.fromkeys(CHANGES, self._on_change),
            **dict.fromkeys(_ACTS, self._on_act),
            **dict.fromkeys(("open", "os.scandir", "os.listdir"), self._on_open),
            "socket.__new__": self._on_socket,
        }
        self._pid = os.getpid()
        self._active = False
        self._foreseen: dict[Note, CallStack] = {}  # Refusals that the sandbox may not tell of.
        self._sites: dict[str, CallStack] = {}  # The last for each act, and for each path outside.
        self._attempts = 0

        def hear(event: str, arguments: tuple[Any, ...]) -> None:
            if self._active:
                self._active = False
                try:
                    listeners[event](event, arguments)
                finally:
                    self._active = True

        if box is not None:
            listen(listeners, hear)

    def start(self) -> None:
        if self._box is not None:
            self._box.begin()
            self._active = True

    def finish(self, *, keep: bool = False, resident: bool = False) -> Refused:
        """End the input's processes, unless they are to be kept or belong to a resident one."""
        box, self._active = self._box, False
        if box is None:
            return _UNHEARD
        report = box.keep() if keep else box.finish(reaped=sys.maxsize if resident else 0)
        if not (report.notes or report.exceeded or report.leftovers or self._sites):
            return _QUIET if report.complete else _UNHEARD
        found, sites, attempts = self._foreseen, self._sites, self._attempts
        self._foreseen, self._sites, self._attempts = {}, {}, 0
        started, known = sites.get("start", ()), {note.subject for note in found}
        for note in report.refusals:
            if note.subject not in known:
                site = sites.get(note.subject) or sites.get(note.act.replace("socket", "network"))
                found[note] = site or started
        refusals = dict.fromkeys(
            refusal_for(note, caller_name(_stack(site))) for note, site in found.items()
        )
        limit = passed_limit(box, report)
        last = sites.get("write", started) if report.exceeded == "disk" else started
        stack = _stack(last) if limit else ()
        return Refused(tuple(refusals), tuple(found.values()), attempts, limit, stack, report)

    def _note(self, key: str) -> CallStack:
        site = [
            (frame, frame.f_lineno)
            for frame in callers(sys._getframe(2))
            if is_program(frame.f_code.co_filename) and not is_ours(frame.f_code.co_filename)
        ]
        if len(self._sites) < _MOST_SITES or key in self._sites:
            self._sites[key] = tuple(site)
        return tuple(site)

    def _foresee(self, note: Note) -> None:
        self._attempts += 1
        if len(self._foreseen) < _MOST_SITES:
            self._foreseen[note] = self._note(note.act)

    def _on_act(self, event: str, arguments: tuple[Any, ...]) -> None:
        box, act = self._box, _ACTS[event]
        assert box is not None
        self._attempts += act == "network"
        if act == "start" and not box.supervised and not box.rules.needs_programs:
            self._foresee(Note("program", "clone", "", True))
        else:
            self._note(act)

    def _on_socket(self, event: str, arguments: tuple[Any, ...]) -> None:
        assert self._box is not None
        if self._box.supervised and arguments[1] == socket.AF_UNIX:
            self._note("network")
        elif sys._getframe(3).f_locals.get("fileno") is None:  # Or it is there already.
            family = _FAMILIES.get(arguments[1], str(arguments[1]))
            self._foresee(Note("network", "socket", family, True))

    def _on_change(self, event: str, arguments: tuple[Any, ...]) -> None:
        box, path = self._box, _outside(arguments[CHANGES.get(event, 0)])
        assert box is not None
        if path is None or box.access.may_write(path):
            self._note("write")
        elif box.supervised:
            self._attempts += 1
            self._note(path)
        elif event != "os.mkdir" or not os.path.isdir(path):
            self._foresee(Note("write", event.removeprefix("os."), path, True))

    def _on_open(self, event: str, arguments: tuple[Any, ...]) -> None:
        if arguments[0] == "/dev/tty":
            return
        if event == "open" and arguments[2] & WRITING:
            self._on_change(event, arguments)
        elif (path := _outside(arguments[0])) and is_hidden(self._box, path):
            by_import = sys._getframe(3).f_code.co_name == "_fill_cache"
            if not by_import:
                self._foresee(Note("read", "openat", path, True))
                if self._box is not None and os.getpid() != self._pid:
                    self._box.note_read(path)


def _outside(given: object) -> str | None:
    """The real path, unless it is plainly in the scratch folder of a program."""
    if not isinstance(given, str | bytes | os.PathLike):
        return None
    name = os.fsdecode(given)
    if "\0" in name or name.startswith(("/dev/std", "/dev/fd/", "/dev/shm/")):
        return None
    path = os.path.abspath(name) if name[:1] == os.sep or _has_folder() else None
    return None if path is None or "/world/" in path else _real(path)


def _has_folder() -> bool:
    try:
        return bool(os.getcwd())
    except OSError:  # The program has removed it.
        return False


_real = functools.lru_cache(4096)(os.path.realpath)


@functools.lru_cache(4096)
def is_hidden(box: Sandbox, path: str) -> bool:
    """Whether it is the sandbox that keeps this real path from being read."""
    return not box.access.may_read(path) and os.access(path, os.R_OK)


def _stack(site: CallStack) -> tuple[Frame, ...]:
    return tuple(live_frame(frame, line) for frame, line in site)
