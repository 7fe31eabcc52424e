"""Saves one target's failures at once, and decides when each is confirmed and shrunk."""

import collections
import contextlib
import dataclasses
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path

from argvfuzz.campaign.clock import Clock, Lanes
from argvfuzz.campaign.events import Event, Found, Notice, Rechecked
from argvfuzz.campaign.examining import Examiner, Pace
from argvfuzz.campaign.ledger import Ledger, is_suspicion
from argvfuzz.campaign.settings import Settings
from argvfuzz.engine.builds import Build
from argvfuzz.errors import Cancelled, UserError
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import TIMEOUT, Failure, Identity
from argvfuzz.oracles.form import is_well_formed
from argvfuzz.store import findings
from argvfuzz.store.accepted import Acceptance
from argvfuzz.store.findings import Finding, Record
from argvfuzz.store.state import State
from argvfuzz.targets.settings import AGAINST
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.ranking import well_formed

MOST_FINDINGS = 100

_MOST_ATTEMPTS = 4  # At confirming one identity.
_BACKLOG = 2  # Failures that may wait to be confirmed while another is shrunk.
_MOST_UNEXPLAINED = 3  # Inputs that ended a worker and wait for their identity.
_FIRST_TURN = 0.2  # Of shrinking while others wait. To take it up again costs about as much.
_BRIEF_TURN = 0.4  # Most findings need no more, so each has this before any has all it wants.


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
        self.ledger = Ledger(spec, settings)
        self._examiner = Examiner(spec, build, clock.stop)
        self._lanes = lanes
        self._clock = clock
        self._ever_suspected: set[Input] = set()  # Several workers may stop in one input.
        self._owed: set[Path] = set()  # Those of earlier runs, until they are settled.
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
        self._gave_way: set[Identity] = set()
        self._resumed: set[Identity] = set()
        self._events: collections.deque[Event] = collections.deque()

    def close(self) -> None:
        self._lanes.failures.submit(self._examiner.close)

    @property
    def busy(self) -> bool:
        return bool(self._pending or self._suspected or self._unshrunk)

    @property
    def owes_verdict(self) -> bool:
        return bool(self._owed)

    @property
    def mended(self) -> tuple[Acceptance, ...]:
        return self.ledger.mended(self._pending.values())

    def recheck(self) -> None:
        """Try suspected, earlier and accepted findings. Those that fail are this run's too."""
        tried = set()
        for folder in dict.fromkeys([self._state.suspected, self._folder, self._shared_folder]):
            for saved in self._stored_in(folder):
                tried.add(saved.record.failure.identity)
                if is_suspicion(saved):
                    self._owed.add(saved.path)
                    self._ever_suspected.add(saved.input)
                self._submit(saved, earlier=True)
        for identity, entry in self.ledger.accepted.items():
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
            is_known = identity in self.ledger.confirmed or given_up or waiting
            if is_known and not self._is_newly_reached(failure):
                if not hangs and self._spec.kind.runs_once and is_well_formed(given, failure):
                    self._in_form.setdefault(identity, (given, failure))
                return
        elif waiting >= _MOST_UNEXPLAINED:
            return
        if len(self.ledger.confirmed) + len(self._pending) >= MOST_FINDINGS + len(
            self.ledger.accepted
        ):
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
        known, tried = (
            self.ledger.confirmed.get(failure.identity),
            self._only_ours[failure.identity],
        )
        return known.record.failure.preexisting and tried < _MOST_ATTEMPTS if known else not tried

    def collect(self, emit: Callable[[Event], None]) -> None:
        for future in [future for future in self._pending if future.done()]:
            del self._pending[future]
            future.result()
        ending = self._clock.is_ending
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
        known = self.ledger.confirmed.get(identity)
        return known is not None and known.record.failure.preexisting

    def _try_in_form(self) -> None:
        busy = {*self._pending.values(), *(identity for identity, _ in list(self._unshrunk))}
        for identity, spare in self._in_form.items():
            known = self.ledger.confirmed.get(identity)
            is_due = not self._is_old(identity) and self._has_time_for(identity)
            if spare and known and identity not in busy and is_due:
                self._in_form[identity] = None
                if (
                    identity not in self.ledger.earlier
                    and not well_formed(known)
                    and self._clock.may_shrink
                ):
                    self._start(self._reform, identity, known, *spare)

    def _reform(self, known: Finding, given: Input, claimed: Failure) -> None:
        """Put a well-formed input in the place of a finding's own, if it fails alike."""
        record, identity = dataclasses.replace(known.record, failure=claimed), claimed.identity
        spare, pace = Finding(known.path, given, record), self._pace(identity, gives_way=False)
        steps = self._examiner.steps(spare, self._spec, pace)
        with contextlib.closing(steps):
            self.ledger.improve(identity, (it for it in steps if _is_in_form(*it, known)))
        if self.ledger.confirmed[identity].path != known.path:
            self._tell(identity, earlier=False)

    def _under_way(self, *, hangs: bool) -> int:
        """How many findings are in one of the lanes."""
        return sum((it.check == TIMEOUT) == hangs for it in list(self._pending.values()))

    def _submit(self, saved: Finding, earlier: bool) -> None:
        self._start(self._examine, saved.record.failure.identity, saved, earlier)

    def _start(self, step: Callable[..., None], identity: Identity, *arguments: object) -> None:
        lane = self._lanes.hangs if identity.check == TIMEOUT else self._lanes.failures
        self._pending[lane.submit(step, *arguments)] = identity

    def _examine(self, saved: Finding, earlier: bool) -> None:
        # The files of an earlier finding may be committed, so they stay as they are.
        settled = earlier and saved.record.confirmed is not None and saved.record.shrunk
        suspicion, doubts = is_suspicion(saved), list[str]()
        pace = self._pace(saved.record.failure.identity, gives_way=True)
        if earlier:
            steps = self._examiner.steps_again(saved, pace, doubts)
        else:
            steps = self._examiner.steps(saved, self._spec, pace)
        with contextlib.closing(steps):
            try:
                if suspicion and self._examiner.is_known_hang(saved, list(self.ledger.confirmed)):
                    return self.ledger.discard(saved)
                _, record = next(steps, (None, None))
                if record is None:
                    return self._pass(saved, doubts) if earlier else self.ledger.doubt(saved)
                identity = record.failure.identity
                if not self.ledger.file(saved, record, settled):
                    return None
            except Cancelled:
                return self.ledger.leave(saved)
            finally:
                self._owed.discard(saved.path)
            if not settled:
                self.ledger.improve(identity, steps)
        if identity in self._gave_way and self._clock.may_shrink:
            return self._unshrunk.append((identity, earlier))
        return self._tell(identity, earlier and not suspicion)

    def _finish(self, identity: Identity, earlier: bool) -> None:
        is_brief = identity not in self._resumed and identity.check != TIMEOUT
        self._resumed.add(identity)
        self._gave_way.discard(identity)
        if self._clock.may_shrink:
            saved = self.ledger.confirmed[identity]
            pace = self._pace(identity, gives_way=False, is_brief=is_brief)
            steps = self._examiner.steps(saved, saved.record.spec, pace)
            with contextlib.closing(steps):
                self.ledger.improve(identity, steps)
        if identity in self._gave_way and self._clock.may_shrink:
            return self._unshrunk.append((identity, earlier))
        return self._tell(identity, earlier)

    def _tell(self, identity: Identity, earlier: bool) -> None:
        finding = self.ledger.marked(self.ledger.confirmed[identity])
        self._events.append(Rechecked(finding, fails=True) if earlier else Found(finding))

    def _pass(self, earlier: Finding, doubts: list[str]) -> None:
        self.ledger.note_passing(earlier, is_certain=not doubts)
        if doubts and earlier.record.confirmed is not None:
            self._events.append(Notice(f"Not known to be fixed: {earlier.path}: {doubts[0]}"))
        elif earlier.record.confirmed:
            self._events.append(Rechecked(earlier, fails=False))

    def _pace(self, claimed: Identity, *, gives_way: bool, is_brief: bool = False) -> Pace:
        """Counts the time of one turn at shrinking, and ends it when something else needs that."""
        clock, hangs = self._clock, claimed.check == TIMEOUT
        last_try, spent = math.inf, 0.0

        def may_go_on(failure: Failure) -> bool:
            nonlocal last_try, spent
            now = time.monotonic()
            seconds, last_try = 0 if hangs else max(0, now - last_try), now
            spent += seconds
            clock.shrinking += seconds
            # At the end, each finding is confirmed before time goes into shrinking any.
            most = 0 if clock.is_ending else _BACKLOG
            waiting = self._under_way(hangs=hangs) - 1 + len(self._suspected) * hangs
            waits = failure.preexisting and not clock.is_ending
            is_pressed = waiting > most and (hangs or clock.is_ending or spent > _FIRST_TURN)
            waits = waits or is_pressed or (not hangs and clock.spare_seconds < 0)
            is_over = is_brief and spent > _BRIEF_TURN and self._unshrunk
            if (gives_way and waits) or is_over:
                self._gave_way.add(failure.identity)
                return False
            return clock.may_shrink

        return may_go_on


def _is_in_form(given: Input, record: Record, known: Finding) -> bool:
    is_as_old = record.failure.preexisting == known.record.failure.preexisting
    return is_as_old and is_well_formed(given, record.failure)
