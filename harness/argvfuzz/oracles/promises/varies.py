"""Another hash seed doesn't change the order of the output."""

import os
import re
from collections.abc import Callable, Collection, Hashable, Iterator

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import VARIES, Failure
from argvfuzz.observe.results import Result
from argvfuzz.oracles.comparing import Comparer, Difference, result_of, with_outcomes
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.promises.check import Check, is_orderly
from argvfuzz.syntax.manual import Manual, ManualLine

Reseeded = Callable[[Input, int], Outcome | None]
Glance = Callable[[Input, int], Result | None]

_SEEDS = (1, 2, 3, 4)  # A set of two keeps its order under all these hash seeds once in 16 times.
_GLANCES_A_SEED = 200  # Then a second is taken, for the sets that the first leaves in their order.
_FEWEST_WORDS = 3
_PLENTY = 63  # Outputs of more words than this all count as equally long.
_LONG = 3  # An output is long from 2 ** _LONG words on.
# An output that names `_CROWD` files or more is worth `_CROWD_WORTH` traits.
_CROWD = 4
_CROWD_WORTH = 50
_REPEATS = 2
_BY_CHANCE = re.compile(r"(?i)random|shuffl|permut|\bseed|unordered|unsorted|arbitrary|any order")
_RACES = re.compile(r"(?i)parallel|thread|concurren|\bjobs\b|workers|processes")
_PROMISE = "the same input gives the same output, as its help speaks of no chance"


class Varies(Check):
    name = VARIES

    def __init__(
        self,
        manual: Manual,
        comparer: Comparer,
        reseeded: Reseeded,
        glance: Glance,
        *,
        hurried: bool,
    ) -> None:
        """`reseeded` runs an input with another hash seed, if that can be done.

        `glance` does so in a process that stays. That is quicker, but is no proof.
        """
        super().__init__(manual, comparer)
        self._reseeded, self._glance, self._hurried = reseeded, glance, hurried
        self._turn = 0

    def traits(self, given: Input, outcome: Outcome) -> Collection[Hashable]:
        if not is_orderly(outcome) or outcome.status not in (0, 1):
            return ()
        changes = (it for path, it in outcome.changes.items() if _is_result(path))
        written = sum(len((it.after or b"").split()) for it in changes)
        words = len(outcome.out.replace(",", " ").split()) + written
        if words < _FEWEST_WORDS or (line := self.read(given)) is None:
            return ()
        if (outcome.out and outcome.out in line.page.text) or _asks_for_chance(line):
            return ()
        # The more words there are, the likelier it is that a set has several members.
        size = min(words, _PLENTY).bit_length()
        traits: set[Hashable] = {(line.page, it) for it in range(size)}
        traits.update((line.page, it.name, size > _LONG) for it in line.uses)
        if len(line.uses) == 1:  # Among other options, it may have had no say.
            traits.add((line.page, line.uses[0].name))
        files = {*given.files, *outcome.access.read}
        if sum(os.path.basename(it) in outcome.out for it in files) >= _CROWD:
            listed = bool(outcome.access.listed)
            traits.update((line.page, listed, outcome.status, it) for it in range(_CROWD_WORTH))
        return traits

    def read(self, given: Input) -> ManualLine | None:
        """An unknown flag does no harm, unless it may be one that asks for chance."""
        line = self.manual.skim(given.argv)
        if line is None or line.argv is given.argv:
            return line
        return None if _BY_CHANCE.search(" ".join((line.page.text, *given.argv))) else line

    def judge(
        self, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
    ) -> Iterator[Failure]:
        ours = result_of(outcome)
        for seed in self._seeds(given, ours):
            other = self._reseeded(given, seed)
            if other is None or not is_orderly(other) or other.status != outcome.status:
                return
            theirs = result_of(other)
            if not self._of_order(given, ours, theirs):
                continue
            # What is printed in our process may be interleaved in another way than in its own.
            if (usual := self._result(given, 0)) is None:
                return
            results = usual, theirs
            differences = self._of_order(given, *results)
            if differences and self._is_of_the_seed(given, outcome, results, seed, line):
                self._turn -= 1  # The input is about to be tried again.
                yield self._failure(given, line, results, differences)
                return

    def _result(self, given: Input, seed: int) -> Result | None:
        outcome = self._reseeded(given, seed)
        return result_of(outcome) if outcome and is_orderly(outcome) else None

    def _seeds(self, given: Input, ours: Result) -> tuple[int, ...]:
        """A run has more inputs than time, so each gets one seed, unless that shows something."""
        self._turn += 1
        if not self._hurried:
            return _SEEDS
        seed = _SEEDS[self._turn // _GLANCES_A_SEED % 2]
        if theirs := self._glance(given, seed):
            return (seed, *_SEEDS[2:]) if self._of_order(given, ours, theirs) else ()
        return (_SEEDS[self._turn % len(_SEEDS)],)

    def _of_order(self, given: Input, one: Result, other: Result) -> list[Difference]:
        differences = self.comparer.differences(given, one, other)
        return [it for it in differences if it.is_of_order and _is_result(it.path)]

    def _is_of_the_seed(
        self,
        given: Input,
        outcome: Outcome,
        results: tuple[Result, Result],
        seed: int,
        line: ManualLine,
    ) -> bool:
        """Go and Rust choose their own seeds. Then only the help can rule out chance and races."""
        has_excuse = _BY_CHANCE.search(line.page.text) or _RACES.search(line.page.text)
        if not has_excuse and not outcome.access.listed:  # A folder has no order of its own.
            return True
        for result, each in [*zip(results, (0, seed), strict=True)] * _REPEATS:
            again = self._result(given, each)
            if again is None or self._of_order(given, result, again):
                return False
        return True

    def _failure(
        self,
        given: Input,
        line: ManualLine,
        results: tuple[Result, Result],
        found: list[Difference],
    ) -> Failure:
        what = found[0].path or "its output"
        broken = f"{what} has another order with another hash seed"
        failure = self.failure(given, line.place(f"order of {found[0].aspect}"), broken, _PROMISE)
        return with_outcomes(failure, results, found, ("one hash seed", "another"))


def _asks_for_chance(line: ManualLine) -> bool:
    summary = line.page.summary + line.page.text.partition("\n  -")[0].rpartition("]")[2]
    return any(map(_BY_CHANCE.search, (summary, *(it.said for it in line.uses))))


def _is_result(path: str) -> bool:
    """What a program keeps for itself, in the home or a hidden folder, may have any order."""
    return not any(folder.startswith(".") for folder in path.split("/")[:-1])
