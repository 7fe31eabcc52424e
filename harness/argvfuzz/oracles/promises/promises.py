"""All the promises that one program is held to, as an oracle."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from time import monotonic  # A target may replace the one in `time`.

from argvfuzz.execute.channel import ask_for_time
from argvfuzz.execute.executor import Executor, Observed, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.python.watchdog import postpone_alarm
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure, Identity
from argvfuzz.observe.results import Result
from argvfuzz.oracles.comparing import Comparer
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.promises.bad_output import BadOutput
from argvfuzz.oracles.promises.check import Check
from argvfuzz.oracles.promises.data_loss import DataLoss
from argvfuzz.oracles.promises.dry_run import DryRunWrites
from argvfuzz.oracles.promises.sampling import Candidate, Sampler
from argvfuzz.oracles.promises.spelling import SpellingCheck
from argvfuzz.oracles.promises.unstable import Unstable
from argvfuzz.oracles.promises.user_check import UserCheck
from argvfuzz.oracles.promises.varies import Varies
from argvfuzz.syntax.guide import Guide
from argvfuzz.syntax.manual import Manual

_MOST_REPORTS = 8  # Of one identity. A few may be needed until one is confirmed.
_BEARABLE_REFRESH = 0.1
_LONGEST_LINE = 64  # In words.
_MOST_CHANGES, _MOST_WRITTEN = 200, 1 << 20
_TICK = 0.01  # An input costs one unit for each of these seconds, and at least one.
_PYTHON_START = 25  # About so many quick inputs take as long as a new Python process.
_WORTH_KEEPING = 0.2  # Seconds of starting Pythons: about what one that stays takes to start.
_HELP = "help"  # To read a command's help is sampled as a check is.
# With another program to compare with, most promises that are newly broken show as differences.
_COMPARED_SCALE = 0.3
_NOT_RUN = Outcome(status=1, hung=True)


class _HelpDeferred(Exception):
    """There is no time to ask for a command's help now."""


