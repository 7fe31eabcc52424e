"""What a target offers the engine."""

from typing import Protocol

from argvfuzz.generate.vocabulary import Vocabulary
from argvfuzz.observe.failure import Failure


class Target(Protocol):
    def vocabulary(self) -> Vocabulary:
        """What is known so far. The engine asks again now and then, and notices a new object."""

    def suggestion(self) -> list[str] | None:
        """A line that the target wants tried next. The engine asks before every mutation."""

    def sample(self, argv: list[str], salt: int) -> Failure | None:
        """Run the cheap checks, and the few costly ones that `salt`, a hash of the argv, picks."""

    def failures(self, argv: list[str]) -> list[Failure]:
        """Run every check. The result covers whatever `sample` can find, each identity once."""
