"""The gate over command lines: each has to read as expected and pass its target's checks."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self

from argvfuzz.errors import UserError
from argvfuzz.gate.gate import Gate
from argvfuzz.gate.report import CaseEntry, Entry, Report
from argvfuzz.gate.suites import Suite
from argvfuzz.gate.watchdog import Judge, Watchdog
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import raised
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from toolgrammar.corpus import Case, mismatch

READING = "wrong-reading"


class CorpusGate(Gate):
    """A suite's gate. Inside `with`, one child and one opened target serve every `check`."""

    def __init__(self, suite: Suite) -> None:
        spec = suite.spec
        # A Checker holds its own process to the target's limit, once that has started.
        super().__init__(
            suite.name,
            iterations=0,
            timeout=math.inf if spec.kind.foreign else spec.timeout,
        )
        self._suite = suite
        self._grammar = spec.kind.grammar()
        self._watchdog = Watchdog(self._open_judge, self._timeout)
        # The child inherits the suite, so an input only has to say which line it is.
        self.cases = [self._entry(index) for index in range(len(suite.items))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._watchdog.retire()

    def check(self, cases: Sequence[CaseEntry]) -> Report:
        """Run some of `self.cases`. UserError if the target can't be opened."""
        try:
            return self._replay(self._watchdog, cases)
        except UserError as error:
            raise UserError(f"{self._name}: {error}") from None

    def _entry(self, index: int) -> CaseEntry:
        line = self._suite.items[index]
        number = line.case.line if line.case else None
        place = f"{line.file}:{number}" if number else str(line.file)
        return CaseEntry(place, b"%d" % index, str(line.file), number, line.program, line.input)

    def _key(self, entry: Entry, failure: Failure) -> Hashable:
        return entry, failure.identity

    @contextmanager
    def _open_judge(self) -> Iterator[Judge]:
        with _checks(self._suite.spec) as failures:

            def judge(data: bytes) -> list[Failure]:
                line = self._suite.items[int(data)]
                found = self._misreading(line.case) + failures(line.input)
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


@contextmanager
def _checks(spec: Spec) -> Iterator[Callable[[Input], list[Failure]]]:
    if not spec.kind.foreign:
        yield spec.kind.open(Instruments(), "").failures
        return
    with Checker(spec) as checker:
        used = False

        def failures(given: Input) -> list[Failure]:
            nonlocal used
            found = checker.failures(given)
            if found and used:  # What earlier cases left in the process is not this one's fault.
                checker.restart()
                found = checker.failures(given)
            used = True
            return found

        yield failures
