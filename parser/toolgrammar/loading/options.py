"""A table of options: the `global` mapping's, or one action's."""

from collections.abc import Collection

from toolgrammar.errors import quoted
from toolgrammar.loading.entries import (
    COMMANDS,
    RULE_KEYS,
    TRACE_KEYS,
    Context,
    has_pattern,
    other_names,
    read_rules,
)
from toolgrammar.loading.names import check_identifier, read_flags
from toolgrammar.loading.section import Section
from toolgrammar.loading.syntax import Syntax, implied_negations
from toolgrammar.schema import SWITCHES, Inner, Mode, Option, Table

MAX_ARITY = 16

_KEYS = ("flag", "value", "repeated", "anywhere", "overrides", *RULE_KEYS)
_NEWER_KEYS = {
    **dict.fromkeys(
        ("negation", "last_wins", "cancels", "numeric", "arity", "until", "command"), 2
    ),
    **dict.fromkeys(("dashed", "script"), 3),
}
_MODES = {mode.value: mode for mode in Mode}
_NEWER_MODES = {Mode.COUNT, Mode.BOOLEAN_ATTACHED, Mode.UNTIL}
_NUMERIC_MODES = {Mode.REQUIRED, Mode.OPTIONAL, Mode.OPTIONAL_NEXT}


class Declared:
    """A table as it is written, before negations are implied."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.options: dict[str, Option] = {}
        self.sections: dict[str, Section] = {}
        self.owners: dict[str, Option] = {}  # By flag and written negation.
        self.unmodeled: tuple[str, ...] = ()

    def resolve(self, taken: Collection[str] = ()) -> Table:
        """The table with its implied negations, other than those flags that are `taken`."""
        syntax = self.syntax
        options = list(self.options.values())
        unmodeled = self.unmodeled
        if syntax.negation != "none":
            used = {*self.owners, *unmodeled, *taken}
            for index, option in enumerate(options):
                negatable = syntax.negation == "all" or option.mode in SWITCHES
                if negatable and "negation" not in self.sections[option.name]:
                    negations = implied_negations(option.flags, used)
                    options[index] = option._replace(negations=negations)
            unmodeled += implied_negations(unmodeled, used)
        return Table(
            tuple(options),
            unmodeled,
            syntax.abbreviations,
            syntax.short_equals,
            syntax.attached,
            syntax.clusters,
        )


def read_table(
    parent: Section, listing: Section, syntax: Syntax, fields: Collection[str], context: Context
) -> Declared:
    """The options in `listing`, and the unmodeled flags of its `parent`."""
    table = Declared(syntax)
    for name in listing.nodes:
        check_identifier(listing, name, name)
        section = table.sections[name] = listing.section(name)
        option = table.options[name] = _option(section, name, listing, syntax, fields, context)
        _check_values(section, option, context)
        for key, flags in [("flag", option.flags), ("negation", option.negations)]:
            for flag in flags:
                if flag in table.owners:
                    owner = table.owners[flag].name
                    section.error(f"has {quoted(flag)}, which {owner} has already.", key, flag)
                table.owners.setdefault(flag, option)
    table.unmodeled = tuple(dict.fromkeys(read_flags(parent, "unmodeled", context.single_dash)))
    for flag in table.unmodeled:
        if flag in table.owners:
            owner = table.owners[flag].name
            parent.error(f"has {quoted(flag)}, which is a flag of {owner}.", "unmodeled", flag)
    return table


def check_one_numeric(table: Declared, inherited: list[Option]) -> None:
    numeric = [option.name for option in inherited if option.numeric]
    for option in table.options.values():
        if option.numeric:
            if numeric:
                section = table.sections[option.name]
                section.error(f"is set on {numeric[0]} as well, in the same scope.", "numeric")
            numeric.append(option.name)


def _option(
    section: Section,
    name: str,
    listing: Section,
    syntax: Syntax,
    fields: Collection[str],
    context: Context,
) -> Option:
    section.allow(_KEYS, _NEWER_KEYS | TRACE_KEYS, context.format)
    section.require("flag")
    if "flag" in section and section.nodes["flag"].value == []:
        section.error("needs at least one flag.", "flag")
    return Option(
        name=name,
        flags=read_flags(section, "flag", context.single_dash),
        mode=section.choice("value", _MODES, Mode.NONE),
        repeated=section.boolean("repeated"),
        anywhere=section.boolean("anywhere"),
        overrides=section.boolean("overrides"),
        rules=read_rules(section, name, fields, context),
        negations=read_flags(section, "negation", context.single_dash),
        last_wins=section.boolean("last_wins", syntax.last_wins),
        cancels=other_names(section, "cancels", name, listing.nodes, "an option of this table"),
        numeric=section.boolean("numeric"),
        arity=section.integer("arity", 1, MAX_ARITY) or 1,
        until=tuple(tuple(terminator.split()) for terminator in section.strs("until")),
        command=section.choice("command", COMMANDS, Inner.NONE),
        dashed=section.boolean("dashed", syntax.dashed),
    )


def _check_values(section: Section, option: Option, context: Context) -> None:
    """The keys that go only with some values of `value`."""
    mode = option.mode
    if "value" in section and section.nodes["value"].value != mode.value:
        return  # The mode is in error, so these would be false alarms.
    if context.format < 2 and mode in _NEWER_MODES:
        section.error(f'is "{mode.value}", which needs format 2.', "value")
        return
    if mode in SWITCHES:
        _check_switch(section, option)
    if option.arity > 1 and mode is not Mode.REQUIRED:
        section.error("needs value: required.", "arity")
    if option.numeric and (mode not in _NUMERIC_MODES or option.arity > 1):
        section.error("needs one value: required, optional or optional-next.", "numeric")
    if mode is not Mode.UNTIL:
        for key in ("until", "command"):
            if key in section:
                section.error("needs value: until.", key)
    elif not option.until or not all(option.until):
        section.error("needs terminators, each of one or more words.", "until")


def _check_switch(section: Section, option: Option) -> None:
    own, *when = option.rules.entries
    misplaced = {
        "repeated": option.repeated,
        "case": "case" in section,
        "dashed": "dashed" in section,
        "script": "script" in section,
        "like": own.like,
        "not_like": own.not_like,
        "when": any(has_pattern(entry) for entry in when),
    }
    for key, present in misplaced.items():
        if present:
            section.error("needs an option that takes a value, and this is a switch.", key)
