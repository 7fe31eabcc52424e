"""How far a program's lines get beyond its help, and how they end."""

import re
from collections import Counter
from typing import NamedTuple

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending, last_message
from argvfuzz.observe.instruments import Depth, Instruments
from argvfuzz.search.progress import complaint_of
from argvfuzz.syntax.syntax import Syntax

_HELP_WORDS = ("--help", "-h", "-help", "-?", "help")
_LIKE_A_HELP = re.compile(r"(?im)^\W*usage\b|^\s+--?\w.*\s\s\w|\bcommands\b|^\s*\w+ [\w.-]+ {2,}\w")
_FEW_BLOCKS = 5  # Enough to decide on printing the help, and too few for any work beside that.
_LONGEST_TEXT = 20_000
_MOST_KEPT = 500
# The endings of a long run are a sample.
_ALL_COUNTED, _THEN_ONE_IN = 1000, 16
_GROWTH = 1.1  # Of the number of lines, between two reports with no other news.


class _Run(NamedTuple):
    coverage: int
    status: int
    text: str


class DepthGauge:
    def __init__(self, syntax: Syntax, instruments: Instruments) -> None:
        self._syntax, self._instruments = syntax, instruments
        self._help_blocks = self._blocks = 0
        self._help_lines: set[str] = set()
        self._early: set[_Run] = set()  # Lines that ran before the help was known.
        self._worked = False
        self._count = self._next_report = 0
        self._endings: Counter[str] = Counter()
        self._messages: dict[str, str] = {}  # An example of each ending.

    def note(self, given: Input, outcome: Outcome, ending: Ending) -> None:
        before = self._knowledge()
        self._blocks |= outcome.coverage
        if self._is_help(given, outcome):
            self._help_blocks |= outcome.coverage
            self._help_lines.update(_lines(outcome.text))
            self._worked = self._worked or any(map(self._is_work, self._early))
            self._early.clear()
        elif ending is Ending.ACCEPTED:
            self._note_accepted(given, outcome)
        if before != self._knowledge() or self._count > self._next_report:
            self._next_report = int(self._count * _GROWTH)
            self._instruments.went(self._depth())

    def _knowledge(self) -> object:
        return self._blocks, self._help_blocks, bool(self._help_lines), self._worked

    def _note_accepted(self, given: Input, outcome: Outcome) -> None:
        if not self._worked:
            run = _Run(outcome.coverage, outcome.status, outcome.text[:_LONGEST_TEXT])
            if outcome.broke or outcome.access.written:
                self._worked = True
            elif self._help_lines:
                self._worked = self._is_work(run)
            elif len(self._early) < _MOST_KEPT:
                self._early.add(run)
        is_asking = any(word in _HELP_WORDS[:2] for word in given.argv)
        if not outcome.status and not outcome.broke and not is_asking:
            self._instruments.succeeded(given.argv)
        self._count += 1
        if self._count <= _ALL_COUNTED or self._count % _THEN_ONE_IN == 0:
            key = complaint_of(given, outcome) or "0"
            if key not in self._messages and len(self._messages) < _MOST_KEPT:
                said = last_message(outcome.status, outcome.out, outcome.err)
                self._messages[key] = said if " " in key and outcome.text else ""
            ending = key if key in self._messages else ""
            self._endings[ending] += 1 if self._count <= _ALL_COUNTED else _THEN_ONE_IN

    def _is_help(self, given: Input, outcome: Outcome) -> bool:
        """A program with no help takes the flag for data, and then shows nothing like one."""
        argv = given.argv
        if not argv or argv[-1] not in _HELP_WORDS or outcome.broke or not given.plain:
            return False
        is_bare = len(argv) == 1 or [*self._syntax.read(argv[:-1]).node.path] == argv[:-1]
        return is_bare and bool(_LIKE_A_HELP.search(outcome.text, 0, _LONGEST_TEXT))

    def _is_work(self, run: _Run) -> bool:
        """A small program may do all its work in the block that also parses its line."""
        beyond, lines = (run.coverage & ~self._help_blocks).bit_count(), _lines(run.text)
        if 2 * len(lines & self._help_lines) > len(lines):
            return beyond > _FEW_BLOCKS
        return bool(beyond) or not run.status

    def _depth(self) -> Depth:
        beyond = (self._blocks & ~self._help_blocks).bit_count()
        depth = Depth(self._blocks.bit_count(), beyond, bool(self._help_lines), self._worked)
        for key, count in [it for it in self._endings.most_common(2) if it[0]][:1]:
            share = count / self._endings.total()
            return depth._replace(
                status=int(key.split()[0]), message=self._messages[key], share=share
            )
        return depth


def _lines(text: str) -> set[str]:
    return {it.strip() for it in text[:_LONGEST_TEXT].splitlines()} - {""}
