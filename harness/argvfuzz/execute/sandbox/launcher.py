"""Starts confined programs for a process that is not confined itself."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from argvfuzz.errors import UserError
from argvfuzz.execute.sandbox import link
from argvfuzz.execute.sandbox.access import Access, access_of, code_of
from argvfuzz.execute.sandbox.confinement import Sandbox, unavailable
from argvfuzz.execute.sandbox.rules import Report, Rules

OUTPUT_LIMIT = 1 << 20
_IMPORT_ROOT = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))
_START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from argvfuzz.execute.sandbox.starter import main; main(*sys.argv[2:])"
)


class Ran(NamedTuple):
    status: int | None  # Minus the signal that ended it. None if its time or output ran over.
    out: bytes
    err: bytes
    report: Report


def command(argv: Sequence[str], rules: Rules) -> list[str]:
    """A command line that runs `argv` confined, with its own streams, folder and variables.

    It ends as the program does; with 126 if it can't start it, and 127 if there is none.
    """
    rules = rules._replace(code=(*rules.code, *code_of(argv[:1])), needs_programs=True)
    return _starter("become", rules, access_of(rules), *argv)


def _starter(job: str, rules: Rules, access: Access, *words: str) -> list[str]:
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

    def start(
        self, argv: Sequence[str], env: Mapping[str, str], cwd: str, descriptors: Mapping[int, int]
    ) -> int:
        """Start a program in a new session, and return its id. Raises OSError.

        `descriptors` maps its numbers to ours; a stream that is left out is /dev/null. The program
        is looked up on the PATH of `env`. Every id is given to `stop` in the end.
        """
        order = "start", list(argv), dict(env), cwd, list(descriptors)
        return int(self._order(order, list(descriptors.values())))

    def stop(self, pid: int) -> int:
        """End a program if it still runs. Returns its status, or minus the signal that ended it."""
        os.kill(pid, signal.SIGKILL)  # The id is its own until it is waited for.
        return int(self._order(("reap", pid), []))

    def run(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        cwd: str,
        *,
        stdin: bytes = b"",
        seconds: float,
        most_output: int = OUTPUT_LIMIT,
    ) -> Ran:
        """Run a program as one input. Raises OSError if it can't be started."""
        self.begin()
        with contextlib.ExitStack() as ours:
            with contextlib.ExitStack() as theirs:
                streams = {0: _holding(stdin, theirs)} if stdin else {}
                outputs = {}
                for number in 1, 2:
                    pipe, streams[number] = os.pipe()
                    ours.callback(os.close, pipe)
                    theirs.callback(os.close, streams[number])
                    outputs[pipe] = bytearray()
                try:
                    pid = self.start(argv, env, cwd, streams)
                except OSError:
                    self.finish()
                    raise
            ended = _collect(pid, outputs, seconds, most_output)
            status = self.stop(pid)
        out, err = (bytes(output[:most_output]) for output in outputs.values())
        return Ran(status if ended else None, out, err, self.finish(reaped=1))

    def _order(self, order: Any, descriptors: Sequence[int]) -> Any:
        link.send(self._orders, order, descriptors)
        result = link.receive(self._orders)[0]
        if isinstance(result, tuple):
            raise OSError(*result)
        return result


def _holding(data: bytes, stack: contextlib.ExitStack) -> int:
    file = os.memfd_create("stdin")
    stack.callback(os.close, file)
    os.pwrite(file, data, 0)
    return file


def _collect(pid: int, outputs: dict[int, bytearray], seconds: float, most: int) -> bool:
    """Read a program's pipes. Returns whether it ended within its time and output."""
    process, events = os.pidfd_open(pid), select.poll()
    for source in (process, *outputs):  # In this order, all that it wrote is seen with its end.
        events.register(source, select.POLLIN)
    deadline = time.monotonic() + seconds
    try:
        while (left := deadline - time.monotonic()) > 0:
            ready = events.poll(left * 1000)
            more = False
            for source, event in ready:
                if source != process and event & select.POLLIN:
                    outputs[source] += (chunk := os.read(source, 1 << 16))
                    more |= len(chunk) == 1 << 16
                    if len(outputs[source]) > most:
                        return False
                elif source != process:
                    events.unregister(source)
            # What it has started may hold the pipes open, so their end is not waited for.
            if not more and any(source == process for source, _ in ready):
                return True
        return False
    finally:
        os.close(process)
