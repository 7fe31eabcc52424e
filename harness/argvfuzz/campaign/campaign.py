"""The supervisor's one event loop."""

import collections
import contextlib
import math
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from argvfuzz.campaign.clock import Clock, Lanes
from argvfuzz.campaign.events import Finished, Notice, Progress, Reporter, Standing, Started
from argvfuzz.campaign.schedule import next_turn
from argvfuzz.campaign.settings import Settings
from argvfuzz.campaign.target_run import TargetRun
from argvfuzz.campaign.zygotes import Zygotes
from argvfuzz.engine.builds import Build, choose
from argvfuzz.errors import Cancelled
from argvfuzz.targets.kind import Kind
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import STARTUP_LIMIT

_TICK = 0.05
_SHORT_TICK = 0.005  # While a worker starts or stops, when all waiting is lost.
_PROGRESS_EVERY = 0.25
_SAVE_EVERY = 10.0
_SHRINKING_AFTERWARDS = 10.0
_UNTIMED_SHRINKING = 60.0  # A run of `--runs` alone should give the same on a busy machine.
# A run ends within ten seconds of its time. These leave some of that for starting and ending.
_OVERTIME = 7.5
_LAST_STEPS = 1.5  # Of the overtime, for saving what is being shrunk.
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_HANGS_AT_ONCE = min(8, os.cpu_count() or 1)  # Each may keep a core busy.
# In all, for first turns that are too short to get a line past the target's parser.
_EXTRA_TIME = 1.5
_STUCK = 1.0  # A worker that takes longer than this to stop may be in a hang.
_ABORTING = 0.5  # For libFuzzer to save the input of such a worker.


