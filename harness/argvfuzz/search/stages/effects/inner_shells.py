"""Puts each installed shell between a wrapper and its command, which only a string can read."""

import itertools
import shlex
import shutil

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.tools.strings import as_input
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.grammar.actions import Field
from argvfuzz.syntax.grammar.tool_values import WORDS, Words
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot
from toolgrammar.schema import Inner


class InnerShells(Stage):
    name = "inner-shells"
    needs = Observed.EFFECTS
    share = 5

    def on_syntax(self) -> None:
        bases = self.search.part(Bases)
        fields = bases.syntax.fields
        for node, (line, *_) in bases.new(self):
            for slot in (it for it in node.slots if fields[it].command is not Inner.NONE):
                options = [it for it in node.slots if it.flags and it is not slot]
                lines = {it: line.plus(bases.values.first(it)) for it in options}
                # An effect that an option adds for some commands may be lost with a shell between.
                tied = [lines.pop(it) for it in options if _are_tied(fields[it], fields[slot])]
                self.add(self._wrap(bases, tied, slot), urgent=True)
                self.add(self._wrap(bases, [line, *lines.values()], slot))

    def _wrap(self, bases: Bases, lines: list[Line], slot: Slot) -> Job:
        """Only a command that shows an effect is worth each shell."""
        values = bases.values
        shells = list(filter(shutil.which, WORDS["shells"]))

        def around(line: Line, command: Words) -> Line:
            return line.without(slot).plus(values.piece(slot, command))

        pairs = list(itertools.product(lines, [*values.inner_lines, *values.wrapped_lines()]))
        for line, command in self.search.rng.sample(pairs, len(pairs)):
            if (yield around(line, command)).effects:
                for shell in shells:
                    body = shell, "-c", shlex.join(command)
                    yield as_input(bases.command(around(line, body)))


def _are_tied(one: Field, other: Field) -> bool:
    """Whether an effect of either depends on the other."""
    return any(
        name.partition("=")[0] == second.name
        for first, second in ((one, other), (other, one))
        for entry in first.rules.entries
        for name in entry.with_any
    )
