"""What a task asks to have run, and what it is told."""

from collections.abc import Generator
from dataclasses import dataclass, field

from argvfuzz.generate.explorer.lines import SlotLine
from argvfuzz.generate.explorer.tracing import Tracing
from argvfuzz.inputs.input import Input
from argvfuzz.observe.access import Access

_USAGE_STATUS = 2


@dataclass(frozen=True)
class Trial:
    line: SlotLine
    extra: tuple[str, ...] = ()  # Words after the line's own.
    tracing: Tracing | None = None

    def input(self) -> Input:
        return self.line.input(*self.extra)


@dataclass(frozen=True)
class Result:
    blocks: int = 0  # A bit for each that ran.
    fresh: int = 0  # Those that had never run.
    status: int = 1
    ending: str = ""  # The status and the last complaint, without the line's own words.
    text: str = ""
    failed: bool = False
    hung: bool = False
    seconds: float = 0.0
    access: Access = field(default_factory=Access)

    def same(self, other: "Result") -> bool:
        """Whether nothing shows that the program told the two inputs apart."""
        return (self.blocks, self.ending, self.failed) == (other.blocks, other.ending, other.failed)

    @property
    def depth(self) -> int:
        return self.blocks.bit_count()

    @property
    def merit(self) -> float:
        """How far into the program the line got."""
        # Some programs raise an exception for every mistake, so a failure is not worth nothing.
        worth = 0 if self.hung else 0.4 if self.failed else 1 if self.status else 1.3
        return (self.depth + 1) * worth

    def rivals(self, plain: "Result") -> bool:
        """Whether the line was accepted. A checker exits 1 on a good line, so depth counts too."""
        same = self.status == plain.status and self.depth >= plain.depth * 0.9
        return not self.failed and (self.status == 0 or (same and self.status != _USAGE_STATUS))


Task = Generator[Trial, Result, None]
