"""What validation says about one driver."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any


class Fault(StrEnum):
    """Why a driver is not valid, from the earliest stage of validation to the last."""

    NO_CODE = "no-code"
    CUT_OFF = "cut-off"
    COMPILE = "compile"
    REDEFINED = "redefined"
    TAMPERING = "tampering"
    LINK = "link"
    DRIVER_CRASH = "driver-crash"
    EXIT = "exit"
    LIBRARY_CRASH = "library-crash"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    NOT_CALLED = "not-called"
    LEAK = "leak"
    SWALLOWED = "swallowed"
    CONSTANT_DATA = "constant-data"
    NO_GROWTH = "no-growth"
    CHECKER = "checker"

    @property
    def stage(self) -> int:
        return list(Fault).index(self)


@dataclass(frozen=True)
class Raised:
    """A Python exception that ended a run."""

    lineage: tuple[str, ...]  # Its class and the bases, each as `module:name`.
    deliberate: bool  # It comes from a `raise` statement, or from a built-in under test.


@dataclass(frozen=True)
class DriverCoverage:
    instrumented: bool
    gained: int = 0  # Edges of the library that the empty input misses.

    def __str__(self) -> str:
        if not self.instrumented:
            return "the library is not instrumented, so growth of its coverage was not checked"
        return f"coverage of the library grew by {self.gained} edge{'s' * (self.gained != 1)}"


@dataclass(frozen=True)
class Verdict:
    fault: Fault | None
    message: str
    diagnostic: str = ""
    line: int | None = None  # In the driver.
    input: bytes | None = None
    in_library: bool = False
    settled: bool = False  # Many calls had returned, so the driver can't be plainly wrong.
    raised: Raised | None = None
    runs: int = 0
    seconds: float = 0.0
    coverage: DriverCoverage | None = None

    @property
    def valid(self) -> bool:
        return self.fault is None

    @property
    def possible_bug(self) -> bool:
        return self.in_library and self.input is not None

    @property
    def found_bug(self) -> bool:
        """To repair a driver that works until it meets a bug would be to steer it round the bug."""
        return self.possible_bug and self.settled

    def as_json(self) -> dict[str, Any]:
        return {
            "valid": self.valid,
            "fault": self.fault,
            "message": self.message,
            "diagnostic": self.diagnostic,
            "line": self.line,
            "input_hex": None if self.input is None else self.input.hex(),
            "possible_bug": self.possible_bug,
            "runs": self.runs,
            "seconds": round(self.seconds, 1),
            "coverage": asdict(self.coverage) if self.coverage else None,
        }
