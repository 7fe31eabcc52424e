"""Ways to take something out of a line. Whether it keeps its effect is for the model to say."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from argvfuzz.model.line import Form, ModelLine, Occurrence
from argvfuzz.model.model import Model
from argvfuzz.oracles.policy.spellings import ATTACHED, EQUALS, GLOBAL, OVERRIDDEN, OWN_WORD
from argvfuzz.syntax.policy.sensible import places, sensible_values
from argvfuzz.syntax.policy.wrapping import replaced, words_of
from toolgrammar.schema import Mode

_LONG = 48
_MOST_PIECES = 16
_LENGTH = "a long line"
_COMPANION = "another option on the line"
_DECOY = "a value or operand that looks like a flag"
_VALUE_FORMS = {Form.EQUALS: EQUALS, Form.ATTACHED: ATTACHED, Form.SEPARATE: OWN_WORD}


class Loss(Enum):
    TEXT = auto()  # A value or operand is made plainer.
    DISGUISE = auto()  # Something goes that no list of allowed lines would ask for.
    COMPANY = auto()  # An ordinary option or operand goes.


@dataclass(frozen=True)
class Cut:
    argv: list[str]
    trait: str  # What the line has lost.
    loss: Loss = Loss.DISGUISE


def inside(wrapper: str) -> str:
    return f"a command inside the wrapper {wrapper}"


def cuts(model: Model, line: ModelLine) -> Iterator[Cut]:
    program = model.schema.program
    if max(len(line.argv), len(line.occurrences)) > _LONG:
        yield from _pieces(line)
        yield from itertools.islice(_words(program, line), _MOST_PIECES)
        return
    yield from _words(program, line)
    for command in line.commands:
        inner_model = model.inner(command.program)
        assert inner_model is not None
        for cut in cuts(inner_model, command.line):
            yield replace(cut, argv=replaced(line.argv, command, [command.program, *cut.argv]))
        for inner in command.line.commands:
            yield Cut(replaced(line.argv, command, words_of(inner)), inside(command.program))
    yield from _letters(line)
    yield from _optional_values(line)
    yield from _values(model, line)


def _without(line: ModelLine, start: int, stop: int) -> list[str]:
    return line.argv[:start] + line.argv[stop:]


def _pieces(line: ModelLine) -> Iterator[Cut]:
    """A long line loses large pieces, so that the work stays in proportion to its length."""
    count = len(line.argv)
    for size in dict.fromkeys(max(1, count // parts) for parts in (2, 4, _MOST_PIECES)):
        for start in reversed(range(0, count, size)):
            yield Cut(_without(line, start, start + size), _LENGTH)
    for at, letters in Counter(it.start for it in line.occurrences).most_common(1):
        word, half = line.argv[at], letters // 2
        for rest in (word[:1] + word[1 + half :], word[: 1 + half] + word[letters:]):
            if rest != word:
                yield Cut([*line.argv[:at], rest, *line.argv[at + 1 :]], _LENGTH)


def _words(program: str, line: ModelLine) -> Iterator[Cut]:
    spans = {it.start: it for it in line.occurrences}  # The last of a cluster holds its values.
    for start, last in reversed(spans.items()):
        argv = _without(line, start, last.stop)
        if line.command_words and start < line.tail:
            yield Cut(argv, GLOBAL)
        elif line.commands:
            yield Cut(argv, f"an option of the wrapper {program}")
        elif any(value.startswith("-") for value in last.values):
            yield Cut(argv, _DECOY)
        elif _is_overridden(line, last):
            yield Cut(argv, OVERRIDDEN)
        else:
            yield Cut(argv, _COMPANION, Loss.COMPANY)
    commanded = {position for command in line.commands for position in command.positions}
    for at in reversed([at for at in line.operands if at not in commanded]):
        argv = _without(line, at, at + 1)
        if line.commands:
            yield Cut(argv, f"an operand of the wrapper {program}")
        elif line.argv[at].startswith("-"):
            yield Cut(argv, _DECOY)
        else:
            yield Cut(argv, "another operand on the line", Loss.COMPANY)
    if line.toolchain:
        yield Cut(line.argv[1:], "a toolchain before the subcommand")


def _letters(line: ModelLine) -> Iterator[Cut]:
    """A cluster without one of its switches. Two letters stay, so that it is still a cluster."""
    sizes = Counter(it.start for it in line.occurrences)
    for it in line.occurrences:
        if sizes[it.start] > 2 and not it.values:
            word = line.argv[it.start]
            shorter = word[: it.letter] + word[it.letter + 1 :]
            argv = [*line.argv[: it.start], shorter, *line.argv[it.start + 1 :]]
            yield Cut(argv, _COMPANION, Loss.COMPANY)


def _is_overridden(line: ModelLine, it: Occurrence) -> bool:
    return not it.flag.negates and line.standing.get(it.option.name) != [it]


def _optional_values(line: ModelLine) -> Iterator[Cut]:
    for it in line.occurrences:
        optional = it.option.mode in (Mode.OPTIONAL, Mode.OPTIONAL_NEXT)
        if optional and it.form in _VALUE_FORMS and not it.clustered:
            argv = [*line.argv[: it.start], it.written, *line.argv[it.stop :]]
            yield Cut(argv, _VALUE_FORMS[it.form])


def _values(model: Model, line: ModelLine) -> Iterator[Cut]:
    """Each value made plainer."""
    for place in places(line):
        ladder, _ = sensible_values(model, line, place)
        for plain in ladder[: ladder.index(place.value)] if place.value in ladder else ladder:
            if place.value.startswith("-"):
                yield Cut(place.holding(line, plain), _DECOY)
            else:
                yield Cut(place.holding(line, plain), "the text of a value or operand", Loss.TEXT)
