"""Puts findings in the order in which to mend them, and those with one cause together."""

import builtins
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from argvfuzz.execute.samples import FILES
from argvfuzz.inputs.input import STDIN, Input
from argvfuzz.mutation.contents.validity import format_of
from argvfuzz.observe.buffers import overflowed
from argvfuzz.observe.failure import (
    ACCIDENT,
    DELIBERATE,
    DIFFERENCE,
    DISK,
    EXCEPTION,
    MEMORY,
    PROCESSES,
    TIMEOUT,
    UNHANDLED,
    Failure,
)
from argvfuzz.oracles.form import has_text_words, is_well_formed, malformed_parts
from argvfuzz.store.findings import Finding
from argvfuzz.triage.asked_work import asks_for_its_cost
from argvfuzz.triage.settings import unchecked_settings

# Any other check, such as a sanitizer's or a missing effect, ranks with an accident.
_RANKS = {ACCIDENT: 0, TIMEOUT: 1, MEMORY: 1, DISK: 1, PROCESSES: 1, UNHANDLED: 2, DELIBERATE: 3}
_FAMILIES: dict[object, str] = {
    OSError: "a file that can't be opened is not handled (OSError)",
    UnicodeError: "text in another encoding is not handled (UnicodeError)",
}
_NETWORK_ERROR = re.compile(r"(requests|urllib|http|socket|ssl|smtplib)\.|Connection\w*Error")
_FRAME = re.compile(r'^ *File "(?:.*/)?(.*)", line (\d+), in ', re.MULTILINE)


class Group(NamedTuple):
    cause: str
    findings: list[Finding]


def ranked(findings: Iterable[Finding]) -> list[Group]:
    """Every finding is in one group. Accepted and preexisting ones come last."""
    groups: dict[tuple[str, bool, str], Group] = {}
    findings = sorted(findings, key=_rank)
    shared = Counter(option for it in findings if it.counts for option in _options(it))
    for finding in findings:
        cause = cause_of(finding)
        # What one option does differently may take any of several others to show.
        if options := [it for it in _options(finding) if shared[it] > 1]:
            cause = f"a difference with {max(options, key=shared.__getitem__)}"
        key = finding.record.spec.slug, finding.counts, cause
        groups.setdefault(key, Group(cause, [])).findings.append(finding)
    return list(groups.values())


def well_formed(finding: Finding) -> bool:
    failure = finding.record.failure
    return is_well_formed(failure.shown_by(finding.input), failure)


def cause_of(finding: Finding) -> str:
    """What one fix would mend: a buffer, a missing check or handler, or a statement that raises."""
    failure = finding.record.failure
    if buffer := overflowed(failure.exception or "", failure.traceback or ""):
        return f"an overflow of {buffer}"
    kind = getattr(builtins, failure.place.partition(" ")[0], None)
    if kind is OSError and _NETWORK_ERROR.match(failure.message):
        return "an address that can't be reached is not handled (OSError)"
    family = _FAMILIES.get(kind) if failure.exception else None
    if finding.record.spec.kind.runs_once and kind is not OSError:
        given = failure.shown_by(finding.input)
        family = _bad_file(given, failure) or family or _bad_value(given, failure)
        family = family or unchecked_settings(given, failure)
    if family:
        return family
    frames = _FRAME.findall(failure.traceback or "")
    if failure.exception and frames and failure.nature != ACCIDENT:
        return f"{failure.exception} from {':'.join(frames[-1])}"
    return ": ".join(failure.identity)


def _options(finding: Finding) -> list[str]:
    """Those that a difference needs, each after its command."""
    check, place = finding.record.failure.identity
    words = place.rpartition(": ")[0].split() if check == DIFFERENCE else []
    path = list(itertools.takewhile(lambda it: it[0].isalnum(), words))
    return [" ".join([*path, it]) for it in words if it.startswith("-")]


def _bad_file(given: Input, failure: Failure) -> str | None:
    if any(name in given.files for name in failure.damaged or ()):
        return "damage to the files that the program keeps is not handled"
    for name in malformed_parts(given, failure):
        data = given.stdin if name == STDIN else given.files.get(name)
        # Compiled code may read a binary format that we don't know, with any number of faults.
        if failure.check == EXCEPTION or format_of(name, data or b""):
            return f"malformed contents of {_place_of(name, given.argv)} are not handled"
    return None


def _place_of(name: str, argv: list[str]) -> str:
    """A file that a word names may have any name, and one that the program looks for has one."""
    if name == STDIN:
        return "stdin"
    is_named = any(word == name or (word.startswith("-") and word.endswith(name)) for word in argv)
    return "a file on the command line" if is_named or name in FILES else name


def _bad_value(given: Input, failure: Failure) -> str | None:
    for flags in failure.bad_values or ():
        for word in given.argv:
            is_cluster = word.startswith("-") and not word.startswith("--")
            if any(word.startswith(it) or (is_cluster and it[1:] in [*word]) for it in flags):
                return f"the value of {max(flags, key=len)} is not checked"
    if failure.exception and not has_text_words(given):
        return "a word that is no text is not handled"
    return None


def _rank(finding: Finding) -> tuple[bool, bool, bool, bool, int, bool, int, str]:
    record, failure = finding.record, finding.record.failure
    rank = _RANKS.get(failure.nature or failure.check, 0)
    return (
        not finding.counts,
        record.confirmed is False or failure.observed is False,
        asks_for_its_cost(finding),
        not well_formed(finding),
        rank,
        unchecked_settings(failure.shown_by(finding.input), failure) is not None,
        len(failure.argv),
        failure.place,
    )
