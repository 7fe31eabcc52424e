"""The far side of a Checker that gets each fresh process by a fork, made before any target loads.

To import argvfuzz takes most of a start, and each finding needs two starts or more.
"""

import gc
import itertools
import mmap
import os
import signal
import sys
from collections.abc import Iterator
from posix import _exit  # A target replaces the one in `os`.
from typing import Any

from argvfuzz import compiled
from argvfuzz.execute.channel import serve
from argvfuzz.execute.processes import SAMPLE_SIGNAL, end_as
from argvfuzz.triage import serving

LEAVE = False  # In place of an input, it ends a fork. It is also the answer.

_SIGNALS = {signal.SIGCHLD, SAMPLE_SIGNAL}


def answers(requests: Iterator[Any]) -> Iterator[object]:
    """If a fork ends without having been asked to leave, this process ends alike."""
    compiled.activate()
    from argvfuzz.execute.workspace import empty
    from argvfuzz.targets.opening import import_parts
    from argvfuzz.targets.spec import Spec

    has_left = mmap.mmap(-1, 1)
    for opening in requests:
        import_parts(Spec.from_json(opening, "/").kind, searching=False)
        gc.freeze()
        has_left[0] = False
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
        child = os.fork()
        status = _wait(child) if child else None
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if status is None:
            asked = itertools.takewhile(lambda it: it != LEAVE, requests)
            yield from serving.answers(itertools.chain([opening], asked))
            has_left[0] = True
            _exit(0)
        if not has_left[0]:
            end_as(status)
        empty(sys.argv[1])
        yield LEAVE


def _wait(child: int) -> int:
    """Pass on each request for a stack. The sandbox has ended all that the child started."""
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        if signal.sigwait(_SIGNALS) == SAMPLE_SIGNAL:
            os.kill(child, SAMPLE_SIGNAL)
    return os.waitstatus_to_exitcode(ended[1])


if __name__ == "__main__":
    serve(answers)
