"""What runs an input, and what it tells of the run."""

import enum
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from argvfuzz.execute.limits import Limits
from argvfuzz.inputs.input import Input
from argvfuzz.observe.access import Access
from argvfuzz.observe.changes import Changes
from argvfuzz.observe.crashes import Panic, SanitizerReport
from argvfuzz.observe.ending import Ending, Refusal, ending_of
from argvfuzz.observe.failure import PassedLimit
from argvfuzz.observe.stacks import Frame
from argvfuzz.observe.trace import NO_TRACE, Trace

if TYPE_CHECKING:
    from argvfuzz.execute.workspace import Workspace


class Observed(enum.Flag):
    """What an executor can tell of a run. A stage or an oracle says which of these it needs."""

    NOTHING = 0
    COVERAGE = enum.auto()  # Of a program's code, or what stands in for that.
    ACCESS = enum.auto()  # The files, variables and stdin that it asked for.
    TRACE = enum.auto()  # The words that a marker was compared with.
    COMPARISONS = enum.auto()  # Both sides of each comparison, in a trace's log.
    VALUES = enum.auto()  # The same as whole values, with missing keys and wrong types.
    SIGNALS = enum.auto()  # It is compiled code, in which a wrong size ends in a crash.
    EFFECTS = enum.auto()  # What a real tool did.
    VERDICTS = enum.auto()  # Whether a policy let the line through.
    SHELL = enum.auto()  # The same for a shell string.
    RULES = enum.auto()  # The patterns by which it decides.
    OTHER_PROGRAM = enum.auto()  # How the program of `--against` ran the same input.


@dataclass(frozen=True)
class Outcome:
    status: int = 0
    out: str = ""
    err: str = ""
    seconds: float = 0.0  # Of work and waiting.
    error: BaseException | None = None  # What would have ended a Python call in a traceback.
    later_errors: tuple[BaseException, ...] = ()  # Those of its threads, children and exit.
    signal: int | None = None  # That of a crash, such as SIGSEGV, in any process of the program.
    sanitizer: SanitizerReport | None = None
    panic: Panic | None = None  # What another language's runtime ended the program with.
    limit: PassedLimit | None = None
    stack: tuple[Frame, ...] = ()  # Where the signal, report, panic or limit caught it.
    hung: bool = False  # It was cut short at its time limit.
    refusals: tuple[Refusal, ...] = ()  # By the sandbox, handled or not.
    ending: Ending | None = None  # Where the executor knows better than `ending_for` does.
    allowed: bool | None = None  # Whether a policy let the line through, if it answered.
    coverage: int = 0  # A bit for each block that ran.
    fresh: int = 0  # Those that had never run.
    novel: bool = False  # Some edge of an executable ran a number of times that it never had.
    trace: Trace = NO_TRACE
    access: Access = field(default_factory=Access)
    changes: Changes = field(default_factory=Changes)  # By the input's last command alone.
    # Of a real tool: each effect with its evidence, or None if the input was not run.
    effects: Mapping[str, str] | None = None
    programs: tuple[str, ...] = ()  # The names of those that a real tool started.
    lead: bool = False  # The other program reached new code, or the two differ in a new way.
    aimed: bool = False  # It reached lines that have changed since the other program.
    # The search adds these for its stages.
    failed: bool = False  # It broke, or an oracle has found fault with it.
    complaint: str = ""  # The status and the last message, without the line's own words.

    @property
    def traced(self) -> bool:
        """Whether it was watched closely, which is slow."""
        return self.trace is not NO_TRACE

    @property
    def depth(self) -> int:
        return self.coverage.bit_count()

    @property
    def text(self) -> str:
        return self.out + self.err

    @property
    def broke(self) -> bool:
        """Whether it did not come to an orderly end. An oracle says whether that is a fault."""
        return self.error is not None or any((self.signal, self.sanitizer, self.panic, self.limit))

    def is_like(self, other: "Outcome") -> bool:
        """Whether nothing shows that the program told two inputs apart."""
        same_end = self.complaint == other.complaint and self.failed == other.failed
        return same_end and self.coverage == other.coverage

    def but(self, **changes: object) -> "Outcome":
        """As `dataclasses.replace`, which takes a tenth of a quick input's time."""
        changed = object.__new__(Outcome)
        vars(changed).update(vars(self), **changes)
        return changed

    def ending_for(self, given: Input) -> Ending:
        if self.ending is not None:
            return self.ending
        if self.broke or self.hung:
            return Ending.ACCEPTED
        if self.refusals and self.status:
            return Ending.REFUSED
        return ending_of(given.argv, self.status, self.out, self.err)


class Executor:
    """Runs an input and tells what happened. It never says whether that is a fault."""

    observed = Observed.NOTHING
    workspace: "Workspace"  # If it runs a whole program.

    def run(self, given: Input, limits: Limits) -> Outcome:
        raise NotImplementedError

    def trace(self, given: Input, limits: Limits, marker: str | None = None) -> Outcome:
        """Run an input under close watch, if that can be done. `marker` is a word in it."""
        return self.run(given, limits)

    def run_aside(self, given: Input, limits: Limits) -> Outcome:
        """Run an input for an oracle, which leaves the coverage as it is."""
        return self.run(given, limits)

    def follow(self, given: Input, limits: Limits) -> Outcome:
        """As `run_aside`, for a line alone, in the workspace as the last one has left it."""
        raise NotImplementedError

    def run_reseeded(self, given: Input, limits: Limits, seed: int) -> Outcome | None:
        """As `run_aside`, with this hash seed; or nothing, if that can't be done."""
        return None

    def stop_logging(self, site: int) -> None:
        """Leave a comparison out of later traces."""

    def call(self) -> Sequence[str] | None:
        """For `Failure.call`."""
        return None

    def own_words(self) -> Sequence[str]:
        """What the program may print of itself, such as its path, version and process id."""
        return ()

    def refresh(self, most_seconds: float) -> bool:
        """Be rid of what earlier inputs left behind, if that is quick enough; and say so."""
        return False

    def is_broken(self) -> bool:
        """Whether earlier inputs may have stopped the target working altogether."""
        return False
