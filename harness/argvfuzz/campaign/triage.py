"""Turns one target's failures into findings: save first, then confirm, deduplicate and shrink."""

import collections
import contextlib
import dataclasses
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from pathlib import Path

from argvfuzz.campaign.events import Event, Found, Notice, Rechecked
from argvfuzz.engine.builds import Build
from argvfuzz.errors import Cancelled, UserError
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.shrinking import shrink_input
from argvfuzz.observe.failure import TIMEOUT, Failure, Identity
from argvfuzz.store import findings
from argvfuzz.store.findings import Finding, Record
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker

MOST_FINDINGS = 100

_MOST_ATTEMPTS = 4  # At confirming one identity.
_MOST_UNEXPLAINED = 3  # Inputs that ended a worker and wait for their identity.
_SHRINK_SECONDS = 10.0
_BRIEF_TIMEOUT = 0.5  # Stands in for the real one while a known hang is shrunk or recognised.


@dataclasses.dataclass
class Clock:
    """Shared by all triage: whether all must stop, and when shrinking has to give way."""

    cancel: threading.Event
    deadline: float = float("inf")


class Triage:
    """`offer` and `collect` belong to the supervisor's thread; the slow steps run on `executor`."""

    def __init__(
        self, spec: Spec, build: Build, program: str, folder: Path, executor: Executor, clock: Clock
    ) -> None:
        self._spec = spec
        self._build = build
        self._program = program
        self._folder = folder
        self._executor = executor
        self._clock = clock
        self._confirmed: dict[Identity, Finding] = {}
        self._unconfirmed: dict[Identity, Finding] = {}
        self._attempts: collections.Counter[Identity] = collections.Counter()
        self._pending: dict[Future[None], Identity] = {}
        self._events: collections.deque[Event] = collections.deque()

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    @property
    def has_confirmed(self) -> bool:
        return bool(self._confirmed)

    @property
    def findings(self) -> tuple[Finding, ...]:
        doubtful = [f for f in list(self._unconfirmed.values()) if f not in self.unrepeatable]
        return (*self._confirmed.values(), *doubtful)

    @property
    def unrepeatable(self) -> tuple[Finding, ...]:
        """A program that fails only after other inputs shows leaked state, not a user's bug."""
        return tuple(self._unconfirmed.values()) if self._spec.kind.runs_once else ()

    def recheck(self, emit: Callable[[Event], None]) -> None:
        """Say which earlier findings still fail. Those that do are findings of this run too."""
        for path in findings.inputs_in(self._folder):
            try:
                saved = findings.load_input(path)
            except UserError as error:
                emit(Notice(str(error)))
                continue
            if saved.record is None:
                continue
            failure, build = self._reproduce(saved.input, saved.record.failure)
            if failure is None:
                if saved.record.confirmed is not False:
                    emit(Rechecked(Finding(path, saved.input, saved.record), self._program, False))
            elif failure.identity not in self._confirmed:
                finding = Finding(path, saved.input, Record(self._spec, failure, True, build.name))
                self._confirmed[failure.identity] = finding
                emit(Rechecked(finding, self._program, True))

    def offer(self, given: Input, failure: Failure) -> None:
        identity = failure.identity
        waiting = list(self._pending.values()).count(identity)
        if failure.place:
            known = identity in self._confirmed or self._attempts[identity] >= _MOST_ATTEMPTS
            if known or waiting:
                return
        elif waiting >= _MOST_UNEXPLAINED:
            return
        if len(self._confirmed) + len(self._pending) >= MOST_FINDINGS:
            return
        self._attempts[identity] += 1
        record = Record(self._spec, failure, None, self._build.name)
        saved = findings.save(self._folder, given, record)
        self._pending[self._executor.submit(self._examine, saved)] = identity

    def collect(self, emit: Callable[[Event], None]) -> None:
        for future in [future for future in self._pending if future.done()]:
            del self._pending[future]
            future.result()
        while self._events:
            emit(self._events.popleft())

    def _examine(self, saved: Finding) -> None:
        claimed = saved.record.failure
        try:
            if self._is_known_hang(saved):
                return self._discard(saved)
            failure, build = self._reproduce(saved.input, claimed)
        except Cancelled:
            self._unconfirmed.setdefault(claimed.identity, saved)
            return None
        if failure is None:
            # A worker's own timer is short, and cuts off inputs that are only slow.
            if claimed.identity in self._unconfirmed or claimed.check == TIMEOUT:
                return self._discard(saved)
            record = dataclasses.replace(saved.record, confirmed=False)
            self._unconfirmed[claimed.identity] = findings.replace(saved, record)
            return None
        if failure.identity in self._confirmed:
            return self._discard(saved)
        finding = findings.replace(saved, Record(self._spec, failure, True, build.name))
        self._confirmed[failure.identity] = finding
        if doubtful := self._unconfirmed.pop(failure.identity, None):
            self._discard(doubtful)
        with contextlib.suppress(Cancelled):
            self._confirmed[failure.identity] = self._shrunk(finding, build)
        return self._events.append(Found(self._confirmed[failure.identity], self._program))

    def _discard(self, finding: Finding) -> None:
        kept = [*self._confirmed.values(), *self._unconfirmed.values()]
        if all(other.path != finding.path for other in kept):
            findings.remove(finding)

    def _checker(self, build: Build) -> Checker:
        if self._clock.cancel.is_set():
            raise Cancelled
        return Checker(self._spec, build.environment(), self._clock.cancel)

    def _is_known_hang(self, saved: Finding) -> bool:
        hangs = {identity for identity in self._confirmed if identity.check == TIMEOUT}
        if saved.record.failure.check != TIMEOUT or not hangs:
            return False
        with self._checker(Build()) as checker:
            return any(f.identity in hangs for f in checker.failures(saved.input, _BRIEF_TIMEOUT))

    def _reproduce(self, given: Input, claimed: Failure) -> tuple[Failure | None, Build]:
        """The failure in a fresh process: on plain Python, which all can replay, if it shows."""
        for build in dict.fromkeys([Build(), self._build]):
            with self._checker(build) as checker:
                failures = checker.failures(given)
            same = [failure for failure in failures if failure.identity == claimed.identity]
            if failures:
                return (same or failures)[0], build
        return None, self._build

    def _shrunk(self, finding: Finding, build: Build) -> Finding:
        identity = finding.record.failure.identity
        give_up = time.monotonic() + _SHRINK_SECONDS

        def same_failure(given: Input, timeout: float | None = None) -> Failure | None:
            failures = checker.failures(given, timeout)
            return next((failure for failure in failures if failure.identity == identity), None)

        def still_fails(given: Input) -> bool:
            if time.monotonic() > min(give_up, self._clock.deadline):
                raise TimeoutError
            return bool(same_failure(given, _BRIEF_TIMEOUT if identity.check == TIMEOUT else None))

        steps = [finding.input]
        with self._checker(build) as checker:
            with contextlib.suppress(TimeoutError):
                # The line with the probe in it is the better input, if it fails by itself.
                shown = finding.input.replace(argv=list(finding.record.failure.argv))
                if shown != finding.input and still_fails(shown):
                    steps.append(shown)
                for simpler in shrink_input(steps[-1], still_fails):
                    steps.append(simpler)
            # State left by earlier attempts may have helped the later steps to fail.
            for given in reversed(steps[1:][-3:]):
                checker.restart()
                if failure := same_failure(given):
                    record = dataclasses.replace(finding.record, failure=failure)
                    return findings.replace(finding, record, given)
        return finding
