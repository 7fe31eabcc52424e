"""The analysis of stacks, in any language: which frame is to blame, recurs, or never returns.

A stack has its innermost frame first. `stack_texts` and `tracebacks` read them.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from types import FrameType
from typing import NamedTuple, TypeVar

from argvfuzz.observe.failure import frame_name, is_ours
from argvfuzz.observe.sources import is_program

_Call = TypeVar("_Call")

_MOST_SHOWN = 24
_DEPENDENCY = re.compile(r"/\.?cargo/(registry|git)/|/pkg/mod/|@v\d|/vendor/|/node_modules/")


class Frame(NamedTuple):
    function: str
    file: str  # Empty without debugging information.
    line: int = 0
    is_system: bool = False  # It belongs to the language's runtime, or to the fuzzer.

    @property
    def name(self) -> str:
        return frame_name(self.file, self.function) if self.file else self.function


def python_frame(function: str, file: str, line: int | None) -> Frame:
    return Frame(function, file, line or 0, not is_program(file))


def live_frame(frame: FrameType, line: int | None = None) -> Frame:
    return python_frame(frame.f_code.co_name, frame.f_code.co_filename, line or frame.f_lineno)


def callers(frame: FrameType | None) -> Iterator[FrameType]:
    """The stack of a running Python frame."""
    while frame is not None:
        yield frame
        frame = frame.f_back


def preferred(stack: Sequence[Frame], wanted: Callable[[Frame], object]) -> list[Frame]:
    """The frames that are wanted, or all if none is. The first is the one to blame."""
    return [frame for frame in stack if wanted(frame)] or list(stack)


def is_own(frame: Frame) -> bool:
    """Whether it is of an executable's own source."""
    return bool(frame.file) and not frame.is_system and not _DEPENDENCY.search(frame.file)


def own_frames(stack: Sequence[Frame]) -> list[Frame]:
    """Those of an executable's own source; failing that, those of the packages that it uses."""
    sourced = [frame for frame in stack if frame.file and not frame.is_system]
    own = list(filter(is_own, sourced))
    # An installed program lies among packages itself, and it is the outermost.
    depth = sourced[-1].file.count("/node_modules/") if sourced else 0
    return own or [frame for frame in sourced if frame.file.count("/node_modules/") <= depth]


def recurring(stack: Sequence[Frame], *, whole: bool) -> Frame | None:
    """Where a runaway recursion ends is chance; the first by name of those that recur is not.

    Unless the stack is `whole`, it was cut somewhere in the cycle, and its counts are rough.
    """
    counts = Counter(frame.name for frame in stack)
    most = max(counts.values(), default=0)
    least = most if whole else most // 2 + 1
    often = (frame for frame in stack if counts[frame.name] >= least)
    return min(often, key=lambda frame: frame.name, default=None)


def lasting(
    samples: Sequence[Sequence[_Call]], key: Callable[[_Call], Hashable] = id
) -> list[_Call]:
    """A loop is caught in a different callee each time; the function that loops is always there."""
    samples = [sample for sample in samples if sample]
    if not samples:
        return []
    shared = set(map(key, samples[0])).intersection(*(map(key, it) for it in samples))
    return [call for call in samples[0] if key(call) in shared]


def lasting_in_target(samples: Sequence[Sequence[Frame]]) -> list[Frame]:
    """The same for a Python process in which the fuzzer calls the target."""
    # A stack may be half written, or be taken after the signal has ended the wait.
    samples = [it for it in samples if it and samples[0] and it[-1] == samples[0][-1]]
    samples = [it for it in samples if not is_ours(it[0].file)] or samples
    shared = _called_by_us(samples)
    # The first sample may have ended the wait, and the others be of the fuzzer's next call.
    return shared if any(not it.is_system for it in shared) else _called_by_us(samples[:1])


def _called_by_us(samples: Sequence[Sequence[Frame]]) -> list[Frame]:
    # These stacks are whole, so a call is known by all that led to it.
    paths = [[sample[depth:] for depth in range(len(sample))] for sample in samples]
    stack = [path[0] for path in lasting(paths, lambda path: tuple(it[:2] for it in path))]
    ours = [depth for depth, frame in enumerate(stack) if is_ours(frame.file)]
    called = stack[: ours[-1]] if ours else stack
    return [frame for frame in called if not is_ours(frame.file) and "runpy" not in frame.file]


def listing(stack: Sequence[Frame]) -> str:
    shown = preferred(stack, lambda frame: frame.file and not frame.is_system)
    lines = [f"{it.function} {it.file}:{it.line}" if it.file else it.function for it in shown]
    return "".join(f"  at {line}\n" for line in lines[:_MOST_SHOWN])
