"""Starts the processes that run a target, so that none outlives the process that started it."""

import contextlib
import fcntl
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

# Asks for a stack. Its default action is nothing, so it can't kill a target that resets handlers.
SAMPLE_SIGNAL = signal.SIGURG

# Hashing is fixed so that a run repeats, and words are UTF-8 whatever the locale.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}


def python_module(module: str) -> list[str]:
    """A command that runs one of our modules, with the current folder off the import path."""
    return [sys.executable, "-P", "-m", module]


def out_of_reach(descriptor: int) -> int:
    """Move a descriptor high: some programs take a fuzzed word such as "3" for one."""
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, 200)
    os.close(descriptor)
    return moved


class Group:
    """A process and all that it starts."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        pass_fds: Sequence[int] = (),
        **options: Any,
    ) -> None:
        watched, self._lifeline = os.pipe()
        watched = out_of_reach(watched)
        self.process = subprocess.Popen(
            command,
            env={**os.environ, **_ENVIRONMENT, **environment},
            stdin=subprocess.DEVNULL,
            pass_fds=(watched, *pass_fds),
            start_new_session=True,
            **{"stdout": subprocess.DEVNULL, **options},
        )
        # When the lifeline closes, however this process ends, the kernel signals the whole group.
        # That needs no thread in the child, and reaches one that hangs in C.
        with contextlib.suppress(ProcessLookupError):
            fcntl.fcntl(watched, fcntl.F_SETOWN, -self.process.pid)
        if hasattr(fcntl, "F_SETSIG"):
            fcntl.fcntl(watched, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(watched, fcntl.F_SETFL, os.O_ASYNC)
        os.close(watched)

    def end(self) -> None:
        if self._lifeline < 0:
            return
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._lifeline)
        self._lifeline = -1

    def resident_mb(self) -> float:
        """The memory of the largest of its processes."""
        import psutil

        sizes = [0]
        with contextlib.suppress(psutil.Error):
            first = psutil.Process(self.process.pid)
            for each in (first, *first.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    sizes.append(each.memory_info().rss)
        return max(sizes) / 2**20
