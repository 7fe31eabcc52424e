"""Sees the calls of an executable, however it was built, as the kernel holds back system calls.

Each held call goes on as it is. Only a read from a piped stdin is made on the program's behalf.
"""

import contextlib
import errno
import os
import select
import socket
import stat
import struct
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from argvfuzz.execute.sandbox import seccomp
from argvfuzz.execute.sandbox.listener import Call, prefer_one_core
from argvfuzz.recording.inside.journal import LARGEST_PART, Journal, is_within

_EXECS = ("execve", "execveat")
_OPENS = ("open", "openat", "openat2", "creat")
_RENAMES = ("rename", "renameat", "renameat2")
_READS = ("read", "readv")
_HERE = -100  # AT_FDCWD
_SYSTEM = ("/usr/", "/lib", "/etc/", "/proc/", "/sys/")
_SHELLS = ("sh", "bash", "dash", "perl", "ruby", "node")
_MOST_GENERATIONS = 16
# A system call that we hold can't be interrupted by a signal, so a call that waits longer than this
# for its pipe is let go unrecorded.
_PIPE_SECONDS = 3.0
_TICK_MS = 50


@dataclass
class _Running:
    journal: Journal
    process: int  # A descriptor, which is readable once it has ended.
    pipe: int | None  # The inode of its stdin, if that is a test's pipe.


@dataclass
class _Reading:
    call: Call
    running: _Running
    give_up: float


