"""A program that is spoken to in lines, with a deadline on every exchange."""

import contextlib
import ctypes
import os
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LONGEST_REPLY = 4096

_STDERR_KEPT = 1500
_SET_DEATH_SIGNAL = 1
_TICK = 0.05


class Child:
    """It stays in this process's group, which the supervisor ends as a whole."""

    def __init__(self, command: list[str], folder: str) -> None:
        # Before Linux 6.12 the sandbox refuses every signal, but the end of the thread that
        # started a program can still kill it.
        self._parent = ThreadPoolExecutor(1)
        self._process = process = self._parent.submit(_start, command, folder).result()
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._pipes = (process.stdin, process.stdout, process.stderr)
        self._in, self._out, self._errors = (pipe.fileno() for pipe in self._pipes)
        for pipe in self._pipes:
            os.set_blocking(pipe.fileno(), False)
        self._watched = [self._out, self._errors]
        self.stderr = b""  # Its end.
        self.reply = b""

    def exchange(self, request: bytes, patience: float) -> None:
        """Read into `reply` until a line ends or is too long. Raises TimeoutError or EOFError."""
        deadline = time.monotonic() + patience
        self.reply = self.stderr = b""
        while b"\n" not in self.reply and len(self.reply) <= LONGEST_REPLY:
            try:
                request = request[os.write(self._in, request) :] if request else b""
            except BlockingIOError:
                pass
            except BrokenPipeError:
                request = b""
            late, ended = time.monotonic() > deadline, self._process.poll() is not None
            writing = [self._in] if request else []
            ready = select.select(self._watched, writing, [], 0 if late or ended else _TICK)[0]
            if self._errors in ready:
                self._read_stderr()
            if self._out in ready:
                if not (chunk := os.read(self._out, LONGEST_REPLY)):
                    raise EOFError
                self.reply += chunk
            elif ended:  # What it has started may hold its stdout open.
                raise EOFError
            elif late:
                raise TimeoutError

    def status(self) -> int | None:
        """How it ended, once its output has."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        return self._process.returncode

    def end(self) -> None:
        if self._process.poll() is None:
            for pid in _family(self._process.pid):
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.kill(pid, signal.SIGKILL)
        self._parent.shutdown()
        self.status()
        self._read_stderr()
        for pipe in self._pipes:
            pipe.close()

    def _read_stderr(self) -> None:
        with contextlib.suppress(BlockingIOError):
            chunk = os.read(self._errors, 1 << 16)
            self.stderr = (self.stderr + chunk)[-_STDERR_KEPT:]
            if not chunk:
                self._watched = [self._out]


def _start(command: list[str], folder: str) -> subprocess.Popen[bytes]:
    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
    return subprocess.Popen(
        command,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=folder,
        preexec_fn=prctl and (lambda: prctl(_SET_DEATH_SIGNAL, signal.SIGKILL)),
    )


def _family(pid: int) -> list[int]:
    """A process and its descendants, parents first."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            parents[int(stat.parent.name)] = int(stat.read_bytes().rpartition(b")")[2].split()[1])
    family = [pid]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return family
