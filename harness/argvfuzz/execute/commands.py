"""Runs a command in a process of its own, confined, in a workspace as it is."""

import contextlib
import os
import signal
from collections.abc import Iterator, Mapping, Sequence

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.sandbox import Sandbox
from argvfuzz.execute.workspace import Workspace
from argvfuzz.inputs.input import Input

_MOST_OUTPUT = 1 << 17


def run_command(
    box: Sandbox,
    workspace: Workspace,
    program: Sequence[str],
    given: Input,
    limits: Limits,
    variables: Mapping[str, str] | None = None,
) -> Outcome:
    """The input's words follow those of `program`. Raises OSError if it can't be started."""
    places = {"HOME": workspace.home, "TMPDIR": workspace.tmp, "PWD": workspace.work}
    env = {**os.environ, **places, **given.env, **(variables or {})}
    workspace.resume()
    with uninterrupted():
        ran = box.run(
            [*program, *given.argv],
            env,
            workspace.work,
            seconds=limits.seconds,
            stdin=given.stdin or b"",
            most_output=_MOST_OUTPUT,
        )
    return Outcome(
        1 if ran.status is None else ran.status,
        ran.out.decode(errors="replace"),
        ran.err.decode(errors="replace"),
        hung=ran.status is None,
        changes=workspace.changes(ran.report).load(),
    )


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """libFuzzer's timer could make a call fail that waits for the sandbox's supervisor."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
