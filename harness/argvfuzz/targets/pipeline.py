"""A target made of a search, an executor and oracles."""

import functools
import math
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from argvfuzz.execute.executor import Executor, Observed, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.observe.ending import Ending, last_message
from argvfuzz.observe.failure import DIFFERENCE, PROMISE, PROMISES, TIMEOUT, Failure, Identity
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.oracle import Oracle
from argvfuzz.search.blame import Blame
from argvfuzz.search.depth import DepthGauge
from argvfuzz.search.search import Search

_MORE_TIME = 4  # What a new hang gets, in multiples of the limit that cut it short.
_LONGEST_RETRIED = 0.5  # In seconds. A longer one is left to a checker, which holds up no worker.
_QUICK_REFRESH = 0.03
_BEARABLE_REFRESH = 0.1
_CHANCES, _CHANCE_SECONDS = 100, 0.3


@dataclass
class Pipeline:
    search: Search
    executor: Executor
    oracles: Sequence[Oracle]
    timeouts: Timeouts
    instruments: Instruments
    # For replay, the gate and members of the corpus, in place of `oracles`, which may only sample.
    full_oracles: Sequence[Oracle] = ()
    _known: set[Identity] = field(default_factory=set, init=False)
    _vanished: Counter[Identity] = field(default_factory=Counter, init=False)
    _used: bool = field(default=False, init=False)
    _awaited: Input | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._is_program = Observed.ACCESS in self.executor.observed
        self._blame = Blame(self.search.syntax)
        self._gauge = DepthGauge(self.search.syntax, self.instruments)

    def vocabulary(self) -> Vocabulary:
        vocabulary = self.search.vocabulary()
        self.instruments.learnt(vocabulary)
        return vocabulary

    def suggestion(self) -> Input | None:
        if self._awaited is not None:  # The engine skips only what has been fatal.
            self.timeouts.condemn(self._awaited.argv)
        self._awaited = given = self.search.suggestion()
        if given is not None and given.plain and not given.argv:
            self.sample(given, 0, counted=False)  # libFuzzer takes no empty input from a mutator.
        return self._awaited

    def sample(self, given: Input, salt: int, counted: bool = True) -> Failure | None:
        self._awaited = None
        if self.timeouts.avoids(given.argv) or self.search.passes_over(given):
            return None
        outcome, failures = self._try(given, self.timeouts.limits(), self.oracles)
        # A new failure gets more time, or a clean start: the fuzzer may be to blame.
        factor = _MORE_TIME if outcome.hung and outcome.seconds < _LONGEST_RETRIED else 1
        limits = self.timeouts.limits(factor) if failures else None
        if limits and self._has_news(failures) and self._may_pass_again(outcome, limits):
            first, (outcome, failures) = failures, self._try(given, limits, self.oracles)
            if not failures and first[0].check not in (TIMEOUT, DIFFERENCE):
                failures = self._by_chance(given, first[0], limits)
        news = sum(failure.identity not in self._known for failure in failures)
        if self._is_program:
            failures = self._explained(given, outcome, failures)
        self._conclude(given, outcome, failures, counted)
        self.timeouts.note(given.argv, outcome)
        # A line that only differs or breaks a promise works, and is worth building on.
        failed = any(it.check not in (DIFFERENCE, PROMISE, *PROMISES) for it in failures)
        self.search.learn(given, outcome, failed, news)
        return failures[salt % len(failures)] if failures else None

    def failures(self, given: Input, sought: Identity | None = None) -> list[Failure]:
        """While an input is shrunk, only a try that shows the `sought` one is worth an import."""
        limits, oracles = self.timeouts.full_limits, self.full_oracles or self.oracles
        tried = None
        if self._used and sought:
            tried = self._try(given, limits, oracles)
            if all(failure.identity != sought for failure in tried[1]):
                return []
        clean = not self._used or self.executor.refresh(_BEARABLE_REFRESH)
        outcome, failures = tried if tried and not clean else self._try(given, limits, oracles)
        if self._has_news(failures) and not clean and self.executor.refresh(math.inf):
            first, (outcome, failures) = failures, self._try(given, limits, oracles)
            # If it has vanished before, it may be chance. Whoever asked tries a fresh process.
            failures = failures or [it for it in first if self._vanishes(it) > 1]
        self._conclude(given, outcome, failures, True)
        self.instruments.accessed(outcome.access)
        self.instruments.show(outcome.ending_for(given), outcome.out, outcome.err, outcome.refusals)
        return failures

    def _explained(self, given: Input, outcome: Outcome, failures: list[Failure]) -> list[Failure]:
        self._gauge.note(given, outcome, outcome.ending_for(given))
        self._blame.note(given, outcome)
        if not failures:
            return failures
        run = functools.partial(self.executor.run_aside, limits=self.timeouts.limits())
        return [self._blame.explained(given, outcome, it, run) for it in failures]

    def _by_chance(self, given: Input, failure: Failure, limits: Limits) -> list[Failure]:
        """A failure that is gone after a clean start was leaked state, unless it comes back."""
        deadline = time.monotonic() + _CHANCE_SECONDS
        for _ in range(_CHANCES) if self._vanishes(failure).bit_count() == 1 else ():
            if time.monotonic() > deadline or not self.executor.refresh(math.inf):
                break
            if failures := self._try(given, limits, self.oracles)[1]:
                return failures
        return []

    def _vanishes(self, failure: Failure) -> int:
        self._vanished[failure.identity] += 1
        return self._vanished[failure.identity]

    def _try(
        self, given: Input, limits: Limits, oracles: Sequence[Oracle]
    ) -> tuple[Outcome, list[Failure]]:
        self._used = True
        if traced := self.search.traced(given):
            outcome = self.executor.trace(given, limits, traced.marker)
        else:
            outcome = self.executor.run(given, limits)
        if outcome.broke:  # Further runs will follow.
            outcome.changes.load()
        run = functools.partial(self.executor.run_aside, limits=limits)
        found = [failure for oracle in oracles for failure in oracle(given, outcome, run)]
        if not found:
            return outcome, found
        used = dict.fromkeys((*outcome.access.read, *outcome.access.listed))
        made = {*given.files, *outcome.access.written}
        needs, call = [name for name in used if name not in made] or None, self.executor.call()
        distinct: dict[Identity, Failure] = {}
        for failure in found:
            distinct.setdefault(failure.identity, replace(failure, needs=needs, call=call))
        return outcome, list(distinct.values())

    def _may_pass_again(self, outcome: Outcome, limits: Limits) -> bool:
        if outcome.hung and not outcome.effects:  # More time takes no effect back.
            return outcome.seconds < limits.seconds
        executor = self.executor
        return executor.refresh(_QUICK_REFRESH) or (
            executor.is_broken() and executor.refresh(math.inf)
        )

    def _has_news(self, failures: list[Failure]) -> bool:
        return any(failure.identity not in self._known for failure in failures)

    def _conclude(
        self, given: Input, outcome: Outcome, failures: list[Failure], counted: bool
    ) -> None:
        self._known.update(failure.identity for failure in failures)
        instruments, ending = self.instruments, outcome.ending_for(given)
        endings = instruments.endings
        endings[ending] += counted
        if ending is Ending.ACCEPTED:
            instruments.accepted(given.argv)
        if outcome.refusals and counted:
            instruments.refused(given, outcome.refusals)
        said = outcome.status or outcome.out or outcome.err
        if said and not endings[Ending.ACCEPTED] and not endings[Ending.ALLOWED]:
            instruments.complained(last_message(outcome.status, outcome.out, outcome.err))
