"""The places in a grammar that give an effect, and the plainest line for each."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from argvfuzz.model.line import Form, ModelLine, Occurrence
from argvfuzz.model.model import Model, fires
from argvfuzz.model.scope import ActionLayout
from argvfuzz.model.wildcard import matches, matches_any
from argvfuzz.syntax.grammar.examples import firing, matching, taken_by
from argvfuzz.syntax.grammar.witness import Lines, Witnesses
from argvfuzz.syntax.policy.hints import hints_for, lookup
from argvfuzz.syntax.policy.sensible import made_sensible
from argvfuzz.syntax.policy.wrapping import wrappings
from toolgrammar.schema import SWITCHES, Entry, Mode, Option, Slot, Usage

_PLAIN_VALUES = ("a", "./a")
_HELP_FLAGS = frozenset(("--help", "--version"))

_MOST_TRIES = 40
_MOST_CERTAIN = 2  # More effects than this, for any value that is not listed, are a guess.
_PLAIN_FORMS = {Mode.UNTIL: Form.SEPARATE, Mode.OPTIONAL: Form.ALONE}


class EffectSource(NamedTuple):
    """From the general to the particular. The later parts may be empty."""

    program: str
    action: str = ""  # Its command words. A global option has none.
    field: str = ""  # An option's flag or an operand's name. None, if the action itself does it.
    pattern: str = ""

    def __str__(self) -> str:
        like = self.pattern and f"like {self.pattern!r}"
        return " ".join(filter(None, (self.program, self.action, self.field, like)))


def source_of(program: str, line: ModelLine, effect: str) -> EffectSource | None:
    """What gives the effect to a line; nothing if it lacks it, or is only presumed to have it."""
    return next(sources_of(program, line, effect), None)


def sources_of(program: str, line: ModelLine, effect: str) -> Iterator[EffectSource]:
    layout, active = line.layout, line.values
    if layout is None or active is None or effect not in line.reading.effects:
        return
    # A grammar may keep the effects of a line that asks for help, since that is the safe side.
    helping = [name for name, uses in line.standing.items() if _asks_for_help(uses[-1])]
    if effect in layout.usage.adds and not helping:
        yield _source(program, layout)
    for name, values in active.items():
        if helping and name not in helping:
            continue
        rules = layout.fields[name].rules
        for entry in rules.entries:
            if gives(layout.usage, entry, effect) and fires(entry, name, line):
                for pattern in _firing(entry, values, rules.insensitive):
                    yield _source(program, layout, name, pattern)
    for command in () if helping else line.commands:
        yield from sources_of(command.program, command.line, effect)


def _asks_for_help(use: Occurrence) -> bool:
    is_bare = use.option.mode in SWITCHES and "false" not in use.values
    return is_bare and not _HELP_FLAGS.isdisjoint(use.option.flags)


def gives(usage: Usage | None, entry: Entry, effect: str) -> bool:
    """Not so where an entry assumes the worst, or repeats what another of its action assumes."""
    if effect not in entry.adds or entry.except_in:
        return False
    if len(entry.adds) <= _MOST_CERTAIN:
        return True
    fields: list[Option | Slot] = [*usage.table.options, *usage.slots] if usage else []
    entries = [entry, *(it for field in fields for it in field.rules.entries)]
    return not any(it.not_like and not it.like and it.adds == entry.adds for it in entries)


def _firing(entry: Entry, values: list[str], insensitive: bool) -> Iterator[str]:
    for value in values:
        if not matches_any(entry.not_like, value, insensitive):
            yield from (it for it in entry.like or [""] if matches(it or "*", value, insensitive))


def _source(program: str, layout: ActionLayout, name: str = "", pattern: str = "") -> EffectSource:
    action = " ".join(layout.usage.spellings[0])
    if not name:
        return EffectSource(program, action)
    field = layout.fields[name]
    label = max(field.flags, key=len) if isinstance(field, Option) else f"<{name}>"
    return EffectSource(program, action if layout.owner(name) else "", label, pattern)


def _examples(field: Option | Slot, pattern: str) -> list[str]:
    """Values for a field that match a pattern, the plainest first."""
    values = taken_by(field, matching(pattern))
    return [value for value in values if matches(pattern, value, field.rules.insensitive)]


@functools.cache
def plain_lines(model: Model, member: Model, effect: str) -> dict[EffectSource, ModelLine]:
    """A line of `model` for each source in `member`: itself, or a program that it can start."""
    if member is model:
        return _own_lines(model, effect) if effect in model.schema.effects else {}
    found = {}
    for source, line in plain_lines(member, member, effect).items():
        wrapped = model.read(wrappings(model)[0].around([source.program, *line.argv]))
        if source_of(model.schema.program, wrapped, effect) == source:
            found[source] = made_sensible(model, wrapped, effect)
    return found


def _own_lines(model: Model, effect: str) -> dict[EffectSource, ModelLine]:
    program, witnesses = model.schema.program, Witnesses(model)
    found: dict[EffectSource, ModelLine] = {}
    # A global option is tried with one action after another, but not for ever.
    tries: Counter[EffectSource] = Counter()
    candidates = [
        (layout, *candidate)
        for layout in model.layouts.values()
        for candidate in _candidates(witnesses, layout, effect)
    ]
    candidates.sort(key=lambda it: _unfitness(model, *it[:3]))
    for layout, name, pattern, lines in candidates:
        source = _source(program, layout, name, pattern)
        for argv in itertools.islice(lines, _MOST_TRIES - tries[source]):
            tries[source] += 1
            line = model.read(argv)
            actual = source_of(program, line, effect)  # An earlier pattern may match too.
            if actual and actual[:3] == source[:3] and "\0" not in "".join(argv):
                tidy = made_sensible(model, line, effect, tidy=True)
                same = source_of(program, tidy, effect) == actual
                found.setdefault(actual, tidy if same else made_sensible(model, line, effect))
                tries[source] = _MOST_TRIES
                break
    return found


def _unfitness(model: Model, layout: ActionLayout, name: str, pattern: str) -> int:
    """A global setting has its effect only with an action that heeds it."""
    if not name or layout.owner(name):
        return 0
    heeding = lookup(hints_for(model).heeded_by, pattern) or pattern.partition(".")[0]
    action = layout.usage.spellings[0]
    return 2 if not action else int(action != (heeding,))


def _candidates(
    witnesses: Witnesses, layout: ActionLayout, effect: str
) -> Iterator[tuple[str, str, Lines]]:
    if effect in layout.usage.adds:
        yield "", "", witnesses.action(layout, layout.usage.spellings[0])
        return
    for name, field in layout.fields.items():
        for entry in field.rules.entries:
            for pattern in (entry.like or [""]) if gives(layout.usage, entry, effect) else ():
                yield name, pattern, _accompanied(witnesses, layout, name, pattern, entry)


def _accompanied(
    witnesses: Witnesses, layout: ActionLayout, name: str, pattern: str, entry: Entry
) -> Lines:
    scripts = firing(layout.fields[name], entry) if entry.does else []
    lines = witnesses.value([layout], name, scripts)
    for argv in lines if scripts else holding(witnesses, layout, name, pattern):
        yield argv
        for other, _, value in (it.partition("=") for it in entry.with_any[:2]):
            for company in itertools.islice(holding(witnesses, layout, other, value), 2):
                words = company[len(layout.usage.spellings[0]) :]
                yield from (argv + words[:length] for length in range(1, len(words) + 1))


def holding(witnesses: Witnesses, layout: ActionLayout, name: str, pattern: str) -> Lines:
    """Lines in which a field is active, with a value that matches the pattern if there is one."""
    field = layout.fields[name]
    if isinstance(field, Option) and field.mode in _PLAIN_FORMS and not pattern:
        flag, leading = max(field.flags, key=len), not layout.owner(name)
        lines = witnesses.option([layout], flag, _PLAIN_FORMS[field.mode], leading)
        yield from itertools.islice(lines, 3)
    values = _examples(field, pattern) if pattern else taken_by(field, list(_PLAIN_VALUES))
    yield from witnesses.value([layout], name, values)
