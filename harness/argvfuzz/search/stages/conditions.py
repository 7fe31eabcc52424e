"""Traces the corpus's inputs in a Python program, and solves the conditions that each meets.

A step often shows in no coverage: a key is there but has the wrong value, or only the first half
of an `and` is true. So such a step is traced too, and its new conditions are solved next.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.inputs.input import STDIN, Input, text_of
from argvfuzz.mutation.contents import documents
from argvfuzz.mutation.contents.changes import LARGEST
from argvfuzz.mutation.contents.repository import is_inside
from argvfuzz.mutation.substitution import Substituter
from argvfuzz.observe.trace import (
    ALL_VALUES,
    FILLER,
    NUMBER_MARKER,
    VARIABLES,
    WORD_MARKER,
    Comparison,
)
from argvfuzz.search.backlog import Backlog
from argvfuzz.search.bases import base_for, base_of, is_blocked, offer_base
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage, Traced, each
from argvfuzz.syntax.guessing import guess
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot

_MOST_WAITING = 500
_MOST_REMEMBERED = 200_000
_TRIES = 6  # For one wanted value, in all seeds together.
_CHAINED_TRIES = 40  # The same where it is the next step of a chain, which is far likelier to pay.
_LONGEST_CHAIN = 48
_RETRIED = 6  # The missing keys that are offered again after each step.
_OTHER_VALUES: tuple[object, ...] = ([], 1, {})
_MESSAGE = 200  # The end of the output, which has the error's own words.
_MOST_OPTIONS = 2  # That are tried for one value.
_DEEPER_PRICE = 0.5
_SLOT_PRICE = 4  # The stage `probing` has tried the words that a whole value is compared with.


class _Step(NamedTuple):
    line: Line  # The nearest to the input.
    given: Input
    outcome: Outcome  # Traced.
    known: Mapping[object, Comparison] = {}  # Those of the step before.
    depth: int = 0


class Conditions(Stage):
    name = "conditions"
    needs = Observed.VALUES
    share = 3

    def start(self) -> None:
        self._backlog = Backlog(self, self._begin, _MOST_WAITING)
        self._tries: Counter[object] = Counter()

    def on_syntax(self) -> None:
        """A value that is only compared reaches no new code, so no seed would ever have it."""
        for slot in self.search.new_slots(self):
            if slot.open and not slot.takes_files and self.search.is_first("conditions", slot):
                self.add(self._begin_with(slot), slot.price * _SLOT_PRICE)

    def on_seed(self, seed: Seed) -> None:
        """A base that is refused goes first, then the latest new code."""
        line, outcome = seed.line, seed.outcome
        base = base_of(self.search, line.node)[0]
        is_base = base == line
        if is_blocked(outcome) and not outcome.hung and self._is_first_document(seed):
            self.add(self._begin(seed), urgent=True)
            return
        # An exception may be no more than a refusal, which the next condition lifts.
        is_dead_end = outcome.failed and not (is_base or outcome.fresh)
        if outcome.hung or is_dead_end or not seed.is_promising:
            return
        if is_base and seed.reads and self.search.is_first("conditions", seed.given):
            self.add(self._begin(seed), urgent=is_blocked(outcome))
            return
        added = line.shape[1] - base.shape[1]
        opens_code = len(added) == 1 and outcome.fresh and not outcome.failed
        if opens_code and self.search.is_first("conditions", line.shape):
            self.add(self._add_options(line), urgent=True)
        # The same code, run on the same files, meets the same conditions.
        route = outcome.coverage, outcome.access.read, line.shape, len(seed.given.argv) > 1
        if self.search.is_first("conditions", hash(route), seed.given.stdin, *seed.given.env):
            self._backlog.add(seed)

    def _is_first_document(self, seed: Seed) -> bool:
        """Whether a slot has a document with keys for the first time, which may lack some."""
        files = self.search.syntax.files | dict(seed.given.files)
        for name in (it for it in seed.outcome.access.read if it in files):
            slot, document = seed.line.slot_of(name), documents.read(name, files[name][:LARGEST])
            if slot and document and self.search.is_first("document", slot, document.format):
                return True
        return False

    def _begin(self, seed: Seed) -> Job:
        if len(self._tries) > _MOST_REMEMBERED:
            self._tries.clear()
        outcome = yield Traced(seed.given, ALL_VALUES)
        yield from self._solve(_Step(seed.line, seed.given, outcome))

    def _add_options(self, line: Line) -> Job:
        """The code that one option opens may test the value of another."""
        if not any(it.valued and not it.open for it in line.node.choices):
            return
        step = _Step(line, line.input(), (yield Traced(line, ALL_VALUES)))
        for comparison in step.outcome.trace.comparisons.values():
            if self.search.is_first("option for", comparison.site, repr(comparison.wanted)):
                yield from each(map(self.search.syntax.line_of, _with_option(step, comparison)))

    def _begin_with(self, slot: Slot) -> Job:
        marker = NUMBER_MARKER if slot.numeric else WORD_MARKER
        line = base_for(self.search, slot)[0].setting(slot, marker)
        outcome = yield Traced(line, ALL_VALUES)
        found = outcome.trace.comparisons
        others = {key: it for key, it in found.items() if marker not in repr(it.got)}
        yield from self._solve(_Step(line, line.input(), outcome, others, 1))

    def _solve(self, step: _Step) -> Job:
        substituter = Substituter(step.given, self._contents(step))
        found, tried = step.outcome.trace.comparisons, {step.given}
        for comparison in (*map(_numbered, _worth_solving(step)), *_other_types(step)):
            goal = (comparison.site, repr(comparison.wanted) if not step.depth else comparison.key)
            if self._tries[goal] >= (_CHAINED_TRIES if step.depth else _TRIES):
                continue
            attempts = [*substituter.attempts(comparison), *_with_option(step, comparison)]
            for given in (it for it in attempts if it not in tried):
                tried.add(given)
                self._tries[goal] += 1
                yield from self._try(step, given, comparison, found)

    def _try(
        self, step: _Step, given: Input, comparison: Comparison, known: Mapping[object, Comparison]
    ) -> Job:
        is_same_line = given.argv == step.given.argv
        line = (step.line if is_same_line else self.search.syntax.read(given.argv)).within(given)
        subject = line if line.input() == given else given
        is_refused = is_blocked(step.outcome)
        # A new step of a chain is traced at once. Any other must first show that it matters.
        is_chained = comparison.hidden and (step.depth or self._tries[comparison.site] < _TRIES)
        self._tries[comparison.site] += 1
        outcome = yield Traced(subject, ALL_VALUES) if is_chained else subject
        if is_refused and not outcome.status and subject is line:
            yield from offer_base(self.search, line, outcome)
        is_further = (
            outcome.complaint != step.outcome.complaint and outcome.depth >= step.outcome.depth
        )
        if not outcome.traced and (is_refused or step.depth) and is_further:
            outcome = yield Traced(subject, ALL_VALUES)
        # A seed is solved on its own, and a step that is as it was has led nowhere.
        found = outcome.trace.comparisons
        if comparison.key not in found and step.depth < _LONGEST_CHAIN:
            sites = {(it.site, repr(it.wanted)) for it in found.values() if it.key not in known}
            if is_refused and is_blocked(outcome):  # Another chain's steps may lead on from here.
                sites.add((outcome.coverage, outcome.complaint))
            if any([self.search.is_first("chain", comparison.site, *it) for it in sites]):  # noqa: C419
                following = _Step(line, given, outcome, known, step.depth + 1)
                is_stuck = is_blocked(base_of(self.search, line.node)[1])
                is_urgent = is_refused and (is_stuck or is_same_line)
                self.add(self._solve(following), _DEEPER_PRICE, urgent=is_urgent and is_further)

    def _contents(self, step: _Step) -> dict[str, bytes]:
        given, access = step.given, step.outcome.access
        files = self.search.syntax.files | dict(given.files)
        names = (it for it in access.read if it not in access.executed and not is_inside(it))
        read = {it: files[it] for it in names if it in files and len(files[it]) < LARGEST}
        return read | ({STDIN: given.stdin} if access.stdin and given.stdin is not None else {})


def _with_option(step: _Step, comparison: Comparison) -> list[Input]:
    """The value may be the default of an option that the line lacks, and another one is wanted."""
    line, (_, got, wanted, _) = step.line, comparison
    is_unset = got is None or got is False or got == ""
    if not isinstance(wanted, str) or not (is_unset or isinstance(got, str)):
        return []
    unused = (it for it in line.node.choices if it.valued and it not in line.shape[1])
    slots = [it for it in unused if wanted in it.usual and (is_unset or got in it.usual)]
    return [line.setting(it, wanted).input() for it in slots[:_MOST_OPTIONS]]


def _numbered(comparison: Comparison) -> Comparison:
    """A new key whose name speaks of a number gets one."""
    if not isinstance(comparison.wanted, dict) or comparison.got is VARIABLES:
        return comparison
    wanted = {
        key: int(it) if FILLER.fullmatch(str(it)) and guess(str(key)).usual[0].isdigit() else it
        for key, it in comparison.wanted.items()
    }
    return comparison._replace(wanted=wanted)


def _other_types(step: _Step) -> list[Comparison]:
    """The value that a new key was given may be of the wrong type, where no test shows it."""
    complaint = step.outcome.complaint
    texts = map(text_of, step.given.files.values()) if "TypeError" in complaint else ()
    latest = [it for text in texts for it in FILLER.findall(text)][::-1]
    changes: list[tuple[str, object]] = [(it, 1) for it in latest[:_RETRIED]]
    if not re.search(r"'(int|float)'", step.outcome.err[-_MESSAGE:]):
        changes = [(it, value) for it in latest[:1] for value in _OTHER_VALUES]
    return [Comparison(int(got), got, wanted, True) for got, wanted in changes]


def _worth_solving(step: _Step) -> Iterable[Comparison]:
    """The last come first, since they are the nearest to where the program stopped."""
    found = list(step.outcome.trace.comparisons.values())[::-1]
    new = [it for it in found if it.key not in step.known]
    # A new condition on a value that is missing needs one of the keys that were looked for.
    lacks_key = step.depth and any(it.got is None for it in new)
    keys = [it for it in found if isinstance(it.wanted, dict) and it.wanted] if lacks_key else []
    return [*new, *keys[:_RETRIED]]
