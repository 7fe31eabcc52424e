"""Tries one saved input in fresh processes, and gives ever better versions of its finding."""

import collections
import dataclasses
import threading
from collections.abc import Callable, Generator, Iterator

from argvfuzz.campaign.rechecking import (
    STILL_ALLOWED,
    doubt_about,
    excused_as_in,
    is_still_allowed,
    own_spec,
)
from argvfuzz.engine.builds import Build
from argvfuzz.errors import Cancelled, UserError
from argvfuzz.execute.channel import Channel
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import TIMEOUT, Failure, Identity
from argvfuzz.observe.identity import is_same
from argvfuzz.oracles.form import shrink_in_form
from argvfuzz.store.findings import Finding, Record
from argvfuzz.targets.promises import narrowed_to
from argvfuzz.targets.settings import ENV
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from argvfuzz.triage.confirming import BRIEF_TIMEOUT, Confirmed, confirm_then_shrink, failures_again

# Ever better versions of a finding, and at the end whether there was one.
Steps = Generator[tuple[Input, Record], None, bool]
# Asked before each try at shrinking, with the failure as it was confirmed.
Pace = Callable[[Failure], bool]


class Examiner:
    def __init__(self, spec: Spec, build: Build, stop: threading.Event) -> None:
        """Once `stop` is set, its methods raise Cancelled."""
        self._spec, self._build, self._stop = spec, build, stop
        self._lasting = Checker(spec, Build().environment(), stop)
        self._spares: dict[object, list[Channel]] = collections.defaultdict(list)

    def close(self) -> None:
        self._lasting.restart()
        for spares in self._spares.values():
            while spares:
                spares.pop().close()

    def _checker(self, spec: Spec, build: Build, *, forks: bool = False) -> Checker:
        if self._stop.is_set():
            raise Cancelled
        spares = self._spares[build, spec[ENV]] if forks else None
        return Checker(spec, build.environment(), self._stop, spares)

    def is_known_hang(self, saved: Finding, known: list[Identity]) -> bool:
        hangs = {identity for identity in known if identity.check == TIMEOUT}
        if not hangs:
            return False
        with self._checker(self._spec, Build()) as checker:
            return any(f.identity in hangs for f in checker.failures(saved.input, BRIEF_TIMEOUT))

    def _judged(self, saved: Finding) -> Confirmed[Input] | None:
        """For a check that shrinks by itself. It judges the line alone, so one process does all."""
        if self._stop.is_set():
            raise Cancelled
        claimed, checker = saved.record.failure, self._lasting
        for failure in failures_again(saved.input, claimed, checker)[:1]:
            shown = failure.shown_by(saved.input)
            again = [failure] if shown == saved.input else checker.failures(shown)
            stays = any(it.identity == failure.identity for it in again)
            return Confirmed(shown, failure) if failure.shrunk and stays else None
        return None

    def steps_again(self, saved: Finding, may_go_on: Pace, doubts: list[str]) -> Steps:
        """Those of an earlier finding: with its own options, and then with this run's.

        If there are none, `doubts` gains each reason why it may still not be fixed.
        """
        record = saved.record
        try:
            own = own_spec(record, self._spec)
            lenient = excused_as_in(self._spec, own)
            if lenient != self._spec and (yield from self.steps(saved, lenient, may_go_on, doubts)):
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
        return (yield from self.steps(saved, self._spec, may_go_on, ours))

    def steps(
        self, saved: Finding, spec: Spec, may_go_on: Pace, doubts: list[str] | None = None
    ) -> Steps:
        """It confirmed, then shrunk: on plain Python, which all can replay, if it shows there."""
        claimed, whole = saved.record.failure, True
        lasting = claimed.shrunk and spec == self._spec and claimed.check != TIMEOUT
        if lasting and (judged := self._judged(saved)):
            yield saved.input, Record(spec, judged.failure, True)
            yield judged.given, Record(spec, judged.failure, True)
            return True
        step: Confirmed[Input] | None = None

        def goes_on() -> bool:
            return step is not None and may_go_on(step.failure)

        def cut_short() -> None:
            nonlocal whole
            whole = False

        # One that was steady and now passes has been fixed.
        by_chance = saved.record.confirmed is None or claimed.frequency is not None
        forks = claimed.check != TIMEOUT  # So one thread has all the spares.
        is_imported_anew = spec.kind.runs_once and spec.kind.python_code
        for build in dict.fromkeys([Build(), self._build]):
            with self._checker(narrowed_to(claimed, spec), build, forks=forks) as checker:
                for step in confirm_then_shrink(
                    saved.input,
                    claimed,
                    checker,
                    _shrink,
                    goes_on,
                    by_chance=by_chance,
                    cut_short=cut_short,
                    hastily=checker.seek if is_imported_anew else None,
                ):
                    record = Record(spec, _blaming(step.failure, claimed), True, build.name, False)
                    yield step.given, record
            if step is not None:
                yield step.given, dataclasses.replace(record, shrunk=whole)
                return True
            if doubts is not None and checker.ending is Ending.REFUSED:
                doubts.append(f"the sandbox refused {checker.said}")
            elif doubts is not None and is_still_allowed(claimed, checker.ending):
                doubts.append(STILL_ALLOWED)
        return False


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
