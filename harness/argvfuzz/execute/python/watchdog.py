"""Ends an input that takes too much time or memory, without ending the process."""

import contextlib
import ctypes
import resource
import signal
import struct
import threading
import time
from collections.abc import Callable, Iterator
from types import FrameType

from argvfuzz.execute.limits import Limits
from argvfuzz.execute.sandbox import kernel
from argvfuzz.observe.sources import is_harness

_TICK_NANOSECONDS = 20_000_000
_IDLE_SECONDS = 0.001  # A thread that has worked less than this in a tick is waiting.
_TO_THREAD = 4


class Stop(BaseException):
    """Ends the input at once, as `os._exit` or a signal would end the process."""

    def __init__(self, status: int = 0) -> None:
        self.code = status


class Overdue(BaseException):
    """Ends an input that has used up its time."""

    def __init__(self, stack: list[FrameType]) -> None:
        self.stack = stack  # The calls that never returned, outermost first.


class Watchdog:
    """SIGALRM and its timer are libFuzzer's, so this has a timer of its own."""

    def __init__(self, clock: int = time.CLOCK_MONOTONIC) -> None:
        """On a CPU clock it counts no waiting, and its ticks cut no system call short."""
        self.on_tick: Callable[[], None] = lambda: None
        # Asked with the time limit when that is up: whether the wait was asked for.
        self.excuse: Callable[[float], bool] = lambda seconds: False
        self._limits = Limits(1)
        self._spent = self._last_cpu = 0.0
        self._stack: list[FrameType] | None = None
        self._timer: int | None = None
        self._armed = self._ticking = False
        self.overdue: Overdue | None = None  # Kept, since a catch-all may swallow it.
        self.waited = 0.0  # By the last input, in seconds.
        if kernel.MACHINE in kernel.MACHINES:
            number = signal.SIGRTMIN + 5
            signal.signal(number, self._tick)
            event = struct.pack("Piii44x", 0, number, _TO_THREAD, threading.get_native_id())
            timer = ctypes.create_string_buffer(4)
            kernel.call("timer_create", clock, event, timer)
            self._timer = struct.unpack("i", timer.raw)[0]

    @contextlib.contextmanager
    def watching(self, limits: Limits) -> Iterator[None]:
        self._limits, self._spent, self._stack = limits, 0.0, None
        self._last_cpu, self.waited, self.overdue = time.thread_time(), 0.0, None
        before = resource.getrlimit(resource.RLIMIT_DATA)
        if limits.megabytes and self._timer is not None and before[0] == resource.RLIM_INFINITY:
            most = _data_bytes() + (limits.megabytes << 20)
            resource.setrlimit(resource.RLIMIT_DATA, (most, before[1]))
        self._set_timer(_TICK_NANOSECONDS)
        try:
            yield
        finally:
            self._set_timer(0)
            resource.setrlimit(resource.RLIMIT_DATA, before)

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
        self._spent += share
        if self._spent > 0.25:
            stack = stack_from(frame)
            lasting = set(stack if self._stack is None else self._stack)
            self._stack = [frame for frame in stack if frame in lasting]
            if self._spent > 1 and share < 1 and self._limits.progressing():
                self._spent, self._stack = 0.0, None
            elif self._spent > 1:
                if self.excuse(self._limits.seconds):
                    raise Stop
                self.overdue = Overdue(self._stack)
                raise self.overdue

    def _set_timer(self, nanoseconds: int) -> None:
        self._armed = self._ticking = bool(nanoseconds)
        if self._timer is not None:
            kernel.call("timer_settime", self._timer, 0, struct.pack("4q", *(0, nanoseconds) * 2))

    def _tick(self, number: int, frame: FrameType | None) -> None:
        cpu = time.thread_time()
        if not self._armed:
            self._last_cpu = cpu
        if not self._armed or frame is None or is_harness(frame.f_code.co_filename):
            return
        worked, self._last_cpu = cpu - self._last_cpu, cpu
        self.on_tick()
        # An import that is cut short can leave a module broken for all later inputs.
        importing = any(f.f_code.co_name == "_find_and_load" for f in stack_from(frame))
        seconds = _TICK_NANOSECONDS / 1e9 if worked < _IDLE_SECONDS else worked
        self.waited += seconds - worked
        self._spend(seconds / (10 if importing else 1) / self._limits.seconds, frame)


def stack_from(frame: FrameType | None) -> list[FrameType]:
    frames = []
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    return frames[::-1]


def _data_bytes() -> int:
    with open("/proc/self/statm", "rb", buffering=0) as file:
        return int(file.read(200).split()[5]) * resource.getpagesize()
