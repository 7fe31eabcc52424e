"""Turns one target's failures into findings: save first, then confirm, deduplicate and shrink."""

import collections
import contextlib
import dataclasses
import math
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import NamedTuple

from argvfuzz.campaign.events import Event, Found, Notice, Rechecked
from argvfuzz.campaign.rechecking import (
    STILL_ALLOWED,
    doubt_about,
    excused_as_in,
    is_still_allowed,
    own_spec,
)
from argvfuzz.campaign.settings import Settings
from argvfuzz.engine.builds import Build
from argvfuzz.errors import Cancelled, UserError
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import TIMEOUT, Failure, Identity
from argvfuzz.observe.identity import are_one, is_same
from argvfuzz.oracles.form import is_well_formed, shrink_in_form
from argvfuzz.store import accepted, findings
from argvfuzz.store.accepted import Acceptance
from argvfuzz.store.findings import Finding, Record
from argvfuzz.store.state import State
from argvfuzz.targets.promises import narrowed_to
from argvfuzz.targets.settings import AGAINST
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from argvfuzz.triage.confirming import BRIEF_TIMEOUT, Confirmed, confirm_then_shrink, failures_again
from argvfuzz.triage.ranking import well_formed

MOST_FINDINGS = 100

_MOST_ATTEMPTS = 4  # At confirming one identity.
_BACKLOG = 2  # Failures that may wait to be confirmed while another is shrunk.
_MOST_UNEXPLAINED = 3  # Inputs that ended a worker and wait for their identity.
# Where the workers need every core, shrinking goes on beside them for this share of the time,
_SHRINKING_SHARE = 0.2
_FIRST_SHRINKING = 1.5  # and for so many seconds more, in which a lone finding is done at once.
_BRIEF_TURN = 0.4  # Most findings need no more, so each has this before any has all it wants.

# Ever better versions of a finding, and at the end whether there was one.
Steps = Generator[tuple[Input, Record], None, bool]


@dataclasses.dataclass
class Clock:
    """Shared by all triage, so that a run ends on time."""

    stop: threading.Event = dataclasses.field(default_factory=threading.Event)
    deadline: float = math.inf  # For shrinking. It is set when the fuzzing is over.
    crowded: bool = False  # Whether the workers need every core.
    shrinking: float = 0.0  # The seconds that it has had.
    began: float = dataclasses.field(default_factory=time.monotonic)

    @property
    def spare_seconds(self) -> float:
        """How long shrinking may go on before it has to wait for the workers."""
        if not self.crowded or self.deadline < math.inf:
            return math.inf
        earned = _SHRINKING_SHARE * (time.monotonic() - self.began)
        return _FIRST_SHRINKING + earned - self.shrinking


class Lanes(NamedTuple):
    """Where the slow steps run. A hang takes seconds to confirm, and holds up no other finding."""

    failures: Executor  # It has one thread.
    hangs: Executor


