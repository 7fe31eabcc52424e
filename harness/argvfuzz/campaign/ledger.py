"""What is known of one target's findings, kept in step with their files."""

import contextlib
import dataclasses
import threading
from collections.abc import Iterable, Iterator

from argvfuzz.campaign.settings import Settings
from argvfuzz.errors import Cancelled
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import TIMEOUT, Identity
from argvfuzz.observe.identity import are_one, is_same
from argvfuzz.store import accepted, findings
from argvfuzz.store.accepted import Acceptance
from argvfuzz.store.findings import Finding, Record
from argvfuzz.targets.spec import Spec


class Ledger:
    """Both lanes of triage change it, and the supervisor's thread reads it."""

    def __init__(self, spec: Spec, settings: Settings) -> None:
        self._spec = spec
        self._folder = settings.crashes(spec.slug)
        self._filing = threading.RLock()
        self.accepted = {it.identity: it for it in accepted.load(settings.project, spec)}
        self.confirmed: dict[Identity, Finding] = {}
        self.earlier: set[Identity] = set()  # Their files may be committed, so they stay.
        self._unconfirmed: dict[Identity, Finding] = {}
        self._unsettled: list[Finding] = []  # Suspected hangs that the run had no time for.
        self._passed: set[Identity] = set()  # Earlier findings that pass with their own options.

    @property
    def has_confirmed(self) -> bool:
        """Whether there is a finding that is certain, and fails the run."""
        return any(self.marked(it).counts for it in list(self.confirmed.values()))

    @property
    def findings(self) -> tuple[Finding, ...]:
        doubtful = [f for f in list(self._unconfirmed.values()) if f not in self.unrepeatable]
        return tuple(map(self.marked, [*list(self.confirmed.values()), *doubtful]))

    @property
    def unrepeatable(self) -> tuple[Finding, ...]:
        """A program that fails only after other inputs shows leaked state, not a user's bug."""
        doubtful = list(self._unconfirmed.values()) if self._spec.kind.runs_once else ()
        return tuple(it for it in doubtful if it.record.confirmed is False)

    @property
    def suspected(self) -> tuple[Finding, ...]:
        known = {*self.confirmed, *self.accepted}
        return tuple(it for it in self._unsettled if it.record.failure.identity not in known)

    def mended(self, pending: Iterable[Identity]) -> tuple[Acceptance, ...]:
        """The accepted findings that no longer fail, and that are not about to be tried."""
        passing = self._passed - {*self.confirmed, *self._unconfirmed, *pending}
        return tuple(entry for identity, entry in self.accepted.items() if identity in passing)

    def marked(self, finding: Finding) -> Finding:
        entry = self.accepted.get(finding.record.failure.identity)
        return dataclasses.replace(finding, accepted=entry.reason if entry else None)

    def file(self, saved: Finding, record: Record, settled: bool) -> bool:
        """Count a confirmed failure as a finding, unless it is one already."""
        identity = record.failure.identity
        stored = saved.record.failure
        with self._filing:
            if stored.identity in self.accepted and is_same(stored, record.failure):
                self.accepted.setdefault(identity, self.accepted[stored.identity])
            old = self.confirmed.get(identity)
            if old and old.record.failure.preexisting and not record.failure.preexisting:
                self.discard(self.confirmed.pop(identity))
            if any(are_one(identity, known) for known in self.confirmed):
                if not settled:
                    self.discard(saved)
                return False
            for doubtful in [it for it in self._unconfirmed if are_one(identity, it)]:
                self.discard(self._unconfirmed.pop(doubtful))
            if settled:
                self.earlier.add(identity)
                record = dataclasses.replace(record, shrunk=True, original=saved.record.original)
                self.confirmed[identity] = dataclasses.replace(saved, record=record)
            else:
                folder = self._folder if is_suspicion(saved) else None
                self.confirmed[identity] = findings.replace(saved, record, folder=folder)
        return True

    def improve(self, identity: Identity, steps: Iterator[tuple[Input, Record]]) -> None:
        with contextlib.suppress(Cancelled):
            for given, record in steps:
                is_outdone = (
                    record.failure.preexisting > self.confirmed[identity].record.failure.preexisting
                )
                if record.failure.identity == identity and not is_outdone:
                    better = findings.replace(self.confirmed[identity], record, given)
                    self.confirmed[identity] = better

    def leave(self, untried: Finding) -> None:
        """The next run has the time to confirm it."""
        with self._filing:
            if is_suspicion(untried):
                self._unsettled.append(untried)
            else:
                self._unconfirmed.setdefault(untried.record.failure.identity, untried)

    def note_passing(self, earlier: Finding, is_certain: bool) -> None:
        record = earlier.record
        entry = self.accepted.get(record.failure.identity)
        # An accepted line with the shared name alone may be another target's.
        ours = record.confirmed or not entry or entry.options or entry.target == self._spec.slug
        if ours and is_certain:
            self._passed.add(record.failure.identity)
        if record.confirmed is None:  # It never was a finding.
            self.discard(earlier)

    def doubt(self, saved: Finding) -> None:
        identity = saved.record.failure.identity
        with self._filing:
            # libFuzzer sees a peak of memory late, and blames the input that is running by then.
            is_known = any(are_one(identity, it) for it in self.confirmed)
            if is_known or identity in self._unconfirmed or is_suspicion(saved):
                self.discard(saved)
            else:
                record = dataclasses.replace(saved.record, confirmed=False)
                self._unconfirmed[identity] = findings.replace(saved, record)

    def discard(self, finding: Finding) -> None:
        with self._filing:
            kept = [*self.confirmed.values(), *self._unconfirmed.values()]
            if all(other.path != finding.path for other in kept):
                findings.remove(finding)


def is_suspicion(saved: Finding) -> bool:
    return saved.record.failure.check == TIMEOUT and saved.record.confirmed is None
