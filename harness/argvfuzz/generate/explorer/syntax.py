"""One command's options, operands and subcommands, as a parser object or a help text gives them."""

import re
from dataclasses import dataclass, field

from argvfuzz.generate.explorer.values import guess
from argvfuzz.generate.vocabulary import Operand, Option, Takes, Values

FLAG = re.compile(r"--?[A-Za-z][\w-]*")
# Such a flag tends to switch off a program's catch-all, or to switch on code that is seldom run.
_REVEALING = re.compile(r"verbos|debug|trace ?back|stack ?trace|strict", re.IGNORECASE)
REVEALING_WEIGHT = 3
LOOSE = [1, 1, 1, None]  # How many words each of a command's undeclared operands takes.


@dataclass
class Syntax:
    options: list[Option] = field(default_factory=list)
    operands: list[Operand] = field(default_factory=list)
    commands: dict[str, "Syntax"] = field(default_factory=dict)
    exclusive: list[list[str]] = field(default_factory=list)  # Flags that bar one another.
    examples: list[list[str]] = field(default_factory=list)


def switch(flags: tuple[str, ...], description: str = "") -> Option:
    revealing = "-v" in flags or _REVEALING.search(" ".join((*flags, description)))
    return Option(flags, weight=REVEALING_WEIGHT if revealing else 1)


def undeclared_option(flag: str) -> Option:
    """A flag of which nothing is known but its name."""
    return Option((flag,), Takes.MAYBE_NEXT, guess(flag), weight=switch((flag,)).weight)


def undeclared_operands(usage: str = "") -> list[Operand]:
    """For a parser that hands on whatever isn't an option."""
    values = guess("file", usage)
    values = Values((*values.usual, "a", "1"), values.edge)
    return [Operand(values, 0, most) for most in LOOSE]
