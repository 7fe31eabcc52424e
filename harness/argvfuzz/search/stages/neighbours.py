"""Changes the corpus's lines at random, and mostly drops the words that then fit no slot."""

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.argv.mutator import ArgvMutator
from argvfuzz.mutation.argv.vocabulary import Values
from argvfuzz.mutation.mutators import VALUE_MUTATORS
from argvfuzz.mutation.values import ANY
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.search.strata import Strata
from argvfuzz.syntax.line import Line

_MOST_PIECES = 8
_ACCEPTED_WEIGHT = 3
_RAW_SHARE = 0.3  # These keep every word, and so try the parser too.


class Neighbours(Stage):
    name = "neighbours"
    needs = Observed.COVERAGE
    share = 3

    def start(self) -> None:
        self._lines: Strata[Line] = Strata(self.search.rng)
        self.add(self._wander())

    def on_seed(self, seed: Seed) -> None:
        line = seed.line
        if seed.is_promising and not seed.outcome.failed and len(line.pieces) <= _MOST_PIECES:
            weight = 1 if seed.outcome.status else _ACCEPTED_WEIGHT
            self._lines.add(line, (line.shape, line.setup.plain), weight=weight)

    def _wander(self) -> Job:
        rng, syntax, mutator = self.search.rng, self.search.syntax, None
        while True:
            if mutator is None or mutator.vocabulary is not syntax.vocabulary():
                mutator = ArgvMutator(syntax.vocabulary(), rng, VALUE_MUTATORS, [self._fill_slot])
            line = self._lines.draw() if self._lines else Line(syntax.root)
            if rng.chance(_RAW_SHARE):
                yield line.input().replace(argv=mutator.mutate(line.words()))
            else:
                yield syntax.read(mutator.change(line.words())).within(line.setup)

    def _fill_slot(self, mutator: ArgvMutator, words: list[str]) -> None:
        """Give a slot a value, or a value's last part, and drop the options that it bars."""
        rng, line = mutator.rng, self.search.syntax.read(words)
        slot = rng.choice(line.node.choices) if line.node.choices else None
        if slot is None or (slot.fatal and rng.chance(0.9)):
            return
        value = mutator.writer.words.value(Values(tuple(slot.usual), tuple(slot.edge)))
        if slot.open and rng.chance(0.15):
            head, mark, _ = value.rpartition("=" if "=" in value else ":")
            stem = rng.choice(("", head + mark, value + rng.choice(",:=.")))
            value = stem + rng.choice(mutator.vocabulary.words or ANY.edge)
        words[:] = line.setting(slot, value if slot.valued else None).words()
