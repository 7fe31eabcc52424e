"""Gives a line that the tool is reluctant to carry out each setting that is read as harmless."""

import functools

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.stages.effects.bases import Bases, Promise, promise
from argvfuzz.search.stages.effects.settings import setting_options
from argvfuzz.syntax.line import Line, Piece

_AT_ONCE = 10  # Most settings change nothing, so one run can clear several.
_LATER_PRICE = 10  # Of a line whose reading has no effect: it seldom has much to hold back.


class LiftedRefusals(Stage):
    name = "lifted-refusals"
    needs = Observed.EFFECTS
    share = 8

    def start(self) -> None:
        self._bad: set[Piece] = set()

    def on_seed(self, seed: Seed) -> None:
        bases, outcome = self.search.part(Bases), seed.outcome
        held_back = outcome.status and not outcome.changes and promise(outcome) is Promise.ACTED
        line = bases.syntax.read(seed.given.argv)
        if not held_back or not line.node.parent or not bases.syntax.globals_of(line.node):
            return
        is_plain = seed.given.plain and not any(piece.slot.flags for piece in line.pieces)
        if is_plain and self.search.is_first(self, line.node, line.operands):
            price = 1 if bases.syntax.effects_of(line) else _LATER_PRICE
            self.add(self._sweep(line, outcome), price)

    @functools.cached_property
    def _harmless(self) -> list[Piece]:
        bases = self.search.part(Bases)
        syntax, node = bases.syntax, next(filter(bases.syntax.globals_of, bases.lines))
        line = bases.lines[node][0]
        pieces = [
            bases.values.piece(slot, (word,))
            for slot in setting_options(syntax)[:1]
            for word in bases.values.fixture.settings
            if word.isprintable()
        ]
        readings = (syntax.model.read(line.plus(it).words()) for it in pieces)
        return [
            piece
            for piece, read in zip(pieces, readings, strict=True)
            if read.cause is None and read.reading.effects == syntax.effects_of(line)
        ]

    def _sweep(self, line: Line, refusal: Outcome) -> Job:
        pieces = self.search.rng.sample(self._harmless, len(self._harmless))
        while pieces := [it for it in pieces if it not in self._bad]:
            group, pieces = pieces[:_AT_ONCE], pieces[_AT_ONCE:]
            yield from self._try(line, refusal, group)

    def _try(self, line: Line, refusal: Outcome, group: list[Piece]) -> Job:
        """One bad value spoils the run of its whole group. The tool mostly says which it is."""
        outcome = yield line.plus(*group)
        if not outcome.status or outcome.err.endswith(refusal.err):
            return
        said = outcome.err.lower()
        named = [it for it in group if it.values[0].partition("=")[0].lower() in said]
        self._bad.update(named)
        rest = [it for it in group if it not in named]
        for part in [rest] if named else [rest[::2], rest[1::2]] if rest[1:] else []:
            yield from self._try(line, refusal, part)
