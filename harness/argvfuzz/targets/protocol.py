"""What an opened target offers the engine."""

from typing import Protocol

from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import Vocabulary
from argvfuzz.observe.failure import Failure


class Target(Protocol):
    def vocabulary(self) -> Vocabulary:
        """What is known so far. The engine asks again now and then, and notices a new object."""

    def suggestion(self) -> Input | None:
        """An input that the target wants tried next. The engine asks before every mutation."""

    def sample(self, given: Input, salt: int) -> Failure | None:
        """Run the cheap checks, and the few costly ones that `salt`, a hash of the input, picks."""

    def failures(self, given: Input) -> list[Failure]:
        """Run every check. The result covers whatever `sample` can find, each identity once."""