class Promises:
    def __init__(
        self,
        executor: Executor,
        timeouts: Timeouts,
        guide: Guide,
        *,
        program: str,
        own: Sequence[str],
        ignored: Sequence[str],
        fuzzing: bool,
        compared: bool,
        timed: bool,
        kept: Callable[[Input, Limits, int], Result | None] | None,
        ask_again: Callable[[Input], None],
    ) -> None:
        """`own` names the user's functions, and `ignored` the checks to leave out.

        `kept` runs an input in a process that stays, and has another hash seed.
        """
        self._kept, self._starting_seconds = kept, 0.0
        self._executor, self._timeouts, self._guide = executor, timeouts, guide
        self._fuzzing, self._compared = fuzzing, compared
        self.manual = Manual(self._ask)
        # For a question that can't be put off until there is time for a help.
        self.whole_manual = Manual(lambda argv: self._run(Input(argv)).text, tries_empty_line=False)
        self.sampler = Sampler(ask_again, scale=_COMPARED_SCALE if compared else 1, timed=timed)
        self._may_ask: Callable[[list[str]], bool] = lambda argv: True
        shared = self.manual, Comparer()
        kinds = DryRunWrites, DataLoss, BadOutput, SpellingCheck
        unstable = Unstable(*shared, hurried=fuzzing)
        varies = Varies(*shared, self._reseeded, self._glance, hurried=fuzzing)
        checks: list[Check] = [*(kind(*shared) for kind in kinds), unstable, varies]
        self.checks = {it.name: it for it in checks if it.name not in ignored}
        self._own = [UserCheck(name, program, executor, timeouts.full_limits) for name in own]
        self._cost = 0.0  # Of the further runs of one judgement.
        self._is_quick = True  # Whether the input in hand took less than a tick.
        self._reports: Counter[Identity] = Counter()
        self._failed: tuple[Input, str] | None = None

    def own(self, given: Input, outcome: Outcome, run: RunInput) -> Iterator[Failure]:
        """The user's checks. They come first of all oracles, and keep the changes for the rest."""
        if outcome.hung or outcome.limit or (self._is_too_big(outcome) and not self._own):
            return
        outcome.changes.load()
        moved_on = self._compared  # The other program has run in the workspace since.
        for check in self._own:
            yield from check(given, self._run(given) if moved_on else outcome, run)
            moved_on = check.has_followed

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
        return self._failures(given, outcome, run, lambda check, candidate: True)

    def while_fuzzing(self, given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
        def admits(check: str, candidate: Candidate) -> bool:
            # A new failure is tried again after a clean start.
            return retried == (given, check) or self.sampler.admits(check, candidate)

        self._is_quick = outcome.seconds < _TICK
        retried, self._failed = self._failed, None
        failures = self._failures(given, outcome, run, admits)
        self.sampler.end_input(_cost_of(outcome), outcome.seconds)
        if not failures:
            return failures
        if not self._reports[failures[0].identity]:
            self._failed = given, failures[0].check
        self._reports.update(it.identity for it in failures)
        return [it for it in failures if self._reports[it.identity] <= _MOST_REPORTS]

    def _failures(
        self,
        given: Input,
        outcome: Outcome,
        run: RunInput,
        admits: Callable[[str, Candidate], bool],
    ) -> list[Failure]:
        if outcome.hung or outcome.limit or self._is_too_big(outcome):
            return []
        failures: list[Failure] = []
        is_admitted = False

        def may_ask(argv: list[str]) -> bool:
            nonlocal is_admitted
            is_admitted = is_admitted or admits(_HELP, Candidate(given, [tuple(argv)], 0))
            return is_admitted

        self._may_ask = may_ask
        with contextlib.suppress(_HelpDeferred):
            for name, check in self.checks.items() if len(given.argv) <= _LONGEST_LINE else ():
                traits = check.traits(given, outcome)
                line = check.read(given) if traits else None
                if line and admits(
                    name, Candidate(given, traits, outcome.coverage, outcome.seconds)
                ):
                    with self._charged(name):
                        failures += check.judge(given, outcome, line, self._run)
        return failures

    def _is_too_big(self, outcome: Outcome) -> bool:
        """To read all that it has written, as when it builds an environment, would stall a run."""
        if not self._fuzzing:
            return False
        size = sum(it.new.size for it in outcome.changes.values() if it.new)
        return len(outcome.changes) > _MOST_CHANGES or size > _MOST_WRITTEN

    @contextlib.contextmanager
    def _charged(self, name: str) -> Iterator[None]:
        began, self._cost = monotonic(), 0.0
        yield
        self.sampler.charge(name, self._cost, monotonic() - began)

    def _run(self, given: Input) -> Outcome:
        """Its changes can be read after later runs."""
        if not self._guide.allows(given.argv, learning=True) or self._timeouts.avoids(given.argv):
            return _NOT_RUN
        if not self._fuzzing:
            ask_for_time()
            self._executor.refresh(_BEARABLE_REFRESH)
        limits = self._timeouts.limits() if self._fuzzing else self._timeouts.full_limits
        outcome = self._executor.run_aside(given, limits)
        self._cost += _cost_of(outcome)
        if not outcome.limit:
            outcome.changes.load()
        return _NOT_RUN if outcome.limit else outcome

    def _reseeded(self, given: Input, seed: int) -> Outcome | None:
        ask_for_time()
        postpone_alarm()
        began = monotonic()
        outcome = self._executor.run_reseeded(given, self._timeouts.full_limits, seed)
        self._starting_seconds += monotonic() - began
        is_counted = self._is_quick and Observed.SIGNALS not in self._executor.observed
        self._cost += _PYTHON_START if is_counted else max(1, (monotonic() - began) // _TICK)
        return outcome

    def _glance(self, given: Input, seed: int) -> Result | None:
        if self._kept is None or self._starting_seconds < _WORTH_KEEPING:
            return None
        postpone_alarm()
        self._cost += 1
        return self._kept(given, self._timeouts.limits(), seed)

    def _ask(self, argv: list[str]) -> str:
        if not self._may_ask(argv):
            raise _HelpDeferred
        with self._charged(_HELP):
            return self._run(Input(argv)).text


def _cost_of(outcome: Outcome) -> float:
    return max(1, outcome.seconds // _TICK)
