"""Turns one target's failures into findings: save first, then confirm, deduplicate and shrink."""

import collections
import contextlib
import dataclasses
import math
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future
from pathlib import Path

from argvfuzz.campaign.events import Event, Found, Notice, Rechecked
from argvfuzz.engine.builds import Build
from argvfuzz.errors import Cancelled, UserError
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import shell_line, with_program
from argvfuzz.inputs.shrinking import shrink_input
from argvfuzz.observe.failure import TIMEOUT, Failure, Identity
from argvfuzz.observe.identity import are_one
from argvfuzz.store import findings
from argvfuzz.store.accepted import Acceptance
from argvfuzz.store.findings import Finding, Record
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from argvfuzz.triage.confirming import BRIEF_TIMEOUT, Confirmed, confirm_then_shrink, failures_again

MOST_FINDINGS = 100

_UNSAVED = ".unsaved"
_MOST_ATTEMPTS = 4  # At confirming one identity.
_BACKLOG = 2  # Failures that may wait to be confirmed while another is shrunk.
_MOST_UNEXPLAINED = 3  # Inputs that ended a worker and wait for their identity.


@dataclasses.dataclass
class Clock:
    """Shared by all triage, so that a run ends on time."""

    stop: threading.Event = dataclasses.field(default_factory=threading.Event)
    deadline: float = math.inf  # For shrinking. It is set when the fuzzing is over.