class Triage:
    """`offer` and `collect` belong to the supervisor's thread; the slow steps run in `lanes`."""

    def __init__(
        self, spec: Spec, build: Build, settings: Settings, lanes: Lanes, clock: Clock
    ) -> None:
        self._spec = spec
        self._build = build
        self._project = settings.project
        self._folder = settings.crashes(spec.slug)
        self._shared_folder = settings.crashes(spec.shared_slug)
        self._state = State(settings.project, spec.slug)
        self._accepted = {it.identity: it for it in accepted.load(settings.project, spec)}
        self._lanes = lanes
        self._clock = clock
        self._filing = threading.RLock()  # For a change to the findings, which both lanes make.
        self._confirmed: dict[Identity, Finding] = {}
        self._unconfirmed: dict[Identity, Finding] = {}
        self._unsettled: list[Finding] = []  # Suspected hangs that the run had no time for.
        self._ever_suspected: set[Input] = set()  # Several workers may stop in one input.
        self._owed: set[Path] = set()  # Those of earlier runs, until they are settled.
        self._passed: set[Identity] = set()  # Earlier findings that pass with their own options.
        self._attempts: collections.Counter[Identity] = collections.Counter()
        # Of the attempts, those at an input on which the program of `--against` doesn't fail.
        self._only_ours: collections.Counter[Identity] = collections.Counter()
        self._pending: dict[Future[None], Identity] = {}
        # While the fuzzing needs the cores, suspected hangs wait for one another.
        self._suspected: list[Finding] = []
        # Those whose shrinking has given way to the confirming of others, and if they are earlier.
        self._unshrunk: collections.deque[tuple[Identity, bool]] = collections.deque()
        # A well-formed input for each finding, to replace a malformed one. None, once it is tried.
        self._in_form: dict[Identity, tuple[Input, Failure] | None] = {}
        self._earlier: set[Identity] = set()  # Their files may be committed, so they stay.
        self._gave_way: set[Identity] = set()
        self._resumed: set[Identity] = set()
        self._events: collections.deque[Event] = collections.deque()
        self._lasting = Checker(spec, Build().environment(), clock.stop)

    def close(self) -> None:
        self._lanes.failures.submit(self._lasting.restart)

    @property
    def busy(self) -> bool:
        return bool(self._pending or self._suspected or self._unshrunk)

    @property
    def owes_verdict(self) -> bool:
        return bool(self._owed)

    @property
    def has_confirmed(self) -> bool:
        """Whether there is a finding that is certain, and fails the run."""
        return any(self._marked(it).counts for it in list(self._confirmed.values()))

    @property
    def findings(self) -> tuple[Finding, ...]:
        doubtful = [f for f in list(self._unconfirmed.values()) if f not in self.unrepeatable]
        return tuple(map(self._marked, [*list(self._confirmed.values()), *doubtful]))

    @property
    def unrepeatable(self) -> tuple[Finding, ...]:
        """A program that fails only after other inputs shows leaked state, not a user's bug."""
        doubtful = list(self._unconfirmed.values()) if self._spec.kind.runs_once else ()
        return tuple(it for it in doubtful if it.record.confirmed is False)

    @property
    def suspected(self) -> tuple[Finding, ...]:
        known = {*self._confirmed, *self._accepted}
        return tuple(it for it in self._unsettled if it.record.failure.identity not in known)

    @property
    def mended(self) -> tuple[Acceptance, ...]:
        """The accepted findings that no longer fail."""
        passing = self._passed - {*self._confirmed, *self._unconfirmed, *self._pending.values()}
        return tuple(entry for identity, entry in self._accepted.items() if identity in passing)

    def recheck(self) -> None:
        """Try suspected, earlier and accepted findings. Those that fail are this run's too."""
        tried = set()
        for folder in dict.fromkeys([self._state.suspected, self._folder, self._shared_folder]):
            for saved in self._stored_in(folder):
                tried.add(saved.record.failure.identity)
                if _is_suspicion(saved):
                    self._owed.add(saved.path)
                    self._ever_suspected.add(saved.input)
                self._submit(saved, earlier=True)
        for identity, entry in self._accepted.items():
            if identity not in tried:
                record = Record(entry.spec(self._project) or self._spec, entry.as_failure(), None)
                self._submit(findings.save(self._folder, entry.input, record), earlier=True)

    def _stored_in(self, folder: Path) -> Iterator[Finding]:
        for path in findings.inputs_in(folder):
            try:
                given, record = findings.read_input(path), findings.load_record(path)
            except UserError as error:
                self._events.append(Notice(str(error)))
                continue
            if record is not None and self._spec.is_same_target(record.spec):
                yield Finding(path, given, record)

    def offer(self, given: Input, failure: Failure) -> None:
        identity, hangs = failure.identity, failure.check == TIMEOUT
        if hangs and given in self._ever_suspected:
            return
        suspected = [it.record.failure.identity for it in self._suspected]
        waiting = [*self._pending.values(), *suspected].count(identity)
        if failure.place:
            # Lines that were only slow in a place don't rule out a hang there.
            given_up = self._attempts[identity] >= _MOST_ATTEMPTS and not hangs
            is_known = identity in self._confirmed or given_up or waiting
            if is_known and not self._is_newly_reached(failure):
                if not hangs and self._spec.kind.runs_once and is_well_formed(given, failure):
                    self._in_form.setdefault(identity, (given, failure))
                return
        elif waiting >= _MOST_UNEXPLAINED:
            return
        if len(self._confirmed) + len(self._pending) >= MOST_FINDINGS + len(self._accepted):
            return
        self._attempts[identity] += 1
        self._only_ours[identity] += not failure.preexisting
        record = Record(self._spec, failure, None, self._build.name, shrunk=False)
        if failure.shrunk and (shown := failure.shown_by(given)) != given:
            given, record = shown, dataclasses.replace(record, original=given)
        if hangs:  # A worker cuts off lines that are only slow, so this is no finding yet.
            self._ever_suspected.add(given)
            self._state.create()
            self._suspected.append(findings.save(self._state.suspected, given, record))
        else:
            self._submit(findings.save(self._folder, given, record), earlier=False)

    def _is_newly_reached(self, failure: Failure) -> bool:
        """An old fault is a new one too, if an input on which the other program works meets it."""
        if failure.preexisting or AGAINST not in self._spec:
            return False
        known, tried = self._confirmed.get(failure.identity), self._only_ours[failure.identity]
        return known.record.failure.preexisting and tried < _MOST_ATTEMPTS if known else not tried

    def collect(self, emit: Callable[[Event], None]) -> None:
        for future in [future for future in self._pending if future.done()]:
            del self._pending[future]
            future.result()
        ending = self._clock.deadline < math.inf
        while self._suspected and (ending or not self._under_way(hangs=True)):
            self._submit(self._suspected.pop(0), earlier=False)
        for identity, earlier in sorted(self._unshrunk.copy(), key=lambda it: self._is_old(it[0])):
            is_due = ending or (not self._is_old(identity) and self._has_time_for(identity))
            if is_due and not self._under_way(hangs=identity.check == TIMEOUT):
                self._unshrunk.remove((identity, earlier))
                self._start(self._finish, identity, identity, earlier)
        self._try_in_form()
        while self._events:
            emit(self._events.popleft())

    def _has_time_for(self, identity: Identity) -> bool:
        """A hang can't wait for the end of the run, which is too short to confirm it again."""
        return identity.check == TIMEOUT or self._clock.spare_seconds > _BRIEF_TURN

    def _is_old(self, identity: Identity) -> bool:
        """What the other program has too is shrunk last, when the fuzzing is over."""
        known = self._confirmed.get(identity)
        return known is not None and known.record.failure.preexisting

    def _try_in_form(self) -> None:
        busy = {*self._pending.values(), *(identity for identity, _ in list(self._unshrunk))}
        for identity, spare in self._in_form.items():
            known = self._confirmed.get(identity)
            is_due = not self._is_old(identity) and self._has_time_for(identity)
            if spare and known and identity not in busy and is_due:
                self._in_form[identity] = None
                if identity not in self._earlier and not well_formed(known) and self._may_shrink():
                    self._start(self._reform, identity, known, *spare)

    def _reform(self, known: Finding, given: Input, claimed: Failure) -> None:
        """Put a well-formed input in the place of a finding's own, if it fails alike."""
        record, identity = dataclasses.replace(known.record, failure=claimed), claimed.identity
        steps = self._steps(Finding(known.path, given, record), self._spec, gives_way=False)
        with contextlib.closing(steps):
            self._improve(identity, (it for it in steps if _is_in_form(*it, known)))
        if self._confirmed[identity].path != known.path:
            self._tell(identity, earlier=False)

    def _under_way(self, *, hangs: bool) -> int:
        """How many findings are in one of the lanes."""
        return sum((it.check == TIMEOUT) == hangs for it in list(self._pending.values()))

    def _submit(self, saved: Finding, earlier: bool) -> None:
        self._start(self._examine, saved.record.failure.identity, saved, earlier)

    def _start(self, step: Callable[..., None], identity: Identity, *arguments: object) -> None:
        lane = self._lanes.hangs if identity.check == TIMEOUT else self._lanes.failures
        self._pending[lane.submit(step, *arguments)] = identity

    def _marked(self, finding: Finding) -> Finding:
        entry = self._accepted.get(finding.record.failure.identity)
        return dataclasses.replace(finding, accepted=entry.reason if entry else None)

    def _examine(self, saved: Finding, earlier: bool) -> None:
        # The files of an earlier finding may be committed, so they stay as they are.
        settled = earlier and saved.record.confirmed is not None and saved.record.shrunk
        suspicion, doubts = _is_suspicion(saved), list[str]()
        steps = self._steps_again(saved, doubts) if earlier else self._steps(saved, self._spec)
        with contextlib.closing(steps):
            try:
                if suspicion and self._is_known_hang(saved):
                    return self._discard(saved)
                _, record = next(steps, (None, None))
                if record is None:
                    return self._pass(saved, doubts) if earlier else self._doubt(saved)
                identity = record.failure.identity
                if not self._file(saved, record, settled):
                    return None
            except Cancelled:
                return self._leave(saved)
            finally:
                self._owed.discard(saved.path)
            if not settled:
                self._improve(identity, steps)
        if identity in self._gave_way and self._may_shrink():
            return self._unshrunk.append((identity, earlier))
        return self._tell(identity, earlier and not suspicion)

    def _file(self, saved: Finding, record: Record, settled: bool) -> bool:
        """Count a confirmed failure as a finding, unless it is one already."""
        identity = record.failure.identity
        stored = saved.record.failure
        with self._filing:
            if stored.identity in self._accepted and is_same(stored, record.failure):
                self._accepted.setdefault(identity, self._accepted[stored.identity])
            old = self._confirmed.get(identity)
            if old and old.record.failure.preexisting and not record.failure.preexisting:
                self._discard(self._confirmed.pop(identity))
            if any(are_one(identity, known) for known in self._confirmed):
                if not settled:
                    self._discard(saved)
                return False
            if doubtful := self._unconfirmed.pop(identity, None):
                self._discard(doubtful)
            if settled:
                self._earlier.add(identity)
                record = dataclasses.replace(record, shrunk=True, original=saved.record.original)
                self._confirmed[identity] = dataclasses.replace(saved, record=record)
            else:
                folder = self._folder if _is_suspicion(saved) else None
                self._confirmed[identity] = findings.replace(saved, record, folder=folder)
        return True

    def _finish(self, identity: Identity, earlier: bool) -> None:
        is_brief = identity not in self._resumed and identity.check != TIMEOUT
        self._resumed.add(identity)
        self._gave_way.discard(identity)
        if self._may_shrink():
            saved = self._confirmed[identity]
            steps = self._steps(saved, saved.record.spec, gives_way=False, is_brief=is_brief)
            with contextlib.closing(steps):
                self._improve(identity, steps)
        if identity in self._gave_way and self._may_shrink():
            return self._unshrunk.append((identity, earlier))
        return self._tell(identity, earlier)

    def _may_shrink(self) -> bool:
        return time.monotonic() < self._clock.deadline and not self._clock.stop.is_set()

    def _tell(self, identity: Identity, earlier: bool) -> None:
        finding = self._marked(self._confirmed[identity])
        self._events.append(Rechecked(finding, fails=True) if earlier else Found(finding))

    def _improve(self, identity: Identity, steps: Iterator[tuple[Input, Record]]) -> None:
        with contextlib.suppress(Cancelled):
            for given, record in steps:
                is_outdone = (
                    record.failure.preexisting
                    > self._confirmed[identity].record.failure.preexisting
                )
                if record.failure.identity == identity and not is_outdone:
                    better = findings.replace(self._confirmed[identity], record, given)
                    self._confirmed[identity] = better

    def _leave(self, untried: Finding) -> None:
        """The next run has the time to confirm it."""
        with self._filing:
            if _is_suspicion(untried):
                self._unsettled.append(untried)
            else:
                self._unconfirmed.setdefault(untried.record.failure.identity, untried)

    def _pass(self, earlier: Finding, doubts: list[str]) -> None:
        record = earlier.record
        entry = self._accepted.get(record.failure.identity)
        # An accepted line with the shared name alone may be another target's.
        ours = record.confirmed or not entry or entry.options or entry.target == self._spec.slug
        if ours and not doubts:
            self._passed.add(record.failure.identity)
        if record.confirmed is None:  # It never was a finding.
            self._discard(earlier)
        elif doubts:
            self._events.append(Notice(f"Not known to be fixed: {earlier.path}: {doubts[0]}"))
        elif record.confirmed:
            self._events.append(Rechecked(earlier, fails=False))

    def _doubt(self, saved: Finding) -> None:
        identity = saved.record.failure.identity
        with self._filing:
            if identity in self._unconfirmed or _is_suspicion(saved):
                self._discard(saved)
            else:
                record = dataclasses.replace(saved.record, confirmed=False)
                self._unconfirmed[identity] = findings.replace(saved, record)

    def _discard(self, finding: Finding) -> None:
        with self._filing:
            kept = [*self._confirmed.values(), *self._unconfirmed.values()]
            if all(other.path != finding.path for other in kept):
                findings.remove(finding)

    def _checker(self, spec: Spec, build: Build) -> Checker:
        if self._clock.stop.is_set():
            raise Cancelled
        return Checker(spec, build.environment(), self._clock.stop)

    def _is_known_hang(self, saved: Finding) -> bool:
        hangs = {identity for identity in list(self._confirmed) if identity.check == TIMEOUT}
        if not hangs:
            return False
        with self._checker(self._spec, Build()) as checker:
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

    def _steps_again(self, saved: Finding, doubts: list[str]) -> Steps:
        """Those of an earlier finding: with its own options, and then with this run's.

        If there are none, `doubts` gains each reason why it may still not be fixed.
        """
        record = saved.record
        try:
            own = own_spec(record, self._spec)
            lenient = excused_as_in(self._spec, own)
            if lenient != self._spec and (yield from self._steps(saved, lenient, doubts=doubts)):
                return True
            if own != lenient:
                with self._checker(own, Build()) as checker:
                    if failures_again(saved.input, record.failure, checker):
                        doubts.append("it still fails, in a way that this run's options allow.")
        except UserError as error:
            doubts.append(f"it can't be tried with its own options. {error}")
            lenient = None
        doubts += filter(None, [doubt_about(record, self._spec, self._build)])
        ours = doubts if lenient == self._spec else None
        return (yield from self._steps(saved, self._spec, doubts=ours))

    def _steps(
        self,
        saved: Finding,
        spec: Spec,
        *,
        gives_way: bool = True,
        is_brief: bool = False,
        doubts: list[str] | None = None,
    ) -> Steps:
        """It confirmed, then shrunk: on plain Python, which all can replay, if it shows there."""
        claimed, whole = saved.record.failure, True
        hangs = claimed.check == TIMEOUT
        lasting = claimed.shrunk and spec == self._spec and not hangs
        if lasting and (judged := self._judged(saved)):
            yield saved.input, Record(spec, judged.failure, True)
            yield judged.given, Record(spec, judged.failure, True)
            return True
        step: Confirmed[Input] | None = None
        last_try, spent = math.inf, 0.0

        def may_go_on() -> bool:
            nonlocal last_try, spent
            now = time.monotonic()
            seconds, last_try = 0 if hangs else max(0, now - last_try), now
            spent += seconds
            self._clock.shrinking += seconds
            # At the end, each finding is confirmed before time goes into shrinking any.
            most = 0 if self._clock.deadline < math.inf else _BACKLOG
            waiting = self._under_way(hangs=hangs) - 1 + len(self._suspected) * hangs
            waits = step and step.failure.preexisting and self._clock.deadline == math.inf
            waits = waits or waiting > most or (not hangs and self._clock.spare_seconds < 0)
            is_over = is_brief and spent > _BRIEF_TURN and self._unshrunk
            if step and ((gives_way and waits) or is_over):
                self._gave_way.add(step.failure.identity)
                return False
            return self._may_shrink()

        def cut_short() -> None:
            nonlocal whole
            whole = False

        # One that was steady and now passes has been fixed.
        by_chance = saved.record.confirmed is None or claimed.frequency is not None
        for build in dict.fromkeys([Build(), self._build]):
            with self._checker(narrowed_to(claimed, spec), build) as checker:
                for step in confirm_then_shrink(
                    saved.input,
                    claimed,
                    checker,
                    _shrink,
                    may_go_on,
                    by_chance=by_chance,
                    cut_short=cut_short,
                ):
                    yield (
                        step.given,
                        Record(spec, _blaming(step.failure, claimed), True, build.name, False),
                    )
            if step is not None:
                yield (
                    step.given,
                    Record(spec, _blaming(step.failure, claimed), True, build.name, whole),
                )
                return True
            if doubts is not None and checker.ending is Ending.REFUSED:
                doubts.append(f"the sandbox refused {checker.said}")
            elif doubts is not None and is_still_allowed(claimed, checker.ending):
                doubts.append(STILL_ALLOWED)
        return False


def _is_suspicion(saved: Finding) -> bool:
    return saved.record.failure.check == TIMEOUT and saved.record.confirmed is None


def _is_in_form(given: Input, record: Record, known: Finding) -> bool:
    is_as_old = record.failure.preexisting == known.record.failure.preexisting
    return is_as_old and is_well_formed(given, record.failure)


def _blaming(failure: Failure, claimed: Failure) -> Failure:
    """A fresh process doesn't know what the search has learnt."""
    if not is_same(claimed, failure):
        return failure
    return dataclasses.replace(failure, damaged=claimed.damaged, bad_values=claimed.bad_values)


def _shrink(first: Confirmed[Input], still_fails: Callable[[Input], bool]) -> Iterator[Input]:
    given, shown = first.given, first.failure.shown_by(first.given)
    # The line with the probe in it is the better input, if it fails by itself.
    if shown != given and still_fails(shown):
        yield (given := shown)
    if not first.failure.shrunk:
        yield from shrink_in_form(given, still_fails)
