"""A parser of a grammar as a target, with its generator, its call and its oracles fused.

An input here takes microseconds. Seams would cost speed, so the native build compiles this whole.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Final

from argvfuzz import compiled
from argvfuzz.inputs.input import Input
from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.reading import Reading, snapshot
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.parser.checks import Checks
from argvfuzz.syntax.grammar.goals import Coverage
from argvfuzz.syntax.grammar.vocabulary import vocabulary
from toolgrammar import Grammar

_MODEL_EVERY_WHEN_NATIVE: Final = 20
_MODEL_EVERY_WHEN_FOREIGN: Final = 8
_RESPELLING_EVERY: Final = 8  # Of the inputs that get the model.
_ACCEPTED: Final = int(Ending.ACCEPTED)
_REJECTED: Final = int(Ending.REJECTED)
_SUGGESTION_EVERY: Final = 4
_STRATEGY_RATE_WHEN_SLOW: Final = 0.8  # Where each input is dear, it pays to put more into it.


class FusedTarget:
    def __init__(
        self,
        grammar: Grammar,
        corpora: list[str],
        instruments: Instruments,
        parse: Callable[[list[str]], Reading] | None = None,
    ) -> None:
        """With `parse`, that is the parser under test, and the bundled one is its reference."""
        self.grammar = grammar
        self._corpora = corpora
        self.model = Model(self.grammar)
        self._foreign = parse is not None
        if parse is None:
            self.checks = Checks(self.model, self._bundled)
            # Beside a parser that is slowed by bytecode coverage, the model costs little.
            self._model_every = _MODEL_EVERY_WHEN_NATIVE if compiled.active() else 1
        else:
            self.checks = Checks(self.model, parse, self._bundled)
            self._model_every = _MODEL_EVERY_WHEN_FOREIGN
        self._coverage = Coverage(self.model, instruments) if instruments.fuzzing else None
        self._vocabulary: Vocabulary | None = None
        self._suggested: list[str] | None = None
        self._turn = 0
        self._endings = instruments.endings

    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            self._vocabulary = vocabulary(self.grammar, self._corpora)
            if self._coverage is not None and (self._foreign or not compiled.active()):
                self._vocabulary = replace(self._vocabulary, strategy_rate=_STRATEGY_RATE_WHEN_SLOW)
        return self._vocabulary

    def suggestion(self) -> Input | None:
        self._turn += 1
        if self._coverage is None or self._turn % _SUGGESTION_EVERY:
            return None
        argv = self._coverage.next_line()
        self._suggested = None if argv is None else argv.copy()
        return None if argv is None else Input(argv)

    def sample(self, given: Input, salt: int) -> Failure | None:
        argv = given.argv
        shares = self._model_every * _RESPELLING_EVERY
        share, choice = salt % shares, salt // shares
        suggested = self._suggested is not None and argv == self._suggested
        line = self._read(argv) if suggested or share % self._model_every == 0 else None
        if self._foreign and share % self._model_every:
            # Beside a reference, a new line tells more than a second parse or a probe does.
            failure = self.checks.glance(argv)
        else:
            failure = self.checks.sample(argv, choice, line, share == 0)
        self._endings[_ACCEPTED if self.checks.modeled else _REJECTED] += 1
        return failure

    def failures(self, given: Input) -> list[Failure]:
        return self.checks.failures(self._read(given.argv))

    def _read(self, argv: list[str]) -> ModelLine:
        line = self.model.read(argv)
        if self._coverage is not None:
            self._coverage.count(line)
        return line

    def _bundled(self, argv: list[str]) -> Reading:
        return snapshot(self.grammar.parse(argv))
