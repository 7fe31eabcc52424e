"""Runs each input on the other program too, and turns differences into failures."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from argvfuzz.execute.channel import ask_for_time
from argvfuzz.execute.executor import Executor, Observed, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.inputs.input import Input
from argvfuzz.observe.changed_lines import ChangedLines
from argvfuzz.observe.failure import DIFFERENCE, Failure
from argvfuzz.observe.results import Result
from argvfuzz.oracles.against.causes import DifferenceCause, cause_of, reduced
from argvfuzz.oracles.against.pair import OURS, THEIRS, Compared, Pair
from argvfuzz.oracles.against.remarks import Topic
from argvfuzz.oracles.against.side import SideOutcome
from argvfuzz.oracles.against.ways import Way
from argvfuzz.oracles.comparing import with_outcomes
from argvfuzz.oracles.oracle import Oracle, RunInput

# Of a run's time, for looking for another cause in inputs that a known one explains.
_SECOND_LOOK_SHARE = 0.08
_DEPTH_STEPS = 2  # For each doubling of the code that one side runs, beside the other's.
_NOT_RUN = SideOutcome(Result(0, "", {}, {}), is_whole=False)


class BothSides(Executor):
    """Gives this program's outcome, with what the other has done as a lead for the search."""

    def __init__(
        self, ours: Executor, pair: Pair, changed: ChangedLines | None, *, hurried: bool
    ) -> None:
        self.observed, self.last = ours.observed, Compared((_NOT_RUN, _NOT_RUN), {})
        self._ours, self._pair, self._changed = ours, pair, changed
        self._seen: set[object] = set()  # Ways to differ, each with an option.
        self._hurried, self._has_probes = hurried, Observed.TRACE in ours.observed

    def run(self, given: Input, limits: Limits) -> Outcome:
        return self._with_theirs(given, limits, self._ours.run(given, limits))

    def trace(self, given: Input, limits: Limits, marker: str | None = None) -> Outcome:
        return self._with_theirs(given, limits, self._ours.trace(given, limits, marker))

    def run_aside(self, given: Input, limits: Limits) -> Outcome:
        return self._ours.run_aside(given, limits)

    def stop_logging(self, site: int) -> None:
        self._ours.stop_logging(site)

    def call(self) -> Sequence[str] | None:
        return self._ours.call()

    def refresh(self, most_seconds: float) -> bool:
        return self._ours.refresh(most_seconds)

    def is_broken(self) -> bool:
        return self._ours.is_broken()

    def _with_theirs(self, given: Input, limits: Limits, outcome: Outcome) -> Outcome:
        pair, ours = self._pair, SideOutcome.of(outcome)
        outcome.changes.load()
        pair.limits = limits
        aimed = self._note_changed_lines(outcome)
        self.last = Compared((ours, _NOT_RUN), {})
        if self._hurried and not ours.crash and self._is_settled(given, outcome):
            return outcome.but(aimed=aimed)
        theirs = pair.run(THEIRS, given)
        self.last = pair.compare(given, (ours, theirs))
        if not self._hurried:
            return outcome
        known = len(self._seen)
        self._seen.update(self._signs(given, self.last))
        is_new = len(self._seen) > known or (theirs.is_new and not outcome.fresh)
        return outcome.but(aimed=aimed, lead=is_new)

    def _signs(self, given: Input, compared: Compared) -> Iterator[object]:
        """How the two differ, and what shows that they may with slightly other data."""
        ours, theirs = compared.answers
        if compared.ways:
            reading = self._pair.manuals.read(given.argv)
            names = (*reading.names, "")
            yield from ((way, reading.path, name) for way in compared.ways for name in names)
        if ours.crash != theirs.crash:
            yield ours.crash, theirs.crash
        elif self._has_probes and ours.depth and theirs.depth and not ours.result.status:
            yield round(math.log2(ours.depth / theirs.depth) * _DEPTH_STEPS)

    def _is_settled(self, given: Input, outcome: Outcome) -> bool:
        """Whether the other program has nothing to say to this input."""
        if outcome.refusals or (outcome.traced and outcome.hung):
            return True
        if not self._pair.lacking:
            return False
        reading = self._pair.manuals.read(given.argv)
        return any((reading.path, flag) in self._pair.lacking for flag in reading.flags)

    def _note_changed_lines(self, outcome: Outcome) -> bool:
        if (changed := self._changed) is None:
            return False
        aimed = changed.note(outcome.coverage)
        for topic, ran in (Topic.CHANGED, False), (Topic.RAN, True):
            places = [f"{path}:{at}" for path, at, it in changed.unreported if it == ran]
            if places:
                self._pair.say(topic, *places)
        changed.unreported.clear()
        return aimed


