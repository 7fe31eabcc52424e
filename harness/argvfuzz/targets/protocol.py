"""What a target offers the engine, and what the engine offers a target."""

from collections.abc import Callable
from typing import Protocol

from argvfuzz.argv.vocabulary import Vocabulary
from argvfuzz.targets.failure import Failure


class Target(Protocol):
    def vocabulary(self) -> Vocabulary:
        """What is known so far. The engine asks again now and then, and notices a new object."""

    def suggestion(self) -> list[str] | None:
        """A line that the target wants tried next. The engine asks before every mutation."""

    def sample(self, argv: list[str], salt: int) -> Failure | None:
        """Run the cheap checks, and the few costly ones that `salt`, a hash of the argv, picks."""

    def failures(self, argv: list[str]) -> list[Failure]:
        """Run every check. The result covers whatever `sample` can find, each identity once."""


class Instruments:
    """A target's line to the fuzzer. This one, for replay and the gate, measures nothing."""

    fuzzing = False

    def trace_imports(self, wanted: Callable[[str, str], bool]) -> None:
        """From now on, give coverage to each imported module whose name and path are wanted."""

    def declare_goals(self, count: int) -> None:
        """Say, once and before any input, how many goals grammar coverage has."""

    def reach(self, goal: int) -> None:
        """Note that the current input reached a goal."""

    def reached(self, goal: int) -> bool:
        """Whether any worker of this run has reached a goal."""
        return False

    def refused(self) -> None:
        """Note that the sandbox refused something to the current input."""
