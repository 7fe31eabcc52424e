"""`argvfuzz parse`: how a grammar reads one command line."""

import json
from collections.abc import Iterator

import click

import toolgrammar
from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.inputs.quoting import printable, shell_line
from toolgrammar import Action, Grammar, Unmodeled
from toolgrammar.library import bundled_names
from toolgrammar.reading import Value


@click.command("parse", context_settings={"allow_interspersed_args": False})
@click.option(
    "--grammar",
    "source",
    metavar="GRAMMAR",
    help="A grammar file, or a bundled grammar's name. Default: the bundled grammar of PROGRAM.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the reading as JSON.")
@click.argument("program")
@click.argument("words", nargs=-1, metavar="[WORD]...")
def command(source: str | None, as_json: bool, program: str, words: tuple[str, ...]) -> None:
    """Show how a grammar reads one command line. Nothing is run.

    Example: argvfuzz parse -- git push -uf origin main
    """
    reading = _grammar(source, program).parse(words)
    if as_json:
        click.echo(json.dumps(reading.as_dict()))
    elif isinstance(reading, Unmodeled):
        click.echo(printable("\n".join(_unmodeled_lines(reading, [program, *words]))))
    else:
        click.echo(printable("\n".join(_action_lines(reading))))


def _grammar(source: str | None, program: str) -> Grammar:
    if source is None and program not in (names := bundled_names()):
        hint = did_you_mean(program, names) or f" Bundled: {', '.join(names)}."
        if " " in program:
            hint = " Give the command line as separate words, without quotes around it."
        raise UserError(
            f"No bundled grammar reads {shell_line([program])}.{hint} For another, give --grammar."
        )
    grammar = toolgrammar.load(program if source is None else source)
    if program != grammar.program:
        raise UserError(
            f"{grammar.path} reads {grammar.program}, but the line begins with "
            f"{shell_line([program])}. Begin it with the program's name."
        )
    return grammar


def _unmodeled_lines(reading: Unmodeled, argv: list[str]) -> Iterator[str]:
    yield f"unmodeled: {reading.reason}"
    if reading.index is not None:
        at = reading.index + 1
        yield f"  {shell_line(argv)}"
        yield f"  {' ' * len(shell_line(argv[:at]))} {'^' * len(shell_line([argv[at]]))}"


def _action_lines(reading: Action) -> Iterator[str]:
    yield f"action: {reading.action}"
    yield "fields:" if reading.fields else "fields: none"
    for name, value in sorted(reading.fields.items()):
        yield f"  {name}: {_shown(value)}"
    yield f"effects: {', '.join(sorted(reading.effects)) or 'none'}"
    if not reading.complete:
        yield "complete: false (an inner command gets words that the line does not show)"
    for program, inner in reading.commands:
        yield f"command: {program}"
        yield from (f"  {line}" for line in _action_lines(inner))


def _shown(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{shell_line(value)}]"
    return shell_line([value]) if isinstance(value, str) else json.dumps(value)
