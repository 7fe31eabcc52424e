"""Waits that the command line asks for are no hang, and a fuzzing run skips what it can."""

import linecache
import math
import os
import re
import sys
import threading
import time
from functools import cached_property
from selectors import DefaultSelector
from types import FrameType
from typing import Any

from argvfuzz.execute.python.children import Children
from argvfuzz.execute.python.watchdog import Watchdog
from argvfuzz.observe.sources import is_harness, is_standard
from argvfuzz.observe.stacks import callers

_LONGEST_SLEEP = 9e9  # Beyond this, as below zero, `time.sleep` raises.
_UNITS = (1, 60, 3600, 86400, 0.001)
_POLL = 2.0  # A sleep up to this long may be a wait for the clock, a thread or a child.
_NAP = 0.002
_NUMBER = re.compile(r"(?<![\d.])(?<!=-)(?<!^-)(?:\d+\.?\d*|\.\d+)(?:e\d+)?|\binf\b")
# Calls into C with a time-out, which no frame shows.
_TIMED_CALL = re.compile(
    r"\b(?:select\((?:.*,){3}|acquire\((?:.*,|timeout)|poll\(\w|sigtimedwait\()"
)
_sleep, _wait, _select = time.sleep, threading.Event.wait, DefaultSelector.select


class Waits:
    """Of one input."""

    def __init__(self, argv: list[str], watchdog: Watchdog, children: Children, hurried: bool):
        self._argv = argv
        self._watchdog = watchdog
        self._children = children
        self._hurried = hurried
        self._owner = os.getpid(), threading.get_ident()
        self.threads = threading.enumerate()  # Those that were there before it.
        self._slept = 0.0
        self._asked_at = -math.inf

    @cached_property
    def _numbers(self) -> list[float]:
        return sorted(float(it) for word in self._argv for it in _NUMBER.findall(word))

    @cached_property
    def most(self) -> float:
        """The most that the line can have asked for: a number, or a count times an interval."""
        return max(self._numbers[-1], math.prod(self._numbers[-2:])) if self._numbers else 0

    def sleep(self, seconds: float) -> None:
        """In place of `time.sleep`."""
        if not isinstance(seconds, int | float) or not 0 < seconds < _LONGEST_SLEEP:
            return _sleep(seconds)
        self._slept += seconds
        asked = self._slept <= self.most or self._is_named(seconds, 0)
        self._asked_at = time.monotonic() if asked else -math.inf
        short = seconds <= _POLL
        if (os.getpid(), threading.get_ident()) != self._owner:
            return _sleep(min(seconds, _NAP) if asked or (short and self._hurried) else seconds)
        frame = sys._getframe(2)
        if self._children.commands or threading.active_count() > len(self.threads):
            self._children.drain()
            if short and self._hurried:
                self._watchdog.wait(min(seconds, _NAP), frame)
                return _sleep(min(seconds, _NAP))
        if not asked or (short and not self._hurried):
            self._watchdog.sleep(seconds, frame)
            return _sleep(0 if self._hurried else seconds)
        return None

    def wait(self, event: threading.Event, timeout: float | None) -> bool:
        """In place of `Event.wait`, which is a sleep once nobody is left to set the event."""
        if not isinstance(timeout, int | float) or threading.current_thread().daemon:
            return _wait(event, timeout)
        deadline = time.monotonic() + timeout
        while not event.is_set() and (left := deadline - time.monotonic()) > 0:
            if self._is_alone():
                self.sleep(timeout)
                break
            _wait(event, min(left, _NAP))
        return event.is_set()

    def poll(self, selector: DefaultSelector, timeout: float | None) -> Any:
        """In place of `select`. An event loop that only waits for a timer has its clock put on."""
        caller = sys._getframe(2)
        idle = timeout and caller.f_code.co_name == "_run_once" and len(selector.get_map()) < 2
        if not timeout or not idle or not self._is_alone():
            return _select(selector, timeout)
        self.sleep(round(timeout, 2))
        loop = caller.f_locals["self"]
        ahead = loop.time() + timeout - time.monotonic()
        loop.time = lambda: time.monotonic() + ahead
        return _select(selector, 0)

    def _is_alone(self) -> bool:
        others = (it for it in threading.enumerate() if it is not threading.current_thread())
        return not self._children.commands and not any(it.is_alive() for it in others)

    def explain(self, seconds: float) -> bool:
        """Whether an input that has used up this much time is still doing as it was told."""
        if time.monotonic() - self._asked_at < _POLL / 50 and seconds < self.most >= self._slept:
            return True
        if self._watchdog.waited < seconds / 2:
            return False
        words = {word.rpartition("=")[2] for word in self._argv}
        for program, *rest in filter(None, map(str.split, self._children.commands[-10:])):
            times = (float(it) for it in words.intersection(rest) if _NUMBER.fullmatch(it))
            if program in words or max(times, default=0) > seconds / 2:
                return True
        frames = sys._current_frames()
        threads = [it for it in threading.enumerate() if not it.daemon]
        stacks = [list(callers(frames.get(thread.ident or 0))) for thread in threads]
        if seconds < self.most and any(map(_is_in_timed_call, stacks)):
            return True
        timeouts = map(_timeout, stacks)
        return any(
            max(it, seconds) <= self.most or (it > _POLL and self._is_named(it, 2 * seconds))
            for it in timeouts
            if it
        )

    def _is_named(self, seconds: float, gone: float) -> bool:
        """Whether a number on the line is this time in some unit, but for what is gone of it."""
        times = (number * unit for number in self._numbers for unit in _UNITS)
        return any(-1e-9 <= each - seconds <= gone + 1e-9 for each in times)


def _is_in_timed_call(stack: list[FrameType]) -> bool:
    theirs = [it for it in stack if not is_harness(it.f_code.co_filename)][:1]
    lines = (linecache.getline(it.f_code.co_filename, it.f_lineno) for it in theirs)
    return any(map(_TIMED_CALL.search, lines))


def _timeout(stack: list[FrameType]) -> float:
    """That of the standard library's call in which a thread waits, or 0."""
    for each in stack:
        if is_standard(each.f_code.co_filename):
            timeout = each.f_locals.get("timeout")
            if isinstance(timeout, int | float) and timeout > 0:
                return timeout
    return 0
