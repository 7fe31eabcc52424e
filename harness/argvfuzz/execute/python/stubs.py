"""Stand-ins for the calls with which a program would end, stall or disarm the fuzzer's process."""

import _posixsubprocess
import atexit
import contextlib
import errno
import faulthandler
import functools
import getpass
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from selectors import DefaultSelector
from typing import Any

from argvfuzz.execute.python.blame import NO_THREAD
from argvfuzz.execute.python.children import CRASHES, audited_fork_exec
from argvfuzz.execute.python.exits import Exits
from argvfuzz.execute.python.shortcuts import SHORTCUTS
from argvfuzz.execute.python.waits import Waits
from argvfuzz.execute.python.watchdog import Stop

COLUMNS, LINES = 80, 24

_MOST_THREADS = 256  # Of one input at a time. A line can ask for millions.
_HARMLESS = (0, signal.SIGCHLD, signal.SIGCONT, signal.SIGURG, signal.SIGWINCH)
_LIBFUZZERS = (signal.SIGTERM, signal.SIGINT, signal.SIGALRM, signal.SIGUSR1, signal.SIGUSR2)
_kill, _exit, _fork, _signal = os.kill, os._exit, os.fork, signal.signal
_close, _close_range, _start_thread = os.close, os.closerange, threading.Thread.start


class _Function(functools.partial[Any]):
    """Passes for a built-in function: it is pickled by its name, and never becomes a method."""

    def __reduce__(self) -> Any:
        return vars(self)["__name__"]

    def __get__(self, instance: object, owner: object = None) -> Any:
        return self


def _named(stub: Any, module: Any, name: str) -> _Function:
    function = _Function(stub)
    functools.update_wrapper(function, getattr(module, name))
    vars(function).update(__module__=module.__name__, __name__=name)
    return function


