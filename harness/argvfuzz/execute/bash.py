"""Runs a shell string with real bash in the sandbox, with a stub in place of every program."""

import os
import shlex
import shutil
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.workspace import Workspace

# These do little but start a command, so they are real, and what they start is seen.
WRAPPERS = frozenset(
    ["bash", "dash", "env", "find", "nice", "nohup", "setsid", "sh", "stdbuf", "timeout", "xargs"]
)

_SYSTEM_PATH = "/usr/bin:/bin"
_OWN_VARIABLES = ("OLDPWD", "PWD", "SHLVL", "_")
_NOT_FOUND = "BASH_FUNC_command_not_found_handle%%"


class StartedProgram(NamedTuple):
    argv: tuple[str, ...]  # With the program as it was written.
    env: Mapping[str, str]  # The variables that the string has added or changed.


class BashTrace(NamedTuple):
    """What bash did or tried. Builtins such as `echo` start nothing."""

    started: tuple[StartedProgram, ...]  # In order, each once.
    writes: tuple[str, ...]  # Relative if they are in the working folder, which starts empty.
    complete: bool  # False if the run was cut short.


def unavailable() -> str | None:
    """Why no string can be run here, or nothing if one can."""
    if not shutil.which("bash", path=_SYSTEM_PATH):
        return "bash is not installed"
    box = sandbox.current()
    return None if box is not None and box.supervised else sandbox.unsupervised()


class Bash:
    """A stub prints nothing and ends with the status asked for.

    A program that is named by a path is noted and refused, so it always fails. `programs` are the
    names that wrappers and `sh` find; bash itself finds a stub for any name.
    """

    def __init__(
        self, scratch: str, programs: Iterable[str], wrappers: Iterable[str] = WRAPPERS
    ) -> None:
        """In a confined process, call `run` between its inputs. Elsewhere this makes a sandbox."""
        if reason := unavailable():
            raise UserError(f"Can't run shell strings with bash: {reason}.")
        os.makedirs(parent := os.path.join(scratch, "bash"), exist_ok=True)
        self._workspace = Workspace(parent)
        self._work, self._stubs = self._workspace.work, f"{self._workspace.root}/stubs"
        found = {name: shutil.which(name, path=_SYSTEM_PATH) for name in wrappers}
        self._real = {name: os.path.realpath(path) for name, path in found.items() if path}
        self._make_stubs(programs)
        self._box = sandbox.current() or sandbox.Launcher(sandbox.Rules(parent))

    def close(self) -> None:
        if isinstance(self._box, sandbox.Launcher):
            self._box.close()

    def run(self, script: str, *, status: int = 0, seconds: float = 5.0) -> BashTrace:
        """With `status` 1 the stubs fail, which runs what follows `||`."""
        stub = f"{self._stubs}/{status}"
        env = {
            "PATH": f"{stub}.bin",
            "HOME": self._work,
            "TMPDIR": self._work,
            "LANG": "C.UTF-8",
            _NOT_FOUND: f'() {{ exec -a "$1" {shlex.quote(stub)} "${{@:2}}"; }}',
        }
        self._workspace.reset()
        try:
            ran = self._box.run(
                ["bash", "--norc", "-c", "--", script],
                env,
                self._work,
                seconds=seconds,
                most_output=0,
                only=[stub, *self._real.values()],
                waits_for_all=True,
            )
        except OSError:  # No program can be given a NUL, or so long a word.
            return BashTrace((), (), complete=False)
        report = ran.report
        self._workspace.changes(report)
        started = [_started(note, env) for note in report.notes if note.argv][1:]
        written = [note.subject for note in report.notes if note.act == "write"]
        writes = [path.removeprefix(f"{self._work}/") for path in written]
        return BashTrace(
            tuple(started),
            tuple(path for path in writes if not os.path.basename(path).startswith("sh-thd")),
            ran.status is not None and report.complete and not report.exceeded,
        )

    def _make_stubs(self, programs: Iterable[str]) -> None:
        self._workspace.reset()
        os.mkdir(self._stubs)
        names = set(programs)
        for status in 0, 1:
            stub = f"{self._stubs}/{status}"
            with open(os.open(stub, os.O_WRONLY | os.O_CREAT, 0o700), "w") as file:
                file.write(f"#!/bin/sh\nexit {status}\n")
            os.mkdir(f"{stub}.bin")
            for name, path in (dict.fromkeys(names, stub) | self._real).items():
                os.symlink(path, f"{stub}.bin/{name}")
        self._workspace.adopt()


def _started(note: sandbox.Note, given: Mapping[str, str]) -> StartedProgram:
    pairs = (entry.partition("=") for entry in note.env)
    changed = {name: value for name, _, value in pairs if given.get(name) != value}
    for name in (*_OWN_VARIABLES, _NOT_FOUND):
        changed.pop(name, None)
    return StartedProgram(note.argv, changed)
