"""A corpus file as a pytest collector, and its cases as test items."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from argvfuzz.errors import UserError
from argvfuzz.gate.corpus import CorpusGate
from argvfuzz.gate.report import CaseEntry
from argvfuzz.gate.suites import find_suites
from argvfuzz.inputs.quoting import printable
from toolgrammar import GrammarError

_LONGEST_NAME = 100


class CorpusFile(pytest.File):
    def collect(self) -> Iterator["CorpusCase"]:
        try:
            (suite,) = find_suites([Path(os.path.relpath(self.path))])
            self._gate = CorpusGate(suite)
        except (UserError, GrammarError) as error:
            raise self.CollectError(printable(str(error))) from None
        seen: Counter[str] = Counter()
        for case in self._gate.cases:
            # In a node id, `::` would begin another part.
            name = case.shell_line[:_LONGEST_NAME].replace("::", r":\:")
            seen[name] += 1
            name += f" #{seen[name]}" if seen[name] > 1 else ""
            yield CorpusCase.from_parent(self, name=name, gate=self._gate, case=case)

    def setup(self) -> None:
        stack = ExitStack()
        stack.enter_context(self._gate)
        self.addfinalizer(stack.close)


class CorpusCase(pytest.Item):
    def __init__(self, *, gate: CorpusGate, case: CaseEntry, **node: Any) -> None:
        super().__init__(**node)
        self._gate = gate
        self._case = case

    def runtest(self) -> None:
        try:
            report = self._gate.check([self._case])
            problem = "\n\n".join(map(str, report.failures))
            for remark in report.remarks:
                self.warn(pytest.PytestWarning(str(remark)))
        except UserError as error:
            problem = printable(str(error))
        if problem:
            pytest.fail(problem, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self._case.line or 1) - 1, f"case: {self.name}"
