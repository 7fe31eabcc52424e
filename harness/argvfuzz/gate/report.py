"""What a run of the gate found, as values, text, JSON and JUnit XML."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import (
    abridged,
    counted,
    input_lines,
    printable,
    shell_line,
    with_program,
)
from argvfuzz.observe.failure import Failure
from argvfuzz.store import junit as xml

_MOST_BYTES_SHOWN = 200
_MOST_IDS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Reproducer:
    """A reproducer."""

    id: str
    data: bytes


@dataclass(frozen=True, eq=False)
class CaseEntry(Reproducer):
    """A case of a corpus file, or a saved crash, which has no line."""

    file: str
    line: int | None
    program: str
    input: Input

    @property
    def shell_line(self) -> str:
        """The name of its test, which a CI service keeps a history under."""
        if self.input.plain:
            return shell_line(with_program(self.program, self.input.argv))
        return "; ".join(input_lines(self.program, self.input))


@dataclass(frozen=True)
class GateFinding:
    cause: Failure
    entry: Reproducer | None = None  # None where the gate fails as a whole.
    iteration: int = 0  # The number of the mutant; 0 is the entry itself.
    data: bytes = b""  # Shrunk.
    original: bytes = b""
    confirmed: bool | None = None  # Whether it fails in a fresh process too; None if not tried.
    others: tuple[Reproducer, ...] = ()  # Further entries that fail in the same way.

    @property
    def id(self) -> str | None:
        return self.entry.id if self.entry else None

    @property
    def check(self) -> str:
        return self.cause.check

    @property
    def message(self) -> str:
        return self.cause.message

    @property
    def reproducer(self) -> str | None:
        """The line that makes this input an entry of the gate."""
        if self.entry is None or isinstance(self.entry, CaseEntry):
            return None
        name = f"{self.check}-{zlib.crc32(self.data):08x}"
        return f'gate.add_base64("{_base64(self.data)}", id="{name}")'

    def as_dict(self) -> dict[str, Any]:
        cause = self.cause
        common = {
            "id": self.id,
            "check": cause.check,
            "message": cause.message,
            "exception": cause.exception,
            "frame": cause.frame,
            "traceback": cause.traceback,
        }
        if isinstance(self.entry, CaseEntry):
            return common | {
                "file": self.entry.file,
                "line": self.entry.line,
                "argv": with_program(self.entry.program, self.entry.input.argv),
                **self.entry.input.parts(),
                "readings": cause.readings,
                "outcomes": cause.outcomes,
            }
        return common | {
            "iteration": self.iteration,
            "base64": _base64(self.data),
            "original_base64": _base64(self.original),
            "confirmed": self.confirmed,
            "others": [entry.id for entry in self.others],
            "reproducer": self.reproducer,
        }

    def __str__(self) -> str:
        if self.entry is None:
            return printable(f"{self.check}: {self.message}")
        mutant = f", mutant {self.iteration}" if self.iteration else ""
        heading = f"{self.entry.id}{mutant}: {self.check}: {self.message}"
        details = _case_lines(self.entry, self.cause) if isinstance(self.entry, CaseEntry) else []
        details = details or self._input_lines()
        details += (self.cause.traceback or "").removesuffix(self.message).splitlines()
        details += filter(None, [self.reproducer])
        return printable("\n".join([heading, *details]).replace("\n", "\n  "))

    def _input_lines(self) -> list[str]:
        cut = "..." if len(self.data) > _MOST_BYTES_SHOWN else ""
        shrunk = f" (shrunk from {len(self.original)} bytes)" if self.data != self.original else ""
        lines = [f"input: {self.data[:_MOST_BYTES_SHOWN]!r}{cut}{shrunk}"]
        if self.confirmed is False:
            lines.append("It does not fail alone in a fresh process.")
        if self.others:
            lines.append(f"also from: {abridged([it.id for it in self.others], _MOST_IDS_SHOWN)}")
        return lines


@dataclass(frozen=True)
class GateReport:
    name: str
    seed: int
    entries: tuple[Reproducer, ...]
    inputs: int  # Entries and mutants that were run; the tries of shrinking don't count.
    seconds: float
    failures: list[GateFinding]
    unfinished: tuple[Reproducer, ...] = ()  # Entries that the budget did not suffice for.
    remarks: tuple[GateFinding, ...] = ()  # On cases that pass, but may no longer test anything.

    @property
    def ok(self) -> bool:
        return not self.failures

    def assert_clean(self) -> None:
        __tracebackhide__ = True  # pytest shows the caller's line instead of this one.
        if self.failures:
            raise AssertionError(self.as_text())

    def as_text(self) -> str:
        summary = (
            f"gate {printable(self.name)}: {counted(len(self.failures), 'failure')} in "
            f"{counted(self.inputs, 'input')} (seed {self.seed}, {self.seconds:.1f} s)"
        )
        return "\n\n".join([summary, *map(str, self.failures)])

    def as_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "ok": self.ok,
            "seed": self.seed,
            "entries": len(self.entries),
            "inputs": self.inputs,
            "seconds": round(self.seconds, 3),
            "failures": [finding.as_dict() for finding in self.failures],
        }

    def as_json(self) -> str:
        return json.dumps(self.as_dict(), indent=2)

    def as_junit(self) -> str:
        return junit([self])

    def __str__(self) -> str:
        return self.as_text()


def junit(reports: Sequence[GateReport]) -> str:
    """A JUnit XML document, with a suite for each report and a test for each entry."""
    return xml.junit(map(_suite, reports))


def _suite(report: GateReport) -> xml.Suite:
    findings: dict[Reproducer | None, list[GateFinding]] = {entry: [] for entry in report.entries}
    for finding in report.failures:
        for entry in (finding.entry, *finding.others):
            findings.setdefault(entry, []).append(finding)
    unfinished = set(report.unfinished)
    results = []
    for entry, found in findings.items():
        name = _test_name(entry) if entry else report.name
        if found:
            details = "\n\n".join(map(str, found))
            results.append(
                xml.CaseResult(name, "failure", found[0].message, found[0].check, details)
            )
        else:
            verdict = "skipped" if entry in unfinished else None
            results.append(xml.CaseResult(name, verdict, "the budget was spent"))
    return xml.Suite(report.name, report.seconds, results)


def _test_name(entry: Reproducer) -> str:
    return entry.shell_line if isinstance(entry, CaseEntry) else entry.id


def _case_lines(entry: CaseEntry, cause: Failure) -> list[str]:
    program, words = entry.program, entry.input.argv
    lines = input_lines(program, entry.input)
    if cause.argv and list(cause.argv) != words:
        lines.append("shown by: " + shell_line(with_program(program, cause.argv)))
    if cause.other is not None:
        lines.append("compared with: " + shell_line(with_program(program, cause.other)))
    lines += cause.diff.split("\n") if cause.diff else []
    return lines + [f"{who}: {json.dumps(what)}" for who, what in (cause.readings or {}).items()]


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
