"""Lines that are likely to show one thing that a grammar declares. The model has the last word."""

import os
from collections.abc import Iterator
from typing import Final

from argvfuzz.inputs.spelling import spell
from argvfuzz.model.cursor import is_boolean, takes_nothing
from argvfuzz.model.line import Cause, Form
from argvfuzz.model.model import MOST_NESTED, Model
from argvfuzz.model.scope import ActionLayout, Flag, Scope, alike
from argvfuzz.syntax.grammar.examples import accepted, firing, taken_by
from toolgrammar.schema import SWITCHES, Inner, Mode, Option, Separator, ShortEquals, Slot

Lines = Iterator[list[str]]

_OPERAND: Final = "./x"  # It passes the bare guard.
_NO_FLAG: Final = "--" + chr(0xDCFF)  # mypyc refuses a surrogate in a literal.
_NO_SCRIPT: Final = "./@"
_MOST_COMPANIONS: Final = 4


def forms(scope: Scope, flag: Flag, option: Option, model: Model) -> list[Form]:
    """The forms in which a flag can be written."""
    long = flag.text.startswith("--")
    letter = not long and not model.schema.single_dash
    splits = letter or (flag.text.startswith("-") and flag.text != "-=")
    strips = splits and scope.short_equals is ShortEquals.STRIP
    mode = Mode.NONE if takes_nothing(flag, option) else option.mode
    attaches = mode is not Mode.NONE and mode is not Mode.UNTIL and scope.attaches(flag.text)
    switch = mode is Mode.NONE or is_boolean(option)
    possible = [
        (Form.ALONE, switch or mode is Mode.OPTIONAL or mode is Mode.OPTIONAL_NEXT),
        (Form.SEPARATE, mode not in (Mode.NONE, Mode.OPTIONAL, Mode.BOOLEAN_ATTACHED)),
        (Form.ATTACHED, letter and attaches and not switch),
        (Form.EQUALS, attaches and (long or strips)),
        (Form.CLUSTERED, letter and scope.clusters and (switch or bool(_switch_letters(scope)))),
        (Form.ABBREVIATED, bool(scope.abbreviations_of(flag))),
        (Form.DASHLESS, letter and model.schema.dashless and (switch or mode is Mode.REQUIRED)),
    ]
    return [form for form, applies in possible if applies]


def _switch_letters(scope: Scope) -> list[str]:
    return [
        text[1]
        for text, flag in scope.flags.items()
        if len(text) == 2
        and flag.option is not None
        and (takes_nothing(flag, flag.option) or is_boolean(flag.option))
    ]


