"""A literal reading of the format's steps. On purpose, it shares no code with the parser."""

from typing import Final

from argvfuzz.model.cursor import Cursor, is_boolean, looks_like_flag
from argvfuzz.model.line import Cause, InnerCommand, ModelLine
from argvfuzz.model.reading import Reading
from argvfuzz.model.scope import ActionLayout, Scope
from argvfuzz.model.scripts import deeds_of
from argvfuzz.model.wildcard import matches_any
from toolgrammar import Grammar
from toolgrammar.schema import Entry, Inner, Kind, Separator, Slot

MOST_NESTED: Final = 8


class Model:
    def __init__(self, grammar: Grammar, family: "dict[str, Model] | None" = None) -> None:
        """`family` holds, by file, the models of the grammars that inner commands have used."""
        schema = grammar.schema
        self.grammar = grammar
        self.schema = schema
        self.layouts = {usage.name: ActionLayout(schema, usage) for usage in schema.actions}
        shared = [("", option) for option in schema.globals.options]
        self.leading = Scope(schema.globals, shared, list(schema.globals.unmodeled))
        self.has_selector = any(usage.selector for usage in schema.actions)
        self.bare = next((it for it in self.layouts.values() if it.usage.bare), None)
        self._spellings: dict[str, list[tuple[tuple[str, ...], ActionLayout]]] = {}
        pairs = [(words, it) for it in self.layouts.values() for words in it.usage.spellings]
        for words, layout in sorted(pairs, key=lambda pair: -len(pair[0])):
            if words:
                self._spellings.setdefault(words[0], []).append((words, layout))
        self._inner: dict[str, Model] = {}
        self._family = {} if family is None else family
        self._family[str(grammar.path)] = self

    def inner(self, program: str) -> "Model | None":
        if program not in self._inner:
            grammar = self.grammar.inner(program)
            if grammar is None:
                return None
            known = self._family.get(str(grammar.path))
            self._inner[program] = known or Model(grammar, self._family)
        return self._inner[program]

    def read(self, argv: list[str], depth: int = 0) -> ModelLine:
        line = ModelLine(argv)
        cursor = Cursor(line, self.schema.single_dash)
        line.cause = self._head(line, cursor)
        layout = line.layout
        if line.cause is None and layout is not None:
            line.cause = (
                _tail(line, layout, cursor)
                or _guard(line, layout)
                or _fill_slots(line, layout)
                or _dashed_operand(line, layout)
                or self._conclude(line, layout, depth)
            )
        return line

    def _head(self, line: ModelLine, cursor: Cursor) -> Cause | None:
        """Steps 1 to 4: the toolchain, leading globals and the command words."""
        first = line.argv[0] if line.argv else ""
        if self.has_selector and first.startswith("+") and first != "+":
            line.toolchain, cursor.position = first[1:], 1
            if "/" in first or "\\" in first:
                return Cause.TOOLCHAIN_PATH
        elif self.schema.dashless and self.bare and first and not first.startswith("-"):
            line.layout = self.bare
            return cursor.dashless_word(self.bare.tail)

        while cursor.at_option(self.leading):
            start = cursor.position
            cause = cursor.option_word(self.leading, self.leading.abbreviations and not self.bare)
            if cause is not None and self.bare is None:
                return cause
            if cause is not None:
                cursor.rewind(start)
                break
        has_globals = bool(line.occurrences)

        line.layout = layout = self._choose_action(line, cursor)
        line.tail = cursor.position
        if layout is None:
            return Cause.NO_ACTION
        if has_globals and not layout.usage.takes_globals:
            return Cause.GLOBALS_NOT_TAKEN
        if line.toolchain and layout.usage.selector is None:
            return Cause.TOOLCHAIN_NOT_TAKEN
        return None

    def _choose_action(self, line: ModelLine, cursor: Cursor) -> ActionLayout | None:
        start = cursor.position
        if start < len(line.argv):
            for words, layout in self._spellings.get(line.argv[start], []):
                positions = _spell(words, layout.between, cursor)
                if positions is not None:
                    line.spelling, line.command_words = words, positions
                    return layout
                cursor.rewind(start)
        return self.bare

    def _conclude(self, line: ModelLine, layout: ActionLayout, depth: int) -> Cause | None:
        """Fields, effects and inner commands."""
        line.values = active = _active_values(line, layout)
        adds, removes = set(layout.usage.adds), set[str]()
        fields: dict[str, object] = {}
        for name, values in active.items():
            fields[name] = _field(layout.kinds[name], values)
            rules = layout.fields[name].rules
            if rules.script is not None:
                deeds = deeds_of(rules.script, "\n".join(values))
                if deeds is None:
                    return Cause.UNREADABLE_SCRIPT
                line.deeds[name] = deeds
            for entry in rules.entries:
                if fires(entry, name, line):
                    if entry.unmodeled:
                        return Cause.UNMODELED_ENTRY
                    adds.update(entry.adds)
                    removes.update(entry.removes)
        effects = adds - removes

        complete = not any(slot.command is Inner.PARTIAL for slot in layout.usage.slots)
        for name, positions in _command_lines(line, layout):
            cause = self._read_inner(line, name, positions, depth + 1)
            if cause is not None:
                return cause
            inner = line.commands[-1].line.reading
            effects.update(inner.effects)
            complete = complete and inner.complete and layout.fields[name].command is Inner.WHOLE
        commands = [(command.program, command.line.reading) for command in line.commands]
        line.reading = Reading(layout.usage.name, fields, frozenset(effects), commands, complete)
        return None

    def _read_inner(
        self, line: ModelLine, field: str, positions: list[int], depth: int
    ) -> Cause | None:
        if depth > MOST_NESTED:
            return Cause.TOO_DEEP
        words = [line.argv[position] for position in positions]
        model = self.inner(words[0])
        if model is None:
            return Cause.UNKNOWN_PROGRAM
        inner = model.read(words[1:], depth)
        line.commands.append(InnerCommand(field, words[0], positions, inner))
        if inner.cause is None or inner.cause is Cause.TOO_DEEP:
            return inner.cause
        return Cause.UNMODELED_INNER


