"""The words and lines that a policy's source mentions. `in` gives libFuzzer no hint of them."""

import contextlib
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

_LARGEST_SOURCE = 1 << 18
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)'""")
# A word ends at what a regular expression or a pattern such as `Bash(git log:*)` adds to it.
_WORD = re.compile(r"(?:\\[a-z]|:\*)|([^\s\0()|^$*?\\]+)")
_LONGEST_LINE = 8


class Clues(NamedTuple):
    words: list[str]
    lines: list[list[str]]  # Without the program's name.


def clues(files: Iterable[str], program: str) -> Clues:
    found = Clues([], [])
    for text in (line for file in files for line in _source(file).splitlines()):
        strings = " ".join(double + single for double, single in _QUOTED.findall(text))
        words = list(filter(None, _WORD.findall(strings)))
        found.words.extend(words)
        for at in (at for at, word in enumerate(words) if word == program):
            rest = [*words[at + 1 : at + 1 + _LONGEST_LINE], program]
            found.lines.append(rest[: rest.index(program)])
    return found


def _source(file: str) -> str:
    with contextlib.suppress(OSError, UnicodeDecodeError):
        if os.path.isfile(file) and os.path.getsize(file) <= _LARGEST_SOURCE:
            with open(file, encoding="utf-8-sig") as source:
                return source.read()
    return ""
