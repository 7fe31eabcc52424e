"""Line coverage of a Python target, from a replay of its working corpus."""

import contextlib
import glob
import os
import time
import tokenize
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import coverage

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.channel import Channel
from argvfuzz.execute.child import NoAnswer
from argvfuzz.observe.blocks import PLUMBING
from argvfuzz.observe.sources import is_parser, is_program, is_standard
from argvfuzz.targets.settings import ENV
from argvfuzz.targets.spec import Spec

TIME_LIMIT = 30.0

_TESTS = {"test", "tests"}
_LONGEST_WRAPPER = 40  # Lines that ran.

Lines = dict[str, set[int]]


@dataclass(frozen=True)
class SourceFile:
    name: str
    text: list[str]
    statements: frozenset[int]
    missed: frozenset[int]
    at_import: frozenset[int]  # Those that ran before any input.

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

    @property
    def at_import(self) -> int:
        return sum(len(file.at_import) for file in self.files)


def measure(spec: Spec, inputs: Sequence[Path], seconds: float = TIME_LIMIT) -> LineCoverage:
    """An input that ends the process is left out, and a new process takes the rest."""
    spec = spec.replace(sandbox=spec.sandbox or not sandbox.unavailable())
    deadline = time.monotonic() + seconds
    waiting = [os.path.abspath(path) for path in inputs]
    hits: dict[str, set[int]] = defaultdict(set)
    imported: dict[str, set[int]] = defaultdict(set)
    package = ""
    replayed = fatal = 0
    while waiting and time.monotonic() < deadline:
        state: dict[str, Any] = {}
        for note in _replay(spec, waiting, deadline):
            state |= note
            for file, numbers in note.get("lines", {}).items():
                hits[file].update(numbers)
                imported[file].update(numbers if "package" in note else ())
        if "done" not in state:
            if package:
                break
            raise UserError(state.get("error", f"{spec.kind.python_code} did not finish loading."))
        package, done = state["package"], state["done"]
        if done < len(waiting) and time.monotonic() < deadline:
            del waiting[max(done, state.get("running", 0))]
            fatal += 1
        replayed += done
        del waiting[:done]
    return LineCoverage(
        [it for root in _roots(package, hits, imported) for it in _analyse(root, hits, imported)],
        len(inputs),
        replayed,
        fatal,
    )


def _replay(spec: Spec, inputs: list[str], deadline: float) -> Iterator[dict[str, Any]]:
    """The notes of one process, until it ends, falls silent, or has used up its time or memory."""
    job = {"target": spec.as_json("/"), "name": spec.kind.python_code, "inputs": inputs}
    with contextlib.closing(Channel("argvfuzz.report.tracing", spec[ENV], spec.secrets)) as channel:
        try:
            yield channel.ask(job, deadline - time.monotonic())
            while (left := deadline - time.monotonic()) > 0:
                yield channel.ask(None, min(left, spec.timeout))
        except NoAnswer:
            return
        except UserError as error:
            yield {"error": str(error)}


def _roots(package: str, hits: Lines, imported: Lines) -> list[str]:
    """The target's package and the modules beside it; behind a wrapper, the real package too."""
    beyond: Counter[str] = Counter()
    for file, numbers in hits.items():
        root = package if Path(file).is_relative_to(package) else _root_of(file)
        if root == package or (is_program(file) and not is_parser(file)):
            beyond[root] += len(numbers - imported[file])
    home = os.path.dirname(package)
    shared = glob.glob("*.dist-info", root_dir=home) or is_standard(package)
    near = [] if shared else [it for it in beyond if it.startswith(home) and "-packages" not in it]
    others = [it for it, _ in beyond.most_common() if Path(it).stem not in PLUMBING]
    thin = len({n for file in hits if Path(file).is_relative_to(package) for n in hits[file]})
    wrapped = others[:1] if thin < _LONGEST_WRAPPER and others and beyond[others[0]] else []
    return list(dict.fromkeys([package, *near, *wrapped])) if package else []


def _root_of(file: str) -> str:
    """The top-level package or module that a file belongs to."""
    while os.path.exists(os.path.join(os.path.dirname(file), "__init__.py")) and file != os.sep:
        file = os.path.dirname(file)
    return file


def _analyse(root: str, hits: Lines, imported: Lines) -> Iterator[SourceFile]:
    """Each file of a package, whether it ran or not."""
    hits = {file: numbers for file, numbers in hits.items() if Path(file).is_relative_to(root)}
    meter = coverage.Coverage(data_file=None, config_file=False)
    meter.get_data().add_lines(hits)
    modules = Path(root).rglob("*.py")
    unused = {str(it) for it in modules if _TESTS.isdisjoint(it.relative_to(root).parts)}
    for path in sorted(hits.keys() | unused):
        unreadable = (coverage.CoverageException, OSError, SyntaxError, ValueError)
        with contextlib.suppress(*unreadable), warnings.catch_warnings(action="ignore"):
            _, statements, _, missed, _ = meter.analysis2(path)
            with tokenize.open(path) as file:
                text = file.read().removesuffix("\n").split("\n")
            if statements:
                name = os.path.relpath(path, os.path.dirname(root))
                yield SourceFile(
                    name,
                    text,
                    frozenset(statements),
                    frozenset(missed),
                    frozenset(imported[path]).intersection(statements),
                )
