"""Runs one input for a person to watch: with the target's output, and under the debugger."""

import codecs
import contextlib
import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from posix import _exit  # A target replaces the one in `os`.
from typing import TYPE_CHECKING, TextIO

from argvfuzz import compiled
from argvfuzz.execute.child import Child
from argvfuzz.execute.processes import out_of_reach, python_environment, python_module
from argvfuzz.execute.variables import passed

if TYPE_CHECKING:
    from pdb import Pdb

    from argvfuzz.inputs.input import Input
    from argvfuzz.targets.spec import Spec

_NO_TIMEOUT = 1e8
_STARTING_SECONDS = 60


def watch(
    spec: "Spec", given: "Input", build: Mapping[str, str], debug: bool, show: Callable[[str], None]
) -> None:
    """Give `show` what the target and its debugger, pdb or gdb, write. That reads our stdin."""
    from argvfuzz.inputs.codec import encode_input
    from argvfuzz.targets.settings import ENV

    deadline = math.inf if debug else time.monotonic() + _STARTING_SECONDS + spec.timeout
    secrets, decoder = spec.secrets, codecs.getincrementaldecoder("utf-8")("surrogateescape")
    with (
        tempfile.TemporaryDirectory(prefix="argvfuzz-", ignore_cleanup_errors=True) as scratch,
        tempfile.NamedTemporaryFile("w") as job,
    ):
        json.dump([spec.as_json("/"), encode_input(given).hex(), debug], job)
        job.flush()
        command = [*python_module(__name__), job.name, scratch]
        environment = python_environment({**passed(spec[ENV]), **build})
        stdin = 0 if debug else subprocess.DEVNULL
        with Child(command, environment, stdin=stdin, stderr=subprocess.STDOUT) as child:
            running = True
            while running:
                try:
                    running = child.wait(0.05) is None and time.monotonic() < deadline
                except KeyboardInterrupt:
                    if not debug or spec.kind.debugger != "gdb":
                        raise
                    _interrupt_gdb(child.pid)
                show(decoder.decode(secrets.hide(bytes(child.out))))
                child.out.clear()


def _interrupt_gdb(pid: int) -> None:
    """It is in a session of its own, which the terminal's Ctrl-C doesn't reach."""
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            if process.name() == "gdb":
                process.send_signal(signal.SIGINT)


def _run(job_file: str, scratch: str, commands: TextIO, screen: TextIO) -> None:
    compiled.activate()
    from argvfuzz.inputs.codec import decode_input
    from argvfuzz.observe import identity
    from argvfuzz.observe.instruments import Instruments
    from argvfuzz.targets.opening import open_target
    from argvfuzz.targets.spec import Spec

    class Showing(Instruments):
        def show(self, ending: object, out: str, err: str, refusals: object) -> None:
            screen.write(out + err)

    def debugger() -> "Pdb":
        from pdb import Pdb

        return Pdb(stdin=commands, stdout=screen, nosigint=True, readrc=False)

    with open(job_file) as file:
        settings, data, debug = json.load(file)
    spec = Spec.from_json(settings, "/")
    given = decode_input(bytes.fromhex(data))
    if debug and spec.kind.debugger == "gdb":
        alone = open_target(spec.replace(against=None), Instruments(), scratch)
        return _under_gdb(alone, given, commands, screen)
    if debug:
        sys.breakpointhook = lambda *_, **__: debugger().set_trace(sys._getframe(1))
        spec = spec.replace(timeout=_NO_TIMEOUT)  # Time at a breakpoint is no hang.
    errors: list[BaseException] = []
    identity.watchers.append(errors.append)
    target = open_target(spec, Showing(), scratch)
    failures = target.failures(given)
    error = errors[-1] if errors and failures else None
    if debug and error is not None and type(error).__name__ != "BdbQuit":
        session = debugger()
        session.reset()
        session.interaction(None, error.__traceback__)
    elif debug and failures and error is None:
        print("It did not end in an exception, so there is no frame to stop in.", file=screen)
    return None


def _under_gdb(target: object, given: "Input", commands: TextIO, screen: TextIO) -> None:
    from argvfuzz.execute.executable.running import Running
    from argvfuzz.targets.pipeline import Pipeline

    assert isinstance(target, Pipeline)
    assert isinstance(target.executor, Running)
    target.executor.debug(given, target.timeouts.full_limits, (commands.fileno(), screen.fileno()))


def main(job_file: str, scratch: str) -> None:
    commands = open(out_of_reach(os.dup(0)))  # noqa: SIM115
    screen = open(out_of_reach(os.dup(1)), "w", buffering=1, errors="surrogateescape")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _run(job_file, scratch, commands, screen)
    for stream in (screen, sys.stdout):
        stream.flush()
    _exit(0)  # The target's threads and exit handlers are not waited for.


if __name__ == "__main__":
    main(*sys.argv[1:])