class Triage:
    """`offer` and `collect` belong to the supervisor's thread; the slow steps run on `executor`."""

    def __init__(
        self,
        spec: Spec,
        build: Build,
        folder: Path,
        accepted: Sequence[Acceptance],
        executor: Executor,
        clock: Clock,
    ) -> None:
        self._spec = spec
        self._build = build
        self._folder = folder
        self._accepted = {entry.identity: entry for entry in accepted}
        self._executor = executor
        self._clock = clock
        self._confirmed: dict[Identity, Finding] = {}
        self._unconfirmed: dict[Identity, Finding] = {}
        self._attempts: collections.Counter[Identity] = collections.Counter()
        self._pending: dict[Future[None], Identity] = {}
        # A hang takes seconds to confirm, so it lets the other findings go first.
        self._suspected: list[Finding] = []
        # Those whose shrinking has given way to the confirming of others, and if they are earlier.
        self._unshrunk: collections.deque[tuple[Identity, bool]] = collections.deque()
        self._events: collections.deque[Event] = collections.deque()
        self._lasting = Checker(spec, Build().environment(), clock.stop)

    def close(self) -> None:
        self._executor.submit(self._lasting.restart)

    @property
    def busy(self) -> bool:
        return bool(self._pending or self._suspected or self._unshrunk)

    @property
    def has_confirmed(self) -> bool:
        """Whether there is a finding that is certain, and not accepted."""
        return any(identity not in self._accepted for identity in list(self._confirmed))

    @property
    def findings(self) -> tuple[Finding, ...]:
        doubtful = [f for f in list(self._unconfirmed.values()) if f not in self.unrepeatable]
        return tuple(map(self._marked, [*self._confirmed.values(), *doubtful]))

    @property
    def unrepeatable(self) -> tuple[Finding, ...]:
        """A program that fails only after other inputs shows leaked state, not a user's bug."""
        return tuple(
            it
            for it in list(self._unconfirmed.values())
            if (it.record.confirmed is False and self._spec.kind.runs_once)
            # A worker's timer is short, so a hang counts only once it is confirmed.
            or (it.record.confirmed is None and it.record.failure.check == TIMEOUT)
        )

    @property
    def mended(self) -> tuple[Acceptance, ...]:
        """The accepted findings that no longer fail."""
        failing = {*self._confirmed, *self._unconfirmed, *self._pending.values()}
        return tuple(entry for identity, entry in self._accepted.items() if identity not in failing)

    def recheck(self) -> None:
        """Try earlier and accepted findings again. Those that still fail are this run's too."""
        for path in findings.inputs_in(self._folder):
            try:
                saved = findings.load_input(path)
            except UserError as error:
                self._events.append(Notice(str(error)))
                continue
            if saved.record is not None:
                self._submit(Finding(path, saved.input, saved.record), earlier=True)
        for identity, entry in self._accepted.items():
            if identity not in self._pending.values():
                record = Record(self._spec, entry.as_failure(), None)
                self._submit(findings.save(self._folder, entry.input, record), earlier=True)

    def offer(self, given: Input, failure: Failure) -> None:
        identity = failure.identity
        suspected = [it.record.failure.identity for it in self._suspected]
        waiting = [*self._pending.values(), *suspected].count(identity)
        if failure.place:
            known = identity in self._confirmed or self._attempts[identity] >= _MOST_ATTEMPTS
            if known or waiting:
                return
        elif waiting >= _MOST_UNEXPLAINED:
            return
        if len(self._confirmed) + len(self._pending) >= MOST_FINDINGS + len(self._accepted):
            return
        self._attempts[identity] += 1
        record = Record(self._spec, failure, None, self._build.name, shrunk=False)
        given = failure.shown_by(given) if failure.shrunk else given
        if _is_suspicion(failure):
            self._suspected.append(Finding(self._folder / _UNSAVED, given, record))
        else:
            self._submit(findings.save(self._folder, given, record), earlier=False)

    def collect(self, emit: Callable[[Event], None]) -> None:
        for future in [future for future in self._pending if future.done()]:
            del self._pending[future]
            future.result()
        if self._suspected and not self._pending:
            self._submit(self._suspected.pop(0), earlier=False)
        elif self._unshrunk and not self._pending:
            identity, earlier = self._unshrunk.popleft()
            self._pending[self._executor.submit(self._finish, identity, earlier)] = identity
        while self._events:
            emit(self._events.popleft())

    def _submit(self, saved: Finding, earlier: bool) -> None:
        future = self._executor.submit(self._examine, saved, earlier)
        self._pending[future] = saved.record.failure.identity

    def _marked(self, finding: Finding) -> Finding:
        entry = self._accepted.get(finding.record.failure.identity)
        return dataclasses.replace(finding, accepted=entry.reason if entry else None)

    def _examine(self, saved: Finding, earlier: bool) -> None:
        # The files of an earlier finding may be committed, so they stay as they are.
        settled = earlier and saved.record.confirmed is not None and saved.record.shrunk
        with contextlib.closing(self._steps(saved, gives_way=True)) as steps:
            try:
                if not earlier and self._is_known_hang(saved):
                    return self._discard(saved)
                _, record = next(steps, (None, None))
            except Cancelled:
                return self._leave(saved)
            if record is None:
                return self._pass(saved) if earlier else self._doubt(saved)
            identity = record.failure.identity
            if any(are_one(identity, known) for known in self._confirmed):
                return None if settled else self._discard(saved)
            if doubtful := self._unconfirmed.pop(identity, None):
                self._discard(doubtful)
            if settled:
                record = dataclasses.replace(record, shrunk=True)
                self._confirmed[identity] = dataclasses.replace(saved, record=record)
            else:
                self._confirmed[identity] = findings.replace(saved, record)
                self._improve(identity, steps)
        if self._confirmed[identity].record.shrunk or not self._may_shrink():
            return self._tell(identity, earlier)
        return self._unshrunk.append((identity, earlier))

    def _finish(self, identity: Identity, earlier: bool) -> None:
        if self._may_shrink():
            steps = self._steps(self._confirmed[identity], gives_way=False)
            with contextlib.closing(steps):
                self._improve(identity, steps)
        self._tell(identity, earlier)

    def _may_shrink(self) -> bool:
        return time.monotonic() < self._clock.deadline and not self._clock.stop.is_set()

    def _tell(self, identity: Identity, earlier: bool) -> None:
        finding = self._marked(self._confirmed[identity])
        self._events.append(Rechecked(finding, fails=True) if earlier else Found(finding))

    def _improve(self, identity: Identity, steps: Iterator[tuple[Input, Record]]) -> None:
        with contextlib.suppress(Cancelled):
            for given, record in steps:
                if record.failure.identity == identity:
                    better = findings.replace(self._confirmed[identity], record, given)
                    self._confirmed[identity] = better

    def _leave(self, untried: Finding) -> None:
        """The next run has the time to confirm it. A line that may only be slow is not kept."""
        if untried.path.name != _UNSAVED:
            self._unconfirmed.setdefault(untried.record.failure.identity, untried)
        else:
            line = shell_line(with_program(self._spec.kind.program, untried.input.argv))
            self._events.append(Notice(f"The run ended before it could tell if this hangs: {line}"))

    def _pass(self, earlier: Finding) -> None:
        if earlier.record.confirmed:
            self._events.append(Rechecked(earlier, fails=False))
        elif earlier.record.confirmed is None:  # It never was a finding.
            self._discard(earlier)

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
        if self._clock.stop.is_set():
            raise Cancelled
        return Checker(self._spec, build.environment(), self._clock.stop)

    def _is_known_hang(self, saved: Finding) -> bool:
        hangs = {identity for identity in self._confirmed if identity.check == TIMEOUT}
        if saved.record.failure.check != TIMEOUT or not hangs:
            return False
        with self._checker(Build()) as checker:
            return any(f.identity in hangs for f in checker.failures(saved.input, BRIEF_TIMEOUT))

    def _judged(self, saved: Finding) -> Confirmed[Input] | None:
        """For a check that shrinks by itself. It judges the line alone, so one process does all."""
        if self._clock.stop.is_set():
            raise Cancelled
        claimed, checker = saved.record.failure, self._lasting
        for failure in failures_again(saved.input, claimed, checker)[:1]:
            shown = failure.shown_by(saved.input)
            again = [failure] if shown == saved.input else checker.failures(shown)
            stays = any(it.identity == failure.identity for it in again)
            return Confirmed(shown, failure) if failure.shrunk and stays else None
        return None

    def _steps(
        self, saved: Finding, *, gives_way: bool
    ) -> Generator[tuple[Input, Record], None, None]:
        """It confirmed, then shrunk: on plain Python, which all can replay, if it shows there."""
        claimed, whole = saved.record.failure, True
        if claimed.shrunk and (judged := self._judged(saved)):
            yield saved.input, Record(self._spec, judged.failure, True)
            yield judged.given, Record(self._spec, judged.failure, True)
            return
        step: Confirmed[Input] | None = None

        def may_go_on() -> bool:
            nonlocal whole
            # At the end, each finding is confirmed before time goes into shrinking any.
            most = 0 if self._clock.deadline < math.inf else _BACKLOG
            waited_for = len(self._pending) + len(self._suspected) - 1 > most
            whole = whole and self._may_shrink() and not (gives_way and waited_for)
            return whole

        # One that was steady and now passes has been fixed.
        by_chance = saved.record.confirmed is None or claimed.frequency is not None
        for build in dict.fromkeys([Build(), self._build]):
            with self._checker(build) as checker:
                for step in confirm_then_shrink(
                    saved.input, claimed, checker, _shrink, may_go_on, by_chance=by_chance
                ):
                    yield step.given, Record(self._spec, step.failure, True, build.name, False)
            if step is not None:
                yield step.given, Record(self._spec, step.failure, True, build.name, whole)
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
