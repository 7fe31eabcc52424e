"""One command's options, operands and subcommands, as a parser object or a help text gives them."""

import re
from dataclasses import dataclass, field, replace

from argvfuzz.mutation.argv.vocabulary import Operand, Option, Takes, Values
from argvfuzz.syntax import helptext
from argvfuzz.syntax.guessing import guess, one_of
from argvfuzz.syntax.helptext.options import Listed
from argvfuzz.syntax.helptext.usage import Positional, Usage
from toolgrammar.schema import Mode

FLAG = re.compile(r"--?[A-Za-z][\w-]*")
_MOST_EXAMPLES = 60
# Such a flag tends to switch off a program's catch-all, or to switch on code that is seldom run.
_REVEALING = re.compile(r"verbos|debug|trace ?back|stack ?trace|strict", re.IGNORECASE)
REVEALING_WEIGHT = 3
LOOSE = [1, 1, 1, None]  # How many words each of a command's undeclared operands takes.


@dataclass
class Declared:
    options: list[Option] = field(default_factory=list)
    operands: list[Operand] = field(default_factory=list)
    commands: dict[str, "Declared"] = field(default_factory=dict)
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


def from_help(text: str) -> Declared:
    found = helptext.read(text)
    options = [option_of(listed) for listed in found.options]
    others = found.mentions - {flag for option in options for flag in option.flags}
    options += [undeclared_option(flag) for flag in sorted(others) if flag.startswith("--")]
    return Declared(
        options,
        undeclared_operands(" ".join(usage.text for usage in found.usages)),
        {command.name: Declared() for command in found.commands},
        examples=list(filter(None, map(_example, found.usages[:_MOST_EXAMPLES]))),
    )


def from_docopt(text: str) -> Declared:
    """For docopt the usage patterns are the parser, so each becomes a command."""
    found, declared = helptext.read(text), Declared()
    for number, usage in enumerate(found.usages):
        named = [it.name for it in usage.positionals[:1] if it.bare and it.required]
        name = "".join(named)
        key = name if name and name not in declared.commands else f"{name}#{number}"
        options = [
            replace(option_of(listed), required=listed.flags[0] in usage.required)
            for listed in found.options
            if usage.any_options or listed in usage.options
        ]
        operands = [
            Operand(_values(it), int(it.required), None if it.repeats else 1)
            for it in usage.positionals[len(named) :]
        ]
        declared.commands[key] = Declared(options, operands)
    return declared


def option_of(listed: Listed) -> Option:
    if not listed.value:
        return switch(listed.flags, listed.description)
    if Mode.NONE in listed.modes or Mode.OPTIONAL_NEXT in listed.modes:
        takes = Takes.MAYBE_NEXT
    else:
        takes = Takes.ATTACHED if Mode.OPTIONAL in listed.modes else Takes.VALUE
    values = guess(listed.shown, listed.description)
    values = one_of(listed.choices) if listed.choices else values
    return Option(listed.flags, takes, values, listed.arity or 1)


def _values(positional: Positional) -> Values:
    words = positional.choices or (positional.name,) * positional.bare
    return one_of(words) if words else guess(positional.name, positional.description)


def _example(usage: Usage) -> list[str]:
    """A line that fits a usage pattern."""
    words = [_values(it).usual[0] for it in usage.positionals if it.required]
    for option in (option_of(it) for it in usage.options if it.flags[0] in usage.required):
        words += [option.flags[0], *option.values.usual[:1]]
    return words