class Campaign:
    def __init__(self, settings: Settings, report: Reporter, cancel: threading.Event) -> None:
        """Setting `cancel` ends the campaign at once, with its findings saved and summed up."""
        self._settings = settings
        self._report = report
        self._cancel = cancel
        self._clock = Clock(crowded=settings.jobs >= _CORES)
        self._over = math.inf  # When all that is left has to stop.
        self._target_runs: list[TargetRun] = []
        self._next_progress = 0.0
        self._extra_time = _EXTRA_TIME

    def run(self) -> Finished:
        with contextlib.ExitStack() as stack:
            lanes = Lanes(
                *(stack.enter_context(ThreadPoolExecutor(n)) for n in (1, _HANGS_AT_ONCE))
            )
            # On an error too, triage must let go before its thread is joined.
            stack.callback(self._clock.stop.set)
            kinds = {spec.kind.compiled: spec for spec in self._settings.specs}
            builds = {kind: self._build(spec) for kind, spec in kinds.items()}
            zygotes = {
                kind: stack.enter_context(contextlib.closing(Zygotes(spec, builds[kind.compiled])))
                for kind, spec in self._forked_kinds().items()
            }
            for spec in self._settings.specs:
                build, parents = builds[spec.kind.compiled], zygotes.get(type(spec.kind))
                target_run = TargetRun(spec, build, self._settings, lanes, self._clock, parents)
                self._target_runs.append(stack.enter_context(contextlib.closing(target_run)))
            for target_run in self._target_runs:
                target_run.triage.recheck()
            self._fuzz()
            return self._finish()

    def _forked_kinds(self) -> dict[type[Kind], Spec]:
        """The kinds that gain by a zygote. With `-fork`, libFuzzer starts the workers."""
        specs = () if self._settings.fork else self._settings.specs
        counts = collections.Counter(type(spec.kind) for spec in specs if spec.kind.preloads)
        return {type(spec.kind): spec for spec in specs if counts[type(spec.kind)] > 1}

    def _build(self, spec: Spec) -> Build:
        def notice(text: str) -> None:
            self._report(Notice(text))

        settings = self._settings
        try:
            return choose(spec, settings.build, settings.asan, notice, self._cancel)
        except Cancelled:
            return Build()

    def _fuzz(self) -> None:
        limit, runs = self._settings.time_limit, self._settings.runs
        share = None if runs is None else -(-runs // len(self._target_runs))
        while not self._must_stop():
            unfinished = [c for c in self._target_runs if share is None or c.runs < share]
            left = self._seconds_left()
            everyone_ran = all(target_run.seconds for target_run in unfinished)
            if not unfinished or (left is not None and left < _TICK and everyone_ran):
                return
            if limit is None or left is None:
                self._take_turn(unfinished[0], None, share)
            else:
                index, length = next_turn([c.standing() for c in unfinished], limit, left)
                self._take_turn(unfinished[index], length, share)

    def _take_turn(self, target_run: TargetRun, length: float | None, share: int | None) -> None:
        if not target_run.seconds:
            flags = tuple(target_run.flags(length).words())
            kinds = [type(spec.kind) for spec in self._settings.specs]
            alike = kinds.count(type(target_run.spec.kind))
            standing, crashes = target_run.standing(), target_run.crashes
            self._report(Started(standing, flags, crashes, alike, target_run.taken))
        target_run.allow_loading(length)
        began = time.monotonic()
        before, runs_before, saved = target_run.seconds, target_run.runs, began
        extra = 0.0
        try:
            while not self._must_stop():
                now = time.monotonic()
                # The clock starts with the first input: importing a large program is not fuzzing.
                if target_run.runs > runs_before:
                    target_run.seconds = before + now - began
                else:
                    began = now
                    if now - saved > STARTUP_LIMIT:
                        raise target_run.start_error(f"no input ran in {STARTUP_LIMIT:g} s")
                seconds = None if length is None else before + length - target_run.seconds
                if seconds is not None and seconds <= 0 and not before and not target_run.is_tested:
                    seconds = min(_SHORT_TICK, seconds + self._extra_time)
                    extra = target_run.seconds - (length or 0)
                runs = None if share is None else share - target_run.runs
                if any(left is not None and left <= 0 for left in (seconds, runs)):
                    # A lone worker stops at its count by itself, and only once its corpus has run.
                    lone = self._settings.jobs == 1 and not self._settings.fork
                    asked = not lone or (seconds is not None and seconds <= 0)
                    self._wind_down(target_run, asked)
                    break
                target_run.keep_working(seconds, runs)
                starting = target_run.runs == runs_before and now - saved < 1
                self._tick(target_run, _SHORT_TICK if starting else min(_TICK, seconds or _TICK))
                if target_run.runs > runs_before and now - saved > _SAVE_EVERY:
                    target_run.save()
                    saved = now
        finally:
            target_run.stop()
        self._extra_time -= extra
        target_run.poll()
        target_run.save()

    def _wind_down(self, target_run: TargetRun, ask: bool) -> None:
        if ask:
            target_run.ask_to_stop()
        if self._seconds_left() == 0 and all(it.seconds for it in self._target_runs):
            self._begin_ending()
        # libFuzzer looks for a hang every half time-out.
        patience = 1.5 * target_run.spec.kind.input_seconds + 2
        patience = min(patience, self._over - _LAST_STEPS - time.monotonic())
        self._await_workers(target_run, patience)
        if ask and target_run.working and patience > _STUCK and not self._must_stop():
            target_run.abort()
            self._await_workers(target_run, _ABORTING)

    def _await_workers(self, target_run: TargetRun, seconds: float) -> None:
        give_up = time.monotonic() + seconds
        while target_run.working and time.monotonic() < give_up and not self._must_stop():
            self._tick(target_run, _SHORT_TICK)

    def _tick(self, current: TargetRun, seconds: float = _TICK) -> None:
        time.sleep(seconds)
        # What an earlier run had no time to settle gets all that it needs.
        overdue = time.monotonic() > self._over
        overdue = overdue and not any(it.triage.owes_verdict for it in self._target_runs)
        if self._cancel.is_set() or overdue:
            self._clock.stop.set()
        current.poll()
        for target_run in self._target_runs:
            target_run.triage.collect(self._report)
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + _PROGRESS_EVERY
            self._report(Progress(self._standings(), current.standing(), self._seconds_left()))

    def _begin_ending(self) -> None:
        if not self._clock.is_ending:
            now, left = time.monotonic(), self._seconds_left()
            self._over = math.inf if left is None else now + left + _OVERTIME
            is_counted = left is None and not self._settings.fail_fast
            seconds = _UNTIMED_SHRINKING if is_counted else _SHRINKING_AFTERWARDS
            self._clock.deadline = min(now + seconds, self._over - _LAST_STEPS)

    def _await_triage(self) -> None:
        for target_run in self._target_runs:
            while target_run.triage.busy:
                self._tick(target_run, _SHORT_TICK)
            target_run.triage.collect(self._report)

    def _finish(self) -> Finished:
        self._begin_ending()
        self._await_triage()
        unreached = tuple(target_run.unreached() for target_run in self._target_runs)
        standings = self._standings()
        for target_run in self._target_runs:
            if not self._must_stop() and (left := self._over - time.monotonic()) > 1:
                target_run.merge_corpus(left, self._cancel)
        return Finished(standings, unreached, self._settings.seed, self._cancel.is_set())

    def _standings(self) -> tuple[Standing, ...]:
        return tuple(target_run.standing() for target_run in self._target_runs)

    def _seconds_left(self) -> float | None:
        limit = self._settings.time_limit
        spent = sum(target_run.seconds for target_run in self._target_runs)
        return None if limit is None else max(0.0, limit - spent)

    def _must_stop(self) -> bool:
        found = any(target_run.triage.ledger.has_confirmed for target_run in self._target_runs)
        return self._cancel.is_set() or (self._settings.fail_fast and found)