def _spell(words: tuple[str, ...], between: Scope, cursor: Cursor) -> list[int] | None:
    """The positions of a spelling's words, if it matches."""
    positions: list[int] = []
    for word in words:
        while positions and cursor.at_option(between):
            if cursor.option_word(between, False) is not None:
                return None
        if cursor.position == len(cursor.argv) or cursor.argv[cursor.position] != word:
            return None
        positions.append(cursor.position)
        cursor.position += 1
    return positions


def _tail(line: ModelLine, layout: ActionLayout, cursor: Cursor) -> Cause | None:
    end = len(line.argv)
    if layout.usage.verbatim:
        line.operands.extend(range(cursor.position, end))
        return None
    while cursor.position < end:
        if line.argv[cursor.position] == "--":
            line.separator = cursor.position
            line.operands.extend(range(cursor.position + 1, end))
            break
        if cursor.at_option(layout.tail):
            cause = cursor.option_word(layout.tail, layout.tail.abbreviations)
            if cause is not None:
                return cause
        elif layout.has_rest or layout.usage.options_first:
            line.operands.extend(range(cursor.position, end))
            break
        else:
            line.operands.append(cursor.position)
            cursor.position += 1
    return None


def _guard(line: ModelLine, layout: ActionLayout) -> Cause | None:
    if line.spelling or not line.operands or layout.usage.any_operand:
        return None
    first = line.argv[line.operands[0]]
    return None if first.startswith(".") or "/" in first else Cause.BARE_GUARD


def _fill_slots(line: ModelLine, layout: ActionLayout) -> Cause | None:
    usage = layout.usage
    slots = [it for it in usage.slots if not any(_is_set(line, name) for name in it.unless)]
    slots = [it for it in slots if not it.needs or any(_is_set(line, name) for name in it.needs)]
    operands = line.operands
    if slots and slots[0].first and not any(line.argv[at] in slots[0].first for at in operands[:1]):
        del slots[0]
    if slots and slots[0].takes_while:
        slot, run = slots.pop(0), 0
        while run < len(operands) and matches_any(
            slot.takes_while, line.argv[operands[run]], slot.rules.insensitive
        ):
            run += 1
        if run:
            line.slots[slot.name], operands = operands[:run], operands[run:]
    given = line.separator >= 0 and not layout.has_rest
    if usage.separator is Separator.NONE or (usage.separator is Separator.SOFT and not given):
        return _deal(line, slots, operands)
    early = [position for position in operands if not given or position < line.separator]
    left, right = [it for it in slots if not it.right], [it for it in slots if it.right]
    return _deal(line, left, early) or _deal(line, right, operands[len(early) :])


