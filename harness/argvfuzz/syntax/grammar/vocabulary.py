"""What the mutator needs to know of a grammar."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from argvfuzz import compiled
from argvfuzz.errors import UserError
from argvfuzz.model.cursor import BOOLEANS, NEAR_BOOLEANS, is_boolean
from argvfuzz.model.scope import ActionLayout
from argvfuzz.mutation.argv import vocabulary as words
from argvfuzz.mutation.argv.vocabulary import (
    CommandPath,
    InnerProgram,
    Level,
    Operand,
    Takes,
    Values,
    Vocabulary,
)
from argvfuzz.syntax.grammar.case_files import corpora_beside
from argvfuzz.syntax.grammar.examples import (
    is_refused,
    matching,
    nearly_matching,
    patterns,
    taken_by,
)
from argvfuzz.syntax.grammar.scripts import fragments, varied_scripts
from toolgrammar import Grammar, GrammarError
from toolgrammar.corpus import load_corpus
from toolgrammar.schema import Inner, Mode, Option, Schema, Separator, Slot, Usage

_TAKES = {
    Mode.NONE: Takes.NOTHING,
    Mode.COUNT: Takes.NOTHING,
    Mode.BOOLEAN: Takes.MAYBE_NEXT,
    Mode.BOOLEAN_ATTACHED: Takes.ATTACHED,
    Mode.REQUIRED: Takes.VALUE,
    Mode.OPTIONAL: Takes.ATTACHED,
    Mode.OPTIONAL_NEXT: Takes.MAYBE_NEXT,
    Mode.MANY: Takes.MANY,
    Mode.UNTIL: Takes.UNTIL,
}
_ORDINARY = ("a", "b", "main", "dir/file")
_PATHS = (".", "./a", "dir/file", "/b", "../a", ".a")
_NUMBERS = ("0", "5", "10", "007")
_NOT_NUMBERS = ("", "-5", "+5", "5x", "1.5", "1_0", "\u0665", "\u00b2", "5\n", "9" * 25)
_NOT_BOOLEANS = (
    *(form for word in NEAR_BOOLEANS for form in (word, word.upper(), word.title())),
    "",
    "tru",
    "truee",
    "true\n",
    " true",
    "fal\u017fe",
    "ye\u017f",
    "2",
    "00",
    "none",
)
_TOOLCHAINS = ("stable", "1.70"), ("", "+", "a/b", "a\\b", "/", "..", "-x")
# A wrapper loads this much of the other grammars for each inner command that it writes, which
# keeps loading to about a tenth of the run while it lasts.
_BYTES_A_LINE = 25
_BYTES_A_NATIVE_LINE = 1


def vocabulary(grammar: Grammar, corpora: Iterable[str] = ()) -> Vocabulary:
    """The grammar's words, with its golden corpus and any other `corpora` as seeds."""
    found = schema_vocabulary(grammar.schema)
    seeds = _seeds([*corpora_beside(grammar.path), *map(Path, corpora)], grammar.program)
    programs = grammar.inner_programs() if is_wrapper(grammar.schema) else []
    return replace(found, seeds=seeds, inner=tuple(_inner(grammar, it) for it in programs))


def is_wrapper(schema: Schema) -> bool:
    fields: list[Option | Slot] = [it for usage in schema.actions for it in usage.slots]
    fields += [it for usage in schema.actions for it in usage.table.options]
    return any(field.command is not Inner.NONE for field in fields)


def _inner(grammar: Grammar, program: str) -> InnerProgram:
    def load() -> Vocabulary | None:
        inner = grammar.inner(program)
        return None if inner is None else schema_vocabulary(inner.schema)

    size = os.path.getsize(grammar.programs.file(program))
    return InnerProgram(
        load, size // (_BYTES_A_NATIVE_LINE if compiled.active() else _BYTES_A_LINE)
    )


def schema_vocabulary(schema: Schema) -> Vocabulary:
    tables = [schema.globals, *(usage.table for usage in schema.actions)]
    options = [option for table in tables for option in table.options]
    other = [flag for table in tables for flag in table.unmodeled]
    other += [word for option in options for end in option.until for word in end]
    other += [word for usage in schema.actions for it in usage.spellings for word in it]
    if any(is_boolean(option) for option in options):
        other += NEAR_BOOLEANS
    slots = [slot for usage in schema.actions for slot in usage.slots]
    languages = [it.rules.script for it in options] + [it.rules.script for it in slots]
    pieces = [piece for it in languages if it is not None for piece in fragments(it)]
    shared = {it.name: _option(it, it) for it in schema.globals.options}
    return Vocabulary(
        schema.program,
        tuple(_command(schema, usage, shared) for usage in schema.actions),
        words=tuple(dict.fromkeys([schema.program, *other])),
        single_dash=schema.single_dash,
        dashless=schema.dashless,
        constants=tuple(dict.fromkeys(pieces)),
    )


