"""Runs inputs in a forked child, and outlives whatever they do to it.

Inputs travel in batches. The child notes in shared memory which one it is at and since when, so
watching it costs no system call for an input that passes.
"""

import math
import mmap
import os
import re
import signal
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from multiprocessing import Pipe
from typing import Self

from argvfuzz.errors import UserError
from argvfuzz.gate import child
from argvfuzz.gate.child import INDEX, STARTED, Judge, Verdict
from argvfuzz.observe.failure import SIGNAL, TIMEOUT, Failure, frame_name, is_ours

BUDGET = "budget"
EXIT = "exit"

_TICK = 0.02
_SECONDS_TO_DIE = 0.2
_SECONDS_TO_CLEAN_UP = 5.0
_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)


class Watchdog:
    """Keeps one child between calls, and forks another when an input has cost it its life."""

    def __init__(
        self, open_judge: Callable[[], AbstractContextManager[Judge]], timeout: float
    ) -> None:
        self._open_judge = open_judge
        self._timeout = timeout
        self._process: _Process | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.retire()

    def run(self, batch: Sequence[object], deadline: float) -> Verdict:
        """Judge inputs up to the first that fails, or the one that is running at the deadline."""
        if time.monotonic() >= deadline:
            return Verdict(0, [Failure(BUDGET, "", "", ())])
        process, self._process = self._process or _Process(self._open_judge), None
        try:
            reply = process.ask(batch, self._timeout, deadline)
        except BaseException:
            process.kill()
            raise
        if process.running():
            self._process = process
        else:
            process.kill()
        return reply

    def retire(self) -> None:
        """End the child, so that the next input meets nothing that earlier ones left behind."""
        process, self._process = self._process, None
        if process:
            try:
                process.dismiss()
            finally:
                process.kill()


class _Process:
    """One child, in the process group of a guard that kills the group if this process dies."""

    def __init__(self, open_judge: Callable[[], AbstractContextManager[Judge]]) -> None:
        self._status: int | None = None
        self._abandoned = False
        lifeline, self._lifeline = Pipe(duplex=False)

        def guard() -> None:
            self._lifeline.close()
            child.guard(lifeline)

        with lifeline:
            self._group = _fork(guard)
        os.setpgid(self._group, self._group)

        self._progress = memoryview(mmap.mmap(-1, 16)).cast("d")
        self._stack_dump = tempfile.TemporaryFile()  # noqa: SIM115 (closed by kill)
        requests, self._requests = Pipe(duplex=False)
        self._replies, replies = Pipe(duplex=False)
        self._parent_ends = (self._lifeline, self._requests, self._replies)

        def serve() -> None:
            os.setpgid(0, self._group)
            for end in self._parent_ends:
                end.close()
            child.serve(open_judge(), requests, replies, self._progress, self._stack_dump)

        with requests, replies:
            self._pid = _fork(serve)

    def ask(self, batch: Sequence[object], timeout: float, deadline: float) -> Verdict:
        self._progress[INDEX], self._progress[STARTED] = 0, math.inf
        with suppress(BrokenPipeError):
            self._requests.send(batch)
        while True:
            # An ended child is noticed by its status, as its own children may hold the pipe open.
            running = self.running()
            index, due = int(self._progress[INDEX]), self._progress[STARTED] + timeout
            left = min(due, deadline) - time.monotonic()
            if verdict := self._receive(min(max(left, 0), _TICK)):
                return verdict
            if not running:
                return Verdict(index, [self._death()])
            if left <= 0 and due <= deadline:
                return Verdict(index, [self._stop(TIMEOUT, f"no result after {timeout:g} s")])
            if left <= 0:
                return Verdict(index, [self._stop(BUDGET, "")])

    def running(self) -> bool:
        return not self._abandoned and not self._ended()

    def dismiss(self) -> None:
        with suppress(BrokenPipeError):
            self._requests.send(None)
            self._replies.poll(_SECONDS_TO_CLEAN_UP)

    def kill(self) -> None:
        if self._status is None:
            os.kill(self._pid, signal.SIGKILL)  # It may have left the group.
            os.waitpid(self._pid, 0)
        # macOS refuses to signal a group whose members are all dead.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._group, signal.SIGKILL)
        os.waitpid(self._group, 0)
        for file in (*self._parent_ends, self._stack_dump):
            file.close()

    def _ended(self) -> bool:
        if self._status is None:
            pid, status = os.waitpid(self._pid, os.WNOHANG)
            self._status = os.waitstatus_to_exitcode(status) if pid else None
        return self._status is not None

    def _receive(self, seconds: float) -> Verdict | None:
        try:
            reply: Verdict | UserError | None = (
                self._replies.recv() if self._replies.poll(seconds) else None
            )
        except (EOFError, OSError):
            self._await_end(seconds)
            return None
        if isinstance(reply, UserError):
            raise reply
        return reply

    def _await_end(self, seconds: float) -> None:
        limit = time.monotonic() + seconds
        while not self._ended() and time.monotonic() < limit:
            time.sleep(0.001)

    def _stop(self, check: str, message: str) -> Failure:
        """Ask a stuck child where it is. That is chance, so it is no part of the identity."""
        self._abandoned = True
        os.kill(self._pid, signal.SIGTERM)
        self._await_end(_SECONDS_TO_DIE)
        frame, stack = self._last_stack()
        return Failure(check, "", message, (), frame=frame, traceback=stack)

    def _death(self) -> Failure:
        status = self._status or 0
        if status >= 0:
            return Failure(EXIT, str(status), f"the process exited with status {status}", ())
        frame, stack = self._last_stack()
        name = next((one.name for one in signal.Signals if one == -status), f"signal {-status}")
        message = f"the process was killed by {name}"
        return Failure(SIGNAL, f"{name} in {frame}", message, (), frame=frame, traceback=stack)

    def _last_stack(self) -> tuple[str | None, str | None]:
        """The innermost frame and the traceback that the child dumped, without the gate's own."""
        self._stack_dump.seek(0)
        dump = self._stack_dump.read().decode(errors="replace")
        frames: list[traceback.FrameSummary] = []
        for filename, line, function in _DUMPED_FRAME.findall(dump):
            if is_ours(filename):
                break
            frames.insert(0, traceback.FrameSummary(filename, int(line), function))
        if not frames:
            return None, None
        name = frame_name(frames[-1].filename, frames[-1].name)
        return name, "".join(traceback.format_list(frames))


def _fork(body: Callable[[], None]) -> int:
    child.flush_output()  # Or both processes would write what is buffered.
    with warnings.catch_warnings():
        # Python warns that a threaded program's child may deadlock; the watchdog would end it.
        warnings.simplefilter("ignore", DeprecationWarning)
        pid = os.fork()
    if pid:
        return pid
    try:
        body()
    except Exception:
        traceback.print_exc()
        child.flush_output()
    finally:
        os._exit(1)
