"""The forked side of the gate: judges inputs, and shows its parent which one it is at."""

import faulthandler
import os
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection
from typing import IO, Any, NamedTuple

from argvfuzz.errors import UserError
from argvfuzz.observe.failure import Failure

Judge = Callable[[Any], list[Failure]]

# Slots of the memory that child and parent share.
INDEX, STARTED = 0, 1


class Verdict(NamedTuple):
    """How many inputs of a batch passed, and what is wrong with the next one, if there is one."""

    passed: int
    failures: list[Failure]


def serve(
    opened: AbstractContextManager[Judge],
    requests: Connection,
    replies: Connection,
    progress: "memoryview[float]",
    stack_dump: IO[bytes],
) -> None:
    """Answer each batch with a Verdict, until the parent sends None."""
    _prepare(stack_dump)
    try:
        with opened as judge:
            while (batch := requests.recv()) is not None:
                verdict = _first_failure(judge, batch, progress)
                flush_output()
                replies.send(verdict)
    except UserError as error:
        replies.send(UserError(str(error)))
    else:
        replies.send(None)


def guard(lifeline: Connection) -> None:
    """Kill this process group when the parent is gone, however it went."""
    os.setpgid(0, 0)
    os.dup2(lifeline.fileno(), 0)
    os.closerange(1, 256)
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


def flush_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()


def _prepare(stack_dump: IO[bytes]) -> None:
    # The terminal stops a background process group that reads from it.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    faulthandler.enable(stack_dump, all_threads=False)
    faulthandler.register(signal.SIGTERM, stack_dump, all_threads=False, chain=True)


def _first_failure(judge: Judge, batch: list[Any], progress: "memoryview[float]") -> Verdict:
    for index, item in enumerate(batch):
        # The parent reads these in the other order, so it never pairs an input with an old time.
        progress[STARTED] = time.monotonic()
        progress[INDEX] = index
        if failures := judge(item):
            return Verdict(index, failures)
    return Verdict(len(batch), [])