class Differences:
    """The oracle. It judges the input that `both` has just run."""

    def __init__(self, pair: Pair, both: BothSides, *, hurried: bool) -> None:
        """If `hurried`, it mostly passes over an input that a known cause explains."""
        self._pair, self._both, self._hurried = pair, both, hurried
        self._known: set[DifferenceCause] = set()
        self._steady: set[str] = set()  # The places that have had a thorough look.
        self._began, self._second_looks = time.monotonic(), 0.0
        self._latest: tuple[Input, list[Failure]] | None = None

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
        compared = self._both.last
        if not compared.ways:
            return []
        if not self._hurried:
            return self._failures(given, compared)
        if self._latest and self._latest[0] == given:  # The pipeline tries a new failure twice.
            return self._latest[1]
        began, is_known = time.monotonic(), self._is_known(given, compared)
        if is_known and self._second_looks > _SECOND_LOOK_SHARE * (began - self._began):
            return []
        self._latest = given, self._failures(given, compared)
        self._second_looks += (time.monotonic() - began) * (is_known or not self._latest[1])
        return self._latest[1]

    def _is_known(self, given: Input, compared: Compared) -> bool:
        whole = cause_of(given, next(iter(compared.ways)), self._pair)
        return any(
            (it.way, it.path) == (whole.way, whole.path) and it.needs <= whole.needs
            for it in self._known
        )

    def _failures(self, given: Input, compared: Compared, careful: bool = False) -> list[Failure]:
        pair = self._pair
        if self._hurried or careful:
            compared = pair.steady(given, compared, thorough=careful)
        if not compared.ways:
            return []
        least, least_compared = reduced(given, compared, pair, careful=careful)
        cause = cause_of(least, next(iter(least_compared.ways)), pair)
        alike = {cause, cause._replace(way=next(iter(compared.ways)))}
        if self._is_new_option(least, cause):
            self._known |= alike
            return []
        least_compared = pair.steady(least, least_compared, cause.place not in self._steady)
        if cause.way not in least_compared.ways:
            return [] if careful else self._failures(given, compared, careful=True)
        self._known |= alike
        self._steady.add(cause.place)
        argv = least.argv
        if least != (shown := given.replace(argv=argv)):  # A failure changes only the line.
            least_compared = pair.compare(shown)
            if cause.way not in least_compared.ways:
                argv, least_compared = given.argv, compared
        failure = Failure(DIFFERENCE, cause.place, _message(cause, least_compared), tuple(argv))
        names = pair.sides[OURS].name, pair.sides[THEIRS].name
        differences = sorted(least_compared.ways.items(), key=lambda it: it[0] is not cause.way)
        return [
            with_outcomes(failure, least_compared.results, [it for _, it in differences], names)
        ]

    def _is_new_option(self, least: Input, cause: DifferenceCause) -> bool:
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

    def __init__(self, oracles: Sequence[Oracle], pair: Pair, both: BothSides) -> None:
        self._oracles, self._pair, self._both = oracles, pair, both

    def __call__(self, given: Input, outcome: Outcome, run: RunInput) -> list[Failure]:
        ours, theirs = self._both.last.answers
        failures = [it for oracle in self._oracles for it in oracle(given, outcome, run)]
        if failures and ours.crash:
            # A Python that is run as an executable only prints its traceback.
            printed = "Traceback" in theirs.errors and f"{ours.crash}:" in theirs.errors
            return [
                replace(it, preexisting=printed or ours.crash == theirs.crash) for it in failures
            ]
        if failures:
            ask_for_time()
            checks = {it.check for it in self._pair.sides[THEIRS].failures(given)}
            return [replace(it, preexisting=it.check in checks) for it in failures]
        return []


def _message(cause: DifferenceCause, compared: Compared) -> str:
    conditions = " ".join([*cause.path, *sorted(cause.needs)])
    path = compared.ways[cause.way].path
    where = f" in {path or 'the output'}" if cause.way.is_of_text else f": {path}" * bool(path)
    lines = compared.answers[cause.way is Way.SUCCEEDS].errors.strip().splitlines()
    said = f" ({lines[-1][:200]})" if lines and not where else ""
    return f"{f'with {conditions}, ' if conditions else ''}{cause.way}{where}{said}"
