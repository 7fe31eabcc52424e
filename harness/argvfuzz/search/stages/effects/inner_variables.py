"""Has a wrapper set the variables that its inner command may read."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from argvfuzz.execute.executor import Observed
from argvfuzz.execute.tools.fixture import HERE
from argvfuzz.observe.effects import CANARY
from argvfuzz.search.stage import Stage, each
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.grammar.tool_values import WORDS
from argvfuzz.syntax.guessing import unique
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Subcommand
from toolgrammar.schema import Inner

_LIKELIEST = (CANARY, f"{HERE}/new")
_VALUES = (*_LIKELIEST, "../programs", "../other", "1")
_ROUNDS = 4  # In each, a variable meets another inner command.


class InnerVariables(Stage):
    name = "inner-variables"
    needs = Observed.EFFECTS
    share = 6

    def start(self) -> None:
        for node, layout in self.search.part(Bases).syntax.layouts.items():
            slots = layout.usage.slots
            if slots and slots[0].takes_while and slots[-1].command is not Inner.NONE:
                self.add(each(self._lines(node)))

    def _lines(self, node: Subcommand) -> Iterator[Line]:
        values, rng = self.search.part(Bases).values, self.search.rng
        inner = [*values.inner_lines, *values.wrapped_lines()]
        names = [(it, name) for it in unique(line[0] for line in inner) for name in _variables(it)]
        for words in [_LIKELIEST] * _ROUNDS + [_VALUES] * _ROUNDS:
            tries = [(program, f"{name}={word}") for program, name in names for word in words]
            for program, assignment in rng.sample(tries, len(tries)):
                command = rng.choice([line for line in inner if line[0] == program])
                yield Line(node).with_operands(assignment, *command)


def _variables(program: str) -> tuple[str, ...]:
    """Those that any program may read, and those in its file that begin with its name."""
    image = Path(shutil.which(program) or "").read_bytes()
    own = re.findall(rb"\b%s_[A-Z\d_]+(?=\0)" % re.escape(program.upper().encode()), image)
    return unique(WORDS["variables"], map(bytes.decode, own))