class Watcher:
    """Call `start`, then `filter_child` in the command's process before it execs, then `finish`."""

    def __init__(self, program: str, settings: Mapping[str, Any]) -> None:
        self._program = os.path.realpath(program)
        self._name = os.path.basename(program)
        self._settings = settings
        self._ours, self._childs = socket.socketpair()
        self._listener = -1
        self._running: dict[int, _Running] = {}  # By process id.
        self._reading: dict[int, _Reading] = {}  # By our own descriptor of the pipe.
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def filter_child(self) -> None:
        listener = seccomp.watch((*_EXECS, *_OPENS, *_RENAMES), on_stdin=_READS)
        socket.send_fds(self._childs, [b"\0"], [listener])
        os.close(listener)

    def finish(self) -> None:
        """What the tests leave running can open files only while someone answers it."""
        self._childs.close()
        self._over.set()
        self._thread.join()
        if (
            self._listener >= 0
            and not _events(self._listener, 0) & select.POLLHUP
            and not os.fork()
        ):
            try:
                os.setsid()
                os.closerange(0, self._listener)
                while not _events(self._listener, -1) & select.POLLHUP:
                    with contextlib.suppress(OSError):
                        Call(self._listener).answer(None)
            finally:
                os._exit(0)

    def _serve(self) -> None:
        for listener in socket.recv_fds(self._ours, 1, 1)[1]:  # None, if the child never began.
            self._listener = listener
            prefer_one_core(listener)
            while not self._over.is_set() and self._serve_ready():
                pass
        for pipe in list(self._reading):
            self._end_reading(pipe, None)

    def _serve_ready(self) -> bool:
        """False once no process has the filter."""
        poll = select.poll()
        for descriptor in (self._listener, *self._reading):
            poll.register(descriptor, select.POLLIN)
        ready = dict(poll.poll(_TICK_MS))
        for pipe, reading in list(self._reading.items()):
            if pipe in ready or time.monotonic() > reading.give_up:
                self._read(pipe, reading)
        if ready.get(self._listener, 0) & select.POLLIN:
            with contextlib.suppress(OSError):  # The caller has given up.
                self._take(Call(self._listener))
        return not ready.get(self._listener, 0) & select.POLLHUP

    def _take(self, call: Call) -> None:
        held = False
        # Whatever goes wrong here, such as a process that hides its memory, the tests go on.
        with contextlib.suppress(Exception):
            if call.name in _EXECS:
                self._executes(call)
            elif call.name in _READS:
                held = self._holds_read(call)
            elif self._running:
                self._touches(call)
        if not held:
            call.answer(None)

    def _executes(self, call: Call) -> None:
        at = call.name == "execveat"
        path, argv = _path(call, at), call.words(call.arguments[at + 1], LARGEST_PART)
        folder = os.readlink(f"/proc/{call.thread}/cwd")
        if os.path.basename(path) in _SHELLS and len(argv) > 1:
            path, argv = os.path.join(folder, argv[1]), argv[1:]
        if not self._is_program(path) or self._owner(call.thread):
            return
        variables = call.words(call.arguments[at + 2], LARGEST_PART)
        env = dict(it.partition("=")[::2] for it in variables)
        journal = Journal(self._settings, list(argv[1:]), folder, env)
        running = _Running(journal, os.pidfd_open(_family(call.thread)[0]), None)
        self._running[_family(call.thread)[0]] = running
        status = os.stat(stdin := f"/proc/{call.thread}/fd/0")
        if journal.is_tests_stdin(status.st_dev, status.st_ino):
            if stat.S_ISREG(status.st_mode):
                journal.has_stdin_file(stdin, int(_stdin_details(call.thread)["pos"]))
            elif stat.S_ISFIFO(status.st_mode):
                running.pipe = status.st_ino

    def _is_program(self, path: str) -> bool:
        """The project's tests may run another build of it."""
        real = os.path.realpath(path)
        is_namesake = os.path.basename(real) == self._name and not real.startswith(_SYSTEM)
        is_build = is_namesake and is_within(real, self._settings["project"])
        return (real == self._program or is_build) and os.path.isfile(real)

    def _owner(self, thread: int) -> _Running | None:
        """The call that a thread is part of, maybe in a process that the program has started."""
        for pid, running in list(self._running.items()):
            if _events(running.process, 0):
                os.close(self._running.pop(pid).process)
        for _ in range(_MOST_GENERATIONS if self._running else 0):
            if thread in self._running:
                return self._running[thread]
            process, parent = _family(thread)
            if process == os.getpid() or not parent:
                break
            thread = parent if process == thread else process
        return None

    def _touches(self, call: Call) -> None:
        at = "at" in call.name.removeprefix("creat")
        path = _path(call, at)
        is_system = path.startswith(_SYSTEM) and not is_within(path, self._settings["project"])
        if is_system or not (running := self._owner(call.thread)):
            return
        if call.name in _RENAMES:
            running.journal.reads(path)
            running.journal.replaces(_path(call, at, 1 + at))
        elif call.name == "openat2":
            running.journal.opens(path, *struct.unpack("Q", call.read(call.arguments[2], 8)))
        else:
            flags = os.O_TRUNC if call.name == "creat" else call.arguments[at + 1]
            running.journal.opens(path, flags)

    def _holds_read(self, call: Call) -> bool:
        running, stdin = self._owner(call.thread), f"/proc/{call.thread}/fd/0"
        if running is None or running.pipe != os.stat(stdin).st_ino:
            return False
        waits = not int(_stdin_details(call.thread)["flags"], 8) & os.O_NONBLOCK
        pipe = os.open(stdin, os.O_RDONLY | os.O_NONBLOCK)
        self._reading[pipe] = _Reading(call, running, time.monotonic() + _PIPE_SECONDS * waits)
        self._read(pipe, self._reading[pipe])
        return True

    def _read(self, pipe: int, reading: _Reading) -> None:
        call, (address, size) = reading.call, reading.call.arguments[1:3]
        try:
            if call.name == "readv":  # It may give less than was asked for.
                places = struct.iter_unpack("QQ", call.read(address, 16 * size))
                address, size = next((it for it in places if it[1]), (0, 0))
            call.confirm()
            # Check the caller's buffer first: what we take from the pipe can't be put back.
            call.read(address, 1)
            data = os.read(pipe, min(size, LARGEST_PART))
            call.write(address, data)
        except OSError as error:
            if error.errno != errno.EAGAIN or time.monotonic() >= reading.give_up:
                self._end_reading(pipe, None)
        else:
            reading.running.journal.has_stdin(data)
            self._end_reading(pipe, len(data))

    def _end_reading(self, pipe: int, result: int | None) -> None:
        os.close(pipe)
        self._reading.pop(pipe).call.answer(result)


def _path(call: Call, at: bool, place: int = 0) -> str:
    """The absolute path at a place among the arguments. With `at`, its folder comes first."""
    name = call.text(call.arguments[place + at])
    if os.path.isabs(name):
        return name
    folder = call.integer(place) if at else _HERE
    link = "cwd" if folder == _HERE else f"fd/{folder}"
    return os.path.normpath(os.path.join(os.readlink(f"/proc/{call.thread}/{link}"), name))


def _family(thread: int) -> tuple[int, int]:
    """Its process, and the parent of that."""
    status = _table(f"/proc/{thread}/status")
    return int(status["Tgid"]), int(status["PPid"])


def _stdin_details(thread: int) -> dict[str, str]:
    return _table(f"/proc/{thread}/fdinfo/0")


def _table(path: str) -> dict[str, str]:
    return dict(it.partition(":")[::2] for it in Path(path).read_text("latin-1").splitlines())


def _events(descriptor: int, milliseconds: int) -> int:
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return sum(events for _, events in poll.poll(milliseconds))