def _deal(line: ModelLine, slots: list[Slot], operands: list[int]) -> Cause | None:
    spare = len(operands) - len([slot for slot in slots if slot.required])
    if spare < 0:
        return Cause.TOO_FEW_OPERANDS
    for slot in slots:
        extra = spare if slot.variadic else 0 if slot.required else min(spare, 1)
        count = extra + 1 if slot.required else extra
        spare -= extra
        if count:
            line.slots[slot.name], operands = operands[:count], operands[count:]
    return Cause.TOO_MANY_OPERANDS if operands else None


def _dashed_operand(line: ModelLine, layout: ActionLayout) -> Cause | None:
    for name, positions in line.slots.items():
        if not layout.fields[name].dashed and any(
            looks_like_flag(line.argv[at]) for at in positions
        ):
            return Cause.DASHED_VALUE
    return None


def _is_set(line: ModelLine, option: str) -> bool:
    standing = line.standing.get(option)
    if standing is None:
        return False
    return not is_boolean(standing[0].option) or standing[0].values[0] == "true"


def _active_values(line: ModelLine, layout: ActionLayout) -> dict[str, list[str]]:
    """The values of each active field. A switch has one for each occurrence."""
    active: dict[str, list[str]] = {}
    for name, standing in line.standing.items():
        if _is_set(line, name):
            active[name] = [value for it in standing for value in it.values or [""]]
    for name, positions in line.slots.items():
        active[name] = [line.argv[position] for position in positions]
    if line.toolchain and layout.usage.selector is not None:
        active[layout.usage.selector.name] = [line.toolchain]
    return active


def _field(kind: Kind, values: list[str]) -> object:
    if kind is Kind.BOOL:
        return True
    if kind is Kind.COUNT:
        return len(values)
    if kind is Kind.STRING:
        return values[0]
    return tuple(sorted(set(values)) if kind is Kind.SET else values)


def fires(entry: Entry, field: str, line: ModelLine) -> bool:
    """Whether an entry of an active field fires, in a line whose fields are all known."""
    layout, active = line.layout, line.values
    assert layout is not None
    assert active is not None
    if layout.usage.name in entry.except_in:
        return False
    if entry.does is not None and entry.does not in line.deeds[field]:
        return False
    if entry.with_any and not any(_is_met(it, line) for it in entry.with_any):
        return False
    if entry.without and any(name in active for name in entry.without):
        return False
    if not entry.like and not entry.not_like:
        return bool(active[field])
    insensitive = layout.fields[field].rules.insensitive
    return any(
        (not entry.like or matches_any(entry.like, value, insensitive))
        and not matches_any(entry.not_like, value, insensitive)
        for value in active[field]
    )


def _is_met(condition: str, line: ModelLine) -> bool:
    """Whether the line has a field, or with `field=value` that value in it."""
    name, equals, value = condition.partition("=")
    values = (line.values or {}).get(name)
    if values is None or not equals:
        return values is not None
    assert line.layout is not None
    return value in values and line.layout.kinds[name] not in (Kind.BOOL, Kind.COUNT)


def _command_lines(line: ModelLine, layout: ActionLayout) -> list[tuple[str, list[int]]]:
    """Each inner command's field, and the positions of its words."""
    names = [name for name in line.standing if layout.options[name].command is not Inner.NONE]
    found = [
        (name, list(range(it.start + 1, it.stop - 1)))
        for name in sorted(names)
        for it in line.standing[name]
    ]
    for slot in layout.usage.slots:
        if slot.command is not Inner.NONE and slot.name in line.slots:
            found.append((slot.name, line.slots[slot.name]))
    return found
