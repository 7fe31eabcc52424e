"""Makes a line one that a person would type and that its tool would take.

A grammar errs on the safe side: to it `rm`, `timeout x rm a` and `git -c core.pagerx log` have
effects. A finding must not rest on such a line.
"""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from argvfuzz.model.line import Form, ModelLine
from argvfuzz.model.model import Model
from argvfuzz.model.scope import ActionLayout
from argvfuzz.model.wildcard import literals, matches
from argvfuzz.mutation.values import NUMBER
from argvfuzz.syntax.grammar.examples import accepted, firing, patterns
from argvfuzz.syntax.policy.hints import hints_for, lookup
from argvfuzz.syntax.policy.wrapping import replaced
from toolgrammar.schema import SWITCHES, Inner, Option, Slot

_NUMBER = "5"
# By the last word of a field's name, unless the tool's hints know better. The files are the
# fixture's, in which a finding's line is tried with the real tool.
_VALUES = {
    rf"\b({NUMBER.signs}|(max|min)\w+|duration|lines|bytes)$": _NUMBER,
    r"\bsignal$": "TERM",
    r"\b(url|address(es)?)$": "http://localhost/",
    r"\b(command|cmd|exec|program|pager|editor|helper|pattern|value)$": "x",
    r"\b(paths|chdir)$": ".",
    r"\b(destination|new|output|to)$": "b",
}
# Optional to the grammar, since xargs may supply them; but without them the tool does nothing.
_NEEDED = r"\b(files|names|sources|script|address|directories|folders)$"
_SETTING = re.compile(r"config|settings?")


class PlacedValue(NamedTuple):
    """A value in a line: the whole of its word, or its end."""

    field: Option | Slot
    at: int
    value: str

    def holding(self, line: ModelLine, value: str) -> list[str]:
        argv = line.argv.copy()
        argv[self.at] = argv[self.at].removesuffix(self.value) + value
        return argv


def places(line: ModelLine) -> list[PlacedValue]:
    assert line.layout is not None
    found = [
        PlacedValue(line.layout.fields[name], at, line.argv[at])
        for name, positions in line.slots.items()
        for at in positions
    ]
    for it in line.occurrences:
        if it.option.mode not in SWITCHES and not it.option.until and it.form is not Form.ALONE:
            first = it.stop - len(it.values)
            found += [
                PlacedValue(it.option, at, value) for at, value in enumerate(it.values, first)
            ]
    return [place for place in found if place.field.command is Inner.NONE]


def _title(model: Model, layout: ActionLayout, field: Option | Slot) -> str:
    words = layout.usage.spellings[0] or (model.schema.program,)
    return " ".join([*words, field.name]).replace("_", " ")


@functools.cache
def usual_value(model: Model, layout: ActionLayout, field: Option | Slot) -> str:
    title = _title(model, layout, field)
    return accepted(field, lookup(hints_for(model).usual, title) or lookup(_VALUES, title) or "a")


@functools.cache
def matching_value(model: Model, layout: ActionLayout, field: Option | Slot, pattern: str) -> str:
    *parts, last = literals(pattern)
    head, hints = "x".join(parts), hints_for(model)
    if parts and not last and _is_setting(field, pattern):
        value = hints.matching.get(pattern) or f"{head}{'x' * (not head[-1:].isalnum())}=x"
        return value.partition("=")[0] if isinstance(field, Slot) and "." in pattern else value
    usual = usual_value(model, layout, field)
    filler = usual if usual in hints.fillers else "x"
    return hints.matching.get(pattern) or filler.join([*parts, last])


def _is_setting(field: Option | Slot, pattern: str) -> bool:
    if "=" in pattern or not pattern[:1].isalpha():
        return False
    if isinstance(field, Option):
        return bool(_SETTING.search(field.name))
    return bool(field.takes_while) or bool(re.match(r"\w+\*?\.", pattern))


def sensible_values(model: Model, line: ModelLine, place: PlacedValue) -> tuple[list[str], bool]:
    """What to put in a place, the plainest first, and whether nothing else makes sense there."""
    assert line.layout is not None
    field, usual = place.field, usual_value(model, line.layout, place.field)
    matched = [it for it in _patterns(field) if matches(it, place.value, field.rules.insensitive)]
    values = [matching_value(model, line.layout, field, it) for it in matched]
    if matched and _is_setting(field, matched[0]):
        return values[:1], place.value.lower() != values[0].lower()
    values += [it for entry in field.rules.entries if entry.does for it in firing(field, entry)[:1]]
    if usual == _NUMBER:
        return [usual, *values], not re.fullmatch(r"[1-9]\d*|0?\.?\d+[smhd]", place.value)
    return list(dict.fromkeys([usual, "a", "./a", *values])), not place.value and not matched


