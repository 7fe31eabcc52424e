"""One action of the `shell` mapping, and how it fits with the global options."""

from collections import Counter

from toolgrammar.errors import quoted
from toolgrammar.loading.entries import TRACE_KEYS, Context, read_traces
from toolgrammar.loading.names import is_command_word, is_reserved_field
from toolgrammar.loading.operands import read_operands
from toolgrammar.loading.options import Declared, check_one_numeric, read_table
from toolgrammar.loading.section import Section
from toolgrammar.loading.syntax import Syntax, read_syntax
from toolgrammar.loading.usage import MAX_SPELLING, UsageError, UsageLine, parse_usage
from toolgrammar.schema import Option, Separator, Usage

_KEYS = ("usage", "aliases", "adds", "options_first", "options", "operands")
_NEWER_KEYS = {"syntax": 2, "unmodeled": 2, "any_operand": 2, "verbatim": 3, **TRACE_KEYS}


def read_action(
    section: Section, name: str, shared: Declared, syntax: Syntax, context: Context
) -> Usage | None:
    """None if the usage line is in error; the action's other keys are checked all the same."""
    section.allow(_KEYS, _NEWER_KEYS, context.format)
    section.require("usage")
    line = _usage_line(section, context)
    listing, operands = section.section("options"), section.section("operands")
    options = dict.fromkeys(listing.nodes)
    if line is None or line.takes_globals:
        options |= dict.fromkeys(shared.options)
    fields = options | dict.fromkeys(_slot_names(line) if line else operands.nodes)

    syntax = read_syntax(section.section("syntax"), syntax, context.format)
    table = read_table(section, listing, syntax, fields, context)
    slots = read_operands(operands, line, options, fields, syntax.dashed, context)
    aliases = _aliases(section)
    adds = context.effect_names(section, "adds")
    options_first, any_operand = section.boolean("options_first"), section.boolean("any_operand")
    verbatim = section.boolean("verbatim")
    traces = read_traces(section, fields, context)
    if line is None:
        return None

    visible = [
        option
        for option in shared.options.values()
        if line.takes_globals and (option.anywhere or not line.words)
    ]
    if table.options and not line.takes_options:
        section.error("lacks [options], but the action declares options.", "usage")
    if options_first:
        _check_options_first(section, line, visible)
    if verbatim and (table.options or visible or line.separator is not Separator.NONE):
        section.error('can\'t go with options in the tail, or a "--" in the usage.', "verbatim")
    inherited = [option for option in visible if option.name not in table.options]
    _check_field_names(section, line, table, shared)
    _check_options(line, table, shared, inherited)
    return Usage(
        name=name,
        spellings=(tuple(line.words), *aliases),
        table=table.resolve([flag for each in inherited for flag in each.flags + each.negations]),
        takes_globals=line.takes_globals,
        selector=slots[line.selector] if line.selector else None,
        slots=tuple(slots[slot.name] for slot in line.slots),
        separator=line.separator,
        options_first=options_first,
        adds=adds,
        any_operand=any_operand,
        verbatim=verbatim,
        traces=traces,
    )


def _usage_line(section: Section, context: Context) -> UsageLine | None:
    text = section.string("usage")
    try:
        return None if text is None else parse_usage(text, context.program)
    except UsageError as error:
        section.error(str(error), "usage")
        return None


def _slot_names(line: UsageLine) -> list[str]:
    return [slot.name for slot in line.slots] + ([line.selector] if line.selector else [])


def _aliases(section: Section) -> list[tuple[str, ...]]:
    spellings = []
    for alias in section.strings("aliases"):
        words = tuple(alias.split())
        if len(words) > MAX_SPELLING:
            section.error(f"has more words than the limit of {MAX_SPELLING}.", "aliases", alias)
        elif words and all(map(is_command_word, words)):
            spellings.append(words)
        else:
            section.error(f"has {quoted(alias)}, which is not command words.", "aliases", alias)
    return spellings


def _check_options_first(section: Section, line: UsageLine, visible: list[Option]) -> None:
    if line.separator is not Separator.NONE:
        section.error('can\'t go with a "--" in the usage.', "options_first")
    if anywhere := [option.name for option in visible if option.anywhere]:
        message = f"can't go with [global options], since {anywhere[0]} is an anywhere option."
        section.error(message, "options_first")


def _check_field_names(
    section: Section, line: UsageLine, table: Declared, shared: Declared
) -> None:
    inherited = shared.options if line.takes_globals else {}
    for name in inherited:
        if is_reserved_field(name):
            shared.sections[name].error("has a name that is reserved for fields.")
    for name, option in table.options.items():
        if is_reserved_field(name):
            table.sections[name].error("has a name that is reserved for fields.")
        if name in inherited and not option.overrides:
            table.sections[name].error("has the name of a global option, and no overrides.")
    for name, count in Counter(_slot_names(line)).items():
        if is_reserved_field(name):
            section.error(f"has <{name}>, a name that is reserved for fields.", "usage")
        if count > 1 or name in table.options or name in inherited:
            section.error(f"has <{name}>, the name of another slot or option.", "usage")


def _check_options(
    line: UsageLine, table: Declared, shared: Declared, inherited: list[Option]
) -> None:
    check_one_numeric(table, inherited)
    in_scope = {option.name for option in inherited}
    for name, option in table.options.items():
        section = table.sections[name]
        if option.anywhere:
            section.error("is for global options only.", "anywhere")
        if option.overrides:
            _check_override(section, option, shared.options.get(name), line)
            continue
        for key, flags in [("flag", option.flags), ("negation", option.negations)]:
            for flag in flags:
                owner = shared.owners.get(flag)
                if owner is not None and owner.name in in_scope:
                    message = (
                        f"has {quoted(flag)}, as has global.options.{owner.name}, in scope here."
                    )
                    section.error(message, key, flag)


def _check_override(
    section: Section, option: Option, original: Option | None, line: UsageLine
) -> None:
    if not line.takes_globals:
        section.error("needs [global options] in the usage.", "overrides")
    elif original is None or not original.anywhere:
        section.error(f"needs an anywhere global option named {option.name}.", "overrides")
    else:
        theirs = _shape(original)
        if different := [key for key, value in _shape(option).items() if value != theirs[key]]:
            section.error(
                f"needs the same {', '.join(different)} as the global option.", "overrides"
            )


def _shape(option: Option) -> dict[str, object]:
    """The keys that decide how words are read before the action is known."""
    return {
        "flag": set(option.flags),
        "negation": set(option.negations),
        "value": option.mode,
        "repeated": option.repeated,
        "arity": option.arity,
        "until": set(option.until),
    }
