"""Starts confined programs for a process that is not confined itself."""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Self

from argvfuzz.errors import UserError
from argvfuzz.execute.sandbox import link
from argvfuzz.execute.sandbox.access import AllowedPaths, access_of, code_of
from argvfuzz.execute.sandbox.confinement import unavailable
from argvfuzz.execute.sandbox.handle import Sandbox
from argvfuzz.execute.sandbox.rules import Rules

_IMPORT_ROOT = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))
_START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from argvfuzz.execute.sandbox.starter import main; main(*sys.argv[2:])"
)


def command(argv: Sequence[str], rules: Rules) -> list[str]:
    """A command line that runs `argv` confined, with its own streams, folder and variables.

    It ends as the program does; with 126 if it can't start it, and 127 if there is none.
    """
    rules = rules._replace(code=(*rules.code, *code_of(argv[:1])), needs_programs=True)
    return _starter("become", rules, access_of(rules), *argv)


def entrance() -> list[str]:
    """The words that a script or a person puts before `FOLDER [READABLE...] -- COMMAND...`."""
    return [sys.executable, "-P", "-m", __package__]


def _starter(job: str, rules: Rules, access: AllowedPaths, *words: str) -> list[str]:
    """The starter has no site packages and may be in another folder, so it is told the paths."""
    settings = json.dumps([rules, access])
    return [sys.executable, "-I", "-S", "-c", _START, _IMPORT_ROOT, job, settings, *words]


class Launcher(Sandbox):
    """One sandbox for many programs. They are started from inside it, at the cost of a spawn."""

    def __init__(self, rules: Rules) -> None:
        if reason := unavailable():
            raise UserError(f"Can't confine the program: {reason}.")
        rules = rules._replace(needs_programs=True)
        page, (ours, supervisors) = link.new_page(), socket.socketpair()
        super().__init__(rules, access_of(rules), link.numbers(page), ours)
        self._orders, starters = socket.socketpair()
        passed = [page, ours.fileno(), supervisors.fileno(), starters.fileno()]
        with supervisors, starters:
            self._starter = subprocess.Popen(
                _starter("serve", rules, self.access, *map(str, passed)),
                env={},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=passed,
                start_new_session=True,
            )
        os.close(page)
        if problem := link.receive(self._orders)[0]:
            self.close()
            raise UserError(problem)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End all that is in the sandbox. The end of this process does that too."""
        self._orders.close()
        self._channel.close()
        self._starter.wait()
        while self._terminal_ends:
            os.close(self._terminal_ends.pop())

    def start(
        self, argv: Sequence[str], env: Mapping[str, str], cwd: str, descriptors: Mapping[int, int]
    ) -> int:
        order = "start", list(argv), dict(env), cwd, list(descriptors)
        return int(self._order(order, list(descriptors.values())))

    def _reap(self, pid: int) -> int:
        return int(self._order(("reap", pid), []))

    def _order(self, order: Any, descriptors: Sequence[int]) -> Any:
        link.send(self._orders, order, descriptors)
        result = link.receive(self._orders)[0]
        if isinstance(result, tuple):
            raise OSError(*result)
        return result
