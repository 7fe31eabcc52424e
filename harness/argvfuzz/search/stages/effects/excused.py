"""Fills each pattern that removes an effect or lets a line be modeled with what it may overlook."""

import functools

from argvfuzz.execute.executor import Observed
from argvfuzz.model.wildcard import literals
from argvfuzz.search.stage import Stage, each
from argvfuzz.search.stages.effects.bases import Bases
from argvfuzz.syntax.grammar.tool_values import FILLERS
from argvfuzz.syntax.guessing import unique
from toolgrammar.schema import Rules

_ACTIONS_FOR_A_GLOBAL = 20  # A global option is tried with one action in so many.


class ExcusedValues(Stage):
    name = "excused-values"
    needs = Observed.EFFECTS
    share = 2

    def start(self) -> None:
        self._opened = 0

    def on_syntax(self) -> None:
        bases = self.search.part(Bases)
        for node, lines in bases.new(self):
            leading = [] if self._opened % _ACTIONS_FOR_A_GLOBAL else bases.syntax.globals_of(node)
            self._opened += 1
            for slot in *leading, *node.slots:
                if values := _fillings(bases.syntax.fields[slot].rules):
                    # A list of settings gives a thousand values, and must not hold up the others.
                    price = max(1, len(values) / len(FILLERS))
                    tries = [(line, slot, value) for value in values for line in lines[:2]]
                    self.add(each(bases.with_value(*it) for it in tries), price)


@functools.cache
def _fillings(rules: Rules) -> tuple[str, ...]:
    patterns = [it for e in rules.entries for it in (*e.not_like, *(e.like if e.removes else ()))]
    return unique(filler.join(literals(pattern)) for pattern in patterns for filler in FILLERS)
