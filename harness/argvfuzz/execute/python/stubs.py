"""Stand-ins for the calls with which a program would end, stall or disarm the fuzzer's process."""

import atexit
import contextlib
import os
import signal
import string
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from argvfuzz.execute.python.watchdog import Stop, Watchdog
from argvfuzz.execute.scratch import Scratch

COLUMNS, LINES = 80, 24

_CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)
_HARMLESS = (0, signal.SIGCHLD, signal.SIGCONT, signal.SIGURG, signal.SIGWINCH)
_LONGEST_SLEEP = 9e9  # Beyond this, as below zero, `time.sleep` raises.
_sleep, _kill, _exit = time.sleep, os.kill, os._exit


class Stubs:
    def __init__(self, scratch: Scratch, watchdog: Watchdog, *, confined: bool, hurried: bool):
        self._scratch = scratch
        self._watchdog = watchdog
        self._hurried = hurried
        self._pid = os.getpid()
        self._argv: list[str] = []
        self._handlers: dict[int, Any] = {}
        self._alarm_due: float | None = None
        watchdog.on_tick = self._ring_if_due
        self._table: list[tuple[object, str, object]] = [
            (os, "_exit", self._exit),
            (os, "kill", self._kill),
            (os, "get_terminal_size", lambda descriptor=1: os.terminal_size((COLUMNS, LINES))),
            (time, "sleep", self._sleep),
            (atexit, "register", lambda function, /, *arguments, **keywords: function),
            (signal, "signal", self._set_handler),
            (signal, "getsignal", self._handler),
            (signal, "raise_signal", lambda number: self._kill(self._pid, number)),
            (signal, "alarm", self._set_alarm),
            (signal, "setitimer", lambda which, seconds, *_: (self._set_alarm(seconds), 0.0)),
        ]
        for name in ("chmod", "fchmod", "chown", "utime", "setxattr") if confined else ():
            self._table.append((os, name, self._excused(getattr(os, name))))

    @contextlib.contextmanager
    def installed(self, argv: list[str]) -> Iterator[None]:
        self._argv, self._alarm_due = argv, None
        self._handlers = {signal.SIGINT: signal.default_int_handler}
        originals = [(owner, name, getattr(owner, name)) for owner, name, _ in self._table]
        for owner, name, stub in self._table:
            setattr(owner, name, stub)
        try:
            yield
        finally:
            if os.getpid() != self._pid:
                _exit(0)  # An unconfined program forked, and this is its child.
            for owner, name, original in originals:
                setattr(owner, name, original)

    def _exit(self, status: int) -> None:
        if os.getpid() != self._pid:
            _exit(status)
        raise Stop

    def _sleep(self, seconds: float) -> None:
        if not isinstance(seconds, int | float) or not 0 < seconds < _LONGEST_SLEEP:
            _sleep(seconds)
        elif not any(_number(word) == seconds for word in self._argv):  # Asked for: no hang.
            if self._alarm_due is not None:
                self._alarm_due -= seconds
                self._ring_if_due()
            self._watchdog.sleep(seconds, sys._getframe(1))
            _sleep(0 if self._hurried else seconds)

    def _handler(self, number: int) -> Any:
        return self._handlers.get(number, signal.SIG_DFL)

    def _set_handler(self, number: int, handler: object) -> Any:
        previous, self._handlers[number] = self._handler(number), handler
        return previous

    def _set_alarm(self, seconds: float) -> int:
        self._alarm_due = time.monotonic() + seconds if seconds else None
        return 0

    def _ring_if_due(self) -> None:
        if self._alarm_due is not None and time.monotonic() >= self._alarm_due:
            self._alarm_due = None
            self._kill(self._pid, signal.SIGALRM)

    def _kill(self, pid: int, number: int) -> None:
        handler = self._handler(number)
        if pid != self._pid or number in _CRASHES:
            _kill(pid, number)
        elif callable(handler) and handler is not signal.default_int_handler:
            handler(number, sys._getframe(1))
        elif handler != signal.SIG_IGN and number not in _HARMLESS:
            raise Stop

    def _excused(self, change: Callable[..., None]) -> Callable[..., None]:
        """The sandbox fixes every file's attributes. In the scratch folder, pretend otherwise."""

        def stub(path: Any, *arguments: Any, **keywords: Any) -> None:
            name = f"/proc/self/fd/{path}" if isinstance(path, int) else os.fsdecode(path)
            if self._scratch.holds(name):
                os.stat(path)
            else:
                change(path, *arguments, **keywords)

        return stub


def _number(word: str) -> float | None:
    try:
        return float(word.rpartition("=")[2].lstrip("-").lstrip(string.ascii_letters))
    except ValueError:
        return None
