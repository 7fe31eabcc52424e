"""Puts a command line inside a wrapper's."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from argvfuzz.model.line import Cause, InnerCommand, ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.scope import ActionLayout
from argvfuzz.syntax.grammar.witness import Witnesses
from toolgrammar.schema import Inner, Option

_HOLE = "\0"  # No program has this name.
_MOST_REMEMBERED = 4000

_lines: dict[tuple[object, ...], ModelLine] = {}


def read(model: Model, argv: Sequence[str]) -> ModelLine:
    """As `Model.read`, but remembered: the generator and the checks look at the same lines."""
    return _lines.get((model, *argv)) or remember(model, model.read(list(argv)))


def remember(model: Model, line: ModelLine) -> ModelLine:
    if len(_lines) > _MOST_REMEMBERED:
        _lines.clear()
    _lines[model, *line.argv] = line
    return line


class Wrapping(NamedTuple):
    """A wrapper's words on both sides of its command."""

    before: list[str]
    after: list[str]

    def around(self, command: list[str]) -> list[str]:
        return [*self.before, *command, *self.after]


@functools.cache
def wrappings(model: Model) -> list[Wrapping]:
    """The plainest way to use each place for a command; none, if the program is no wrapper."""
    return [
        wrapping
        for layout in model.layouts.values()
        for name, field in layout.fields.items()
        if field.command is not Inner.NONE
        for wrapping in _wrappings(model, layout, name)
    ]


def _wrappings(model: Model, layout: ActionLayout, name: str) -> list[Wrapping]:
    field = layout.fields[name]
    endings = field.until if isinstance(field, Option) else ((),)
    for argv in Witnesses(model).value([layout], name, [_HOLE]):
        line = model.read(argv)
        if line.cause is Cause.UNKNOWN_PROGRAM and (line.values or {}).get(name, [])[:1] == [_HOLE]:
            at = argv.index(_HOLE)
            rest = argv[at + 1 + len(endings[0]) :]
            return [Wrapping(argv[:at], [*ending, *rest]) for ending in endings]
    return []


@functools.cache
def family(model: Model) -> list[Model]:
    """The model, then those of all other programs that it may start."""
    programs = model.grammar.inner_programs() if wrappings(model) else []
    inner = [model.inner(program) for program in programs if program != model.schema.program]
    return [model, *(it for it in inner if it is not None)]


def words_of(command: InnerCommand) -> list[str]:
    return [command.program, *command.line.argv]


def replaced(argv: list[str], command: InnerCommand, words: list[str]) -> list[str]:
    """The wrapper's line with other words, a program's name first, in the place of a command."""
    return [*argv[: command.positions[0]], *words, *argv[command.positions[-1] + 1 :]]
