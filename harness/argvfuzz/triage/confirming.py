"""Confirms a failure in a fresh process, then shrinks it: for a campaign and for the gate."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Generic, NamedTuple, Protocol, TypeVar

from argvfuzz.observe.failure import DIFFERENCE, DISK, MEMORY, PROCESSES, TIMEOUT, Failure, Identity
from argvfuzz.observe.identity import is_same

T = TypeVar("T")
Tried = TypeVar("Tried", contravariant=True)

BRIEF_TIMEOUT = 0.5  # Stands in for the real one while a known hang is shrunk or recognised.
SHRINK_SECONDS = 10.0

_LAST_STEPS = 3
_DEAR = (TIMEOUT, MEMORY, DISK, PROCESSES)  # To try again and again.
_STEADY = 5  # Failures in a row that rule out chance.
_ENOUGH = 10  # Failures from which to tell a frequency.
_MOST_TRIES = 1000
_TRYING_SECONDS = 3.0
_MISS = 0.001  # The chance that so many tries all pass, of an input that still fails.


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
    *,
    by_chance: bool = False,
    cut_short: Callable[[], None] = lambda: None,
    hastily: Callable[[T, Identity], list[Failure]] | None = None,
) -> Iterator[Confirmed[T]]:
    """Yield the input if it fails in a fresh process, then the simplest that fails alike in one.

    The first failure may be another than the claimed one. A caller saves it, and may stop there.
    With `by_chance`, a failure may show only now and then, and is then given its frequency.
    `cut_short` is called if the time runs out before the input is as simple as it can be.
    `hastily` is a quicker try for one failure, which what earlier tries have left may hide.
    """
    found = _fresh(given, claimed, runner)
    wanted = found or claimed
    # A difference that shows only now and then is noise.
    if by_chance and wanted.place and wanted.check not in (*_DEAR, DIFFERENCE):
        found = _by_chance(given, found, wanted, runner)
    if found is None:
        return
    first = Confirmed(given, found)
    yield first
    identity, give_up = first.failure.identity, time.monotonic() + SHRINK_SECONDS

    def alike(candidate: T, timeout: float | None = None, haste: bool = False) -> Failure | None:
        for _ in range(_tries_for(first.failure)):
            if haste and hastily:
                shown = hastily(candidate, identity)
            else:
                shown = runner.failures(candidate, timeout)
            for failure in shown:
                # A brief try ends before the other program has had its turn.
                is_as_old = timeout or failure.preexisting == first.failure.preexisting
                is_alike = failure.identity == identity and _differs_alike(failure, first.failure)
                if is_alike and is_as_old:
                    return replace(failure, frequency=first.failure.frequency)
        return None

    def still_fails(candidate: T, haste: bool = False) -> bool:
        if time.monotonic() > give_up or not may_go_on():
            raise OutOfTime
        return bool(alike(candidate, BRIEF_TIMEOUT if identity.check == TIMEOUT else None, haste))

    steps: list[T] = []
    haste = bool(hastily) and identity.check not in _DEAR and not first.failure.frequency
    try:
        steps += shrink(first, partial(still_fails, haste=haste))
        if haste and not alike(steps[-1] if steps else given, haste=True):
            steps += shrink(first, still_fails)
    except OutOfTime:
        cut_short()
    # The tries share a process, so what earlier ones left may have helped the later ones to fail.
    for simpler in reversed(steps[-_LAST_STEPS:]):
        runner.restart()
        if failure := alike(simpler):
            yield Confirmed(simpler, failure)
            return


def failures_again(given: T, stored: Failure, runner: Runner[T]) -> list[Failure]:
    """The input's failures, the stored one first. If that is rare, it is tried for many times.

    A stored failure without a check stands for any.
    """
    for _ in range(_tries_for(stored)):
        failures = runner.failures(given)
        if any(not stored.check or is_same(stored, failure) for failure in failures):
            break
    return sorted(failures, key=lambda failure: not is_same(stored, failure))


def _differs_alike(failure: Failure, first: Failure) -> bool:
    """One cause may show in the status or only in files and output. Shrinking keeps that."""

    def parts(it: Failure) -> tuple[int, bool]:
        ours, theirs = it.outcomes or ()
        return bool(ours["status"]) - bool(theirs["status"]), ours["files"] == theirs["files"]

    return failure.check != DIFFERENCE or parts(failure) == parts(first)


def _tries_for(failure: Failure) -> int:
    """How often an input has to pass before it no longer has this failure."""
    if not failure.frequency:
        return 1
    failed, tried = failure.frequency
    # The count is a sample, so allow for a failure that is rarer than it has seemed.
    return math.ceil(2 * math.log(_MISS) / math.log(1 - min(failed / tried, 0.9)))


def _fresh(given: T, claimed: Failure, runner: Runner[T]) -> Failure | None:
    runner.restart()
    return next(iter(failures_again(given, replace(claimed, frequency=None), runner)), None)


def _by_chance(
    given: T, found: Failure | None, wanted: Failure, runner: Runner[T]
) -> Failure | None:
    """Try on in the process that has just given `found`, and then in fresh ones if need be."""

    def again() -> Failure | None:
        return next((it for it in runner.failures(given) if is_same(wanted, it)), None)

    results, deadline = [found], time.monotonic() + _TRYING_SECONDS
    while len(results) < _MOST_TRIES and sum(map(bool, results)) < _ENOUGH:
        if all(results) and (len(results) >= _STEADY or time.monotonic() > deadline - 2):
            return found
        if time.monotonic() > deadline:
            break
        results.append(again())
    # What a try leaves in the process makes the verdict change once. Chance does so often.
    if sum(bool(one) != bool(other) for one, other in pairwise(results)) < 3:
        results, deadline = [found], time.monotonic() + _TRYING_SECONDS
        while len(results) < 2 * _STEADY and time.monotonic() < deadline:
            runner.restart()
            results.append(again())
    failures = [failure for failure in results if failure]
    if len(failures) in (0, len(results)):
        return found
    return replace(failures[0], frequency=(len(failures), len(results)))
