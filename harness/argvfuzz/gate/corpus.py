"""The gate over command lines: each has to read as expected and pass its target's checks."""

import math
from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Self

from argvfuzz.errors import UserError
from argvfuzz.gate.cases import REMARK, CaseChecks
from argvfuzz.gate.gate import Gate
from argvfuzz.gate.report import CaseEntry, GateReport, Reproducer
from argvfuzz.gate.suites import CaseSuite
from argvfuzz.gate.watchdog import BatchRunner, CaseJudge
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import raised
from toolgrammar.corpus import Case, mismatch

READING = "wrong-reading"


class CorpusGate(Gate):
    """A suite's gate. Inside `with`, one child and one opened target serve every `check`."""

    def __init__(self, suite: CaseSuite) -> None:
        spec = suite.spec
        self._checks = CaseChecks(spec, suite.items)
        # A Checker holds its own process to the target's limit, once that has started.
        super().__init__(
            suite.name,
            iterations=0,
            timeout=math.inf if self._checks.apart else spec.timeout,
        )
        self._suite = suite
        self._grammar = spec.kind.grammar()
        self._watchdog = BatchRunner(self._open_judge, self._timeout)
        # The child inherits the suite, so an input only has to say which line it is.
        self.cases = [self._entry(index) for index in range(len(suite.items))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._watchdog.retire()

    def check(self, cases: Sequence[CaseEntry]) -> GateReport:
        """Run some of `self.cases`. UserError if the target can't be opened."""
        try:
            report = self._replay(self._watchdog, cases)
        except UserError as error:
            raise UserError(f"{self._name}: {error}") from None
        remarks = tuple(finding for finding in report.failures if finding.check == REMARK)
        failures = [finding for finding in report.failures if finding.check != REMARK]
        return replace(report, failures=failures, remarks=remarks)

    def _entry(self, index: int) -> CaseEntry:
        line = self._suite.items[index]
        number = line.case.line if line.case else None
        place = f"{line.file}:{number}" if number else str(line.file)
        return CaseEntry(place, b"%d" % index, str(line.file), number, line.program, line.input)

    def _key(self, entry: Reproducer, failure: Failure) -> Hashable:
        return entry, failure.identity

    @contextmanager
    def _open_judge(self) -> Iterator[CaseJudge]:
        with closing(self._checks) as checks:

            def judge(data: bytes) -> list[Failure]:
                line = self._suite.items[int(data)]
                found = self._misreading(line.case) + checks.failures(line)
                return list({failure.identity: failure for failure in found}.values())

            yield judge

    def _misreading(self, case: Case | None) -> list[Failure]:
        if case is None or self._grammar is None:
            return []
        try:
            difference = mismatch(case, self._grammar)
        except Exception as error:
            return [raised(error, case.argv[1:])]
        return [Failure(READING, "", difference, ())] if difference else []
