"""Line coverage of a Python target, from a replay of its working corpus."""

import contextlib
import os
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
from argvfuzz.execute.channel import Channel
from argvfuzz.execute.child import NoAnswer
from argvfuzz.targets.settings import ENV
from argvfuzz.targets.spec import Spec

TIME_LIMIT = 30.0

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


def _replay(spec: Spec, inputs: list[str], deadline: float) -> Iterator[dict[str, Any]]:
    """The notes of one process, until it ends, falls silent, or has used up its time or memory."""
    job = {"target": spec.as_json("/"), "name": spec.kind.python_code, "inputs": inputs}
    with contextlib.closing(Channel("argvfuzz.report.tracing", spec[ENV])) as channel:
        try:
            yield channel.ask(job, deadline - time.monotonic())
            while (left := deadline - time.monotonic()) > 0:
                yield channel.ask(None, min(left, spec.timeout))
        except NoAnswer:
            return
        except UserError as error:
            yield {"error": str(error)}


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
