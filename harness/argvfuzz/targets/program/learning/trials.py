"""What a task asks to have run, and what it is told."""

from collections.abc import Generator
from dataclasses import dataclass

from argvfuzz.targets.program.learning.lines import Line
from argvfuzz.targets.program.learning.study import Study


@dataclass(frozen=True)
class Trial:
    line: Line
    extra: tuple[str, ...] = ()  # Words after the line's own.
    study: Study | None = None

    def words(self) -> list[str]:
        return [*self.line.words(), *self.extra]


@dataclass(frozen=True)
class Result:
    depth: int = 0  # How many blocks ran.
    route: int = 0  # A hash of which.
    fresh: int = 0  # How many of them had never run.
    status: int = 1
    ending: str = ""  # The status and the last complaint, without the line's own words.
    text: str = ""  # Only of a study.
    failed: bool = False

    @property
    def merit(self) -> float:
        """How far into the program the line got."""
        return 0 if self.failed else (self.depth + 1) * (1.3 if self.status == 0 else 1)


Task = Generator[Trial, Result, None]
