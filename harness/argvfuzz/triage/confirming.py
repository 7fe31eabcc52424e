"""Confirms a failure in a fresh process, then shrinks it: for a campaign and for the gate."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar

from argvfuzz.observe.failure import TIMEOUT, Failure
from argvfuzz.observe.identity import is_same

T = TypeVar("T")
Tried = TypeVar("Tried", contravariant=True)

BRIEF_TIMEOUT = 0.5  # Stands in for the real one while a known hang is shrunk or recognised.
SHRINK_SECONDS = 10.0

_LAST_STEPS = 3


class OutOfTime(Exception):
    """A runner may raise this in place of a verdict."""


class Runner(Protocol[Tried]):
    def failures(self, given: Tried, timeout: float | None = None) -> list[Failure]: ...

    def restart(self) -> None:
        """Give the next input a fresh process."""


class Confirmed(NamedTuple, Generic[T]):
    given: T
    failure: Failure


def confirm_then_shrink(
    given: T,
    claimed: Failure,
    runner: Runner[T],
    shrink: Callable[[Confirmed[T], Callable[[T], bool]], Iterator[T]],
    may_go_on: Callable[[], bool] = lambda: True,
) -> Iterator[Confirmed[T]]:
    """Yield the input if it fails in a fresh process, then the simplest that fails alike in one.

    The first failure may be another than the claimed one. A caller saves it, and may stop there.
    """
    runner.restart()
    failures = runner.failures(given)
    if not failures:
        return
    first = Confirmed(given, next((it for it in failures if is_same(claimed, it)), failures[0]))
    yield first
    identity, give_up = first.failure.identity, time.monotonic() + SHRINK_SECONDS

    def alike(candidate: T, timeout: float | None = None) -> Failure | None:
        failures = runner.failures(candidate, timeout)
        return next((failure for failure in failures if failure.identity == identity), None)

    def still_fails(candidate: T) -> bool:
        if time.monotonic() > give_up or not may_go_on():
            raise OutOfTime
        return bool(alike(candidate, BRIEF_TIMEOUT if identity.check == TIMEOUT else None))

    steps: list[T] = []
    with contextlib.suppress(OutOfTime):
        for simpler in shrink(first, still_fails):
            steps.append(simpler)
    # The tries share a process, so what earlier ones left may have helped the later ones to fail.
    for simpler in reversed(steps[-_LAST_STEPS:]):
        runner.restart()
        if failure := alike(simpler):
            yield Confirmed(simpler, failure)
            return
