"""Puts each global option before the bases. The scheduler favours those that are quick."""

from argvfuzz.execute.executor import Observed
from argvfuzz.search.stage import Job, Stage, each
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot

_MOST_VALUES = 3
_IDLE_PRICE = 3  # Of a line that changes nothing.
_SWITCH_PRICE = 8
_SATURATED_PRICE = 10


class GlobalOptions(Stage):
    name = "global-options"
    needs = Observed.EFFECTS
    share = 9

    def on_syntax(self) -> None:
        bases = self.search.part(Bases)
        for node, lines in bases.new(self):
            options = bases.syntax.globals_of(node)
            # A slow tool may never get through a sweep, so one line of each reading goes ahead.
            if options and self.search.is_first(self, bases.syntax.effects_of(lines[0])):
                suited = [it for it in options if it.valued and bases.values.has_words_for(it)]
                self.add(each(lines[0].plus(bases.values.first(it)) for it in suited), urgent=True)
            for line in lines[: 1 if bases.values.fixture.lines else 2] if options else ():
                self.add(self._open(bases, line, options))

    def _open(self, bases: Bases, line: Line, options: list[Slot]) -> Job:
        price = 1 if (yield line).changes else _IDLE_PRICE
        price *= _SATURATED_PRICE if line.node in bases.saturated else 1
        self.add(self._sweep(bases, line, [it for it in options if it.valued]), price)
        switches = [it for it in options if not it.valued]
        self.add(self._sweep(bases, line, switches), price * _SWITCH_PRICE)

    def _sweep(self, bases: Bases, line: Line, options: list[Slot]) -> Job:
        """Each line meets the options in another order, so that all soon have had some line."""
        options = self.search.rng.sample(options, len(options))
        for rank in range(_MOST_VALUES):
            for slot in options:
                for value in bases.values.likely(slot)[rank : rank + 1]:
                    piece = bases.values.piece(slot, value)
                    if value and self.search.is_first("attached", piece):
                        yield line.plus(piece._replace(attached=True))
                    yield line.plus(piece)