def _command(schema: Schema, usage: Usage, shared: dict[str, words.Option]) -> CommandPath:
    """`shared` has the global options, which most actions take as they are."""
    layout = ActionLayout(schema, usage)
    own = {option.name: option for option in usage.table.options}

    def described(options: Iterable[Option]) -> tuple[words.Option, ...]:
        return tuple(
            _option(it, own[it.name]) if it.name in own else shared[it.name] for it in options
        )

    levels: list[Level] = []
    if usage.selector is not None:
        levels.append(Level(operands=(_selector(usage.selector),)))
    if usage.takes_globals and schema.globals.options and usage.spellings != ((),):
        leading = described(schema.globals.options)
        levels.append(Level(options=leading, abbreviations=schema.globals.abbreviations))
    levels.append(
        Level(
            usage.spellings,
            described(layout.tail.options),
            tuple(_operand(slot, usage) for slot in usage.slots),
            options_first=usage.options_first or layout.has_rest or usage.verbatim,
            abbreviations=usage.table.abbreviations,
        )
    )
    return CommandPath(tuple(levels), weight=1 + min(len(layout.tail.options) // 8, 4))


def _option(option: Option, field: Option) -> words.Option:
    """`field` has the rules: it is the option, or else an action's own that overrides it."""
    # What has rules is worth more tries, since its faults need the right value or company too.
    rules = field.rules
    ruled = any(it.adds or it.removes or it.unmodeled for it in rules.entries)
    if is_boolean(option):
        values = Values(BOOLEANS, _NOT_BOOLEANS, closed=True)
    elif option.numeric:
        values = _values(option, _NUMBERS, _NOT_NUMBERS)
    else:
        values = _values(field)
    return words.Option(
        option.flags,
        _TAKES[option.mode],
        values,
        count=option.arity,
        terminators=option.until,
        negations=option.negations,
        numeric=option.numeric,
        weight=1
        + ruled
        + 2 * bool(patterns(option) or rules.script)
        + (option.command is not Inner.NONE),
        once=option.mode not in (Mode.NONE, Mode.COUNT) and not option.repeated,
        masks=any(it.removes for it in rules.entries),
    )


def _operand(slot: Slot, usage: Usage) -> Operand:
    guarded = usage.bare and not usage.any_operand and slot is usage.slots[0]
    return Operand(
        _values(slot, _PATHS, ("a", "a.", "a\\b", "~")) if guarded else _values(slot),
        least=int(slot.required),
        most=None if slot.variadic else 1,
        late=slot.right and usage.separator is Separator.HARD,
    )


def _selector(slot: Slot) -> Operand:
    return Operand(_values(slot, *_TOOLCHAINS), least=0, prefix="+")


@cache  # Many actions have the same option.
def _values(
    field: Option | Slot, usual: tuple[str, ...] = (), edge: tuple[str, ...] = ()
) -> Values:
    every = patterns(field)
    good = [word for pattern in every for word in matching(pattern)]
    near = [word for pattern in every for word in nearly_matching(pattern)]
    edge = (*dict.fromkeys([*good, *near]), *edge)
    if good:
        # To the parser a near miss is a value like any other, so it is drawn as readily.
        good = [*good * (1 + len(near) // (2 * len(good))), *near, *(usual or _ORDINARY)]
    refused = {it for it in set(good) if is_refused(field, it)}
    good = [it for it in good if it not in refused]
    if field.rules.script is not None:
        readable, unreadable = varied_scripts(field.rules.script)
        good, edge = [*good, *readable], (*edge, *unreadable)
    return Values(
        tuple(taken_by(field, good)) or usual, edge, command=field.command is not Inner.NONE
    )


def _seeds(paths: Iterable[Path], program: str) -> tuple[tuple[str, ...], ...]:
    lines: list[tuple[str, ...]] = []
    for path in dict.fromkeys(path.resolve() for path in paths if path.is_file()):
        try:
            cases = load_corpus(path).cases
        except GrammarError as error:
            raise UserError(str(error)) from None
        lines += [tuple(case.argv[1:]) for case in cases if case.argv[0] == program]
    return tuple(dict.fromkeys(lines))
