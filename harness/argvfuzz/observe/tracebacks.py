"""An exception's frames, also where it was raised in another process and only printed."""

import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from argvfuzz.observe.stacks import Frame, live_frame, python_frame

_TRACEBACK = r"(?m)^Traceback \(most recent call last\):\n((?: .*\n)+)([\w.<>]+)(?:: (.*))?$"
_FRAME = r'(?m)^  File "(.*)", line (\d+), in (.*)$'
_CHAINED = r"(?:\n(?!Traceback|\n).*)*\n\n(During handling of|The above exception was)"


def stack_of(error: BaseException) -> list[Frame]:
    """A pool raises a worker's error again, with the worker's frames as text."""
    stack = [live_frame(frame, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if type(error.__cause__).__name__.endswith("RemoteTraceback"):
        error = next(printed_errors(str(error.__cause__)), error)
    return [*stack, *getattr(type(error), "printed_frames", ())][::-1]


def printed_errors(text: str) -> Iterator[BaseException]:
    """A stand-in for the error of each traceback in the text, but for those that led to another."""
    for found in re.finditer(_TRACEBACK, text):
        frames = [
            python_frame(name, file, int(line)) for file, line, name in re.findall(_FRAME, found[1])
        ]
        if frames and not re.match(_CHAINED, text[found.end() :]):
            yield _stand_in(found[2], found[3] or "", frames)


def _stand_in(name: str, message: str, frames: list[Frame]) -> BaseException:
    module, _, bare = name.rpartition(".")
    known = getattr(sys.modules.get(module or "builtins"), bare, None)
    usable = isinstance(known, type) and issubclass(known, BaseException)
    base: Any = known if usable and not issubclass(known, SyntaxError) else Exception  # type: ignore[arg-type]
    members = {"__module__": module or "builtins", "printed_frames": frames}
    try:
        error: BaseException = base.__new__(type(bare, (base,), members | {"__str__": _text}))
    except TypeError:  # It can't be derived from, or can't be made without arguments.
        error = type(bare, (Exception,), members)()
    error.args = (message,)
    return error


def _text(error: BaseException) -> str:
    return str(error.args[0])
