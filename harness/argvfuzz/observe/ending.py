"""How far a line got. A run in which none got anywhere proves nothing."""

import enum
import re
from collections.abc import Sequence
from typing import NamedTuple

from argvfuzz.observe.output import LOOKED_AT

_HELP = re.compile(r"\W*usage\b", re.IGNORECASE)
_USAGE = re.compile(
    rf"^{_HELP.pattern}|--help\b"
    r"|\b(unknown|unrecogni[sz]ed|invalid|illegal|unexpected|missing|no such)"
    r" (sub)?(option|argument|command|flag|operand)"
    r"|\brequires (an|a) (argument|value)",
    re.MULTILINE | re.IGNORECASE,
)
_HELP_FLAGS = frozenset(("-h", "--help", "-help", "-?", "--usage", "--version"))
_LONGEST_MESSAGE = 200
_LAST_LINES = 4  # A frame, a hint or a pointer at the mistake may follow a message.
_LABELLED = re.compile(r"(?i)\b(error|fatal):.*\w")


class Ending(enum.IntEnum):
    ACCEPTED = 0  # It got past the target's parser, whatever came of it.
    REJECTED = 1  # It ended in the parser, with an error or the help, or before the parser.
    ALLOWED = 2
    DENIED = 3
    REFUSED = 4  # It ended because the sandbox refused something.
    ASKED = 5  # A policy stopped it with a question.


class Refusal(NamedTuple):
    call: str  # The system call.
    subject: str  # A path, a socket's family or a process; or nothing.
    place: str  # The target's function that made the call, or started its maker; or nothing.
    option: str  # The one that would allow it.

    def __str__(self) -> str:
        call = f"{self.call} ({self.subject})" if self.subject else self.call
        remedy = self.option and f", which {self.option} would allow"
        return f"{call}{self.place and f' in {self.place}'}{remedy}".replace("\n", "\\n")


def ending_of(argv: Sequence[str], status: int, out: str, err: str, parsed: bool = False) -> Ending:
    """A program's ending, by what it said. `parsed`: a parser was seen to let the line through."""
    if status == 0:
        # A parser may show a subcommand's help after the program's own code has run.
        helped = not _HELP_FLAGS.isdisjoint(argv) and (not parsed or _HELP.match(out))
        return Ending.REJECTED if helped else Ending.ACCEPTED
    # What a checker prints on stdout is its findings, unless it is a single line.
    complains = not parsed and (err or out.count("\n") == 1 or status > 1)
    return (
        Ending.REJECTED if complains or _USAGE.search(err or out, 0, LOOKED_AT) else Ending.ACCEPTED
    )


def last_message(status: int, out: str, err: str) -> str:
    return telling_line(err or out) or f"(it ends with status {status}, and prints nothing)"


def telling_line(said: str) -> str:
    """The last line that has words, unless one just before it is labelled as an error."""
    lines = [it for it in said[-LOOKED_AT:].splitlines() if any(map(str.isalnum, it))]
    labelled = [it for it in lines[-_LAST_LINES:] if _LABELLED.search(it)]
    return (labelled or lines or [""])[-1].strip(" \t│┃")[:_LONGEST_MESSAGE]
