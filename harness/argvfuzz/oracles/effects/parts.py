"""The parts of a line that can be left out one at a time, inner commands' included."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from argvfuzz.model.line import Form, ModelLine
from toolgrammar.schema import Option, Slot


class Part(NamedTuple):
    """An occurrence of an option, or an operand."""

    program: str  # Of an inner command; empty for the line's own parts.
    action: str  # Empty for a global option.
    field: Option | Slot
    values: Sequence[str]
    without: list[str]  # The whole line, less this part.
    wraps: bool  # Its command has an inner one.

    @property
    def label(self) -> str:
        field = self.field
        return max(field.flags, key=len) if isinstance(field, Option) else f"<{field.name}>"


def parts(line: ModelLine) -> list[Part]:
    return list(_parts(line, "", line.argv, range(len(line.argv))))


def _parts(line: ModelLine, program: str, argv: list[str], places: Sequence[int]) -> Iterator[Part]:
    """`places` says where in `argv` the words of `line` are."""
    layout, wraps = line.layout, bool(line.commands)
    if layout is None:
        return

    def less(dropped: Sequence[int]) -> list[str]:
        gone = {places[at] for at in dropped}
        return [word for at, word in enumerate(argv) if at not in gone]

    for it in line.occurrences:
        without = less(range(it.start, it.stop))
        if it.clustered and it.form is not Form.DASHLESS:
            word = line.argv[it.start]
            rest = word[it.letter + 1 :] if it.form is Form.ALONE else ""
            without = less(range(it.start + 1, it.stop))
            without[places[it.start]] = word[: it.letter] + rest
        owner = layout.usage.name if layout.usage.bare else layout.owner(it.option.name)
        yield Part(program, owner, it.option, it.values, without, wraps)
    inner = {at for command in line.commands for at in command.positions}
    for name, operands in line.slots.items():
        for at in operands:
            if at not in inner:
                field = layout.fields[name]
                yield Part(program, layout.usage.name, field, [line.argv[at]], less([at]), wraps)
    for command in line.commands:
        inside = [places[at] for at in command.positions[1:]]
        yield from _parts(command.line, command.program, argv, inside)
