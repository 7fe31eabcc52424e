"""Changes the corpus's lines with long values, large numbers and many options at once."""

from argvfuzz.execute.executor import Observed
from argvfuzz.mutation.argv.mutator import ArgvMutator
from argvfuzz.mutation.argv.sizes import SizeOperators
from argvfuzz.mutation.mutators import VALUE_MUTATORS
from argvfuzz.rng import Rng
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import PAUSE, Job, Stage

_UTF8 = {"LANG": "C.UTF-8"}  # To load a locale is slow, so few inputs have one.
_SHORT_LINE = 6
_CONTENTS_PRICE = 3  # A seed that is new for its contents mostly has the line of another.
_MOST_BETWEEN_VOCABULARIES = 200  # A new mutator costs as much as many inputs.


class Sizes(Stage):
    name = "sizes"
    needs = Observed.COVERAGE | Observed.SIGNALS
    share = 100

    def start(self) -> None:
        syntax = self.search.syntax
        self._operators = SizeOperators(syntax.constants, syntax.keywords)
        self._mutator: ArgvMutator | None = None
        self._made = self._due = 0

    def on_seed(self, seed: Seed) -> None:
        argv, outcome = seed.given.argv, seed.outcome
        if not outcome.status and (outcome.fresh or len(argv) < _SHORT_LINE):
            self._operators.note(argv, outcome.access.read)
        if outcome.coverage and not outcome.failed:
            is_repeat = not self.search.is_first("sizes", *argv)
            self.add(self._change(seed), seed.price * (_CONTENTS_PRICE if is_repeat else 1))

    def _change(self, seed: Seed) -> Job:
        rng, given = self.search.rng, seed.given
        while seed.weight:
            if rng.chance(0.1):
                donor = rng.choice(self.search.corpus.seeds).given
                words = self._current().crossover(given.argv, donor.argv)
            else:
                words = self._current().change(given.argv)
            env = {**given.env, **_UTF8} if rng.chance(0.03) else given.env
            yield given.replace(argv=words or [""], env=env)
            yield PAUSE

    def _current(self) -> ArgvMutator:
        self._made += 1
        if self._mutator is None or self._made > self._due:
            self._due = self._made + min(self._made // 4, _MOST_BETWEEN_VOCABULARIES)
            vocabulary = self.search.vocabulary()
            if self._mutator is None or self._mutator.vocabulary is not vocabulary:
                for_bytes = [*VALUE_MUTATORS, *[self._by_libfuzzer] * len(VALUE_MUTATORS)]
                operators = self._operators.all()
                self._mutator = ArgvMutator(vocabulary, self.search.rng, for_bytes, operators)
        return self._mutator

    def _by_libfuzzer(self, word: bytes, rng: Rng) -> bytes:
        return self.search.instruments.mutate(word, len(word) + 8)
