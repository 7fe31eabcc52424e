"""What runs an input, and what it tells of the run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from argvfuzz.execute.limits import Limits
from argvfuzz.inputs.input import Input
from argvfuzz.observe.access import Access
from argvfuzz.observe.changes import Changes
from argvfuzz.observe.crashes import Panic, SanitizerReport
from argvfuzz.observe.ending import Ending, Refusal, ending_of
from argvfuzz.observe.failure import PassedLimit
from argvfuzz.observe.stacks import Frame, own_frames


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
    log: bytes = b""  # Of a traced executable, for `runtime_log.entries`.
    traced: bool = False  # It was watched closely, which is slow.
    access: Access = field(default_factory=Access)
    changes: Changes = field(default_factory=Changes)  # By the input's last command alone.
    # Of a real tool: each effect with its evidence, or None if the input was not run.
    effects: Mapping[str, str] | None = None
    programs: tuple[str, ...] = ()  # The names of those that a real tool started.

    @property
    def broke(self) -> bool:
        """Whether it did not come to an orderly end. An oracle says whether that is a fault."""
        return self.error is not None or any((self.signal, self.sanitizer, self.panic, self.limit))

    @property
    def breakage(self) -> tuple[object, ...]:
        """Roughly how and where an executable broke, so that a search can tell what is news."""
        kinds = (it and it[0] for it in (self.sanitizer, self.panic, self.limit))
        return self.signal, *kinds, *(frame.name for frame in own_frames(self.stack)[:1])

    def ending_for(self, given: Input) -> Ending:
        if self.ending is not None:
            return self.ending
        if self.broke or self.hung:
            return Ending.ACCEPTED
        if self.refusals and self.status:
            return Ending.REFUSED
        return ending_of(given.argv, self.status, self.out, self.err)


class Executor:
    def run(self, given: Input, limits: Limits) -> Outcome:
        raise NotImplementedError

    def call(self) -> Sequence[str] | None:
        """For `Failure.call`."""
        return None

    def refresh(self, most_seconds: float) -> bool:
        """Be rid of what earlier inputs left behind, if that is quick enough; and say so."""
        return False

    def is_broken(self) -> bool:
        """Whether earlier inputs may have stopped the target working altogether."""
        return False
