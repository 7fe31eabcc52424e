"""Other spellings of a line. The model confirms each one, as many only look equivalent."""

from collections.abc import Iterator, Sequence
from typing import Final

from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.rewrites import REWRITES, Edit, Rewrite

# These keep the work for one line in proportion to its length.
_MOST_EDITS: Final = 6
_MOST_STEPS: Final = 40
# A longer line is not respelled.
_LARGEST: Final = 48


def respellings(
    model: Model, line: ModelLine, rewrites: Sequence[Rewrite] = REWRITES
) -> Iterator[tuple[Rewrite, ModelLine]]:
    """Each equivalent line that is one edit away. A long or Unmodeled line has none."""
    if _is_respelled(line):
        for rewrite in rewrites:
            for edit in _edits(rewrite, line)[:_MOST_EDITS]:
                other = _confirmed(model, line, [edit])
                if other is not None:
                    yield rewrite, other


def respelling(model: Model, line: ModelLine, choice: int) -> tuple[Rewrite, ModelLine] | None:
    """The one of `respellings` that a number picks; or none, if the model rejects that edit."""
    if _is_respelled(line):
        for step in range(len(REWRITES)):
            rewrite = REWRITES[(choice + step) % len(REWRITES)]
            edits = _edits(rewrite, line)[:_MOST_EDITS]
            if edits:
                other = _confirmed(model, line, [edits[choice // len(REWRITES) % len(edits)]])
                return None if other is None else (rewrite, other)
    return None


def plainer(model: Model, line: ModelLine) -> Iterator[tuple[Rewrite, ModelLine]]:
    """The steps from a line to its plainest spelling. Each line follows from the one before."""
    steps = 0
    for rewrite in REWRITES:
        while rewrite.undoes and steps < _MOST_STEPS:
            other = _step(model, line, _edits(rewrite, line))
            if other is None:
                break
            yield rewrite, other
            line, steps = other, steps + 1


def equivalent(one: ModelLine, other: ModelLine) -> bool:
    """Whether two lines mean the same, however their inner commands are spelled.

    Unmodeled lines mean the same if they fail for the same cause.
    """
    if one.cause is not other.cause or len(one.commands) != len(other.commands):
        return False
    if not one.commands:
        return one.reading.same(other.reading)
    for index, command in enumerate(one.commands):
        twin = other.commands[index]
        if command.program != twin.program or not equivalent(command.line, twin.line):
            return False
    return _outline(one) == _outline(other)


def _outline(line: ModelLine) -> object:
    """A wrapper's reading without the words of its commands."""
    reading = line.reading
    fields = reading.fields | {command.field: None for command in line.commands}
    return reading.action, fields, reading.effects, reading.complete


def _is_respelled(line: ModelLine) -> bool:
    return line.cause is None and max(len(line.argv), len(line.occurrences)) <= _LARGEST


def _step(model: Model, line: ModelLine, edits: list[Edit]) -> ModelLine | None:
    """The line after all the edits at once, or else after the first that the model confirms."""
    tries = [edits] if len(edits) > 1 else []
    for chosen in tries + [[edit] for edit in edits[:_MOST_EDITS]]:
        other = _confirmed(model, line, chosen)
        if other is not None:
            return other
    return None


def _edits(rewrite: Rewrite, line: ModelLine) -> list[Edit]:
    """A rewrite's edits to a line and to those inner commands whose words stand together."""
    edits = rewrite.edits(line)
    for command in line.commands:
        shift = command.positions[0] + 1
        if command.positions[-1] == shift + len(command.line.argv) - 1:
            inner = _edits(rewrite, command.line)
            edits += [Edit(it.start + shift, it.stop + shift, it.words) for it in inner]
    return edits


def _confirmed(model: Model, line: ModelLine, edits: list[Edit]) -> ModelLine | None:
    """The edited line, if it is new and equivalent. An edit that overlaps an earlier is skipped."""
    words: list[str] = []
    position = 0
    for edit in edits:
        if edit.start >= position:
            words += line.argv[position : edit.start] + edit.words
            position = edit.stop
    words += line.argv[position:]
    if words == line.argv:
        return None
    other = model.read(words)
    return other if equivalent(line, other) else None
