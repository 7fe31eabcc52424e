"""The places in a grammar that give an effect, and the plainest line for each."""

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from argvfuzz.generate.grammar.examples import firing, matching, taken_by
from argvfuzz.generate.grammar.witness import Lines, Witnesses
from argvfuzz.generate.policy.wrapping import family, wrappings
from argvfuzz.model.line import Form, Line
from argvfuzz.model.model import Model, fires
from argvfuzz.model.scope import Layout
from argvfuzz.model.wildcard import matches, matches_any
from toolgrammar.schema import Entry, Mode, Option, Slot

PLAIN_VALUES = ("a", "./a")

_MOST_TRIES = 40
_PLAIN_FORMS = {Mode.UNTIL: Form.SEPARATE, Mode.OPTIONAL: Form.ALONE}


class Source(NamedTuple):
    """From the general to the particular. The later parts may be empty."""

    program: str
    action: str = ""  # Its command words. A global option has none.
    field: str = ""  # An option's flag or an operand's name. None, if the action itself does it.
    pattern: str = ""

    def __str__(self) -> str:
        like = self.pattern and f"like {self.pattern!r}"
        return " ".join(filter(None, (self.program, self.action, self.field, like)))


def source_of(program: str, line: Line, effect: str) -> Source:
    """What gives the effect to a line that has it."""
    layout, active = line.layout, line.values
    assert layout is not None
    assert active is not None
    if effect not in layout.usage.adds:
        for name, values in active.items():
            rules = layout.fields[name].rules
            for entry in rules.entries:
                if effect in entry.adds and fires(entry, name, line):
                    for pattern in _firing(entry, values, rules.insensitive):
                        return _source(program, layout, name, pattern)
        for command in line.commands:
            if effect in command.line.reading.effects:
                return source_of(command.program, command.line, effect)
    return _source(program, layout)


def _firing(entry: Entry, values: list[str], insensitive: bool) -> Iterator[str]:
    for value in values:
        if not matches_any(entry.not_like, value, insensitive):
            yield from (it for it in entry.like or [""] if matches(it or "*", value, insensitive))


def _source(program: str, layout: Layout, name: str = "", pattern: str = "") -> Source:
    action = " ".join(layout.usage.spellings[0])
    if not name:
        return Source(program, action)
    field = layout.fields[name]
    label = max(field.flags, key=len) if isinstance(field, Option) else f"<{name}>"
    return Source(program, action if layout.owner(name) else "", label, pattern)


def examples(field: Option | Slot, pattern: str) -> list[str]:
    """Values for a field that match a pattern, the plainest first."""
    values = taken_by(field, matching(pattern))
    return [value for value in values if matches(pattern, value, field.rules.insensitive)]


def plain_lines(model: Model, effect: str) -> dict[Source, Line]:
    """A line for each source of an effect. Those of other programs stand inside a wrapper's."""
    found: dict[Source, Line] = {}
    for member in family(model):
        if effect in member.schema.effects:
            for source, line in _own_lines(member, effect).items():
                if member is not model:
                    line = model.read(wrappings(model)[0].around([source.program, *line.argv]))
                if effect in line.reading.effects:
                    found.setdefault(source_of(model.schema.program, line, effect), line)
    return found


def _own_lines(model: Model, effect: str) -> dict[Source, Line]:
    program, witnesses = model.schema.program, Witnesses(model)
    found: dict[Source, Line] = {}
    # A global option is tried with one action after another, but not for ever.
    tries: Counter[Source] = Counter()
    for layout in model.layouts.values():
        for name, pattern, lines in _candidates(witnesses, layout, effect):
            source = _source(program, layout, name, pattern)
            for argv in itertools.islice(lines, _MOST_TRIES - tries[source]):
                tries[source] += 1
                line = model.read(argv)
                if effect in line.reading.effects and "\0" not in "".join(argv):
                    actual = source_of(program, line, effect)  # An earlier pattern may match too.
                    if actual[:3] == source[:3]:
                        found.setdefault(actual, line)
                        tries[source] = _MOST_TRIES
                        break
    return found


def _candidates(
    witnesses: Witnesses, layout: Layout, effect: str
) -> Iterator[tuple[str, str, Lines]]:
    if effect in layout.usage.adds:
        yield "", "", witnesses.action(layout, layout.usage.spellings[0])
        return
    for name, field in layout.fields.items():
        for entry in field.rules.entries:
            for pattern in (
                (entry.like or [""])
                if effect in entry.adds and layout.usage.name not in entry.except_in
                else ()
            ):
                yield name, pattern, _accompanied(witnesses, layout, name, pattern, entry)


def _accompanied(
    witnesses: Witnesses, layout: Layout, name: str, pattern: str, entry: Entry
) -> Lines:
    scripts = firing(layout.fields[name], entry) if entry.does else []
    lines = witnesses.value([layout], name, scripts)
    for argv in lines if scripts else holding(witnesses, layout, name, pattern):
        yield argv
        for other in entry.with_any[:2]:
            for company in itertools.islice(holding(witnesses, layout, other, ""), 2):
                words = company[len(layout.usage.spellings[0]) :]
                yield from (argv + words[:length] for length in range(1, len(words) + 1))


def holding(witnesses: Witnesses, layout: Layout, name: str, pattern: str) -> Lines:
    """Lines in which a field is active, with a value that matches the pattern if there is one."""
    field = layout.fields[name]
    if isinstance(field, Option) and field.mode in _PLAIN_FORMS and not pattern:
        flag, leading = max(field.flags, key=len), not layout.owner(name)
        lines = witnesses.option([layout], flag, _PLAIN_FORMS[field.mode], leading)
        yield from itertools.islice(lines, 3)
    values = examples(field, pattern) if pattern else taken_by(field, list(PLAIN_VALUES))
    yield from witnesses.value([layout], name, values)
