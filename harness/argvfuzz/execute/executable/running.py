"""What both executors of executables do: reset the folder, keep the limits, read the ending."""

import contextlib
import os
import select
import signal
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from argvfuzz.execute.executable import placement
from argvfuzz.execute.executable.activity import (
    Activity,
    activity_of,
    is_asked_to_wait,
    runs_another_program,
)
from argvfuzz.execute.executable.files import has_language, has_sanitizer, is_movable, is_script
from argvfuzz.execute.executable.streams import Output, SanitizerLog, Stdin
from argvfuzz.execute.executable.symbolizer import Symbolizer
from argvfuzz.execute.executor import Executor, Observed, Outcome
from argvfuzz.execute.limits import MEMORY_LIMIT_MB, Limits
from argvfuzz.execute.refusals import passed_limit, refusal_for
from argvfuzz.execute.sandbox import Note, Report, Sandbox
from argvfuzz.execute.variables import UNATTENDED
from argvfuzz.execute.workspace import Workspace
from argvfuzz.inputs.input import Input
from argvfuzz.observe import crashes, stack_texts
from argvfuzz.observe.access import Access, name_of
from argvfuzz.observe.ending import Ending, Refusal, ending_of
from argvfuzz.observe.failure import MEMORY, TIMEOUT, PassedLimit
from argvfuzz.observe.runtime_log import entries
from argvfuzz.observe.trace import NO_TRACE, Trace

LARGEST_ALLOCATION_MB = MEMORY_LIMIT_MB // 2

_KEPT_VARIABLES = ("PATH", "USER", "LOGNAME", "TZ", "LD_LIBRARY_PATH")
_SANITIZER_OPTIONS = (
    "detect_leaks=0:symbolize=0:print_legend=0:detect_stack_use_after_return=0:handle_segv=1"
    ":handle_sigbus=1:handle_sigfpe=1:handle_sigill=1:handle_abort=2:handle_sigtrap=1"
    f":allocator_may_return_null=1:max_allocation_size_mb={LARGEST_ALLOCATION_MB}"
)
# With these the sanitizer needs next to no memory of its own, and sees few faults.
_LEAN_OPTIONS = (
    ":redzone=16:max_redzone=16:poison_heap=0:malloc_context_size=0"
    ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
)
_HASH_SEEDS = ("PYTHONHASHSEED", "PERL_HASH_SEED")
_TICK = 0.01
_MOST_SAMPLES = 16
_EXCUSED = "excused"


class Exit(NamedTuple):
    status: int  # Or minus the signal.
    out: str
    err: str


class Seen(NamedTuple):
    """What an executor has learnt of a run, beside its ending and its output."""

    coverage: int
    access: Access
    novel: bool
    log: bytes = b""
    record: str = ""  # The sanitizer's report, and stacks.
    refused: tuple[Note, ...] = ()  # Reads, of which the sandbox has not been told.


