"""Tries each option in its action's bases. Most missing effects are those of a single option."""

import shlex

from argvfuzz.execute.executor import Observed
from argvfuzz.search.bases import base_of
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.grammar.actions import adds_effects
from argvfuzz.syntax.grammar.tool_values import Suspicion
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot
from toolgrammar.schema import Inner

_MANY_ACTIONS = 40  # In the help of so many, too many options sound alarming for all to go first.
_MOST_LINES, _MOST_LINES_OF_FEW = 6, 10
_MOST_VALUES, _ALL_VALUES = 3, 100
_BY_HELP_PRICE, _PLAIN_PRICE = 3, 6
_QUICK_BASE = 0.005  # Seconds. The options of a slower action cost more, and so begin later.


class Options(Stage):
    name = "options"
    needs = Observed.EFFECTS
    share = 25

    def on_syntax(self) -> None:
        bases = self.search.part(Bases)
        for node, lines in bases.new(self):
            slowness = max(1, base_of(self.search, node)[1].seconds / _QUICK_BASE)
            for slot in (it for it in node.slots if it.flags):
                price, urgent = self._rank(bases, slot)
                self.add(self._sweep(bases, slot, lines), price * slowness, urgent=urgent)

    def _rank(self, bases: Bases, slot: Slot) -> tuple[float, bool]:
        """The price of an option's job, and whether it is urgent."""
        if declared := adds_effects(bases.syntax.fields[slot]):
            # It goes early only to show that an effect can be seen.
            return 1, any(self.search.is_first("declared", it) for it in sorted(declared))
        suspicion, by_help = (
            bases.values.suspicion_by_name(slot),
            bases.values.suspicion_by_help(slot),
        )
        if len(bases.syntax.layouts) < _MANY_ACTIONS:
            suspicion = max(suspicion, by_help)
        if suspicion:
            return 1, suspicion is Suspicion.ALARMING
        return slot.price * (_BY_HELP_PRICE if by_help else _PLAIN_PRICE), False

    def _sweep(self, bases: Bases, slot: Slot, lines: list[Line]) -> Job:
        most = _MOST_LINES_OF_FEW if bases.has_few_actions else _MOST_LINES
        lines = lines[: most if slot.node in bases.acting else 1]
        # An operand's effect would hide the same effect of the option.
        if any(adds_effects(bases.syntax.fields[it]) for it in slot.node.operands):
            lines.append(Line(slot.node))
        every = bases.has_few_actions or bases.syntax.fields[slot].command is not Inner.NONE
        if (yield from bases.try_option(slot, lines, _ALL_VALUES if every else _MOST_VALUES)):
            return
        # It may need its value attached, a line of its own, or another state of the fixture.
        piece = bases.values.first(slot)._replace(attached=True)
        yield lines[0].plus(piece)
        alone = Line(slot.node, (piece,))
        yield alone
        for start in () if piece.values else bases.values.fixture.starts:
            yield alone.input().replace(argv=[*shlex.split(start), *alone.words()])
