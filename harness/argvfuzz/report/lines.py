"""Line coverage of a Python target, from a replay of its working corpus."""

import contextlib
import json
import os
import tempfile
import time
import tokenize
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import coverage

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.limits import MEMORY_LIMIT_MB
from argvfuzz.execute.processes import Group, python_module
from argvfuzz.targets.spec import Spec

TIME_LIMIT = 30.0

_TICK = 0.05
_TESTS = {"test", "tests"}


@dataclass(frozen=True)
class SourceFile:
    name: str
    text: list[str]
    statements: frozenset[int]
    missed: frozenset[int]

    @property
    def reached(self) -> int:
        return len(self.statements) - len(self.missed)


@dataclass(frozen=True)
class LineCoverage:
    files: list[SourceFile]
    inputs: int
    replayed: int
    fatal: int  # Inputs that hung or ended the process.

    @property
    def statements(self) -> int:
        return sum(len(file.statements) for file in self.files)

    @property
    def reached(self) -> int:
        return sum(file.reached for file in self.files)


def measure(spec: Spec, inputs: Sequence[Path], seconds: float = TIME_LIMIT) -> LineCoverage:
    """An input that ends the process is left out, and a new process takes the rest."""
    spec = spec.replace(sandbox=spec.sandbox or not sandbox.unavailable())
    deadline = time.monotonic() + seconds
    waiting = [os.path.abspath(path) for path in inputs]
    hits: dict[str, set[int]] = defaultdict(set)
    home = package = ""
    replayed = fatal = 0
    while waiting and time.monotonic() < deadline:
        state: dict[str, Any] = {}
        for note in _replay(spec, waiting, deadline):
            state |= note
            for file, numbers in note.get("lines", {}).items():
                hits[file].update(numbers)
        if "done" not in state:
            if home:
                break
            raise UserError(state.get("error", f"{spec.kind.python_code} did not finish loading."))
        home, package, done = state["home"], state["package"], state["done"]
        if done < len(waiting) and time.monotonic() < deadline:
            del waiting[max(done, state.get("running", 0))]
            fatal += 1
        replayed += done
        del waiting[:done]
    return LineCoverage(list(_analyse(hits, home, package)), len(inputs), replayed, fatal)


def _replay(spec: Spec, inputs: list[str], deadline: float) -> list[dict[str, Any]]:
    """The notes of one process."""
    with (
        tempfile.TemporaryDirectory(prefix="argvfuzz-", ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile("a+b") as notes,
        tempfile.NamedTemporaryFile("w") as job,
        open(os.devnull, "w") as nowhere,
    ):
        json.dump(
            {"target": spec.as_json("/"), "name": spec.kind.python_code, "inputs": inputs}, job
        )
        job.flush()
        command = [*python_module("argvfuzz.report.tracing"), job.name, folder, str(notes.fileno())]
        group = Group(command, {}, [notes.fileno()], stderr=nowhere)
        try:
            _watch(group, notes.fileno(), spec.timeout, deadline)
        finally:
            group.end()
        notes.seek(0)
        return [json.loads(line) for line in notes if line.endswith(b"\n")]


def _watch(group: Group, notes: int, patience: float, deadline: float) -> None:
    """Wait until the process ends, falls silent, or has used up its time or memory."""
    size, heard = 0, deadline
    while group.process.poll() is None and group.resident_mb() < MEMORY_LIMIT_MB:
        now = time.monotonic()
        if (grown := os.fstat(notes).st_size) != size:
            size, heard = grown, now
        if now > min(deadline, heard + patience):
            return
        time.sleep(_TICK)


def _analyse(hits: dict[str, set[int]], home: str, package: str) -> Iterator[SourceFile]:
    """Each file that ran, and each of the package's that was never imported."""
    meter = coverage.Coverage(data_file=None, config_file=False)
    meter.get_data().add_lines(hits)
    modules = Path(package).rglob("*.py") if package else ()
    unused = {str(it) for it in modules if _TESTS.isdisjoint(it.relative_to(package).parts)}
    for path in sorted(hits.keys() | unused):
        unreadable = (coverage.CoverageException, OSError, SyntaxError, ValueError)
        with contextlib.suppress(*unreadable), warnings.catch_warnings(action="ignore"):
            _, statements, _, missed, _ = meter.analysis2(path)
            with tokenize.open(path) as file:
                text = file.read().removesuffix("\n").split("\n")
            if statements:
                name = os.path.relpath(path, home)
                yield SourceFile(name, text, frozenset(statements), frozenset(missed))