class Stubs:
    def __init__(self, exits: Exits, hurried: bool, on_more_threads: Callable[[], None]) -> None:
        self.out_of_threads = False  # This input has been refused one.
        self._most_threads = 0  # That it has had at once.
        self._on_more_threads = on_more_threads
        self._pid = os.getpid()
        self._descriptors = {it: _inode(it) for it in map(int, os.listdir("/dev/fd")) if it > 2}
        self._stale = exits.stale
        self._waits: Waits
        self._handlers: dict[int, Any] = {}
        self._alarm_due: float | None = None
        self._table: list[tuple[Any, str, Any]] = [
            (os, "_exit", self._exit),
            (os, "close", self._close),
            (os, "closerange", self._close_range),
            (os, "kill", self._kill),
            (os, "fork", _fork_patiently),
            (os, "get_terminal_size", lambda descriptor=1: os.terminal_size((COLUMNS, LINES))),
            (os, "getlogin", getpass.getuser),  # The real one needs a terminal.
            (time, "sleep", self._sleep_or_ring),
            (atexit, "register", exits.register),
            (atexit, "unregister", exits.unregister),
            (_posixsubprocess, "fork_exec", audited_fork_exec),
            (signal, "signal", self._set_handler),
            (signal, "getsignal", self._handler),
            (signal, "raise_signal", lambda number: self._kill(os.getpid(), number)),
            (signal, "alarm", self._set_alarm),
            (signal, "setitimer", lambda which, seconds, *_: (self._set_alarm(seconds), 0.0)),
            *(SHORTCUTS if hurried else ()),
        ]
        self._table = [(it, name, _named(stub, it, name)) for it, name, stub in self._table]
        self._table.append((threading.Thread, "start", lambda it: self._start_thread(it)))
        if hurried:
            self._table += [
                (threading.Event, "wait", lambda it, timeout=None: self._waits.wait(it, timeout)),
                (DefaultSelector, "select", lambda it, timeout=None: self._waits.poll(it, timeout)),
            ]
        self._originals = [(owner, name, getattr(owner, name)) for owner, name, _ in self._table]
        os.register_at_fork(after_in_child=self._let_go)

    @property
    def forked(self) -> bool:
        """Whether this is a child of the program."""
        return os.getpid() != self._pid

    def install(self, waits: Waits) -> None:
        self._waits, self._alarm_due, self.out_of_threads = waits, None, False
        self._most_threads = 0
        self._handlers = {signal.SIGINT: signal.default_int_handler, signal.SIGPIPE: signal.SIG_IGN}
        for owner, name, stub in self._table:
            setattr(owner, name, stub)

    def remove(self) -> None:
        for owner, name, original in self._originals:
            setattr(owner, name, original)
        faulthandler.cancel_dump_traceback_later()  # It may be set to end the process.
        if signal.SIGCHLD in self._handlers:
            _signal(signal.SIGCHLD, signal.SIG_DFL)

    def ring_if_due(self) -> None:
        if self._alarm_due is not None and time.monotonic() >= self._alarm_due:
            self._alarm_due = None
            self._kill(os.getpid(), signal.SIGALRM)

    def _let_go(self) -> None:
        """A child has a process to itself, and so gets real signals."""
        for owner, name, original in self._originals:
            if owner is signal:
                setattr(owner, name, original)
        faulthandler.disable()
        for number in {*_LIBFUZZERS, *CRASHES.values(), *self._handlers}:
            _signal(number, self._handler(number))
        faulthandler.enable(2, all_threads=False)
        threading.excepthook = threading.__excepthook__

    def _exit(self, status: int) -> None:
        if self.forked:
            _exit(status)
        raise Stop(status)

    def _start_thread(self, thread: threading.Thread) -> None:
        try:
            if (count := threading.active_count()) >= len(self._waits.threads) + _MOST_THREADS:
                raise RuntimeError(NO_THREAD)
            if count >= self._most_threads:
                self._most_threads = count + 1
                self._on_more_threads()
            _start_thread(thread)
        except RuntimeError as error:
            self.out_of_threads |= error.args == (NO_THREAD,)
            raise

    def _close_range(self, low: int, high: int) -> None:
        for ours in sorted(filter(self._is_ours, self._descriptors)):
            if low <= ours < high:
                _close_range(low, ours)
                low = ours + 1
        _close_range(low, high)

    def _close(self, fd: int) -> None:
        if self._is_ours(fd):
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        _close(fd)

    def _is_ours(self, descriptor: int) -> bool:
        """A program that closes all that it may have inherited must leave the fuzzer's open."""
        known = self._descriptors.get(descriptor)
        return known is not None and not self.forked and known == _inode(descriptor)

    def _sleep_or_ring(self, seconds: float) -> None:
        if threading.current_thread() in self._stale:
            raise Stop
        if self._alarm_due is not None and isinstance(seconds, int | float):
            self._alarm_due -= seconds
            self.ring_if_due()
        self._waits.sleep(seconds)

    def _handler(self, signalnum: int) -> Any:
        return self._handlers.get(signalnum, signal.SIG_DFL)

    def _set_handler(self, signalnum: int, handler: Any) -> Any:
        if self.forked or signalnum == signal.SIGCHLD:
            _signal(signalnum, handler)
        previous, self._handlers[signalnum] = self._handler(signalnum), handler
        return previous

    def _set_alarm(self, seconds: float) -> int:
        self._alarm_due = time.monotonic() + seconds if seconds else None
        return 0

    def _kill(self, pid: int, number: int) -> None:
        handler = self._handler(number)
        if pid != self._pid or self.forked or number in CRASHES.values():
            _kill(pid, number)
        elif callable(handler) and handler is not signal.default_int_handler:
            handler(number, sys._getframe(1))
        elif handler != signal.SIG_IGN and number not in _HARMLESS:
            raise Stop


def _inode(descriptor: int) -> int | None:
    try:
        return os.fstat(descriptor).st_ino
    except OSError:
        return None


def _fork_patiently() -> int:
    """A fork bomb keeps the supervisor so busy that the watchdog breaks into the call."""
    while True:
        with contextlib.suppress(InterruptedError):
            return _fork()
