"""Ends an input that takes too much time or memory, without ending the process."""

import contextlib
import ctypes
import math
import resource
import signal
import struct
import threading
import time
from _signal import getitimer, setitimer  # type: ignore[import-not-found]
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from argvfuzz.execute.channel import ask_for_time
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.sandbox import kernel
from argvfuzz.observe.sources import is_harness
from argvfuzz.observe.stacks import callers, lasting

_TICK = 0.02
_LONGEST_BLOCK = 0.2
_IDLE_SECONDS = 0.001  # A program that has worked less than this in a tick is waiting.
_TO_THREAD = 4
_USUAL_STACK = 8 << 20


class Stop(BaseException):
    """Ends the input at once, as `os._exit` or a signal would end the process."""

    def __init__(self, status: int = 0) -> None:
        self.code = status


class Overdue(BaseException):
    """Ends an input that has used up its time."""

    def __init__(self, stack: list[FrameType]) -> None:
        self.stack = stack  # The calls that never returned.


def postpone_alarm() -> None:
    """Have libFuzzer's time-out apply to one run of the program, not to all that check an input.

    It ends the worker, which then pays for its imports and its corpus again.
    """
    if interval := getitimer(signal.ITIMER_REAL)[1]:  # A little over half of the time-out.
        setitimer(signal.ITIMER_REAL, 2 * interval, interval)


class _Timer:
    """Calls a handler in this thread, again and again while it is set."""

    def __init__(self, clock: int, number: int, seconds: float, handler: Any) -> None:
        signal.signal(number, handler)
        event = struct.pack("Piii44x", 0, number, _TO_THREAD, threading.get_native_id())
        timer = ctypes.create_string_buffer(4)
        kernel.call("timer_create", clock, event, timer)
        handle = struct.unpack("i", timer.raw)[0]
        times = [struct.pack("4q", *(0, int(it * 1e9)) * 2) for it in (0, seconds)]
        self._settings = [kernel.prepared("timer_settime", handle, 0, it) for it in times]

    def set(self, running: bool) -> None:
        self._settings[running]()


