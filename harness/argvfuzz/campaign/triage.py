"""Turns one target's failures into findings: save first, then confirm, deduplicate and shrink."""

import collections
import contextlib
import dataclasses
import threading
import time
from collections.abc import Callable, Generator, Iterator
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
from argvfuzz.triage.confirming import BRIEF_TIMEOUT, Confirmed, confirm_then_shrink

MOST_FINDINGS = 100

_UNSAVED = ".unsaved"
_MOST_ATTEMPTS = 4  # At confirming one identity.
_MOST_UNEXPLAINED = 3  # Inputs that ended a worker and wait for their identity.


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
            finding = Finding(path, saved.input, saved.record)
            with contextlib.closing(self._steps(finding)) as steps:
                _, record = next(steps, (None, None))
            if record is None:
                if saved.record.confirmed is not False:
                    emit(Rechecked(finding, self._program, False))
            elif record.failure.identity not in self._confirmed:
                finding = dataclasses.replace(finding, record=record)
                self._confirmed[record.failure.identity] = finding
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
        given = failure.shown_by(given) if failure.shrunk else given
        saved = Finding(self._folder / _UNSAVED, given, record)
        if not _is_suspicion(failure):
            saved = findings.save(self._folder, given, record)
        self._pending[self._executor.submit(self._examine, saved)] = identity

    def collect(self, emit: Callable[[Event], None]) -> None:
        for future in [future for future in self._pending if future.done()]:
            del self._pending[future]
            future.result()
        while self._events:
            emit(self._events.popleft())

    def _examine(self, saved: Finding) -> None:
        with contextlib.closing(self._steps(saved)) as steps:
            try:
                if self._is_known_hang(saved):
                    return self._discard(saved)
                _, record = next(steps, (None, None))
            except Cancelled:
                if not _is_suspicion(saved.record.failure):
                    self._unconfirmed.setdefault(saved.record.failure.identity, saved)
                return None
            if record is None:
                return self._doubt(saved)
            identity = record.failure.identity
            if identity in self._confirmed:
                return self._discard(saved)
            self._confirmed[identity] = finding = findings.replace(saved, record)
            if doubtful := self._unconfirmed.pop(identity, None):
                self._discard(doubtful)
            with contextlib.suppress(Cancelled):
                for given, record in steps:
                    self._confirmed[identity] = finding = findings.replace(finding, record, given)
        return self._events.append(Found(finding, self._program))

    def _doubt(self, saved: Finding) -> None:
        claimed = saved.record.failure
        if claimed.identity in self._unconfirmed or _is_suspicion(claimed):
            self._discard(saved)
        else:
            record = dataclasses.replace(saved.record, confirmed=False)
            self._unconfirmed[claimed.identity] = findings.replace(saved, record)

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
            return any(f.identity in hangs for f in checker.failures(saved.input, BRIEF_TIMEOUT))

    def _steps(self, saved: Finding) -> Generator[tuple[Input, Record], None, None]:
        """It confirmed, then shrunk: on plain Python, which all can replay, if it shows there."""

        def may_go_on() -> bool:
            return time.monotonic() < self._clock.deadline

        claimed, shown = saved.record.failure, False
        # One that was steady and now passes has been fixed.
        by_chance = saved.record.confirmed is None or claimed.frequency is not None
        for build in dict.fromkeys([Build(), self._build]):
            with self._checker(build) as checker:
                for step in confirm_then_shrink(
                    saved.input, claimed, checker, _shrink, may_go_on, by_chance=by_chance
                ):
                    shown = True
                    yield step.given, Record(self._spec, step.failure, True, build.name)
            if shown:
                return


def _is_suspicion(failure: Failure) -> bool:
    """A worker cuts off inputs that are only slow, so a hang is saved only once confirmed."""
    return failure.check == TIMEOUT


def _shrink(first: Confirmed[Input], still_fails: Callable[[Input], bool]) -> Iterator[Input]:
    given, shown = first.given, first.failure.shown_by(first.given)
    # The line with the probe in it is the better input, if it fails by itself.
    if shown != given and still_fails(shown):
        yield (given := shown)
    if not first.failure.shrunk:
        yield from shrink_input(given, still_fails)
