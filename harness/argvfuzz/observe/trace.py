"""What a closely watched run shows: the parsers that worked, and what the input was compared with.

A program mostly looks a word up, in a table or among its functions, and coverage gives no hint of
the right one. So a line is run with a made-up word, the marker, in one place.
"""

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NamedTuple

from argvfuzz.inputs.input import text_of
from argvfuzz.observe.constants import is_word
from argvfuzz.observe.runtime_log import Entry, Tag

WORD_MARKER = "zqxv"
NUMBER_MARKER = "73"
ALL_VALUES = ""  # In place of a marker, it asks for the tests that a program makes of any value.
MOST_WORDS = 1000  # From one table.


class Keys(NamedTuple):
    """Stands for a table in a comparison."""

    items: tuple[tuple[str, str | None], ...]  # Its keys, each with its value if that is a text.


VARIABLES = Keys((("", None),))


# Stands in for a value of which nothing is known yet. It passes for a word and for a number.
FILLER = re.compile(r"7\d{4}")


class Comparison(NamedTuple):
    """A value in a Python program, and one with which a test of it would end otherwise."""

    site: int
    got: Any  # `Keys`, or what JSON can hold.
    wanted: Any  # For `Keys`, a dictionary has what is to be added.
    hidden: bool  # Coverage would not show the difference.

    @property
    def key(self) -> tuple[int, str, str]:
        return self.site, repr(self.got), repr(self.wanted)


@dataclass(frozen=True)
class Sighting:
    """A Python parser at work."""

    function: str
    variables: Mapping[str, Any]
    words: list[str] | None  # What it was given, unless that is `sys.argv`.


@dataclass(eq=False)
class Trace:
    marker: str | None = None
    words: dict[str, None] = field(default_factory=dict)  # What the marker was compared with.
    matches: dict[str, None] = field(default_factory=dict)  # Texts for the patterns that it met.
    keyed: bool = False  # Whether it turned up as a key.
    # Of a Python program:
    statements: dict[str, None] = field(default_factory=dict)  # Those that handled the marker.
    sections: dict[str, dict[str, None]] = field(default_factory=dict)  # Asked of its INI file.
    sightings: list[Sighting] = field(default_factory=list)
    codes: list[CodeType] = field(default_factory=list)  # The functions that ran.
    comparisons: dict[object, Comparison] = field(default_factory=dict)  # By their keys.
    # Of an executable:
    log: list[Entry] = field(default_factory=list)  # Its comparisons and its tables of options.

    def add_words(self, words: Iterable[object]) -> None:
        for word in itertools.islice(words, MOST_WORDS):
            if type(word) is int and self.marker == NUMBER_MARKER and abs(word) < 10**12:
                self.words |= dict.fromkeys(str(word + step) for step in (0, 1, -1))
            elif isinstance(word, str) and is_word(word) and WORD_MARKER not in word.lower():
                self.words[str.__str__(word)] = None

    def add_log(self, log: Iterable[Entry]) -> None:
        self.log += log
        for entry in self.log if self.marker is not None else ():
            sides = (text_of(entry.first), text_of(entry.second)) if entry.tag >= Tag.TEXTS else ()
            if any(self.marker in side.lower() for side in sides if self.marker):
                self.keyed |= self.marker in sides
                self.add_words(sides)


NO_TRACE = Trace()
