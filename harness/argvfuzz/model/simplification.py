"""Takes the odd traits out of a line's values, one at a time, to find which a fault needs."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from argvfuzz.model.line import Form, ModelLine
from argvfuzz.model.model import Model


def _replacing(pattern: str) -> Callable[[str], str]:
    return partial(re.compile(pattern).sub, "x")


def _lettering(pattern: str) -> Callable[[str], str]:
    """Most characters get letters that differ, so that two members of a set stay two."""
    return partial(re.compile(pattern).sub, lambda it: chr(ord("a") + ord(it[0]) % 26))


_TRAITS: dict[str, Callable[[str], str]] = {
    "an empty value": _replacing(r"\A\Z"),
    "a value that begins with a dash": _replacing(r"\A-"),
    "a byte that is not UTF-8": _lettering("[\udc80-\udcff]"),
    "white space or a control character": _replacing(r"[\s\x00-\x1f\x7f]"),
    "a character outside ASCII": _lettering(r"[^\x00-\x7f]"),
    "an upper-case letter": str.lower,
    "an = in a value": _replacing("="),
    "a slash or a backslash": _replacing(r"[/\\]"),
    "punctuation": _replacing(r"[^\w./=]"),
}


def simplifications(model: Model, line: ModelLine) -> Iterator[tuple[str, ModelLine]]:
    """Each trait that the line can lose and keep its outline, with the line that is left."""
    for trait, simplify in _TRAITS.items():
        words = line.argv.copy()
        for position, start in _value_starts(line).items():
            words[position] = words[position][:start] + simplify(words[position][start:])
        if words != line.argv:
            other = model.read(words)
            if _outline(other) == _outline(line):
                yield trait, other
                line = other


def _outline(line: ModelLine) -> object:
    reading = line.reading
    inner = [_outline(command.line) for command in line.commands]
    sizes = {name: isinstance(it, tuple) and len(it) for name, it in reading.fields.items()}
    return line.cause, reading.action, sizes, reading.effects, inner


def _value_starts(line: ModelLine) -> dict[int, int]:
    """For each word that holds a value or an operand, where in the word that begins."""
    starts = dict.fromkeys(line.operands, 0)
    if line.toolchain:
        starts[0] = 1
    for it in line.occurrences:
        if it.form is Form.ATTACHED or it.form is Form.EQUALS:
            starts[it.start] = len(line.argv[it.start]) - len(it.values[0])
        stop = it.stop - 1 if it.option.until else it.stop
        starts |= dict.fromkeys(range(it.start + 1, stop), 0)
    for command in line.commands:
        for position in command.positions:
            del starts[position]
        starts |= {
            command.positions[at + 1]: start for at, start in _value_starts(command.line).items()
        }
    return starts
