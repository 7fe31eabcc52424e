"""What the comparison needs of each of the two programs."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.limits import Limits
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import TIMEOUT, Identity
from argvfuzz.observe.results import Result
from argvfuzz.oracles.comparing import result_of

_KEPT_ERRORS = 8000  # Some programs print their help there.
_WHOLE_OUTPUT = 1 << 17  # Of a longer one, an executor keeps only a part.


class SideOutcome(NamedTuple):
    result: Result
    errors: str = ""
    crash: str = ""  # The name of its exception, signal or limit.
    is_whole: bool = True  # The sandbox has refused it nothing, and all its output is here.
    is_new: bool = False  # It has reached code that it never had.
    depth: int = 0  # How many blocks it ran, if it has probes.
    read: Sequence[str] = ()  # The files.

    @classmethod
    def of(cls, outcome: Outcome) -> "SideOutcome":
        is_whole = not outcome.refusals and len(outcome.out) < _WHOLE_OUTPUT // 2
        errors, is_new = outcome.err[:_KEPT_ERRORS], bool(outcome.fresh)
        result, crash = result_of(outcome), crash_of(outcome)
        return cls(result, errors, crash, is_whole, is_new, outcome.depth, outcome.access.read)

    @property
    def text(self) -> str:
        return self.result.output + self.errors

    @property
    def is_comparable(self) -> bool:
        return self.is_whole and not self.crash


def crash_of(outcome: Outcome) -> str:
    if outcome.hung or outcome.limit:
        return outcome.limit.check if outcome.limit else TIMEOUT
    if outcome.error is not None:
        return type(outcome.error).__name__
    return "crash" if outcome.broke else ""


class Side(Protocol):
    name: str
    words: Sequence[str]  # Its own name, folders, version and process, which it may print.

    def run(
        self, given: Input, limits: Limits, *, fresh: bool = False, seed: int = 0
    ) -> SideOutcome:
        """`fresh` asks for a clean start. Another hash `seed` is another process, too."""

    def failures(self, given: Input) -> list[Identity]:
        """What its own checks find."""
