"""The gate: replays reproducers, then seeded mutants of each, under a watchdog."""

import base64
import inspect
import os
import time
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from argvfuzz.gate.confirming import improved
from argvfuzz.gate.judging import FunctionJudge, Invariant
from argvfuzz.gate.report import GateFinding, GateReport, Reproducer
from argvfuzz.gate.watchdog import BUDGET, BatchRunner
from argvfuzz.mutation.plan import Plan
from argvfuzz.observe.failure import TIMEOUT, Failure
from argvfuzz.store.findings import is_record

EMPTY = "empty"
LONGEST_BUDGET = 60.0

_BATCH = 64
# An entry that hangs has mutants that hang, which would spend the budget of the others.
_MOST_HANGS_OF_AN_ENTRY = 3


class _Input(NamedTuple):
    entry: Reproducer
    iteration: int
    data: bytes


class Gate:
    """Reproducers, and mutants of them, that a function has to survive.

    `budget` limits a whole run and `timeout` one input, both in seconds. `seed` and `preserve`
    replace the plan's own. Each invariant is called with an input and the function's result, and
    fails by raising or by returning false.
    """

    def __init__(
        self,
        name: str = "gate",
        *,
        seed: int | None = None,
        iterations: int = 25,
        budget: float = LONGEST_BUDGET,
        timeout: float = 1.0,
        preserve: str | None = None,
        expected_errors: type[BaseException] | Iterable[type[BaseException]] = (),
        plan: Plan | None = None,
        invariants: Iterable[Invariant] = (),
    ) -> None:
        if not 0 < budget <= LONGEST_BUDGET:
            raise ValueError(f"budget must be above 0 and at most 60 seconds, not {budget!r}.")
        if not timeout > 0:
            raise ValueError(f"timeout must be above 0 seconds, not {timeout!r}.")
        if not isinstance(iterations, int) or iterations < 0:
            raise ValueError(f"iterations must be a whole number from 0, not {iterations!r}.")
        self._name = name
        self._iterations = iterations
        self._budget = budget
        self._timeout = timeout
        self._expected_errors = _exception_classes(expected_errors)
        self._invariants = tuple(invariants)
        self._plan = (plan or Plan()).derive(seed=seed, preserve=preserve)
        self._entries: list[Reproducer] = []

    def add(self, data: bytes | str, id: str | None = None) -> None:
        """Add a reproducer. Text is taken as UTF-8."""
        raw = data.encode() if isinstance(data, str) else bytes(memoryview(data))
        self._entries.append(Reproducer(id or f"entry-{zlib.crc32(raw):08x}", raw))

    def add_base64(self, text: str, id: str | None = None) -> None:
        self._add_encoded(text, id, "Base64", lambda ours: base64.b64decode(ours, validate=True))

    def add_hex(self, text: str, id: str | None = None) -> None:
        self._add_encoded(text, id, "hex", bytes.fromhex)

    def add_directory(self, path: str | os.PathLike[str]) -> None:
        """Add each file in a folder and its subfolders, under its path from the folder."""
        for file in input_files(Path(path)):
            self.add(file.read_bytes(), id=file.relative_to(path).as_posix())

    def run(self, function: Callable[[bytes], object]) -> GateReport:
        """Call the function, in a forked child, with each reproducer and then with its mutants."""
        lazy = inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function)
        if lazy or not callable(function):
            raise TypeError(f"{function!r} must be a function that does its work when called.")
        judge = FunctionJudge(function, self._expected_errors, self._invariants)
        started = time.monotonic()
        with BatchRunner(lambda: nullcontext(judge), self._timeout) as watchdog:
            report = self._replay(watchdog, self._entries)
            findings = report.failures
            try:
                for index, finding in enumerate(findings):
                    share = (started + self._budget - time.monotonic()) / (len(findings) - index)
                    if finding.check not in (BUDGET, EMPTY):
                        findings[index] = improved(finding, watchdog, self._plan, share)
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(report.as_text())
                raise
        return replace(report, seconds=time.monotonic() - started)

    def _add_encoded(
        self, text: str, id: str | None, encoding: str, decode: Callable[[str], bytes]
    ) -> None:
        try:
            self.add(decode("".join(text.split())), id)
        except ValueError as error:
            raise ValueError(f"reproducer {id or text[:40]!r} is not {encoding}: {error}") from None

    def _replay(self, watchdog: BatchRunner, entries: Sequence[Reproducer]) -> GateReport:
        """Run every input, or as many as the budget allows, and note each distinct failure."""
        started = time.monotonic()
        deadline = started + self._budget
        found: dict[Hashable, GateFinding] = {}
        if not entries:
            found[EMPTY] = GateFinding(
                Failure(EMPTY, "", "the gate has no reproducer. Add one.", ())
            )
        hangs: Counter[Reproducer] = Counter()

        def wanted(item: _Input) -> bool:
            return hangs[item.entry] < _MOST_HANGS_OF_AN_ENTRY

        inputs, count = self._inputs(entries, wanted), 0
        unfinished: Sequence[Reproducer] = ()
        batch: list[_Input] = []
        while batch := _filled(batch, inputs, deadline):
            passed, failures = watchdog.run([item.data for item in batch], deadline)
            count += passed
            if failures and failures[0].check == BUDGET:
                found[BUDGET], unfinished = self._spent(batch[passed], failures[0], entries, count)
                break
            count += bool(failures)
            for failure in failures:
                self._note(found, batch[passed], failure)
                hangs[batch[passed].entry] += failure.check == TIMEOUT
            batch = list(filter(wanted, batch[passed + 1 :]))
        seconds = time.monotonic() - started
        findings = list(found.values())
        return GateReport(
            self._name, self._plan.seed, tuple(entries), count, seconds, findings, tuple(unfinished)
        )

    def _inputs(
        self, entries: Sequence[Reproducer], wanted: Callable[[_Input], bool]
    ) -> Iterator[_Input]:
        yield from (_Input(entry, 0, entry.data) for entry in entries)
        for entry in entries:
            mutants = islice(self._plan.mutants(entry.data), self._iterations)
            numbered = (_Input(entry, number, data) for number, data in enumerate(mutants, 1))
            yield from takewhile(wanted, numbered)

    def _key(self, entry: Reproducer, failure: Failure) -> Hashable:
        """Failures with one key are reported once."""
        return failure.identity

    def _note(self, found: dict[Hashable, GateFinding], item: _Input, failure: Failure) -> None:
        key = self._key(item.entry, failure)
        first = found.get(key)
        if first is None:
            found[key] = GateFinding(failure, item.entry, item.iteration, item.data, item.data)
        elif item.entry not in (first.entry, *first.others):
            found[key] = replace(first, others=(*first.others, item.entry))

    def _spent(
        self, item: _Input, failure: Failure, entries: Sequence[Reproducer], count: int
    ) -> tuple[GateFinding, Sequence[Reproducer]]:
        """The finding for a budget that ends at this input, and the entries that it cuts short."""
        total = len(entries) * (1 + self._iterations)
        message = f"{self._budget:g} s were spent at this input, after {count} of {total}"
        cause = replace(failure, message=message)
        first = 0 if self._iterations and not item.iteration else entries.index(item.entry)
        return GateFinding(cause, item.entry, item.iteration, item.data, item.data), entries[first:]


def input_files(folder: Path) -> list[Path]:
    """The files below a folder, in order, but for hidden ones, and a run's records and README."""
    files = []
    for path in sorted(folder.iterdir()):
        if not is_record(path):
            files += input_files(path) if path.is_dir() else [path]
    return files


def _filled(batch: list[_Input], inputs: Iterator[_Input], deadline: float) -> list[_Input]:
    for item in islice(inputs, _BATCH - len(batch)):
        batch.append(item)
        if time.monotonic() >= deadline:  # A plan can be slow too.
            break
    return batch


def _exception_classes(
    given: type[BaseException] | Iterable[type[BaseException]],
) -> tuple[type[BaseException], ...]:
    classes = (given,) if isinstance(given, type) else tuple(given)
    if not all(isinstance(one, type) and issubclass(one, BaseException) for one in classes):
        raise TypeError(f"expected_errors must be exception classes, not {given!r}.")
    return classes
