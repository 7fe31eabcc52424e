"""What the engine offers a target."""

from collections.abc import Callable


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