class Watchdog:
    """SIGALRM and its timer are libFuzzer's, so this has timers of its own."""

    def __init__(self, clock: int = time.CLOCK_MONOTONIC, *, gentle: bool = False) -> None:
        """On a CPU clock it counts no waiting.

        A signal makes a call fail that is waiting for the sandbox's supervisor. So `gentle` ticks
        let the call go on, and a second timer breaks into only what has blocked for long.
        """
        self.on_tick: Callable[[], None] = lambda: None
        # Asked with the time limit when that is up: whether the wait was asked for.
        self.excuse: Callable[[float], bool] = lambda seconds: False
        self.work: Callable[[], int] = int  # A count that grows as the input gets things done.
        self._work, self._patient_until = 0, 0.0
        self._limits = Limits(1)
        self._spent = self._first_cpu = self._last_cpu = self._last_tick = self._counted_at = 0.0
        self._stack: list[FrameType] | None = None
        self._timers: list[_Timer] = []
        self._armed = self._ticking = self._in_tick = False
        self._data = _DataLimit()
        self.overdue: Overdue | None = None  # Kept, since a catch-all may swallow it.
        self.waited = 0.0  # By the last input, in seconds.
        if kernel.MACHINE in kernel.MACHINES:
            number = signal.SIGRTMIN + 5
            self._timers.append(_Timer(clock, number, _TICK, self._tick))
            if gentle:
                signal.siginterrupt(number, False)
                # Of two signals that are due together, the lower one decides about the call.
                self._timers.append(_Timer(clock, number - 1, _LONGEST_BLOCK, self._tick))

    @contextlib.contextmanager
    def watching(self, limits: Limits) -> Iterator[None]:
        self._limits, self._spent, self._stack = limits, 0.0, None
        self._last_cpu, self.waited, self.overdue = time.process_time(), 0.0, None
        self._first_cpu, self._last_tick = self._last_cpu, time.monotonic()
        self._counted_at = self._last_tick
        self._work, self._patient_until = self.work(), self._last_tick + limits.patience
        self._data.set(limits.megabytes if self._timers else None)
        self._set_timers(True)
        try:
            yield
        finally:
            self._set_timers(False)
            self._data.lift()

    def allow_a_stack(self) -> None:
        """A thread's stack counts as data, though little of it is ever used."""
        self._data.extend(max(_USUAL_STACK, resource.getrlimit(resource.RLIMIT_STACK)[0]))

    def pause(self) -> None:
        """Count no time until `resume`. Neither makes a system call."""
        self._armed = False

    def resume(self) -> None:
        """Give the whole limit again, if an input is being watched."""
        self._spent, self._stack, self._armed = 0.0, None, self._ticking

    def sleep(self, seconds: float, frame: FrameType) -> None:
        """Count a sleep before it begins; raises Overdue if it would end too late."""
        if self._armed:
            self._spend(seconds / self._limits.sleep, frame)

    def wait(self, seconds: float, frame: FrameType) -> None:
        """Count a wait that the ticks can't see."""
        if self._armed:
            self.waited += seconds
            self._spend(seconds / self._limits.seconds, frame)

    def _spend(self, share: float, frame: FrameType) -> None:
        if self._work != (work := self.work()) and time.monotonic() < self._patient_until:
            self._work, self._spent, self._stack = work, 0.0, None
            ask_for_time()
        self._spent += share
        if self._spent > 0.25:
            self._stack = lasting([list(callers(frame)), self._stack or []])
            if self._spent > 1 and share < 1 and self._limits.progressing():
                self._spent, self._stack = 0.0, None
            elif self._spent > 1:
                if self.excuse(self._limits.seconds):
                    raise Stop
                self.overdue = Overdue(self._stack)
                raise self.overdue

    def _set_timers(self, running: bool) -> None:
        self._armed = self._ticking = running
        for timer in self._timers:
            timer.set(running)

    def _tick(self, number: int, frame: FrameType | None) -> None:
        # Among busy threads a tick outlasts the time to the next, and they would nest for ever.
        if not self._in_tick:
            try:
                self._in_tick = True
                self._count(frame)
            finally:
                self._in_tick = False

    def _count(self, frame: FrameType | None) -> None:
        cpu, now = time.process_time(), time.monotonic()
        passed, self._last_tick = min(now - self._last_tick, _LONGEST_BLOCK), now
        for timer in self._timers[1:]:
            timer.set(self._ticking)
        if not self._armed:
            self._last_cpu = cpu
        if not self._armed or frame is None or is_harness(frame.f_code.co_filename):
            return
        # Threads on several cores work for longer than the user waits.
        worked = min(cpu - self._last_cpu, now - self._counted_at)
        self._last_cpu, self._counted_at = cpu, now
        self.on_tick()
        # An import that is cut short can leave a module broken for all later inputs.
        importing = any(f.f_code.co_name == "_find_and_load" for f in callers(frame))
        seconds = max(passed, worked) if worked < _IDLE_SECONDS else worked
        self.waited += seconds - worked
        if not importing and cpu - self._first_cpu > self._limits.utmost:
            seconds = math.inf
        self._spend(seconds / (10 if importing else 1) / self._limits.seconds, frame)


class _DataLimit:
    """Lets an input take so much memory more than the process has."""

    def __init__(self) -> None:
        self._usual = resource.getrlimit(resource.RLIMIT_DATA)
        self._size, self._due, self._is_set = 0, 0.0, False

    def set(self, megabytes: int | None) -> None:
        if not megabytes or self._usual[0] != resource.RLIM_INFINITY:
            return
        if (now := time.monotonic()) > self._due:  # To look costs more than a quick input does.
            with open("/proc/self/statm", "rb", buffering=0) as file:
                self._size = int(file.read(200).split()[5]) * resource.getpagesize()
            self._due = now + _TICK
        resource.setrlimit(resource.RLIMIT_DATA, (self._size + (megabytes << 20), self._usual[1]))
        self._is_set = True

    def extend(self, size: int) -> None:
        if self._is_set:
            most = resource.getrlimit(resource.RLIMIT_DATA)[0] + size
            resource.setrlimit(resource.RLIMIT_DATA, (most, self._usual[1]))
            self._due = 0.0

    def lift(self) -> None:
        if self._is_set:
            resource.setrlimit(resource.RLIMIT_DATA, self._usual)
            self._is_set = False
