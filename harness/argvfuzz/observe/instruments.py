"""What the engine offers a target."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from argvfuzz.inputs.input import Input
from argvfuzz.observe.access import Access
from argvfuzz.observe.comparison import ComparisonSetup
from argvfuzz.observe.ending import Ending, Refusal
from argvfuzz.observe.other_workers import OtherWorkers
from argvfuzz.observe.stage_counts import StageCounts


class Depth(NamedTuple):
    """How far a program's lines have got."""

    blocks: int  # Of code that has run.
    beyond_help: int  # Those that no request for a help runs.
    has_help: bool
    worked: bool  # Whether any line has done more than the help does.
    # The commonest ending of the accepted lines, with its share of them.
    status: int = 0
    message: str = ""
    share: float = 0.0


class Instruments:
    """A target's line to the fuzzer. This one, for replay and the gate, measures nothing."""

    fuzzing = False
    searching = False  # Whether the target will be asked for suggestions.
    has_plan = False  # Whether a plan makes half of the inputs.
    material_file: str | None = None  # Holds what the run has taken from the project.
    comparison: ComparisonSetup | None = None  # If there is another program to compare with.
    reseeded: Any = None  # Runs a Python program with another hash seed, if it is kept loaded.
    timed = False  # Whether the run ends by the clock alone, and so can't be repeated exactly.
    others = OtherWorkers()
    seed = 0  # For the search's random choices.

    def __init__(self) -> None:
        # The number of lines with each Ending. A target adds to these itself.
        self.endings = memoryview(bytearray(8 * len(Ending))).cast("q")

    def trace_imports(self, wanted: Callable[[str, str], bool]) -> None:
        """From now on, give coverage to each imported module whose name and path are wanted."""

    def share_counters(self, counters: memoryview) -> None:
        """While an input runs: have the engine read these counters of edges after each input."""

    def mutate(self, data: bytes, max_size: int) -> bytes:
        """While a suggestion is made: the data after one of the engine's own mutations."""
        return data

    def stage_counts(self, names: Sequence[str]) -> StageCounts:
        """Say, once and before any input, which stages there are."""
        return StageCounts(names)

    def declare_goals(self, count: int) -> None:
        """Say, once and before any input, how many goals grammar coverage has."""

    def reach(self, goal: int) -> None:
        """Note that the current input reached a goal."""

    def reached(self, goal: int) -> bool:
        """Whether any worker of this run has reached a goal."""
        return False

    def refused(self, given: Input, refusals: Sequence[Refusal]) -> None:
        """Note what the sandbox refused to an input."""

    def complained(self, message: str) -> None:
        """Note the message with which a line ended, to explain a run in which none gets through."""

    def learnt(self, vocabulary: Any) -> None:
        """Note the target's words as they are now."""

    def accepted(self, argv: Sequence[str]) -> None:
        """Note a line that got past the target's parser."""

    def succeeded(self, argv: Sequence[str]) -> None:
        """Note a line that a program has carried out."""

    def went(self, depth: Depth) -> None:
        """Note how far a program's lines have got so far."""

    def show(self, ending: Ending, out: str, err: str, refusals: Sequence[Refusal]) -> None:
        """Note how an input ended that got every check."""

    def accessed(self, access: Access) -> None:
        """Note the files that an input asked for that got every check."""

    def remark(self, text: str) -> None:
        """Have the summary say something, once."""
