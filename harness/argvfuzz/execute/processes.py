"""How the fuzzer's processes are started, and tied to the one that starts them."""

import contextlib
import fcntl
import os
import re
import resource
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from posix import _exit  # A target replaces the one in `os`.
from typing import NoReturn

from argvfuzz.execute.variables import inherited

# Asks for a stack. Its default action is nothing, so it can't kill a target that resets handlers.
SAMPLE_SIGNAL = signal.SIGURG

# Hashing is fixed so that a run repeats, and words are UTF-8 whatever the locale.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONBREAKPOINT": "0"}
_HAS_ARGV0 = [2, 33]  # The first glibc whose loader has that option.


def python_module(module: str, variables: Mapping[str, str] | None = None) -> list[str]:
    """A command that runs one of our modules, with the current folder off the import path."""
    is_sanitized = "asan" in (variables or {}).get("LD_PRELOAD", "")
    return [*(_clear_of_the_sanitizer() if is_sanitized else [sys.executable]), "-P", "-m", module]


def _clear_of_the_sanitizer() -> list[str]:
    """Where `vm.mmap_rnd_bits` is 32, the kernel puts one Python in four where Atheris's sanitizer
    then puts its heap. Started by the loader, it lies among the libraries, which are far above.
    """
    import platform

    library, version = platform.libc_ver()
    with open("/proc/self/maps", errors="surrogateescape") as maps:
        loader = re.search(r"(?m)/.*/ld-linux[^/]*\.so\.\d$", maps.read())
    if not loader or library != "glibc" or [*map(int, version.split(".")[:2])] < _HAS_ARGV0:
        return [sys.executable]
    # Python finds its libraries by its real path, and its virtual environment by its name.
    return [loader[0], "--argv0", sys.executable, os.path.realpath(sys.executable)]


def python_environment(more: Mapping[str, str] | None = None) -> dict[str, str]:
    """The variables of such a command. It may run a target, so it gets few of the user's."""
    return {**inherited(), **_ENVIRONMENT, **(more or {})}


def out_of_reach(descriptor: int, lowest: int = 200) -> int:
    """Move a descriptor high: some programs take a fuzzed word such as "3" for one."""
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, lowest)
    os.close(descriptor)
    return moved


def fork(body: Callable[[], object], prepare: Callable[[], object]) -> int:
    """Call both functions in a new process and session, and return its id."""
    flush_output()  # Or both processes would write what is buffered.
    # Python warns that a threaded program's child may deadlock; its supervisor would end it.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()
    if pid:
        return pid
    try:
        os.setsid()
        prepare()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        body()
    except Exception:
        traceback.print_exc()
        flush_output()
    finally:
        _exit(1)


def end_as(status: int) -> NoReturn:
    """End as a child has: with its status, or by minus its signal."""
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [-status])
        os.kill(os.getpid(), -status)
    _exit(status)


def tie(group: int, watched: int, lifeline: int) -> contextlib.ExitStack:
    """Have a group killed when a pipe's writing end closes, however this process ends."""
    undo = contextlib.ExitStack()
    if hasattr(fcntl, "F_SETSIG"):
        # This needs no thread in the child, and reaches one that hangs in C. In the sandbox it is
        # refused, and the sandbox's supervisor does the job.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            fcntl.fcntl(watched, fcntl.F_SETOWN, -group)
            fcntl.fcntl(watched, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(watched, fcntl.F_SETFL, os.O_ASYNC)
        return undo

    def guard() -> None:
        os.dup2(watched, 0)
        os.closerange(1, max(lifeline + 1, 256))
        os.read(0, 1)
        os.killpg(group, signal.SIGKILL)

    pid = fork(guard, bool)
    undo.callback(os.waitpid, pid, 0)
    undo.callback(os.kill, pid, signal.SIGKILL)
    return undo


def flush_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError, OSError, ValueError):
            stream.flush()
