"""The writers of the programs that a wrapper may start."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from argvfuzz.mutation.argv.vocabulary import InnerProgram, Vocabulary
from argvfuzz.rng import Rng

if TYPE_CHECKING:
    from argvfuzz.mutation.argv.writer import Writer

_AT_THE_START: Final = 8


class InnerWriters:
    """Loading all the grammars takes seconds, so they join one by one, the cheapest first."""

    def __init__(
        self, programs: tuple[InnerProgram, ...], make: "Callable[[Vocabulary], Writer]"
    ) -> None:
        self.waiting = sorted(programs, key=lambda program: -program.cost)
        self.make = make
        self.writers: list[Writer] = []
        self.credit = sum([program.cost for program in self.waiting[-_AT_THE_START:]])

    def draw(self, rng: Rng) -> "Writer | None":
        self.credit += 1
        while self.waiting and (self.waiting[-1].cost <= self.credit or not self.writers):
            program = self.waiting.pop()
            self.credit -= program.cost
            vocabulary = program.load()
            if vocabulary is not None:
                writer = self.make(vocabulary)
                writer.inner = self
                self.writers += [writer] * min(8, 1 + len(writer.index.draws) // 20)
        return self.writers[rng.below(len(self.writers))] if self.writers else None
