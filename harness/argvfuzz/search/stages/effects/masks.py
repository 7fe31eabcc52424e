"""Puts an option that takes an effect away, or may have one, beside each that may alter that."""

from argvfuzz.execute.executor import Observed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot

_WIDELY_SHARED = 10  # An option of so many actions, such as --help, is the same in each.
_SUSPECTS_PRICE, _OTHERS_PRICE = 10, 30  # Beside that of a mask with the suspicious options.


class Masks(Stage):
    name = "masks"
    needs = Observed.EFFECTS
    share = 3

    def on_syntax(self) -> None:
        bases = self.search.part(Bases)
        for node, lines in bases.new(self):
            options = [it for it in node.slots if it.flags and node in bases.acting]
            suspects = [it for it in options if bases.values.suspicion_by_name(it)]
            others = [it for it in options if it not in suspects]
            for slot in options:
                removes = any(it.removes for it in bases.syntax.fields[slot].rules.entries)
                if removes and slot.price < _WIDELY_SHARED:
                    self.add(_beside(bases, slot, suspects, lines[:3]), slot.price)
                    self.add(_beside(bases, slot, others, lines[:3]), _OTHERS_PRICE)
            for at, slot in enumerate(suspects):
                self.add(_beside(bases, slot, suspects[at + 1 :], lines[:2]), _SUSPECTS_PRICE)


def _beside(bases: Bases, first: Slot, seconds: list[Slot], lines: list[Line]) -> Job:
    lines = [line.plus(bases.values.first(first)) for line in lines]
    for second in seconds:
        yield from bases.try_option(second, lines, 1)
