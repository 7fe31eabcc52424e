"""Supervises a process: one group, which can't outlive this process, and one channel of lines."""

import contextlib
import math
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from subprocess import DEVNULL, PIPE
from typing import IO, Any, NamedTuple, Self

from argvfuzz.errors import Cancelled
from argvfuzz.execute.pipes import Pipes
from argvfuzz.execute.processes import SAMPLE_SIGNAL, fork, out_of_reach, tie
from argvfuzz.observe.failure import MEMORY, SIGNAL, TIMEOUT

OUTPUT_LIMIT = 1 << 20

_LOG_KEPT = 1 << 18
_TICK = 0.02
_POLLING_TICK = 0.001  # Where nothing would wake us at its end.
_FAMILY_SECONDS = 0.5

Stream = int | IO[Any]  # As for `subprocess.Popen`.


class NoAnswer(Exception):
    """`check` is TIMEOUT, MEMORY, or SIGNAL for a child that has ended or closed its output."""

    def __init__(self, check: str) -> None:
        self.check = check


class Child:
    """A process and all that it starts. Its stdin and stdout are the channel, stderr the log."""

    def __init__(
        self,
        start: Sequence[str] | Callable[[int, int, int], None],
        env: Mapping[str, str] | None = None,
        cwd: str | os.PathLike[str] | None = None,
        *,
        stdin: Stream = PIPE,
        stdout: Stream = PIPE,
        stderr: Stream = PIPE,
        pass_fds: Sequence[int] = (),
        cancel: threading.Event | None = None,
    ) -> None:
        """Run a command, or else fork and call a function with the three pipes. Raises OSError."""
        self.out = bytearray()  # What has not been taken as an answer.
        self.log = bytearray()  # Its end.
        self._cancel = cancel
        self._status: int | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._exit = -1
        self._family: list[Any] = []
        self._family_due = 0.0
        with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:

            def pipe(reading: bool) -> tuple[int, int]:
                near, far = map(out_of_reach, os.pipe()[:: 1 if reading else -1])
                ours.callback(os.close, near)
                theirs.callback(os.close, far)
                os.set_blocking(near, False)
                return near, far

            streams: list[Any] = [stdin, stdout, stderr]
            requests, outputs = -1, {}
            if stdin == PIPE:
                requests, streams[0] = pipe(reading=False)
            for number, kept in (1, self.out), (2, self.log):
                if streams[number] == PIPE:
                    source, streams[number] = pipe(reading=True)
                    outputs[source] = kept
            lifeline, watched = pipe(reading=False)
            if callable(start):
                self.pid = fork(lambda: start(*streams), ours.close)
            else:
                self._process = subprocess.Popen(
                    start,
                    stdin=streams[0],
                    stdout=streams[1],
                    stderr=streams[2],
                    cwd=cwd,
                    env=env,
                    pass_fds=[watched, *pass_fds],
                    start_new_session=True,
                )
                self.pid = self._process.pid
            ours.push(tie(self.pid, watched, lifeline))
            with contextlib.suppress(AttributeError, OSError):  # Elsewhere its end is polled for.
                self._exit = out_of_reach(os.pidfd_open(self.pid))
                ours.callback(os.close, self._exit)
            self._pipes = Pipes(outputs, self._exit, requests)
            self._resources: contextlib.ExitStack | None = ours.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.end()

    def ask(
        self, request: bytes, seconds: float, *, megabytes: float = 0, longest: float = math.inf
    ) -> bytes:
        """Send the request, if any, and take the next line, or its start if it is too long.

        Raises NoAnswer, after which an empty request goes on waiting, and Cancelled.
        """
        if request:
            self._pipes.send(request)
        out = self.out
        self._watch(lambda: b"\n" in out or len(out) > longest, seconds, megabytes, answers=True)
        line = bytes(out[: out.find(b"\n") + 1 or None])
        del out[: len(line)]
        return line

    def wait(self, seconds: float = math.inf, most_output: float = math.inf) -> int | None:
        """Its status, or minus its signal. None if it runs on past the time or the output."""
        with contextlib.suppress(NoAnswer):
            self._watch(lambda: len(self.out) > most_output, seconds)
        return self._poll()

    def cpu_seconds(self) -> float:
        return sum(self._measure(lambda process: sum(process.cpu_times()[:4])))

    def sample_stacks(self, count: int) -> None:
        """Have a Python child log its stack. Only after the verdict: this cuts a sleep short."""
        self.log.clear()
        for _ in range(count):
            if self._poll() is None:
                os.kill(self.pid, SAMPLE_SIGNAL)
                self.wait(0.01)
        for _ in range(50):  # It may not have had a turn yet, or be waiting for fresh memory.
            if not self.log:
                self.wait(_TICK)

    def end(self) -> None:
        resources, self._resources = self._resources, None
        if resources is None:
            return
        with resources:
            running = self._poll() is None
            # It may have left its group. A sandbox may refuse signals, and so does macOS for a
            # group whose members are all dead.
            for target in (-self.pid, self.pid) if running else (-self.pid,):
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.kill(target, signal.SIGKILL)
                    running = running and target != self.pid
            self._poll(block=not running)
            self._pipes.wait(0)
            self._pipes = Pipes({})

    def _watch(
        self, done: Callable[[], bool], seconds: float, megabytes: float = 0, answers: bool = False
    ) -> None:
        pipes, deadline = self._pipes, time.monotonic() + seconds

        def is_closed() -> bool:
            return answers and not any(kept is self.out for kept in pipes.outputs.values())

        while not done():
            pipes.ended |= self._exit < 0 and self._poll() is not None
            tick = _TICK if self._exit >= 0 or pipes.outputs else _POLLING_TICK
            pipes.wait(min(deadline - time.monotonic(), tick), lambda: done() or is_closed())
            del self.log[:-_LOG_KEPT]
            if done():
                return
            if pipes.ended or is_closed():
                raise NoAnswer(SIGNAL)
            if time.monotonic() >= deadline:
                raise NoAnswer(TIMEOUT)
            if self._cancel and self._cancel.is_set():
                raise Cancelled
            if megabytes and max(self._measure(_megabytes)) > megabytes:
                raise NoAnswer(MEMORY)

    def _poll(self, block: bool = False) -> int | None:
        if self._status is None and self._process:
            self._status = self._process.wait() if block else self._process.poll()
        elif self._status is None:
            pid, status = os.waitpid(self.pid, 0 if block else os.WNOHANG)
            self._status = os.waitstatus_to_exitcode(status) if pid else None
        return self._status

    def _measure(self, figure: Callable[[Any], float]) -> list[float]:
        """A figure of each of its processes."""
        import psutil

        figures, now = [0.0], time.monotonic()
        with contextlib.suppress(psutil.Error):
            if now > self._family_due:  # The search reads every process of the machine.
                first, self._family_due = psutil.Process(self.pid), now + _FAMILY_SECONDS
                self._family = [first, *first.children(recursive=True)]
        for each in self._family:
            with contextlib.suppress(psutil.Error):
                figures.append(figure(each))
        return figures


def _megabytes(process: Any) -> float:
    return float(process.memory_info().rss / 2**20)


class Ended(NamedTuple):
    status: int | None  # Minus the signal that ended it. None if its time or output ran over.
    out: bytes
    err: bytes  # Its end.


def run(
    argv: Sequence[str],
    env: Mapping[str, str] | None = None,
    cwd: str | os.PathLike[str] | None = None,
    *,
    stdin: bytes = b"",
    stderr: Stream = PIPE,
    seconds: float = math.inf,
    most_output: int = OUTPUT_LIMIT,
    cancel: threading.Event | None = None,
) -> Ended:
    """Run a program to its end, and end what it has started. Raises OSError and Cancelled."""
    with contextlib.ExitStack() as stack:
        source: Stream = DEVNULL
        if stdin:
            import tempfile

            source = stack.enter_context(tempfile.TemporaryFile(buffering=0))
            os.pwrite(source.fileno(), stdin, 0)
        with Child(argv, env, cwd, stdin=source, stderr=stderr, cancel=cancel) as child:
            status = child.wait(seconds, most_output)
    flooded = len(child.out) > most_output
    return Ended(None if flooded else status, bytes(child.out[:most_output]), bytes(child.log))
