"""The user's own last word on a driver: a file with `check(source, result)`."""

import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path

from argvfuzz.drivers.verdict import Fault, Verdict
from argvfuzz.errors import UserError, blaming


class DriverChecker:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._guarded():
            check = runpy.run_path(str(path)).get("check")
        if not callable(check):
            raise UserError(f"{path}: a checker must define check(source, result).")
        self._check = check

    def review(self, source: str, verdict: Verdict) -> Verdict:
        with self._guarded():
            reason = self._check(source, verdict.as_json())
        if reason is not None and not isinstance(reason, str):
            raise UserError(f"{self._path}: check must return None or a reason, not {reason!r}.")
        if not reason:
            return verdict
        return replace(verdict, fault=Fault.CHECKER, message=f"The checker objects: {reason}")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        guard = blaming(str(self._path), lambda error: f"the checker raised {error!r}.")
        with guard, redirect_stdout(sys.stderr):
            yield
