"""Improves a finding that is already recorded: confirms it in a fresh process, and shrinks it."""

import time
from contextlib import suppress
from dataclasses import replace

from argvfuzz.gate.report import Finding
from argvfuzz.gate.watchdog import BUDGET, Watchdog
from argvfuzz.inputs.shrinking import shrink_bytes
from argvfuzz.mutation import Plan
from argvfuzz.observe.failure import TIMEOUT

_SECONDS_TO_SHRINK = 10.0
# Each step that shrinks a hang takes the whole limit for one input.
_SECONDS_TO_SHRINK_A_HANG = 3.0


class _OutOfTime(Exception):
    pass


def confirmed_and_shrunk(
    finding: Finding, watchdog: Watchdog, plan: Plan, seconds: float
) -> Finding:
    """The finding with the shortest input that is found to fail alike, within the time."""
    deadline = time.monotonic() + seconds
    watchdog.retire()
    with suppress(_OutOfTime):
        confirmed = _again(finding, finding.data, watchdog, deadline)
        if confirmed is None:
            return replace(finding, confirmed=False)
        shortest = _shortest(confirmed, watchdog, plan, deadline)
        if shortest is confirmed:
            return confirmed
        # The tries of shrinking share a process, so the last may have failed by their leavings.
        finding = replace(shortest, confirmed=None)
        watchdog.retire()
        return _again(shortest, shortest.data, watchdog, deadline) or confirmed
    return finding


def _shortest(finding: Finding, watchdog: Watchdog, plan: Plan, deadline: float) -> Finding:
    seconds = _SECONDS_TO_SHRINK_A_HANG if finding.check == TIMEOUT else _SECONDS_TO_SHRINK
    stop = min(deadline, time.monotonic() + seconds)

    def fails(candidate: bytes) -> bool:
        nonlocal finding
        candidate = _fixed(candidate, plan)
        if len(candidate) >= len(finding.data):
            return False
        alike = _again(finding, candidate, watchdog, stop)
        finding = alike or finding
        return alike is not None

    with suppress(_OutOfTime):
        for _ in shrink_bytes(finding.data, fails):
            pass
    return finding


def _fixed(data: bytes, plan: Plan) -> bytes:
    """Without its fixups, a shorter input fails the format's length or checksum test instead."""
    buffer = bytearray(data)
    with suppress(Exception):  # Shrinking cuts bytes that a fixup counts on.
        for fixup in plan._fixups:
            fixup(buffer)
    return bytes(buffer)


def _again(finding: Finding, data: bytes, watchdog: Watchdog, deadline: float) -> Finding | None:
    """The finding for other data, if that fails with the same identity."""
    for failure in watchdog.run([data], deadline).failures:
        if failure.check == BUDGET:
            raise _OutOfTime
        if failure.identity == finding.cause.identity:
            return replace(finding, cause=failure, data=data, confirmed=True)
    return None
