"""Runs inputs in a forked child, and outlives whatever they do to it.

Inputs travel in batches. The child notes in shared memory which one it is at and since when, so
watching it costs no system call for an input that passes.
"""

import functools
import math
import mmap
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from typing import Any, NamedTuple, Self

from argvfuzz.execute.channel import exchange, serve_on
from argvfuzz.execute.child import Child, NoAnswer
from argvfuzz.execute.processes import flush_output
from argvfuzz.observe.failure import SIGNAL, TIMEOUT, Failure
from argvfuzz.observe.identity import died, stopped

BUDGET = "budget"
EXIT = "exit"

_TICK = 0.02
_SECONDS_TO_CLEAN_UP = 5.0
_NO_MORE: Any = False
_INDEX, _STARTED = 0, 1  # Slots of the memory that child and parent share.

CaseJudge = Callable[[Any], list[Failure]]


class BatchResult(NamedTuple):
    """How many inputs of a batch passed, and what is wrong with the next one, if there is one."""

    passed: int
    failures: list[Failure]


class BatchRunner:
    """Keeps one child between calls, and forks another when an input has cost it its life."""

    def __init__(
        self, open_judge: Callable[[], AbstractContextManager[CaseJudge]], timeout: float
    ) -> None:
        self._open_judge = open_judge
        self._timeout = timeout
        self._progress = memoryview(mmap.mmap(-1, 16)).cast("d")
        self._child: Child | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.retire()

    def run(self, batch: Sequence[bytes], deadline: float) -> BatchResult:
        """Judge inputs up to the first that fails, or the one that is running at the deadline."""
        if time.monotonic() >= deadline:
            return BatchResult(0, [Failure(BUDGET, "", "", ())])
        child = self._child or Child(functools.partial(serve_on, self._verdicts))
        self._child = None
        try:
            return self._ask(child, [data.hex() for data in batch], deadline)
        finally:
            if self._child is None:
                child.end()

    def retire(self) -> None:
        """End the child, so that the next input meets nothing that earlier ones left behind."""
        child, self._child = self._child, None
        if child:
            with child, suppress(NoAnswer):
                exchange(child, _NO_MORE, _SECONDS_TO_CLEAN_UP)

    def _ask(self, child: Child, request: list[str] | None, deadline: float) -> BatchResult:
        progress = self._progress
        progress[_INDEX], progress[_STARTED] = 0, math.inf
        while True:
            index, due = int(progress[_INDEX]), progress[_STARTED] + self._timeout
            left = min(due, deadline) - time.monotonic()
            try:
                passed, failures = exchange(child, request, min(left, _TICK))
            except NoAnswer as silence:
                request = None
                if silence.check == SIGNAL and (status := child.wait(_TICK)) is not None:
                    failure = died(status, child.log)
                    check = EXIT if status >= 0 else SIGNAL
                    return BatchResult(int(progress[_INDEX]), [replace(failure, check=check)])
                if left <= 0:
                    return BatchResult(index, [self._stop(child, due <= deadline)])
                continue
            self._child = child
            return BatchResult(passed, [*map(Failure.from_json, failures)])

    def _stop(self, child: Child, overdue: bool) -> Failure:
        """One look at a stuck child shows where it is by chance, so that is not its place."""
        child.sample_stacks(1)
        cause = (TIMEOUT, f"no result after {self._timeout:g} s") if overdue else (BUDGET, "")
        return replace(stopped(*cause, child.log), place="")

    def _verdicts(self, requests: Iterator[list[str]]) -> Iterator[object]:
        """In the child: answer each batch, until the parent sends `_NO_MORE`."""
        with self._open_judge() as judge:
            while (batch := next(requests)) is not _NO_MORE:
                passed, failures = self._first_failure(judge, [*map(bytes.fromhex, batch)])
                flush_output()
                yield passed, [failure.as_json() for failure in failures]

    def _first_failure(self, judge: CaseJudge, batch: list[bytes]) -> BatchResult:
        progress = self._progress
        for index, item in enumerate(batch):
            # The parent reads these in the other order, so an input never gets an old time.
            progress[_STARTED] = time.monotonic()
            progress[_INDEX] = index
            if failures := judge(item):
                return BatchResult(index, failures)
        return BatchResult(len(batch), [])