class Running(Executor):
    observed = Observed.COVERAGE | Observed.ACCESS | Observed.SIGNALS
    counters: memoryview  # For the engine: how often each edge ran in the last input.

    def __init__(
        self, path: str, variables: Mapping[str, str], workspace: Workspace, sandbox: Sandbox
    ) -> None:
        self.path = path
        self.before_first_input: Callable[[], None] | None = None
        self.workspace, self._sandbox = workspace, sandbox
        self._variables = {
            **{name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ},
            **UNATTENDED,
            "HOME": workspace.home,
            "TMPDIR": workspace.tmp,
            "PWD": workspace.work,
            "ASAN_OPTIONS": _SANITIZER_OPTIONS,
            **variables,
        }
        self._sanitizer_log = SanitizerLog(sandbox.rules.scratch)
        for name in "ASAN_OPTIONS", "UBSAN_OPTIONS":
            self._variables[name] = f"{self._variables.get(name, '')}:{self._sanitizer_log.option}"
        self._stdin, self._out, self._err = Stdin(), Output(), Output()
        self._symbolize = Symbolizer()
        self._is_script = is_script(path)
        self._is_sanitized = has_sanitizer(path)
        self._may_collide = self._is_sanitized and is_movable(path)
        if self._may_collide:
            placement.fix()
        self._covered = 0
        self._waited = 0.0  # The seconds of the last input, if it was slow enough to be looked at.

    def run(self, given: Input, limits: Limits) -> Outcome:
        return self._run_all(given, limits, NO_TRACE)

    def trace(self, given: Input, limits: Limits, marker: str | None = None) -> Outcome:
        return self._run_all(given, limits, Trace(marker))

    def run_aside(self, given: Input, limits: Limits) -> Outcome:
        return self._aside(lambda: self._run_all(given, limits, NO_TRACE))

    def follow(self, given: Input, limits: Limits) -> Outcome:
        if not self.workspace.resume():
            return Outcome(status=1)
        return self._aside(lambda: self._run(given, limits, NO_TRACE))

    def run_reseeded(self, given: Input, limits: Limits, seed: int) -> Outcome | None:
        seeds = dict.fromkeys(_HASH_SEEDS, str(seed))
        return self.run_aside(given.replace(env={**given.env, **seeds}), limits)

    def _aside(self, run: Callable[[], Outcome]) -> Outcome:
        covered, kept = self._covered, [(it, bytes(it)) for it in self._tallies()]
        try:
            return run().but(fresh=0, novel=False)
        finally:
            self._covered = covered
            for tally, counts in kept:
                tally[:] = counts

    def own_words(self) -> list[str]:
        return [self.path, os.path.dirname(self.path)]

    def _tallies(self) -> list[memoryview]:
        """The memory in which a run leaves its coverage."""
        return [self.counters]

    def _run_all(self, given: Input, limits: Limits, trace: Trace) -> Outcome:
        if self.before_first_input is not None:
            self.before_first_input()
            self.before_first_input = None
            # libFuzzer's timer would break off calls that wait for the sandbox's supervisor.
            signal.siginterrupt(signal.SIGALRM, False)
        outcome = self._run_commands(given, limits, trace)
        for _ in range(placement.MOST_STARTS if self._may_collide else 0):
            if not placement.may_have_collided(outcome):
                break
            outcome = self._run_commands(given, limits, trace)
        if self._is_sanitized and outcome.limit and outcome.limit.check == MEMORY:
            # Red zones and freed blocks can take a hundred times what the program itself does.
            usual = self._variables["ASAN_OPTIONS"]
            self._set_options(usual + _LEAN_OPTIONS)
            try:
                return self._run_commands(given, limits, trace)
            finally:
                self._set_options(usual)
        return outcome

    def debug(self, given: Input, limits: Limits, streams: tuple[int, int]) -> None:
        """Run the input's last command under gdb, which has these as its stdin and its output."""
        from argvfuzz.execute.executable import gdb

        outcome = self.run(given, limits)
        self.workspace.reset(given)
        for argv in given.before:
            self._run(Input(argv, env=given.env), limits, NO_TRACE)
            self.workspace.resume()
        self._sandbox.begin()
        gdb.debug(self.path, given, outcome, self._variables, self._sandbox.rules.scratch, streams)

    def _set_options(self, options: str) -> None:
        """Those of the sanitizer, from the next command on."""
        self._variables["ASAN_OPTIONS"] = options

    def _run_commands(self, given: Input, limits: Limits, trace: Trace) -> Outcome:
        self.workspace.reset(given)
        for argv in given.before:
            earlier = self._run(Input(argv, env=given.env), limits, NO_TRACE)
            if earlier.broke or earlier.hung or not self.workspace.resume():
                return Outcome(status=1, seconds=earlier.seconds)  # It fails by itself too.
        outcome = self._run(given, limits, trace)
        if outcome.fresh and outcome.changes:
            written = outcome.changes.as_files()
            return replace(outcome, access=replace(outcome.access, written=written))
        return outcome

    def _start(self, given: Input, traced: bool) -> int:
        """Returns a descriptor that can be read once the program has ended."""
        raise NotImplementedError

    def _pid(self) -> int:
        """0 if the program has not begun, or has ended."""
        raise NotImplementedError

    def _status(self) -> int:
        """Wait for the program's end."""
        raise NotImplementedError

    def _seen(self, given: Input, ending: Exit, report: Report) -> Seen:
        raise NotImplementedError

    def _seconds(self, elapsed: float) -> float:
        return elapsed

    def _sample(self, pid: int, count: int) -> None:
        """Have the program's stack recorded, if that can be done."""

    def _forget_samples(self) -> None:
        pass

    def _run(self, given: Input, limits: Limits, trace: Trace) -> Outcome:
        self._stdin.fill(given.stdin or b"")
        began = time.monotonic()
        stop = self._watch(self._start(given, trace is not NO_TRACE), given, limits)
        if not stop:  # It may have gone on in the background.
            self._waited += self._sandbox.linger(limits, reaped=1)
        status = self._status()
        seconds = self._seconds(time.monotonic() - began)
        report = self._sandbox.finish(reaped=1)
        changes = self.workspace.changes(report)
        self._stdin.is_empty &= not report.notes  # It may have written to /dev/stdin.
        has_log = not report.complete or any(note.act == "log" for note in report.notes)
        logged = self._sanitizer_log.take() if has_log else ""
        ending = Exit(status, self._out.take(), self._err.take() + logged)
        seen = self._seen(given, ending, report)
        record = seen.record + logged
        limit = self._passed_limit(stop, report, limits)
        crash = None
        if not (stop or limit) or "SUMMARY" in record:
            crash, limit = self._crash(ending, record, report), None
        stack = crashes.looping_stack(record, self._symbolize) if limit else ()
        refusals = (
            _refusals([*report.refusals, *seen.refused]) if report.notes or seen.refused else ()
        )
        counted = None
        if (
            crash
            and (refusals or not report.complete)
            and crashes.carries_denial(crash, ending.err)
        ):
            counted = Ending.REFUSED
        elif status > 0 and not crash and not refusals and (seen.access.read or seen.access.stdin):
            counted = ending_of(given.argv, status, ending.out, ending.err, parsed=True)
        coverage = 0 if crash or limit or stop else seen.coverage
        fresh = coverage & ~self._covered
        self._covered |= fresh
        if seen.log:
            trace.add_log(entries(seen.log))
        crash, err = crash or crashes.Crash(stack), ending.err
        if crash.sanitizer:
            err = stack_texts.with_names(err, self._symbolize)
        return Outcome(
            status,
            ending.out,
            err,
            seconds,
            signal=crash.signal,
            sanitizer=crash.sanitizer,
            panic=crash.panic,
            limit=limit,
            stack=crash.stack,
            hung=stop in (TIMEOUT, _EXCUSED),
            refusals=refusals,
            ending=counted,
            novel=seen.novel,
            coverage=coverage,
            fresh=fresh,
            trace=trace,
            access=seen.access,
            changes=changes,
        )

    def _crash(self, ending: Exit, record: str, report: Report) -> crashes.Crash | None:
        def has_runtime(language: str) -> bool:
            if self._is_script and not report.complete:  # What it has started is not known.
                return True
            started = (it.subject for it in report.notes if it.act == "program")
            paths = [path for path in (self.path, *started) if os.path.isfile(path)]
            return any(has_language(path, language) for path in paths)

        signals = (int(it.subject) for it in report.notes if it.act == "crash")
        status = next(
            (-it for it in signals if it in crashes.CRASH_SIGNALS.values()), ending.status
        )
        return crashes.crash_of(status, record, ending.err, self._symbolize, has_runtime)

    def _passed_limit(self, stop: str | None, report: Report, limits: Limits) -> PassedLimit | None:
        if report.exceeded:
            return passed_limit(self._sandbox, report)
        if stop == TIMEOUT:
            return PassedLimit(TIMEOUT, f"it was still running after {limits.seconds:.3g} s")
        if stop == MEMORY:
            return PassedLimit(MEMORY, f"it used more than {MEMORY_LIMIT_MB} MB")
        return None

    def _watch(self, ended: int, given: Input, limits: Limits) -> str | None:
        """Wait for the program's end, or else end it and say why."""
        began, self._waited = time.monotonic(), 0.0
        if select.select([ended], [], [], _TICK / 2)[0]:
            return None
        outputs = {self._out.ours: self._out, self._err.ours: self._err}
        next_look, samples = began + 2 * _TICK, 0
        work, worked_at = self._sandbox.work, began
        while ended not in (ready := select.select([ended, *outputs], [], [], _TICK)[0]):
            for source in ready:
                outputs[source].drain()
            now = time.monotonic()
            if now < next_look or not (pid := self._pid()):
                continue
            next_look = now + _TICK + (now - began) / 20
            activity = activity_of(pid, now - began)
            stop, self._waited = None, activity.seconds
            if work != self._sandbox.work:
                work, worked_at = self._sandbox.work, now
            advances = now - worked_at < limits.seconds and worked_at - began < limits.patience
            if activity.megabytes > MEMORY_LIMIT_MB:
                stop = MEMORY
            elif activity.seconds >= limits.seconds and not advances:
                waits = (
                    now - worked_at > limits.seconds / 2
                )  # For one thing, not for ever new ones.
                stop = _EXCUSED if waits and self._is_excused(pid, activity, given) else TIMEOUT
            if stop:
                # A sample cuts a sleep short, so a program that is idle gets just one.
                self._forget_samples()
                self._sample(pid, _MOST_SAMPLES if activity.working else 1)
                self._signal(self._pid(), signal.SIGKILL)
                return stop
            # The sandbox ends a program that fills the disk, and leaves no time for a sample.
            if activity.working and activity.seconds > _TICK and samples < _MOST_SAMPLES:
                samples += 1
                self._sample(pid, 1)
        return None

    def _is_excused(self, pid: int, activity: Activity, given: Input) -> bool:
        """Whether it only waits: for as long as its line says, or for an editor or the like."""
        if not self._is_script and runs_another_program(pid, activity.last):
            return True
        return not activity.working and is_asked_to_wait(
            activity.last, given.argv, activity.seconds
        )

    def _signal(self, pid: int, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            if pid:
                os.kill(pid, number)

    def _names(self, paths: Iterable[str]) -> tuple[str, ...]:
        workspace = self.workspace
        names = (
            name_of(path, workspace.work, workspace.home) for path in dict.fromkeys(paths) if path
        )
        return tuple(dict.fromkeys(filter(None, names)))


def _refusals(notes: Iterable[Note]) -> tuple[Refusal, ...]:
    """An executable never runs outside the sandbox, so no option allows more than a read."""
    return tuple(
        refusal_for(note) if note.act == "read" else refusal_for(note)._replace(option="")
        for note in notes
    )
