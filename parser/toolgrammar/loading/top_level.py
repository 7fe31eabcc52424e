"""A grammar file's top level, and the rules that span its actions."""

from collections.abc import Collection

from toolgrammar.errors import quoted
from toolgrammar.loading.actions import read_action
from toolgrammar.loading.document import Document
from toolgrammar.loading.entries import Context
from toolgrammar.loading.names import check_identifier
from toolgrammar.loading.node import Node
from toolgrammar.loading.options import Declared, check_one_numeric, read_table
from toolgrammar.loading.section import Section
from toolgrammar.loading.syntax import Syntax, read_syntax
from toolgrammar.schema import STDIN, Inner, Schema, Usage

NEWEST_FORMAT = 4
MAX_EFFECTS = 1000
MAX_INHERITED = 1_000_000  # Actions times the size of `global`, which each gets a copy of.

_KEYS = ("format", "version", "name", "program", "effects", "global", "shell")
_NEWER_KEYS = {"describes": 2, "syntax": 2, "state": 4, "reads": 4, "versions": 4}


def read_schema(path: str, root: Node | None = None, only: Collection[str] | None = None) -> Schema:
    """Raises GrammarError with every problem in the file.

    For an excerpt, `root` stands in for the file's contents, and `only` names the actions to read.
    """
    document = Document(path, root)
    top = Section(document, document.root)
    top.require("format")
    format = top.integer("format", 1, NEWEST_FORMAT)
    if format is None:
        document.raise_problems()  # Nothing else can be judged without knowing the format.
    schema = _schema(top, format or NEWEST_FORMAT, only)
    document.raise_problems()
    return schema


def _schema(top: Section, format: int, only: Collection[str] | None) -> Schema:
    top.allow(_KEYS, _NEWER_KEYS, format)
    top.require("version", "name", "program")
    name = top.string("name")
    if name is not None:
        check_identifier(top, "name", name)
    effects = _effects(top.section("effects"))
    settings = top.section("syntax")
    syntax = read_syntax(settings, None, format)
    state = _state(top.section("state"))
    context = Context(format, _program(top), effects, settings.boolean("single_dash"), state)
    shell = top.section("shell")
    shared = _global_options(top.section("global"), syntax, context._replace(actions=shell.nodes))
    actions = _actions(shell, shared, syntax, context, only)

    sole_bare = len(shell.nodes) == 1 and all(action.bare for action in actions)
    dashless = settings.boolean("dashless")
    if dashless and (context.single_dash or not sole_bare):
        settings.error(
            "needs a grammar whose only action is bare, without single_dash.", "dashless"
        )
    for action in actions:
        if action.any_operand and not sole_bare:
            message = "needs a bare action that is the grammar's only one."
            shell.section(action.name).error(message, "any_operand")
    return Schema(
        format=format,
        version=top.integer("version", 1, 2**32 - 1) or 1,
        name=name or "",
        program=context.program or "",
        effects=effects,
        globals=shared.resolve(),
        actions=tuple(actions),
        describes=top.string("describes") or "",
        single_dash=context.single_dash,
        dashless=dashless,
        state=tuple(state.items()),
        reads=context.state_names(top, "reads"),
        versions=top.boolean("versions"),
    )


def _program(top: Section) -> str | None:
    program = top.string("program")
    if program is not None and ("/" in program or program.split() != [program]):
        top.error(f'is {quoted(program)}, but must be one word without "/".', "program")
        return None
    return program


def _effects(listing: Section) -> dict[str, str]:
    if len(listing.nodes) > MAX_EFFECTS:
        listing.error(f"has more names than the limit of {MAX_EFFECTS:,}.")
    for name in listing.nodes:
        check_identifier(listing, name, name)
    return {name: listing.string(name) or "" for name in listing.nodes}


def _state(listing: Section) -> dict[str, tuple[str, ...]]:
    for name in listing.nodes:
        check_identifier(listing, name, name)
    if STDIN in listing:
        listing.error("is built in, and can't be declared.", STDIN)
    return {name: listing.strs(name) for name in listing.nodes}


def _global_options(section: Section, syntax: Syntax, context: Context) -> Declared:
    section.allow(("options",), {"syntax": 2, "unmodeled": 2}, context.format)
    listing = section.section("options")
    syntax = read_syntax(section.section("syntax"), syntax, context.format)
    table = read_table(section, listing, syntax, listing.nodes, context)
    check_one_numeric(table, [])
    for name, option in table.options.items():
        if option.overrides:
            table.sections[name].error("is for an action's options only.", "overrides")
        if option.command is not Inner.NONE:
            table.sections[name].error("is for an action's options only.", "command")
    return table


def _actions(
    shell: Section, shared: Declared, syntax: Syntax, context: Context, only: Collection[str] | None
) -> list[Usage]:
    size = len(shared.owners) + len(shared.unmodeled) + len(shared.options)
    if len(shell.nodes) * size > MAX_INHERITED:
        shell.error(
            f"has actions times global options and flags past the limit of {MAX_INHERITED:,}."
        )
        shell.document.raise_problems()
    actions = []
    for name in shell.nodes if only is None else only:
        check_identifier(shell, name, name)
        if name == "unmodeled":
            shell.error("can't be an action: the name is that of lines without one.", name)
        if action := read_action(shell.section(name), name, shared, syntax, context):
            actions.append(action)
    _check_spellings(shell, actions)
    return actions


def _check_spellings(shell: Section, actions: list[Usage]) -> None:
    has_selector = any(action.selector for action in actions)
    owners: dict[tuple[str, ...], str] = {}
    for action in actions:
        section = shell.section(action.name)
        for index, spelling in enumerate(action.spellings):
            key, text = "aliases" if index else "usage", " ".join(spelling)
            if spelling in owners:
                what = f"spells {quoted(text)}" if spelling else "has no command word"
                section.error(f"{what}, like shell.{owners[spelling]}.", key, text)
            owners.setdefault(spelling, action.name)
            if has_selector and text.startswith("+"):
                section.error(f"spells {quoted(text)}, which is read as a toolchain.", key, text)
