"""The processes that a program starts, and what they say on stderr."""

import _posixsubprocess
import contextlib
import fcntl
import os
import re
import signal
import sys
from collections.abc import Iterator
from multiprocessing import context, current_process
from typing import Any

from argvfuzz.execute.processes import out_of_reach
from argvfuzz.execute.python.interpreters import is_python_script
from argvfuzz.execute.sandbox import Report
from argvfuzz.observe.audit import STARTS, listen
from argvfuzz.observe.identity import logged_stack
from argvfuzz.observe.sources import is_harness, is_own
from argvfuzz.observe.stacks import Frame
from argvfuzz.observe.tracebacks import printed_errors, stack_of

# The signals of a crash, as `faulthandler` names them.
CRASHES = {
    "Segmentation fault": signal.SIGSEGV,
    "Aborted": signal.SIGABRT,
    "Bus error": signal.SIGBUS,
    "Floating": signal.SIGFPE,
    "Illegal instruction": signal.SIGILL,
}

_OWN_STACK = r"(?:Stack|Current thread) .*\n(?:  File .*\n)+"
_FATAL = re.compile(rf"Fatal Python error: ({'|'.join(CRASHES)}).*\n\n(?:.*\n)*?{_OWN_STACK}")
_MOST_KEPT = 1 << 17
_LONGEST_TMP = 75  # A socket's path has 107 bytes, of which `multiprocessing` takes 32.
_PIPE_SIZE = 1 << 20
_OUTERMOST = ("<module>", "_bootstrap", "_bootstrap_inner", "_run_module_as_main")
_fork_exec = _posixsubprocess.fork_exec


def _prepare_workers(tmp: str, folder: str) -> None:
    """Let the workers of `multiprocessing` start in the sandbox, and tell where they crash."""
    # A fork server would not outlive its input. A spawned worker is as fresh, and needs none.
    context.ForkServerProcess._Popen = vars(context.SpawnProcess)["_Popen"]  # type: ignore[method-assign]
    sys._xoptions["faulthandler"] = True  # A spawned interpreter is given these.
    if len(os.fsencode(tmp)) > _LONGEST_TMP:
        opened = out_of_reach(os.open(folder, os.O_PATH))
        vars(current_process())["_config"]["tempdir"] = f"/proc/{os.getpid()}/fd/{opened}"


def audited_fork_exec(*arguments: Any) -> int:
    """Before Python 3.14, `multiprocessing` starts an interpreter without an audit event."""
    sys.audit(STARTS[-1], arguments[0])
    return _fork_exec(*arguments)


class Children:
    def __init__(self, package: str, tmp: str, folder: str) -> None:
        """`tmp` is the program's temporary folder, and `folder` lasts from input to input."""
        self.commands: list[str] = []  # One for each start during this input.
        self.forked = False  # One of them is a fork, in which Python goes on.
        self._package = package
        self._active = False
        self._said = bytearray()
        self._source, self._sink = map(out_of_reach, os.pipe())
        os.set_blocking(self._source, False)
        with contextlib.suppress(AttributeError, OSError):
            fcntl.fcntl(self._sink, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
        listen(STARTS, self._on_start)
        _prepare_workers(tmp, folder)

    def start(self) -> None:
        self.commands, self.forked, self._active = [], False, True

    def finish(self) -> str:
        """What they said. The caller gives this process its own stderr back."""
        self._active = False
        self.drain()
        said, self._said = self._said, bytearray()
        return said.decode(errors="replace")

    def drain(self) -> None:
        if self.commands:
            with contextlib.suppress(BlockingIOError):
                self._said += os.read(self._source, _PIPE_SIZE)
            del self._said[:-_MOST_KEPT]

    def ran_python(self, report: Report) -> bool:
        """Otherwise a traceback among what they said is only text, such as an old log."""
        programs = [note.subject for note in report.notes if note.act == "program"]
        names = map(os.path.basename, programs)
        started = any(it.startswith("python") for it in names) or any(
            map(is_python_script, programs)
        )
        return self.forked or started or not report.complete

    def errors(self, said: str) -> Iterator[BaseException]:
        """Those that ended one of them, in the program's own code."""
        for error in printed_errors(said):
            *_, first = stack = stack_of(error)
            fatal = first.function in _OUTERMOST or is_harness(first.file)
            if fatal and any(is_own(frame.file, self._package) for frame in stack):
                yield error

    def crash(self, said: str) -> tuple[int, tuple[Frame, ...]] | None:
        """The signal and the stack that a fork or a worker of the program has logged."""
        found = _FATAL.search(said)
        stack = logged_stack(found[0]) if found else []
        return (CRASHES[found[1]], tuple(stack)) if found and stack else None

    def _on_start(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._active:
            if not self.commands:  # Until now it has carried libFuzzer's reports.
                os.dup2(self._sink, 2)
            self.forked |= event.startswith("os.fork")
            words = arguments[min(1, len(arguments) - 1)] if arguments else ""
            many = isinstance(words, list | tuple)
            self.commands.append(" ".join(map(str, words)) if many else str(words))
