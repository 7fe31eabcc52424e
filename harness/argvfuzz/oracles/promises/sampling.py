"""Chooses the inputs that get further runs while fuzzing, within a share of the time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from time import monotonic  # A target may replace the one in `time`.
from typing import NamedTuple

from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import UNSTABLE, VARIES

# Shares of a run's cost. Unless the run is timed, that is counted so that it repeats with its seed.
_ALL_CHECKS = 0.17
_ONE_CHECK = 0.12
_ROUTINE = 0.02  # For each check, on inputs with nothing new to it.
# These two promises are mostly broken by data that runs no new code.
_MORE_ROUTINE = {UNSTABLE: 0.09, VARIES: 0.04}
_OF_THE_TIME = 0.19  # Where that count is too low, the clock decides.
_FIRST_SECONDS = 2.0  # The clock starts here: before then, one judgement is a large share.
_RUNS = 3  # A judgement is expected to take so many runs of its input.
_TRAIT_WORTH = 10  # In blocks of code.
_PATIENCE = 50  # Inputs, after which one that was asked for is taken to have been passed over.
_OPENING = 250  # Until a run has cost this much, new inputs are worth more than repeated ones.
_UNIT = 0.004  # Of a timed run's cost, in seconds.
_MOST_WAITING = 64
_MOST_TRAITS = 50_000


class Candidate(NamedTuple):
    given: Input
    traits: Collection[Hashable]
    coverage: int
    seconds: float = 0.0  # Of its own run.


@dataclass
class _Account:
    traits: set[Hashable] = field(default_factory=set)  # Of the inputs that were judged.
    coverage: int = 0
    waiting: list[Candidate] = field(default_factory=list)
    seconds: float = 0.0  # Of its last judgement, for which the next has to leave room.

    def news(self, it: Candidate) -> int:
        unmet = sum(trait not in self.traits for trait in it.traits)
        return unmet * _TRAIT_WORTH + (it.coverage & ~self.coverage).bit_count()


class Sampler:
    """An input that is new to a check, and finds its time used up, is asked for again later."""

    def __init__(
        self,
        ask_again: Callable[[Input], None],
        clock: Callable[[], float] = monotonic,
        scale: float = 1,
        timed: bool = False,
    ) -> None:
        """`scale` is a factor for all the shares."""
        self._ask_again, self._scale, self._timed = ask_again, scale, timed
        self._clock, self._began = clock, clock()
        self._spent: defaultdict[str, float] = defaultdict(float)
        self._cost = self._seconds = 0.0  # Of the whole run, and of the checks.
        self._accounts: dict[str, _Account] = {}
        self._asked: dict[str, Input] = {}
        self._patience = 0
        self._is_repeat = False  # Whether the input in hand has run only because it was asked for.

    def admits(self, check: str, candidate: Candidate) -> bool:
        account = self._accounts.setdefault(check, _Account())
        # To run one that waits again would cost as much as such a quick judgement.
        is_quick = self._timed and 0 < account.seconds < _RUNS * candidate.seconds
        may_go_first = is_quick or not account.waiting
        if self._asked.get(check) == candidate.given:
            del self._asked[check]
            self._is_repeat = True
        elif not account.news(candidate):
            share = _MORE_ROUTINE.get(check, _ROUTINE)
            return may_go_first and self._has_time(check, share, candidate)
        elif not may_go_first or not self._has_time(check, _ONE_CHECK, candidate):
            account.waiting.append(candidate)
            if len(account.waiting) > 2 * _MOST_WAITING:
                account.waiting = sorted(account.waiting, key=account.news)[-_MOST_WAITING:]
            return False
        if len(account.traits) < _MOST_TRAITS:
            account.traits.update(candidate.traits)
        account.coverage |= candidate.coverage
        return True

    def charge(self, check: str, cost: float, seconds: float) -> None:
        cost = seconds / _UNIT if self._timed else cost
        self._spent[check] += cost
        self._cost += cost
        self._seconds += seconds
        self._accounts.setdefault(check, _Account()).seconds = seconds

    def end_input(self, cost: float, seconds: float) -> None:
        """Ask for the best waiting input of the check that has had least, if there is time."""
        self._seconds += seconds * self._is_repeat
        self._is_repeat = False
        self._cost = (self._clock() - self._began) / _UNIT if self._timed else self._cost + cost
        if self._cost < _OPENING:
            return
        self._patience -= 1
        if self._patience < 0:
            self._asked.clear()
        due = [name for name, it in self._accounts.items() if it.waiting]
        check = min(due, key=self._spent.__getitem__, default=None)
        if check is None or self._asked or not self._has_time(check, _ONE_CHECK):
            return
        account = self._accounts[check]
        # A very slow input would hold up all the others while it waits for its time.
        affordable = (it for it in account.waiting if 2 * _RUNS * it.seconds < self._allowance())
        account.waiting = sorted(filter(account.news, affordable), key=account.news)
        if account.waiting and self._has_time(check, _ONE_CHECK, account.waiting[-1]):
            self._asked[check] = given = account.waiting.pop().given
            self._patience = _PATIENCE
            self._ask_again(given)

    def _has_time(self, check: str, share: float, candidate: Candidate | None = None) -> bool:
        """Further runs are paid for beforehand, out of the time that has passed."""
        spent, cost = self._spent, self._cost * self._scale
        if spent[check] > share * cost or sum(spent.values()) > _ALL_CHECKS * cost:
            return False
        needed = max(self._accounts[check].seconds, candidate.seconds * _RUNS if candidate else 0)
        return self._seconds + needed <= self._allowance()

    def _allowance(self) -> float:
        return _OF_THE_TIME * self._scale * max(_FIRST_SECONDS, self._clock() - self._began)
