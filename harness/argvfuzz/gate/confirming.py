"""Improves a finding that is already recorded, within its share of the gate's budget."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from argvfuzz.gate.report import GateFinding
from argvfuzz.gate.watchdog import BUDGET, BatchRunner
from argvfuzz.inputs.shrinking import shrink_bytes
from argvfuzz.mutation.plan import Plan
from argvfuzz.observe.failure import TIMEOUT, Failure
from argvfuzz.triage.confirming import Confirmed, OutOfTime, confirm_then_shrink

# Each step that shrinks a hang takes the whole limit for one input.
_SECONDS_TO_SHRINK_A_HANG = 3.0
_SHRINKING_SHARE = 0.8  # The rest is for confirming the result.


class _Runner:
    def __init__(self, watchdog: BatchRunner, seconds: float) -> None:
        self._watchdog = watchdog
        self._deadline = time.monotonic() + seconds

    def failures(self, given: bytes, timeout: float | None = None) -> list[Failure]:
        failures = self._watchdog.run([given], self._deadline).failures
        if failures and failures[0].check == BUDGET:
            raise OutOfTime
        return failures

    def restart(self) -> None:
        self._watchdog.retire()


def improved(
    finding: GateFinding, watchdog: BatchRunner, plan: Plan, seconds: float
) -> GateFinding:
    """The finding with the shortest input that is found to fail alike."""
    stop = time.monotonic() + seconds * _SHRINKING_SHARE

    def shrink(first: Confirmed[bytes], fails: Callable[[bytes], bool]) -> Iterator[bytes]:
        nonlocal stop
        if first.failure.check == TIMEOUT:
            stop = min(stop, time.monotonic() + _SECONDS_TO_SHRINK_A_HANG)
        # Without its fixups, a shorter input fails the format's length or checksum test instead.
        return shrink_bytes(first.given, fails, plan.fixed)

    runner, cause = _Runner(watchdog, seconds), finding.cause
    steps = confirm_then_shrink(
        finding.data, cause, runner, shrink, lambda: time.monotonic() < stop
    )
    with suppress(OutOfTime):
        for data, failure in steps:
            if failure.identity != cause.identity:
                break
            finding = replace(finding, cause=failure, data=data, confirmed=True)
        return replace(finding, confirmed=bool(finding.confirmed))
    return finding
