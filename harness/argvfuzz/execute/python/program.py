"""Runs a Python program's entry point in this process."""

import contextlib
import functools
import math
import time
from collections.abc import Sequence
from dataclasses import replace

from argvfuzz.execute import sandbox
from argvfuzz.execute.commands import run_command
from argvfuzz.execute.executor import Executor, Observed, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.python.entry import EntryPoint, Tracer
from argvfuzz.execute.python.watchdog import postpone_alarm
from argvfuzz.inputs.input import Input
from argvfuzz.observe.blocks import BlockMap
from argvfuzz.observe.ending import Ending, ending_of
from argvfuzz.observe.python_comparisons import ComparisonTracer
from argvfuzz.observe.python_tracer import PythonTracer
from argvfuzz.observe.trace import ALL_VALUES, Trace

_TRACING_SLOWDOWN = 3
_QUICK_IMPORT = 0.03
_USUAL_ROW = 4  # So many error statuses in a row are no sign that the program is broken.
_LONGEST_HARMLESS_ROW = 15  # So a broken program is always noticed by the 16th failure.
# The deepest input that works shows whether the program is broken. That is asked often, so one
# that takes longer than this serves only until a quicker one has worked.
_QUICK_WITNESS = 0.1
_NO_RANK = False, 0.0
_NEARLY = 0.9
_RENEWAL_SHARE = 0.1  # Of a run's time, for importing a small program anew.


class ProgramCall(Executor):
    observed = Observed.COVERAGE | Observed.ACCESS | Observed.TRACE | Observed.VALUES

    def __init__(self, entry: EntryPoint, blocks: BlockMap) -> None:
        self._entry = entry
        self.workspace = entry.workspace
        entry.on_last_command = blocks.clear
        # Or an input would seem deeper than others only because it needs an import of its own.
        entry.on_import = functools.partial(blocks.forget, blocks.ran())
        self._blocks = blocks
        self._seen_blocks = 0
        self._last_good: tuple[Input, Limits] | None = None
        self._good_rank, self._witness_seconds = _NO_RANK, 0.0
        self._failures = 0  # In a row.
        self._harmless_row = 0  # It grows each time that a row proves to mean nothing.
        self._fragile = False  # Some input has left it broken.
        self._used_seconds = 0.0  # Since the program was last imported.

    def run(self, given: Input, limits: Limits) -> Outcome:
        return self._run(given, limits, None)

    def trace(self, given: Input, limits: Limits, marker: str | None = None) -> Outcome:
        trace = Trace(marker)
        limits = replace(limits, seconds=min(limits.sleep, limits.seconds * _TRACING_SLOWDOWN))
        tracer = ComparisonTracer(trace) if marker == ALL_VALUES else PythonTracer(trace)
        return self._run(given, limits, tracer.on_call).but(trace=trace)

    def _run(self, given: Input, limits: Limits, tracer: Tracer | None) -> Outcome:
        bearable = min(_QUICK_IMPORT, self._used_seconds * _RENEWAL_SHARE)
        # To import a fragile program anew may be quicker than to ask whether it is broken.
        is_fresh = self.refresh(max(bearable, self._witness_seconds * self._fragile))
        outcome = self._entry.run(given, limits, tracer)
        self._used_seconds += outcome.seconds
        has_failed = bool(outcome.error or outcome.status) and not outcome.hung and not is_fresh
        self._failures = self._failures + 1 if has_failed else 0
        is_long_row = self._failures > max(self._harmless_row, 1 if outcome.error else _USUAL_ROW)
        if (is_long_row and self._failures.bit_count() == 1) or (self._fragile and has_failed):
            outcome.changes.load()  # Mending runs another input.
            if seconds := self._mend():
                outcome = self._entry.run(given, limits, tracer)
                outcome = replace(outcome, seconds=outcome.seconds + seconds)
            else:
                self._harmless_row = min(self._harmless_row + 1, _LONGEST_HARMLESS_ROW)
        hits = self._blocks.hits()
        fresh = 0 if outcome.hung else hits & ~self._seen_blocks
        self._seen_blocks |= fresh
        if tracer and outcome.hung:  # It is the watching that is slow.
            outcome = replace(outcome, error=None, status=1)
        is_quick, depth = outcome.seconds < _QUICK_WITNESS, hits.bit_count()
        if outcome.error is None and outcome.status == 0 and (is_quick, depth) >= self._good_rank:
            self._last_good, self._good_rank = (given, limits), (is_quick, depth * _NEARLY)
            self._witness_seconds = outcome.seconds
        return outcome.but(coverage=hits, fresh=fresh, ending=self._ending(given, outcome))

    def run_aside(self, given: Input, limits: Limits, tracer: Tracer | None = None) -> Outcome:
        with self._blocks.aside():
            return self._entry.run(given, limits, tracer)

    def follow(self, given: Input, limits: Limits) -> Outcome:
        with self._blocks.aside():
            return self._entry.follow(given, limits)

    def run_reseeded(self, given: Input, limits: Limits, seed: int) -> Outcome | None:
        """A process has none of our stand-ins for what is harmful, so it needs the sandbox."""
        box, outcome = sandbox.current(), None
        if box is None or not box.supervised:
            return None
        program, variables = self._entry.process_words(), {"PYTHONHASHSEED": str(seed)}
        postpone_alarm()
        self.workspace.reset(given)
        with contextlib.suppress(OSError, ValueError):  # No process can be given these words.
            for it in (*(Input(argv, env=given.env) for argv in given.before), given):
                postpone_alarm()
                outcome = run_command(box, self.workspace, program, it, limits, variables)
            return outcome
        return None

    def _mend(self) -> float:
        """An input may leave a global that fails all later ones. Gives the seconds that it cost."""
        start = time.process_time()
        with self._blocks.aside():
            if self._last_good is None or not self.is_broken():
                return 0
            self.refresh(math.inf)
            self._fragile = not self.is_broken()
            if not self._fragile:  # It is the input that no longer works.
                self._last_good, self._good_rank = None, _NO_RANK
            self.refresh(math.inf)  # That input may leave a global too.
        return time.process_time() - start

    def _ending(self, given: Input, outcome: Outcome) -> Ending:
        if outcome.ending is not None:
            return outcome.ending
        if outcome.broke:
            return Ending.ACCEPTED
        parsed = self._blocks.parser_ran()
        if not parsed and not self._entry.saw_words:
            return Ending.REJECTED
        return ending_of(given.argv, outcome.status, outcome.out, outcome.err, parsed)

    def call(self) -> Sequence[str] | None:
        return self._entry.python_arguments()

    def own_words(self) -> Sequence[str]:
        return self._entry.own_words()

    def refresh(self, most_seconds: float) -> bool:
        if self._entry.import_seconds >= most_seconds:
            return False
        self._entry.renew()
        self._used_seconds = 0.0
        return True

    def is_broken(self) -> bool:
        if self._last_good is None:
            return True
        given, limits = self._last_good
        outcome = self._entry.run(given, limits)
        return bool(outcome.error or outcome.status)