class Witnesses:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._command: list[str] | None = None

    def action(self, layout: ActionLayout, spelling: tuple[str, ...]) -> Lines:
        for operands in self._operands(layout):
            yield [*spelling, *operands]
            for option in layout.tail.options[:_MOST_COMPANIONS]:
                yield [*spelling, *self._given(option), *operands]

    def option(self, layouts: list[ActionLayout], text: str, form: Form, leading: bool) -> Lines:
        """Lines with a flag in one form: in an action's tail, or else before its command words."""
        for layout in layouts:
            for scope in (self.model.leading, layout.tail) if leading else (layout.tail,):
                flag = scope.flags.get(text) if text else scope.numeric
                if flag is not None and flag.option is not None:
                    for words in self._spelled(scope, flag, flag.option, form):
                        yield from self._placed(layout, words, scope is not layout.tail)

    def value(self, layouts: list[ActionLayout], name: str, choices: list[str]) -> Lines:
        """Lines in which a field holds one of the values."""
        for layout in layouts:
            for value in choices:
                yield from self._holding(layout, name, [value], [])

    def causes(self) -> dict[Cause, list[str]]:
        """A line for each cause of Unmodeled that a search finds."""
        found: dict[Cause, list[str]] = {}
        for source in (self._bad_heads(), self._bad_options(), self._bad_fields(found)):
            for argv in source:
                cause = self.model.read(argv).cause
                if cause is not None:
                    found.setdefault(cause, argv)
        return found

    def _values(self, option: Option) -> list[str]:
        if option.command is not Inner.NONE:
            return self._inner_command()
        return ["true" if is_boolean(option) else accepted(option, "5")] * option.arity

    def _given(self, option: Option) -> list[str]:
        """The words of an ordinary occurrence."""
        return _with_values(option.flags[0], option, self._values(option))

    def _spelled(self, scope: Scope, flag: Flag, option: Option, form: Form) -> Lines:
        values = self._values(option)
        usual = [flag.text] if flag.negates else _with_values(flag.text, option, values)
        if form is Form.ALONE:
            yield [flag.text]
        elif form is Form.SEPARATE:
            yield spell(flag.text, values + _terminator(option), False)
        elif form is Form.ATTACHED:
            yield spell(flag.text, [accepted(option, "x"), *values[1:]], True)
        elif form is Form.EQUALS:
            yield spell(flag.text, values, True, True)
        elif form is Form.NUMERIC:
            yield ["-5"]
        elif form is Form.DASHLESS:
            yield [flag.text[1], *usual[1:]]
        elif form is Form.ABBREVIATED:
            for prefix in scope.abbreviations_of(flag)[:1]:
                yield [prefix + usual[0][len(flag.text) :], *usual[1:]]
        else:
            for letter in _switch_letters(scope)[:_MOST_COMPANIONS]:
                yield ["-" + letter + usual[0][1:], *usual[1:]]
                yield [flag.text + letter]

    def _placed(self, layout: ActionLayout, words: list[str], leading: bool) -> Lines:
        """An option that takes the next plain words needs another option, or the end, after it."""
        spelling = list(layout.usage.spellings[0])
        scope = self.model.leading if leading else layout.tail
        others = sorted(scope.options, key=lambda option: option.mode is not Mode.NONE)
        for operands in self._operands(layout):
            if leading:
                yield words + spelling + operands
            else:
                yield spelling + words + operands
                yield spelling + operands + words
                yield [*spelling, *words, "--", *operands]
            for other in others[:_MOST_COMPANIONS]:
                pair = words + self._given(other)
                yield pair + spelling + operands if leading else spelling + pair + operands

    def _operands(self, layout: ActionLayout) -> Lines:
        """Operands for the required slots; then fewer, for where an option leaves a slot out."""
        early: list[str] = []
        late: list[str] = []
        for slot in layout.usage.slots:
            if slot.required:
                words = self._operand(slot)
                is_late = slot.right and layout.usage.separator is Separator.HARD
                (late if is_late else early).extend(words)
        for left_out in range(len(early) + 1):
            for dropped in range(len(late) + 1):
                yield early[left_out:] + (["--", *late[dropped:]] if late else [])

    def _operand(self, slot: Slot) -> list[str]:
        return [accepted(slot, _OPERAND)] if slot.command is Inner.NONE else self._inner_command()

    def _holding(
        self, layout: ActionLayout, name: str, values: list[str], more: list[str]
    ) -> Lines:
        """Lines in which a field holds the values, with `more` option words in the tail."""
        field = layout.fields[name]
        spelling = list(layout.usage.spellings[0])
        if isinstance(field, Option):
            leading = not any(it is field for it in layout.tail.options)
            padded = values + [_OPERAND] * (field.arity - len(values))
            flag = max(field.flags, key=len)
            for words in (_with_values(flag, field, padded), spell(flag, padded, True)):
                yield from self._placed(layout, words + more, leading)
        elif field is layout.usage.selector:
            for operands in self._operands(layout):
                yield ["+" + values[0], *spelling, *more, *operands]
        else:
            for operands in _arrangements(field, layout.usage.slots, values):
                yield spelling + more + operands

    def _inner_command(self) -> list[str]:
        """A command line that a known grammar models, of one that doesn't model every line."""
        if self._command is None:
            self._command = [_OPERAND]
            for model in _inner_models(self.model):
                for layout in model.layouts.values():
                    required = [_OPERAND for slot in layout.usage.slots if slot.required]
                    argv = [*layout.usage.spellings[0], *required]
                    if model.read(argv).cause is None and model.read([_NO_FLAG]).cause is not None:
                        self._command = [model.schema.program, *argv]
                        return self._command
        return self._command

    def _bad_heads(self) -> Lines:
        yield from ([], ["+a/b"], [_NO_FLAG])
        for layout in self.model.layouts.values():
            spelling = list(layout.usage.spellings[0])
            yield from (spelling, ["+a", *spelling], [*spelling, "x"], [*spelling, _NO_FLAG])
            surplus = [_OPERAND] * (len(layout.usage.slots) + 1)
            yield from (spelling + surplus, [*spelling, *surplus[:1], "--", *surplus])
            if not layout.usage.takes_globals:
                for option in self.model.leading.options[:_MOST_COMPANIONS]:
                    yield self._given(option) + spelling

    def _bad_options(self) -> Lines:
        """Each kind of flag, misused in every way."""
        places = [(list(it.usage.spellings[0]), it.tail) for it in self.model.layouts.values()]
        seen: set[object] = set()
        for head, scope in [*places, (list[str](), self.model.leading)]:
            for text, flag in scope.flags.items():
                option = flag.option
                kind = option and (option.mode, option.repeated, option.last_wins, flag.negates)
                shared = scope.abbreviations and not alike(scope.completions(text[:3]))
                dialect = (scope.short_equals, scope.attached, scope.clusters)
                key = (kind, len(text) == 2, text.startswith("--"), dialect, shared)
                if key not in seen:
                    seen.add(key)
                    for words in self._misuses(text, option):
                        yield head + words

    def _misuses(self, text: str, option: Option | None) -> Lines:
        yield from ([text], [text[:3]], [text[1:]], [text + "=x"], [text + "="], [text + "x"])
        if option is not None:
            given = _with_values(text, option, self._values(option))
            yield from (
                given + given,
                [text, "yes"],
                [text, text, "false"],
                [text, text + "=false"],
            )
            yield [text, *(option.until[0][-1:] if option.until else ())]

    def _bad_fields(self, found: dict[Cause, list[str]]) -> Lines:
        """`found` fills as the lines are read, which spares the search for a second of a kind."""
        for layout in self.model.layouts.values():
            for name, field in layout.fields.items():
                for entry in field.rules.entries:
                    if entry.unmodeled and Cause.UNMODELED_ENTRY not in found:
                        company = [layout.options.get(it) for it in entry.with_any[:1]]
                        more = [
                            word for it in company if it is not None for word in self._given(it)
                        ]
                        value = [*firing(field, entry), *taken_by(field, [_OPERAND]), _OPERAND][0]
                        yield from self._holding(layout, name, [value], more)
                if field.rules.script is not None:
                    yield from self._holding(layout, name, [_NO_SCRIPT], [])
                if not field.dashed and Cause.DASHED_VALUE not in found:
                    yield from self._holding(layout, name, ["-x"], [])
                if field.command is not Inner.NONE:
                    for words in ([_OPERAND], [*self._inner_command()[:1], _NO_FLAG], self._deep()):
                        yield from self._holding(layout, name, words, [])

    def _deep(self) -> list[str]:
        """A command line of wrappers, one inside the other, that is as deep as the limit."""
        for model in _inner_models(self.model):
            for layout in model.layouts.values():
                slots = layout.usage.slots
                if slots and slots[-1].command is not Inner.NONE:
                    required = [_OPERAND for slot in slots[:-1] if slot.required]
                    wrapper = [model.schema.program, *layout.usage.spellings[0], *required]
                    for words in (wrapper, [*wrapper, "--"]):
                        argv = words * (MOST_NESTED + 1) + [_OPERAND]
                        if model.read(argv[1:]).cause is Cause.TOO_DEEP:
                            return argv
        return [_OPERAND]


def _inner_models(model: Model) -> Iterator[Model]:
    """The smallest grammars first, since each is loaded only if none before it will do."""
    programs = model.grammar.programs
    for program in sorted(programs.names(), key=lambda it: os.path.getsize(programs.file(it))):
        inner = model.inner(program)
        if inner is not None:
            yield inner


def _with_values(flag: str, option: Option, values: list[str]) -> list[str]:
    if option.mode in SWITCHES:
        return [flag]
    return spell(flag, values + _terminator(option), option.mode is Mode.OPTIONAL)


def _terminator(option: Option) -> list[str]:
    return list(option.until[0]) if option.until else []


def _arrangements(slot: Slot, slots: tuple[Slot, ...], values: list[str]) -> Lines:
    """The values among other operands, in each place where they may land in the slot."""
    index = [it.name for it in slots].index(slot.name)
    for before in range(index + 2):
        for after in range(len(slots) - index):
            operands = [_OPERAND] * before + values + [_OPERAND] * after
            yield operands
            for cut in [*range(before + 1), *range(before + len(values), len(operands) + 1)]:
                yield [*operands[:cut], "--", *operands[cut:]]
