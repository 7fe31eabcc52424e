"""Decides the calls that the filter holds back, keeps the limits, and notes what happens."""

import contextlib
import errno
import os
import resource
import signal
import struct
import time
from collections.abc import Callable
from typing import Any

from argvfuzz.execute.processes import SAMPLE_SIGNAL
from argvfuzz.execute.sandbox import disk, files, link, seccomp
from argvfuzz.execute.sandbox.access import AllowedPaths
from argvfuzz.execute.sandbox.family import Family, process
from argvfuzz.execute.sandbox.freeing import Freeing
from argvfuzz.execute.sandbox.listener import LATER, Call
from argvfuzz.execute.sandbox.rules import Limit, Note, Rules
from argvfuzz.execute.sandbox.signals import Signals
from argvfuzz.execute.sandbox.sockets import Sockets

_MOST_NOTES = 2000  # Of files that it may touch, and as many again of all else.
_FILES_BETWEEN_COUNTS = 256
_RESTART = 0x10000000
_TICK = 0.025
_TICKS_BETWEEN_LOOKS = 20
_SAMPLE_SECONDS = 0.01
_FILE_CALLS = (*files.ENTRY_CALLS, "open", "openat", "creat")
_NOTED = (*_FILE_CALLS, "rt_sigaction")


class Supervisor:
    def __init__(
        self, rules: Rules, access: AllowedPaths, first: int, page: memoryview, *, becomes: bool
    ) -> None:
        self._rules, self._access, self._page = rules, access, page
        self._first, self._becomes = first, becomes
        self._family = Family()
        self._files = files.FileCalls(access, self._note)
        self._freeing = Freeing(access.scratch)
        self._signals = Signals(self._family, first, self._note, becomes=becomes)
        self._notes: dict[Note, None] = {}
        self._complete = True
        self._allowed: list[str] | None = None
        self._barred: set[str] = set()
        self._kept = {(first, found.started) for found in [process(first)] if found}
        self._start = disk.measure(access.scratch, (), 1 << 30)
        self._most_alive = self._made = self._ended = self._forks_at_list = 0
        self._ticks = self._running = 0
        self._pids = [first]
        self._size_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
        sockets = Sockets(access, self._note)
        aimed = (*seccomp.SIGNALS, *seccomp.SCHEDULING, "setpriority")
        self._handlers: dict[str, Callable[[Call], int | None]] = {
            **dict.fromkeys((*files.ATTRIBUTE_CALLS, "truncate"), self._files.change_attribute),
            **dict.fromkeys(_FILE_CALLS, self._use_file),
            **dict.fromkeys(seccomp.FORKS, self._fork),
            **dict.fromkeys(seccomp.EXECS, self._exec),
            **dict.fromkeys(aimed, self._signals.aim),
            "fallocate": self._allocate,
            "rt_sigaction": self._restart_after_children,
            "socket": sockets.refuse,
            "socketpair": sockets.refuse,
            "bind": sockets.bind,
            "connect": sockets.connect,
        }

    def decide(self, call: Call) -> None:
        try:
            result = self._handlers.get(call.name, self._refuse)(call)
        except OSError as error:
            # To let a call go on is safe where the kernel has rules of its own for it.
            only_noted = error.errno == errno.EFAULT and call.name in _NOTED
            result = None if only_noted else -(error.errno or errno.EPERM)
        if result != LATER:
            call.answer(result)

    def request(self, name: str, programs: list[str] | None = None) -> Any:
        """Answer the `Sandbox` method of this name."""
        if name == "bar":  # The list is kept, and counts for each input that sets BARRING.
            self._barred = set(programs or ())
            return None
        if programs is not None:
            self._allowed, self._page[link.NEWS] = programs, 1
            return None
        if name == "witness":
            return self._toggle_witness()
        if name == "keep":
            self._kept = {(each.pid, each.started) for each in self._family.members()}
            self._start = disk.measure(self._access.scratch, self._alive(), 1 << 30)
        written = {note.subject for note in self._notes if note.act == "write"}
        if name != "keep" and disk.size_of(written) > self._start.size + self._most_bytes():
            self._exceed("disk")
        ended, unreaped = self._family.end(self._kept) if name == "end" else (0, [])
        exceeded = link.LIMITS[self._page[link.EXCEEDED]]
        if exceeded == "disk":
            self._limit_size(self._size_limit[0])
        report = list(map(tuple, self._notes)), exceeded, ended + self._ended, self._complete
        self._notes, self._complete, self._ended, self._allowed = {}, True, 0, None
        self._page[link.NEWS] = self._page[link.EXCEEDED] = 0
        return report, [each.pid for each in unreaped if each.parent == self._first]

    def tick(self) -> float:
        """Look at the disk, since writes aren't seen. Returns the seconds until the next tick."""
        began, running = time.thread_time(), self._page[link.INPUT]
        self._ticks += 1
        self._freeing.release()
        # A short input can write little, but many of them can write much.
        if running == self._running or not self._ticks % _TICKS_BETWEEN_LOOKS:
            self._check_limits()
        self._running = running
        return max(_TICK, 10 * (time.thread_time() - began))

    def _check_limits(self) -> None:
        running = self._page[link.INPUT]
        self._made = 0
        if running % 2 and not self._page[link.EXCEEDED]:
            most_files = self._start.files + self._rules.files
            used = disk.measure(self._access.scratch, alive := self._alive(), most_files)
            over = used.files > most_files or used.size > self._start.size + self._most_bytes()
            if over and running == self._page[link.INPUT]:
                self._exceed("disk")
            elif len(alive) > len(self._kept) + self._rules.processes:
                self._exceed("processes")

    def is_busy(self, seconds: float) -> bool:
        """Whether a process of this input is at work, or will be again within this time."""
        return self._family.is_busy(self._kept, seconds)

    def orphan_ended(self, status: int) -> None:
        if os.WIFSIGNALED(status) and os.WTERMSIG(status) != signal.SIGKILL:
            self._note(Note("crash", "wait", str(os.WTERMSIG(status)), refused=False))

    def end_all(self) -> None:
        self._family.end(())

    def _toggle_witness(self) -> str:
        """Make a file beside the scratch folder, or else remove it."""
        path = f"{self._access.scratch[:-1]}.witness"
        try:
            os.unlink(path)
        except FileNotFoundError:
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        return path

    def _alive(self) -> list[int]:
        forks = self._page[link.FORKS]
        unseen = self._rules.needs_programs and not self._page[link.LISTENING]
        if unseen or forks != self._forks_at_list or len(self._pids) > len(self._kept):
            self._pids, self._forks_at_list = [each.pid for each in self._family.members()], forks
        return self._pids

    def _most_bytes(self) -> int:
        return self._rules.disk_mb << 20

    def _exceed(self, limit: Limit) -> None:
        """Stop all that goes on. The first process lives, but can't write or fork any more."""
        if not self._page[link.EXCEEDED]:
            # The order matters. A process whose write fails must find that there is news,
            # and one that sees the limit passed must already be unable to write.
            self._page[link.NEWS] = 1
            if limit == "disk":
                self._limit_size(0)
            self._page[link.EXCEEDED] = link.LIMITS.index(limit)
            if limit == "disk":
                self._ask_for_stacks()
            self._ended += self._family.end(() if self._becomes else self._kept)[0]

    def _ask_for_stacks(self) -> None:
        """A quick writer is ended before its executor has first looked at it."""
        for each in self._family.members():
            if (each.pid, each.started) not in self._kept:
                with contextlib.suppress(OSError):
                    os.kill(each.pid, SAMPLE_SIGNAL)
        time.sleep(_SAMPLE_SECONDS)

    def _limit_size(self, most: int) -> None:
        for pid, _ in self._kept:
            with contextlib.suppress(OSError):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (most, self._size_limit[1]))

    def _note(self, note: Note) -> None:
        if self._page[link.INPUT] % 2:
            routine = note.act in ("read", "write", "delete", "attribute") and not note.refused
            self._page[link.NEWS] = 1
            self._page[link.WORK] += note.act == "write" and routine and note not in self._notes
            if len(self._notes) < _MOST_NOTES * (1 if routine else 2):
                self._notes[note] = None
            elif note not in self._notes:
                self._complete = False
            self._made += note.act == "write"

    def _use_file(self, call: Call) -> int | None:
        is_entry = call.name in files.ENTRY_CALLS
        if is_entry and self._freeing.is_needed and (path := files.removed_by(call)):
            self._freeing.hold(path)
        if not self._page[link.INPUT] % 2:
            return None
        made = self._made
        result = self._files.change_entries(call) if is_entry else self._files.open(call)
        writes = self._made > made
        if self._made >= _FILES_BETWEEN_COUNTS:
            self._check_limits()
        full = writes and link.LIMITS[self._page[link.EXCEEDED]] == "disk"
        return -errno.ENOSPC if full else result

    def _allocate(self, call: Call) -> int | None:
        if call.arguments[3] <= self._most_bytes():
            return None
        self._note(Note("system", call.name, "", refused=True))
        return -errno.ENOSPC

    def _fork(self, call: Call) -> int | None:
        if call.name == "clone" and call.arguments[0] & seccomp.NEW_NAMESPACES:
            return self._refuse(call)
        if self._most_alive >= self._rules.processes and not self._page[link.EXCEEDED]:
            self._most_alive = len(self._family.members()) - len(self._kept)
            if self._most_alive >= self._rules.processes:
                self._exceed("processes")
        if self._page[link.EXCEEDED]:
            return -errno.EAGAIN
        self._most_alive += 1
        self._page[link.FORKS] += 1
        self._page[link.WORK] += 1
        return None

    def _exec(self, call: Call) -> int | None:
        place = (
            files.PathArguments(0, 1, 4)
            if call.name == "execveat"
            else files.PathArguments(None, 0)
        )
        path = files.path_of(call, place)
        at = 2 if call.name == "execveat" else 1
        argv = call.words(call.arguments[at])
        env = () if self._allowed is None else call.words(call.arguments[at + 1])
        # A search of the path tries each folder. Only its last try is kept.
        missing = Note("missing program", call.name, "", False, argv, env)
        self._notes.pop(missing, None)
        if (real := files.real_path(path)) is None:
            self._note(missing)
            return None
        if not real.startswith("/memfd:") and not self._access.may_read(real):
            self._note(Note("read", call.name, real, True, argv))
            return None
        names = os.path.basename(path), os.path.basename(real)
        barred = self._page[link.BARRING] and not self._barred.isdisjoint(names)
        refused = bool(barred) or (not self._becomes and self._signals.is_first(call.thread))
        refused |= self._allowed is not None and real not in self._allowed
        self._note(Note("program", call.name, real, refused, argv, env))
        return -errno.EPERM if refused else None

    def _restart_after_children(self, call: Call) -> None:
        """A signal can interrupt a call that waits for us, even a `fork`, which no shell expects.

        So a handler for the end of a child is made to restart calls.
        """
        handler, flags = struct.unpack("QQ", call.read(call.arguments[1], 16).ljust(16, b"\0"))
        if handler > 1 and not flags & _RESTART:
            with contextlib.suppress(OSError):
                call.write(call.arguments[1] + 8, struct.pack("Q", flags | _RESTART))

    def _refuse(self, call: Call) -> int:
        self._note(Note("system", call.name, "", refused=True))
        return -errno.EPERM
