"""Turns differences into failures, and marks the failures that both programs have."""

import time
from collections.abc import Sequence
from dataclasses import replace

from argvfuzz.execute.channel import ask_for_time
from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import DIFFERENCE, Failure, Identity
from argvfuzz.oracles.against.both import BothSides
from argvfuzz.oracles.against.causes import (
    DifferenceCause,
    Sighting,
    behind_old_crash,
    causes_of,
    is_old_crash,
    reduced,
    whole_causes,
)
from argvfuzz.oracles.against.pair import OURS, THEIRS, Compared, Pair
from argvfuzz.oracles.against.remarks import Topic
from argvfuzz.oracles.against.ways import Way
from argvfuzz.oracles.comparing import Aspect, Difference, with_outcomes
from argvfuzz.oracles.oracle import Oracle, RunInput

# Of a run's time, for looking for another cause in inputs that a known one explains.
_SECOND_LOOK_SHARE = 0.08


class Differences:
    """The oracle. It judges the input that `both` has just run."""

    def __init__(self, pair: Pair, both: BothSides, *, hurried: bool) -> None:
        """If `hurried`, it mostly passes over an input that a known cause explains."""
        self._pair, self._both, self._hurried = pair, both, hurried
        self._known: set[DifferenceCause] = set()
        self._steady: set[str] = set()  # The places that have had a thorough look.
        self._own_crashes: set[Identity] = set()  # No difference was behind them.
        self._began, self._second_looks = time.monotonic(), 0.0
        self._latest: tuple[Input, list[Failure]] | None = None

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
        seen = Sighting(given, self._both.last)
        if not seen.compared.ways:
            return []
        if not self._hurried:
            return self._failures(seen)
        if self._latest and self._latest[0] == given:  # The pipeline tries a new failure twice.
            return self._latest[1]
        began, is_known = time.monotonic(), self._is_known(seen)
        if is_known and self._second_looks > _SECOND_LOOK_SHARE * (began - self._began):
            return []
        places, self._latest = len(self._steady), (given, self._failures(seen))
        self._second_looks += (time.monotonic() - began) * (len(self._steady) == places)
        return self._latest[1]

    def behind(self, crash: Failure, given: Input) -> list[Failure]:
        """The differences to report in place of a crash, if they only lead to an old one."""
        pair, compared = self._pair, self._both.last
        if self._hurried and crash.identity in self._own_crashes:
            return []
        seen = behind_old_crash(given, compared.answers[OURS].crash, pair)
        if seen is None or not (failures := self._failures(seen)):
            self._own_crashes.add(crash.identity)
            return []
        statuses = (f"status {it.status}" for it in compared.results)
        ended = Difference(Aspect.STATUS, next(statuses), next(statuses))
        message = f"it meets an old crash where the other doesn't ({crash.message})"
        shown = (Failure(DIFFERENCE, it.place, message, tuple(given.argv)) for it in failures)
        return [with_outcomes(it, compared.results, [ended], pair.names) for it in shown]

    def _is_known(self, seen: Sighting) -> bool:
        wholes = whole_causes(seen, self._pair)
        return all(any(it.explains(whole) for it in self._known) for whole in wholes)

    def _failures(self, seen: Sighting, careful: bool = False) -> list[Failure]:
        pair, given = self._pair, seen.given
        if self._hurried or careful:
            seen = Sighting(given, pair.steady(given, seen.compared, thorough=careful))
        if not seen.compared.ways:
            return []
        least = reduced(seen, pair, careful=careful)
        way, plain = least.way, whole_causes(least, pair)
        if self._is_new_option(least.given):
            self._known.update(plain, (it._replace(way=seen.way) for it in plain))
            return []
        causes = causes_of(least, pair)
        places = {it.place for it in causes}
        compared = pair.steady(*least, thorough=not places <= self._steady)
        if way not in compared.ways:
            return [] if careful else self._failures(seen, careful=True)
        self._known.update(causes, plain, (it._replace(way=seen.way) for it in causes))
        self._steady |= places
        argv = least.given.argv
        if least.given != (shown := given.replace(argv=argv)):  # A failure changes only the line.
            compared = pair.compare(shown)
            if way not in compared.ways:
                argv, compared = given.argv, seen.compared
                way = way if way in compared.ways else seen.way
        differences = [compared.ways[it] for it in sorted(compared.ways, key=way.__ne__)]
        failures = (
            Failure(DIFFERENCE, it.place, _message(it, way, compared), tuple(argv)) for it in causes
        )
        return [with_outcomes(it, compared.results, differences, pair.names) for it in failures]

    def _is_new_option(self, least: Input) -> bool:
        """Whether it needs a flag that the old version ignores, or takes for something else."""
        pair, new = self._pair, list[str]()
        for argv in (*least.before, least.argv):
            reading = pair.manuals.read(argv)
            ours, theirs = (pair.manuals.of_side(it, reading.path) for it in (OURS, THEIRS))
            if theirs.names and (pair.are_versions or argv is not least.argv):
                new += [it for it in reading.flags if it in ours.names.keys() - theirs.mentions]
            outer = pair.manuals.of_side(THEIRS).commands
            new += [it for it in reading.path[:1] if outer and it not in outer]
        if new:
            pair.say(Topic.ONLY_OURS, *new)
        return bool(new)


class Preexisting:
    """Marks the failures of other oracles that the other program has too."""

    def __init__(
        self,
        oracles: Sequence[Oracle],
        pair: Pair,
        both: BothSides,
        differences: Differences | None,
    ) -> None:
        self._oracles, self._pair, self._both = oracles, pair, both
        self._differences = differences

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
        ours, theirs = self._both.last.answers
        failures = [it for oracle in self._oracles for it in oracle(given, outcome, run)]
        if failures and ours.crash:
            # A Python that is run as an executable only prints its traceback.
            printed = "Traceback" in theirs.errors and f"{ours.crash}:" in theirs.errors
            is_plain = theirs.is_comparable and not (outcome.hung or outcome.limit)
            is_old = printed or ours.crash == theirs.crash
            if not is_old and is_plain and theirs.result.status:
                is_old = is_old_crash(given, ours.crash, self._pair)
            if not is_old and is_plain and self._differences:
                return self._differences.behind(failures[0], given) or failures
            return [replace(it, preexisting=is_old) for it in failures]
        if failures:
            ask_for_time()
            checks = {it.check for it in self._pair.sides[THEIRS].failures(given)}
            return [replace(it, preexisting=it.check in checks) for it in failures]
        return []


def _message(cause: DifferenceCause, way: Way, compared: Compared) -> str:
    path = compared.ways[way].path
    where = f" in {path or 'the output'}" if way.is_of_text else f": {path}" * bool(path)
    lines = compared.answers[way is Way.SUCCEEDS].errors.strip().splitlines()
    said = f" ({lines[-1][:200]})" if lines and not where else ""
    return f"{f'with {cause.conditions}, ' if cause.conditions else ''}{way}{where}{said}"
