"""Runs an input on the other program too, unless that can have nothing new to say."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from argvfuzz.execute.executor import Executor, Observed, Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.inputs.input import Input
from argvfuzz.observe.changed_lines import ChangedLines
from argvfuzz.observe.ending import Ending, last_message
from argvfuzz.observe.output import own_words
from argvfuzz.observe.results import Result
from argvfuzz.oracles.against.pair import OURS, THEIRS, Compared, Pair
from argvfuzz.oracles.against.remarks import Topic
from argvfuzz.oracles.against.side import SideOutcome

_DEPTH_STEPS = 2  # For each doubling of the code that one side runs, beside the other's.
# Of the lines that are rejected alike, the first few are compared, and then one in several.
_FIRST_REJECTED, _ONE_IN = 4, 8
_MOST_REMEMBERED = 100_000
_NOT_RUN = SideOutcome(Result(0, "", {}, {}), is_whole=False)


class BothSides(Executor):
    """Gives this program's outcome, with what the other has done as a lead for the search."""

    def __init__(
        self,
        ours: Executor,
        pair: Pair,
        changed: ChangedLines | None,
        *,
        hurried: bool,
        compares: bool,
    ) -> None:
        """Unless it `compares`, the other program is only asked about crashes."""
        self._compares = compares
        self.observed, self.last = ours.observed, Compared((_NOT_RUN, _NOT_RUN), {})
        self._ours, self._pair, self._changed = ours, pair, changed
        self._seen: set[object] = set()  # Ways to differ, each with an option.
        self._agreed: set[int] = set()  # The hashes of inputs on which the two don't differ.
        self._rejections: Counter[object] = Counter()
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
        aimed, is_first = self._note_changed_lines(outcome)
        self.last = Compared((ours, _NOT_RUN), {})
        is_settled = not self._compares or (self._hurried and self._is_settled(given, outcome))
        if is_settled and not ours.crash:
            return outcome.but(aimed=aimed, lead=is_first)
        theirs = pair.run(THEIRS, given)
        self.last = pair.compare(given, (ours, theirs))
        if not self._hurried:
            return outcome
        if not self.last.ways and theirs.is_comparable and len(self._agreed) < _MOST_REMEMBERED:
            self._agreed.add(_key(given))
        known = len(self._seen)
        self._seen.update(self._signs(given, self.last))
        is_new = len(self._seen) > known or (theirs.is_new and not outcome.fresh)
        return outcome.but(aimed=aimed, lead=is_new or is_first)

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
        if outcome.refusals or (outcome.traced and outcome.hung) or _key(given) in self._agreed:
            return True
        is_rejected = bool(outcome.status) and outcome.ending_for(given) is Ending.REJECTED
        if not (is_rejected or self._pair.lacking):
            return False
        manuals = self._pair.manuals
        reading = manuals.read(given.argv)
        if any((reading.path, flag) in self._pair.lacking for flag in reading.flags):
            return True
        if not is_rejected or outcome.changes or outcome.fresh:
            return False
        # A word that only the other's help has may be an option or a value that is lost.
        ours, theirs = (manuals.of_side(it, reading.path).text for it in (OURS, THEIRS))
        lost = [it for it in (*given.argv, *reading.values) if it in theirs and it not in ours]
        message = last_message(outcome.status, outcome.out, outcome.err)
        blamed = (flag for flag in reading.flags if flag in message)
        key = reading.path, *own_words(message, given), *blamed, *lost
        self._rejections[key] += 1
        return self._rejections[key] > _FIRST_REJECTED and self._rejections[key] % _ONE_IN > 0

    def _note_changed_lines(self, outcome: Outcome) -> tuple[bool, bool]:
        """Whether it has reached any, and whether it is the first to reach one."""
        if (changed := self._changed) is None:
            return False, False
        aimed = changed.note(outcome.coverage)
        for topic, ran in (Topic.CHANGED, False), (Topic.RAN, True):
            places = [f"{path}:{at}" for path, at, it in changed.unreported if it == ran]
            if places:
                self._pair.say(topic, *places)
        is_first = any(ran for _, _, ran in changed.unreported)
        changed.unreported.clear()
        return aimed, is_first


def _key(given: Input) -> int:
    return hash((given, *given.env.items(), *map(tuple, given.before)))