@functools.cache
def _patterns(field: Option | Slot) -> list[str]:
    """Those that give an effect come first."""
    giving = [it for entry in field.rules.entries if entry.adds for it in entry.like]
    return list(dict.fromkeys([*giving, *patterns(field)]))


def missing_slots(model: Model, line: ModelLine, needed: bool = True) -> list[Slot]:
    assert line.layout is not None
    return [
        slot
        for slot in line.layout.usage.slots
        if slot.name not in line.slots and line.standing.keys().isdisjoint(slot.unless)
        if not needed or _is_needed(model, line.layout, slot)
    ]


@functools.cache
def _is_needed(model: Model, layout: ActionLayout, slot: Slot) -> bool:
    title = _title(model, layout, slot)
    return any(re.search(sign, title) for sign in (_NEEDED, *hints_for(model).needed))


@functools.cache
def _company(model: Model, layout: ActionLayout, field: Option | Slot) -> list[str]:
    return (lookup(hints_for(model).company, _title(model, layout, field)) or "").split()


def with_operand(line: ModelLine, value: str) -> Iterator[list[str]]:
    yield [*line.argv, value]
    yield [*line.argv[: line.tail], value, *line.argv[line.tail :]]
    yield [*line.argv, "--", value]


def _repairs(model: Model, line: ModelLine, tidy: bool) -> Iterator[list[str]]:
    """Lines with one flaw less. With `tidy`, any value but the most sensible one is a flaw."""
    assert line.layout is not None
    early = [it for it in line.occurrences if line.operands and it.start < line.operands[-1]]
    leading = hints_for(model).before_operands
    if leading and any(it.written not in leading for it in early):
        yield [line.argv[at] for at in line.operands] + [
            word for at, word in enumerate(line.argv) if at not in line.operands
        ]
    for place in places(line):
        values, is_flawed = sensible_values(model, line, place)
        if is_flawed or tidy:
            better = values[: values.index(place.value)] if place.value in values else values
            yield from (place.holding(line, value) for value in better)
    for slot in missing_slots(model, line)[:1]:
        for argv in with_operand(line, usual_value(model, line.layout, slot)):
            if slot.name in model.read(argv).slots:
                yield argv
    for name, uses in line.standing.items():
        words = _company(model, line.layout, line.layout.fields[name])
        argv = [*line.argv[: uses[0].start], *words, *line.argv[uses[0].start :]]
        if words and model.read(argv).standing.keys() - line.standing.keys():
            yield argv
    modes = hints_for(model).one_of
    if not any(flag in modes for it in line.occurrences for flag in it.option.flags):
        for at in line.tail, len(line.argv):  # Letters without a dash have to stay first.
            yield from ([*line.argv[:at], it, *line.argv[at:]] for it in modes)
    if not line.argv and any(it.command is not Inner.NONE for it in line.layout.usage.slots):
        yield ["ls"]  # A wrapper by itself only complains.
    for command in line.commands:
        inner = model.inner(command.program)
        assert inner is not None
        if tidy and not command.line.reading.effects and command.program != "ls":
            yield replaced(line.argv, command, ["ls"])
        for argv in _repairs(inner, command.line, tidy):
            yield replaced(line.argv, command, [command.program, *argv])


def _repaired(model: Model, line: ModelLine, effect: str | None, tidy: bool) -> ModelLine | None:
    wanted = line.reading.effects if effect is None else {effect}
    others = (model.read(argv) for argv in _repairs(model, line, tidy))
    return next((it for it in others if it.cause is None and wanted <= it.reading.effects), None)


def is_sensible(model: Model, line: ModelLine, effect: str | None = None) -> bool:
    return _repaired(model, line, effect, tidy=False) is None


def made_sensible(
    model: Model, line: ModelLine, effect: str | None = None, tidy: bool = False
) -> ModelLine:
    """The line without the flaws that can be mended. It keeps the effect, or else all it has."""
    for _ in range(2 * min(len(line.argv), 24) + 4):
        better = _repaired(model, line, effect, tidy)
        if better is None:
            break
        line = better
    return line
