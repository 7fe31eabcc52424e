"""Puts one slot in each of its states, in a line that is otherwise plain."""

import itertools
from collections import Counter
from collections.abc import Iterator

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.mutation.argv.vocabulary import Takes
from argvfuzz.mutation.contents.samples import sample_like, suffix_of
from argvfuzz.search.bases import accompanied, base_for
from argvfuzz.search.progress import is_accepted
from argvfuzz.search.stage import Job, Request, Stage
from argvfuzz.search.stages.pairs import add_pairs
from argvfuzz.syntax.line import Line, Piece, filled
from argvfuzz.syntax.tree import Slot, Subcommand

_FIRST_EDGES = 2
_MOST_USUAL = 48
_MOST_CONSTANTS = 200
_NEARLY = 0.8
_REPEATS = (12, 2, 3, 4, 5, 6)


class ValueSweep(Stage):
    name = "values"
    needs = Observed.COVERAGE
    share = 12

    def start(self) -> None:
        self._untried: Counter[Subcommand] = Counter()  # Slots that await their first lines.

    def on_syntax(self) -> None:
        for slot in self.search.new_slots(self):
            self._untried[slot.node] += 1
            self.add(self._begin(slot), slot.price, urgent=True)
            if self.search.is_first("sweep", slot):
                self.add(self._sweep(slot), slot.price)

    def _begin(self, slot: Slot) -> Job:
        yield from self._first_lines(slot)
        self._untried[slot.node] -= 1
        if not self._untried[slot.node] and not slot.node.dispatches:
            add_pairs(self.search, slot.node)  # Now it is known which options are harmless.

    def _first_lines(self, slot: Slot) -> Job:
        """The few lines that every slot gets before any slot gets more."""
        line, plain = base_for(self.search, slot)
        if not slot.valued:
            _rate(slot, (yield line.setting(slot)), plain)
            return
        yield from self._grade(slot, slot.usual[0])
        # A parser rejects all bad values in the same way, so only one of them is urgent.
        is_checked = slot.numeric or not slot.open
        if is_checked and self.search.is_first("rejected", slot.node, slot.open):
            yield line.setting(slot, "x")
        if getattr(slot.form, "takes", None) is Takes.MAYBE_NEXT or not slot.node.declared:
            yield line.without(slot).plus(Piece(slot, ()))
        examples = slot.usual[1:2] if slot.flags else []
        for value in [*examples, *slot.edge[:_FIRST_EDGES]] if slot.open else slot.usual[1:3]:
            yield from self._grade(slot, value)

    def _sweep(self, slot: Slot) -> Job:
        syntax = self.search.syntax
        if not slot.valued and not slot.ends_run:
            yield from self._repeat(slot)
        edges = slot.edge[_FIRST_EDGES * slot.open :]
        usuals = [*syntax.files_for(slot)[:_MOST_USUAL], *slot.usual[1:_MOST_USUAL]]
        for edge, usual, form in itertools.zip_longest(edges, usuals, self._forms(slot)):
            if edge is not None:
                yield from self._grade(slot, edge, in_company=any(slot.accepted.values()))
            if form is not None:
                yield form
            if usual is not None:
                yield from self._grade(slot, usual)
        # The list grows meanwhile, as more of the program's code runs.
        for word in itertools.islice(syntax.words, _MOST_CONSTANTS if slot.open else 0):
            if not slot.fatal and (word.isdigit() or not slot.numeric):
                yield base_for(self.search, slot)[0].setting(slot, word)

    def _repeat(self, slot: Slot) -> Job:
        """A flag that is counted tends to index a table of levels."""
        line = base_for(self.search, slot)[0].setting(slot)
        once = yield line
        for count in _REPEATS:
            outcome = yield line.plus(*[filled(slot)] * (count - 1))
            if outcome.is_like(once) and count == _REPEATS[0]:
                return

    def _forms(self, slot: Slot) -> Iterator[Request]:
        """The slot without its value, without the rest of the line, twice, and in each spelling."""
        line = base_for(self.search, slot)[0].without(slot)
        if slot.valued:
            yield line.plus(Piece(slot, ()))
        yield Line.least(slot.node).setting(slot).within(line.setup)
        again = filled(slot, slot.usual[-1] if slot.valued else None)
        yield accompanied(self.search, line).setting(slot).plus(again)
        for name in slot.usual[:1] if slot.takes_files and not slot.flags else ():
            if (data := sample_like(name)) is not None:  # Several files often take another route.
                twin = "other" + suffix_of(name)
                yield line.setting(slot).plus(filled(slot, twin)).holding(twin, data)
        if slot.node is line.node:
            for flag in sorted(slot.flags, key=len)[:-1]:
                yield line.input(flag, *filled(slot).values)
            for flag in sorted(slot.flags, key=len)[-1:]:
                yield line.input(flag + "=")

    def _grade(self, slot: Slot, value: str, *, in_company: bool = False) -> Job:
        search = self.search
        line, plain = base_for(search, slot)
        outcome = yield (accompanied(search, line) if in_company else line).setting(slot, value)
        if plain.failed:
            return
        if not in_company:
            search.syntax.grade(slot, value, is_accepted(outcome, plain))
            if value == slot.usual[0]:
                _rate(slot, outcome, plain)
        if outcome.failed:
            search.syntax.retire(slot, value)


def _rate(slot: Slot, outcome: Outcome, plain: Outcome) -> None:
    as_far = is_accepted(outcome, plain) and outcome.depth >= plain.depth * _NEARLY
    slot.harmless = as_far and bool(slot.flags)
    slot.fatal = outcome.failed and not plain.failed
