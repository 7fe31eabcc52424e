"""Waits for a program's threads, and ends those of an input that has been cut short."""

import contextlib
import ctypes
import sys
import threading
from collections.abc import Collection
from threading import Thread
from time import sleep  # A target gets another one in `time`.
from types import FrameType

from argvfuzz.execute.python.watchdog import Overdue, Stop
from argvfuzz.observe.stacks import callers

# Threads that outlast so many tries in a row are blocked in C, or catch every exception.
_TRIES = 40
_MOST_TRIES = 500  # A thread may start another as it ends.
_PAUSE = 0.001
_CONDITION_WAIT = threading.Condition.wait.__code__


def join_others(known: Collection[Thread]) -> None:
    """Wait as the interpreter does at its exit."""
    main = threading.main_thread()
    while waited := [it for it in threading.enumerate() if it not in known and _is_awaited(it)]:
        vars(main).update(is_alive=bool, join=lambda timeout=None: None)
        try:
            waited[0].join()
        except Overdue as overdue:
            frame = sys._current_frames().get(waited[0].ident or 0)
            overdue.stack = list(callers(frame)) or overdue.stack
            raise
        finally:
            del vars(main)["is_alive"], vars(main)["join"]


def end_others(known: Collection[Thread]) -> set[Thread]:
    """Raise `Stop` in the other threads, but for idle ones that may serve the next input.

    Gives those that it was raised in, some of which may live on.
    """
    told: set[Thread] = set()
    fewest, failures = sys.maxsize, 0
    for _ in range(_MOST_TRIES):
        frames = sys._current_frames()
        others = {it: frames.get(it.ident or 0) for it in threading.enumerate() if it not in known}
        left = {it: at for it, at in others.items() if at and (_is_awaited(it) or not _is_idle(at))}
        fewest, failures = min(fewest, len(left)), 0 if len(left) < fewest else failures + 1
        if not left or failures > _TRIES:
            break
        for thread, frame in left.items():
            if _is_at_work(frame):
                _raise_in(thread, Stop)
                _wake(frame)
                told.add(thread)
        _settle()
        sleep(_PAUSE)
    for thread in told:  # Even one that is no longer listed may have its last steps to take.
        _raise_in(thread, None)
    if told:
        _settle()
    return told


def _is_awaited(thread: Thread) -> bool:
    """The threads of an executor wait for more work until the real interpreter ends."""
    owner = getattr(thread, "_target", None) or type(thread)
    pooled = str(getattr(owner, "__module__", "")).startswith("concurrent.futures")
    return not thread.daemon and not pooled


def _is_idle(frame: FrameType) -> bool:
    in_pool = frame.f_globals.get("__name__") == "concurrent.futures.thread"
    return frame.f_code is _CONDITION_WAIT or (in_pool and frame.f_code.co_name == "_worker")


def _is_at_work(frame: FrameType) -> bool:
    """An exception in the steps before and after `run` would leave the thread listed for ever."""
    return any(it.f_code.co_name == "run" for it in callers(frame))


def _wake(frame: FrameType) -> None:
    """Queues, events and semaphores all wait on a condition."""
    if frame.f_code is _CONDITION_WAIT:
        with contextlib.suppress(KeyError, RuntimeError):
            frame.f_locals["waiter"].release()


def _raise_in(thread: Thread, kind: type[BaseException] | None) -> None:
    """None takes back an exception that the thread has not yet met."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), kind and ctypes.py_object(kind)
    )


def _settle() -> None:
    """After `_raise_in`, Python 3.11 spins in traced code until some thread meets an exception."""
    with contextlib.suppress(Stop):
        _raise_in(threading.current_thread(), Stop)
