"""The supervisor's one event loop."""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from argvfuzz.campaign.contender import Contender
from argvfuzz.campaign.events import Finished, Notice, Progress, Reporter, Standing, Started
from argvfuzz.campaign.schedule import next_turn
from argvfuzz.campaign.settings import Settings
from argvfuzz.campaign.triage import Clock
from argvfuzz.engine.builds import Build, choose
from argvfuzz.errors import Cancelled
from argvfuzz.targets.checker import STARTUP_LIMIT
from argvfuzz.targets.spec import Spec

_TICK = 0.05
_PROGRESS_EVERY = 0.25
_SAVE_EVERY = 10.0
_SHRINKING_AFTERWARDS = 10.0


class Campaign:
    def __init__(self, settings: Settings, report: Reporter, cancel: threading.Event) -> None:
        """Setting `cancel` ends the campaign at once, with its findings saved and summed up."""
        self._settings = settings
        self._report = report
        self._clock = Clock(cancel)
        self._contenders: list[Contender] = []
        self._next_progress = 0.0

    def run(self) -> Finished:
        with contextlib.ExitStack() as stack:
            executor = stack.enter_context(ThreadPoolExecutor(1))
            # On an error too, triage must let go before its thread is joined.
            stack.callback(self._clock.cancel.set)
            kinds = {spec.kind: spec for spec in self._settings.specs}
            builds = {kind: self._build(spec) for kind, spec in kinds.items()}
            for spec in self._settings.specs:
                contender = Contender(
                    spec, builds[spec.kind], self._settings, executor, self._clock
                )
                self._contenders.append(stack.enter_context(contextlib.closing(contender)))
            with contextlib.suppress(Cancelled):
                for contender in self._contenders:
                    contender.triage.recheck(self._report)
                self._fuzz()
            return self._finish()

    def _build(self, spec: Spec) -> Build:
        def notice(text: str) -> None:
            self._report(Notice(text))

        settings = self._settings
        try:
            return choose(spec, settings.build, settings.asan, notice, self._clock.cancel)
        except Cancelled:
            return Build()

    def _fuzz(self) -> None:
        limit, runs = self._settings.time_limit, self._settings.runs
        share = None if runs is None else -(-runs // len(self._contenders))
        while not self._must_stop():
            unfinished = [c for c in self._contenders if share is None or c.runs < share]
            left = self._seconds_left()
            if not unfinished or (left is not None and left < _TICK):
                return
            if limit is None or left is None:
                self._take_turn(unfinished[0], None, share)
            else:
                index, length = next_turn([c.standing() for c in unfinished], limit, left)
                self._take_turn(unfinished[index], length, share)

    def _take_turn(self, contender: Contender, length: float | None, share: int | None) -> None:
        if not contender.seconds:
            flags = tuple(contender.flags(length).words())
            self._report(Started(contender.standing(), flags, contender.crashes))
        began = time.monotonic()
        before, runs_before, saved = contender.seconds, contender.runs, began
        try:
            while not self._must_stop():
                now = time.monotonic()
                # The clock starts with the first input: importing a large program is not fuzzing.
                if contender.runs > runs_before:
                    contender.seconds = before + now - began
                else:
                    began = now
                    if now - saved > STARTUP_LIMIT:
                        raise contender.start_error(f"no input ran in {STARTUP_LIMIT:g} s")
                seconds = None if length is None else before + length - contender.seconds
                runs = None if share is None else share - contender.runs
                if any(left is not None and left <= 0 for left in (seconds, runs)):
                    self._wind_down(contender)
                    break
                contender.keep_working(seconds, runs)
                self._tick(contender)
                if contender.runs > runs_before and now - saved > _SAVE_EVERY:
                    contender.save()
                    saved = now
        finally:
            contender.stop()
        contender.poll()
        contender.save()

    def _wind_down(self, contender: Contender) -> None:
        contender.ask_to_stop()
        # libFuzzer looks for a hang every half time-out.
        give_up = time.monotonic() + 1.5 * contender.spec.timeout + 2
        while contender.working and time.monotonic() < give_up and not self._must_stop():
            self._tick(contender)

    def _tick(self, current: Contender) -> None:
        time.sleep(_TICK)
        current.poll()
        for contender in self._contenders:
            contender.triage.collect(self._report)
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + _PROGRESS_EVERY
            self._report(Progress(self._standings(), current.standing(), self._seconds_left()))

    def _finish(self) -> Finished:
        self._clock.deadline = time.monotonic() + _SHRINKING_AFTERWARDS
        for contender in self._contenders:
            while contender.triage.busy:
                self._tick(contender)
            contender.triage.collect(self._report)
        unreached = tuple(contender.unreached() for contender in self._contenders)
        standings = self._standings()
        for contender in self._contenders:
            if not self._must_stop():
                contender.merge_corpus()
        finished = Finished(standings, unreached, self._settings.seed, self._clock.cancel.is_set())
        self._report(finished)
        return finished

    def _standings(self) -> tuple[Standing, ...]:
        return tuple(contender.standing() for contender in self._contenders)

    def _seconds_left(self) -> float | None:
        limit = self._settings.time_limit
        spent = sum(contender.seconds for contender in self._contenders)
        return None if limit is None else max(0.0, limit - spent)

    def _must_stop(self) -> bool:
        found = any(contender.triage.has_confirmed for contender in self._contenders)
        return self._clock.cancel.is_set() or (self._settings.fail_fast and found)
