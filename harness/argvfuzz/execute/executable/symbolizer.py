"""Turns addresses into functions and lines, each once."""

import os
import re
import shutil
from collections.abc import Sequence

from argvfuzz.errors import UserError
from argvfuzz.execute import child
from argvfuzz.observe.stack_texts import Address, compiled_frame
from argvfuzz.observe.stacks import Frame

LONGEST_ANSWER = 1 << 28  # Bytes, for all the lines of a large program.

_PATIENCE = 60.0
_MOST_AT_ONCE = 50_000  # What fits on a command line.
_PLACE = re.compile(r"(.*?):(\d+|\?)")


def find_symbolizer() -> str:
    found = shutil.which("llvm-addr2line") or shutil.which("addr2line")
    if found is None:
        raise UserError(
            "Naming a crash's function needs llvm-addr2line or addr2line, and neither is on the"
            " PATH. On Debian or Ubuntu: apt install llvm"
        )
    return found


class Symbolizer:
    def __init__(self) -> None:
        self._frames: dict[Address, list[Frame]] = {}

    def __call__(self, stack: Sequence[Address]) -> list[Frame]:
        """With a frame for each function that was inlined."""
        unknown = [address for address in dict.fromkeys(stack) if address not in self._frames]
        for module in {module for module, _ in unknown}:
            offsets = [offset for each, offset in unknown if each == module]
            for start in range(0, len(offsets), _MOST_AT_ONCE):
                self._look_up(module, offsets[start : start + _MOST_AT_ONCE])
        return [frame for address in stack for frame in self._frames[address]]

    def _look_up(self, module: str, offsets: list[int]) -> None:
        for offset in offsets:
            name = f"{os.path.basename(module)}+{offset:#x}"
            self._frames[module, offset] = [Frame(name, "")]
        if compiled_frame(module, "", "", 0).is_system:
            return
        command = [find_symbolizer(), "-a", "-f", "-i", "-C", "-e", module, *map(hex, offsets)]
        # An exported fuzzer brings the symbolizer's libraries along.
        variables = {name: os.environ[name] for name in os.environ.keys() & {"LD_LIBRARY_PATH"}}
        ended = child.run(command, variables, seconds=_PATIENCE, most_output=LONGEST_ANSWER)
        text = os.fsdecode(ended.out)
        for offset, answer in zip(offsets, re.split(r"(?m)^0x[0-9a-f]+\n", text)[1:], strict=False):
            lines = answer.splitlines()
            frames = [_frame(module, *pair) for pair in zip(lines[::2], lines[1::2], strict=False)]
            if any(frame.function != "??" for frame in frames):
                self._frames[module, offset] = frames


def _frame(module: str, function: str, place: str) -> Frame:
    found = _PLACE.match(place)
    if found is None or (not found[2].strip("?0") and not os.path.isabs(found[1])):
        return compiled_frame(module, function, "", 0)
    return compiled_frame(
        module, function, os.path.normpath(found[1]), int(found[2].strip("?") or 0)
    )
