"""What went wrong with one input, and the value that says which fault it is."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from argvfuzz.inputs.input import Input

EXCEPTION = "exception"
TIMEOUT = "timeout"
SIGNAL = "signal"
MEMORY = "out-of-memory"
DISK = "disk"
PROCESSES = "processes"
FORBIDDEN = "forbidden-effect"
DIFFERENCE = "difference"

# The promises that every program is held to, and the user's own.
DRY_RUN_WRITES = "dry-run-writes"
DATA_LOSS = "data-loss"
BAD_OUTPUT = "bad-output"
SPELLING = "spelling"
UNSTABLE = "unstable"
VARIES = "varies"
PROMISES = (DRY_RUN_WRITES, DATA_LOSS, BAD_OUTPUT, SPELLING, UNSTABLE, VARIES)
PROMISE = "promise"

# The natures of an exception, the likeliest to be a bug first.
ACCIDENT = "accident"  # Such as a TypeError or an IndexError.
UNHANDLED = "unhandled"  # The system or a library said no, and nobody listened.
DELIBERATE = "deliberate"  # A `raise` statement of the target's own.

# The hazards of an input: what it does that may be harmful outside the sandbox.
ESCAPES = "escapes"  # It is refused something, or tries to change what is outside its folder.
WRITES = "writes"  # It changes its folder or its home, or tries to.
RUNS_OTHERS = "runs-others"
LOOKS = "looks"  # It lists a folder, or misses a file that the user's own folder has.

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


class Identity(NamedTuple):
    """Two failures with one identity are one finding."""

    check: str
    place: str


class PassedLimit(NamedTuple):
    check: str  # TIMEOUT, MEMORY, DISK or PROCESSES.
    message: str


@dataclass(frozen=True)
class Failure:
    check: str
    place: str  # Where in the target. It holds no fuzzed word and no line number.
    message: str
    argv: tuple[str, ...]  # The line that shows the fault, any probe included.
    other: tuple[str, ...] | None = None  # The second line, where two disagree.
    exception: str | None = None
    frame: str | None = None
    traceback: str | None = None
    readings: Mapping[str, Any] | None = None  # Readings that disagree, by who gave each.
    effect: str | None = None
    script: str | None = None  # The shell string that shows the fault, in place of the line.
    ran: Sequence[str] | None = None  # What bash started for it, with the program's name.
    members: Sequence[Mapping[str, Any]] | None = None  # Of a group: each one's name and line.
    observed: bool | None = None  # Whether the installed tool, if any, showed the effect.
    advice: str | None = None  # Changes to a policy's rules that stop the line, one a line.
    call: Sequence[str] | None = None  # The words after `python` that start a Python program.
    needs: Sequence[str] | None = None  # The samples that the program used.
    hazards: Sequence[str] | None = None  # None if no one has watched for them.
    shrunk: bool = False  # The check has made the line as simple as it should be.
    nature: str | None = None  # Of an exception.
    frequency: Sequence[int] | None = None  # If it is only now and then: failures, and tries.
    preexisting: bool = False  # The program of `--against` fails in the same way.
    # What the search blamed when it met the failure. Shrinking may have dropped some of it since.
    damaged: Sequence[str] | None = None  # Files that the program makes, with other contents.
    bad_values: Sequence[Sequence[str]] | None = None  # Options, each by its flags.
    # Of a check on two runs. `oracles/comparing.py` fills these in.
    other_parts: Mapping[str, Any] | None = None  # What the second input has beside its line.
    outcomes: Sequence[Mapping[str, Any]] | None = None  # Each one's status, output and files.
    diff: str | None = None  # A few lines on how they differ.

    @property
    def identity(self) -> Identity:
        return Identity(self.check, self.place)

    @property
    def other_input(self) -> Input | None:
        return None if self.other is None else Input.from_parts(self.other, self.other_parts or {})

    def shown_by(self, given: Input) -> Input:
        """The input that failed, with the line that shows the fault."""
        script = given.script if self.script is None else self.script
        return given.replace(argv=list(self.argv), script=script)

    def as_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Failure":
        known = {field.name: data[field.name] for field in fields(cls) if field.name in data}
        other = data.get("other")
        known.update(argv=tuple(data["argv"]), other=None if other is None else tuple(other))
        return cls(**known)


def is_ours(filename: str) -> bool:
    """Whether a source file belongs to the fuzzer, not to what it fuzzes."""
    return filename.startswith(_PACKAGE)


def frame_name(filename: str, function: str) -> str:
    return f"{os.path.basename(filename)}:{function}"
