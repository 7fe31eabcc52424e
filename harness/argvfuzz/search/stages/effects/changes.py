"""Makes a few random changes to a line that has behaved in a way of its own."""

import shlex

from argvfuzz.execute.executor import Observed
from argvfuzz.model.wildcard import literals
from argvfuzz.mutation.argv.vocabulary import Option
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import Bases, Promise, promise
from argvfuzz.search.stages.effects.scripts import any_script
from argvfuzz.syntax.grammar.examples import patterns
from argvfuzz.syntax.grammar.tool_values import FILLERS, Words
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot
from toolgrammar.schema import Inner

_PRICES = {Promise.ACTED: 1, Promise.RAN: 2, Promise.FAILED: 4}
_IDLE_PRICE = 3  # Of an action that has never acted.
_CHANGES = (1, 1, 2, 2, 3, 5)
_OPERAND_WEIGHT = 3
_RARELY, _OFTEN, _MOSTLY = 0.1, 0.4, 0.7


class RandomChanges(Stage):
    name = "random-changes"
    needs = Observed.EFFECTS
    share = 3

    def start(self) -> None:
        self._bases, self._rng = self.search.part(Bases), self.search.rng

    def on_seed(self, seed: Seed) -> None:
        line, price = self._bases.syntax.read(seed.given.argv), _PRICES.get(promise(seed.outcome))
        if price and line.node.parent and line.node.slots:
            price *= 1 if line.node in self._bases.acting else _IDLE_PRICE
            self.add(self._change(seed, line.within(seed.given)), price)

    def _change(self, seed: Seed, start: Line) -> Job:
        rng, syntax, node = self._rng, self._bases.syntax, start.node
        own, leading = node.slots + node.operands * (_OPERAND_WEIGHT - 1), syntax.globals_of(node)
        starts = self._bases.values.fixture.starts
        while seed.weight:
            line = start
            for _ in range(rng.choice(_CHANGES)):
                slots = leading if leading and rng.chance(_RARELY) else own
                line = self._changed(line, rng.choice(slots))
            if starts and rng.chance(_RARELY):
                yield line.input().replace(argv=[*shlex.split(rng.choice(starts)), *line.words()])
            # A line that is read as harmless is the one that a policy lets through.
            elif rng.chance(_OFTEN) or not syntax.effects_of(line):
                yield line

    def _changed(self, line: Line, slot: Slot) -> Line:
        rng, form = self._rng, slot.form
        piece = self._bases.values.piece(slot, self._any_value(slot))
        if not isinstance(form, Option):
            is_list = form.most is None and self._bases.syntax.fields[slot].command is Inner.NONE
            return (line if is_list and rng.chance(_OFTEN) else line.without(slot)).plus(piece)
        if form.negations and rng.chance(_RARELY):
            piece = piece._replace(values=(), flag=rng.choice(form.negations))
        else:
            piece = piece._replace(flag=rng.choice(form.flags), attached=rng.chance(_OFTEN))
        pieces = (piece, *line.pieces) if rng.chance(_OFTEN) else (*line.pieces, piece)
        return Line(line.node, pieces, line.setup)

    def _any_value(self, slot: Slot) -> Words:
        rng, values = self._rng, self._bases.values
        field, likely, names = values.syntax.fields[slot], values.likely(slot), values.fixture.names
        if field.command is not Inner.NONE:
            wrapped = list(values.wrapped_lines()) if rng.chance(_OFTEN) else []
            return rng.choice(wrapped or likely or [()])
        if (language := values.language(slot)) and rng.chance(_MOSTLY):
            return (any_script(language, rng),)
        if likely and rng.chance(_MOSTLY):
            return rng.choice(likely)
        if (shapes := patterns(field)) and rng.chance(_OFTEN):
            first, *rest = literals(rng.choice(shapes))
            return (first + "".join(rng.choice([*FILLERS, *names]) + part for part in rest),)
        if values.dangerous and rng.chance(_RARELY):
            return rng.choice(values.dangerous)[:1]
        return (rng.choice(names),)
