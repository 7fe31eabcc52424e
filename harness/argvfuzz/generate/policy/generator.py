"""A policy's generator: takes turns between steering, grammar coverage and the mutator."""

import itertools
from collections.abc import Callable

from argvfuzz.execute.executor import Outcome
from argvfuzz.generate.generator import Generator
from argvfuzz.generate.grammar.goals import Coverage
from argvfuzz.generate.grammar.witness import Witnesses
from argvfuzz.generate.policy.steering import Steering
from argvfuzz.generate.vocabulary import Vocabulary
from argvfuzz.inputs.input import Input
from argvfuzz.model.line import Line
from argvfuzz.model.model import Model

_TURNS = 4  # Of these, one goes to the mutator and one to grammar coverage, while that has goals.


class PolicyLines(Generator):
    def __init__(
        self,
        vocabulary: Vocabulary,
        coverage: Coverage,
        steering: Steering,
        read: Callable[[Input], Line],
    ) -> None:
        super().__init__(vocabulary)
        self._coverage = coverage
        self._steering = steering
        self._read = read
        self._turns = itertools.cycle(range(_TURNS))

    def suggestion(self) -> Input | None:
        turn = next(self._turns)
        if turn == 0:
            return None
        argv = (self._coverage.next_line() if turn == 1 else None) or self._steering.suggestion()
        return None if argv is None else Input(argv)

    def learn(self, given: Input, outcome: Outcome, salt: int) -> None:
        line = self._read(given)
        self._coverage.count(line)
        if isinstance(outcome.answer, bool) and line.cause is None:
            self._steering.learn(line, outcome.answer, salt)


def everyday_line(model: Model) -> list[str]:
    """An everyday line, which any policy can judge: some words, and as few effects as can be."""
    witnesses = Witnesses(model)
    lines = [
        model.read(argv + more)
        for layout in model.layouts.values()
        for argv in itertools.islice(witnesses.action(layout, layout.usage.spellings[0]), 1)
        for more in ([], ["./a"])
    ]
    modeled = [line for line in lines if line.cause is None and line.argv]
    return min(modeled, key=lambda line: len(line.reading.effects)).argv if modeled else ["./a"]
