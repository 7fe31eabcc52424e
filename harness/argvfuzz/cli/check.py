"""`argvfuzz check`: every error in grammars, and how they differ from the installed tools."""

import sys

import click

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.inputs.quoting import counted, printable
from toolgrammar import Grammar, GrammarError


@click.command("check")
@click.argument("sources", nargs=-1, required=True, metavar="GRAMMAR...")
@click.option("--installed", is_flag=True, help="Also compare the flags with the installed tool's.")
def command(sources: tuple[str, ...], installed: bool) -> None:
    """Report every error in grammars, which are files or bundled names.

    Exit status: 0 nothing wrong, 1 a grammar differs from the installed tool, 2 a grammar has
    errors or could not be checked.
    """
    sys.exit(max(_check(source, installed) for source in sources))


def _check(source: str, installed: bool) -> int:
    try:
        grammar = toolgrammar.load(source)
        click.echo(printable(f"{source}: ok, {_summary(grammar)}"))
        if hint := any_operand_hint(grammar):
            click.echo(f"  {hint}")
        return _compare(source, grammar) if installed else 0
    except (GrammarError, UserError) as error:
        click.echo(printable(str(error)), err=True)
        return 2


def any_operand_hint(grammar: Grammar) -> str | None:
    """For a tool without subcommands, whose plain operands the bare guard would refuse."""
    action, *others = grammar.schema.actions or [None]
    if others or action is None or action.any_operand or not action.slots or any(action.spellings):
        return None
    return (
        'A first operand such as "a" is Unmodeled, as it might be a subcommand. If the tool has'
        " none, give the action any_operand: true, which needs format 2 or later."
    )


def _summary(grammar: Grammar) -> str:
    schema = grammar.schema
    tables = [schema.globals, *(action.table for action in schema.actions)]
    options = sum(len(table.options) for table in tables)
    actions = counted(len(schema.actions), "action")
    return f"format {schema.format}, {actions}, {counted(options, 'option')}"


def _compare(source: str, grammar: Grammar) -> int:
    from argvfuzz.toolhelp.comparison import compare

    comparison = compare(grammar)
    count = len(comparison.differences)
    lines = [f"{source}: {counted(count, 'difference')} from {comparison.tool}"]
    lines += [f"  {difference}" for difference in comparison.differences]
    lines += [f"  not checked: {part}" for part in comparison.unchecked]
    click.echo(printable("\n".join(lines)))
    return 1 if count else 0
