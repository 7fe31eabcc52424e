"""Puts each installed shell between a wrapper and its command, which only a string can read."""

import shlex
import shutil

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.tools.strings import as_input
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import Bases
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
        for node, lines in bases.new(self):
            for slot in node.slots:
                if bases.syntax.fields[slot].command is not Inner.NONE:
                    options = [it for it in node.slots if it.flags and it is not slot]
                    others = [lines[0].plus(bases.values.first(it)) for it in options]
                    self.add(self._wrap(bases, [lines[0], *others], slot))

    def _wrap(self, bases: Bases, lines: list[Line], slot: Slot) -> Job:
        """Only a command that shows an effect is worth each shell."""
        rng, values = self.search.rng, bases.values
        shells = list(filter(shutil.which, WORDS["shells"]))
        inner = [*values.inner_lines, *values.wrapped_lines()]

        def around(line: Line, command: Words) -> Line:
            return line.without(slot).plus(values.piece(slot, command))

        def is_plain(pair: tuple[Line, Words]) -> bool:
            """An effect that an option adds for some commands may be lost with a shell between."""
            own, usual = (
                bases.syntax.effects_of(around(it, pair[1])) for it in (pair[0], lines[0])
            )
            return own <= usual

        def in_each_shell(pairs: list[tuple[Line, Words]]) -> Job:
            for line, command in rng.sample(pairs, len(pairs)):
                if (yield around(line, command)).effects:
                    for shell in shells:
                        body = shell, "-c", shlex.join(command)
                        yield as_input(bases.command(around(line, body)))

        pairs = [(line, command) for line in lines for command in inner]
        self.add(in_each_shell([it for it in pairs if not is_plain(it)]), urgent=True)
        yield from in_each_shell(list(filter(is_plain, pairs)))
