"""Puts findings in the order in which to mend them, and those with one cause together."""

import builtins
import re
from collections.abc import Iterable
from typing import NamedTuple

from argvfuzz.observe.buffers import overflowed
from argvfuzz.observe.failure import (
    ACCIDENT,
    DELIBERATE,
    DISK,
    MEMORY,
    PROCESSES,
    TIMEOUT,
    UNHANDLED,
    Failure,
)
from argvfuzz.store.findings import Finding
from argvfuzz.triage.asked_work import asks_for_its_cost

# Any other check, such as a sanitizer's or a missing effect, ranks with an accident.
_RANKS = {ACCIDENT: 0, TIMEOUT: 1, MEMORY: 1, DISK: 1, PROCESSES: 1, UNHANDLED: 2, DELIBERATE: 3}
_FAMILIES = {
    OSError: "a file that can't be opened is not handled (OSError)",
    UnicodeError: "text in another encoding is not handled (UnicodeError)",
}
_FRAME = re.compile(r'^ *File "(?:.*/)?(.*)", line (\d+)', re.MULTILINE)


class Group(NamedTuple):
    cause: str
    findings: list[Finding]


def ranked(findings: Iterable[Finding]) -> list[Group]:
    """Every finding is in one group. Accepted and preexisting ones come last."""
    groups: dict[tuple[str, bool, str], Group] = {}
    for finding in sorted(findings, key=_rank):
        cause = cause_of(finding.record.failure)
        key = finding.record.spec.slug, finding.counts, cause
        groups.setdefault(key, Group(cause, [])).findings.append(finding)
    return list(groups.values())


def cause_of(failure: Failure) -> str:
    """What one fix would mend: a missing handler, a buffer, or the statement that raises."""
    if buffer := overflowed(failure.exception or "", failure.traceback or ""):
        return f"an overflow of {buffer}"
    kind = getattr(builtins, failure.place.partition(" ")[0], None)
    if failure.exception and kind in _FAMILIES:
        return _FAMILIES[kind]
    frames = _FRAME.findall(failure.traceback or "")
    if failure.exception and frames and failure.nature != ACCIDENT:
        return f"{failure.exception} from {':'.join(frames[-1])}"
    return ": ".join(failure.identity)


def _rank(finding: Finding) -> tuple[bool, bool, int, int, str]:
    record, failure = finding.record, finding.record.failure
    rank = _RANKS.get(failure.nature or failure.check, 0)
    rank = max(_RANKS.values()) + 1 if asks_for_its_cost(finding) else rank
    return (
        not finding.counts,
        record.confirmed is False,
        rank,
        len(failure.argv),
        failure.place,
    )
