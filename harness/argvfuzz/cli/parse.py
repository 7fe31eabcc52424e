"""`argvfuzz parse`: how a command line or a shell string is read."""

import json
from collections.abc import Iterator

import click

import toolgrammar
from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.inputs.quoting import printable, shell_line
from toolgrammar import Action, Grammar, Script, Unmodeled
from toolgrammar.grammar import Programs
from toolgrammar.library import bundled_names
from toolgrammar.reader import program_name
from toolgrammar.reading import Value
from toolgrammar.schema import Inner, Option, Slot

_CONTEXT = 60  # Characters on each side of a place in a shell string.


@click.command("parse", context_settings={"allow_interspersed_args": False})
@click.option(
    "--grammar",
    "sources",
    metavar="GRAMMAR",
    multiple=True,
    help="A grammar file, or a bundled grammar's name. It comes before the bundled grammars.",
)
@click.option("--shell", "text", metavar="TEXT", help="Read this shell string instead of words.")
@click.option("--json", "as_json", is_flag=True, help="Print the reading as JSON.")
@click.argument("argv", nargs=-1, metavar="[PROGRAM [WORD]...]")
def command(
    sources: tuple[str, ...], text: str | None, as_json: bool, argv: tuple[str, ...]
) -> None:
    """Show how a command line or a shell string is read. Nothing is run.

    \b
    Examples: argvfuzz parse -- git push -uf origin main
              argvfuzz parse --shell 'cd app && git push -f 2>log'
    """
    if text is not None and argv:
        raise click.UsageError("--shell takes the whole line as one word. Put quotes around it.")
    if text is None and not argv:
        raise click.UsageError("Give a command line, or a shell string with --shell.")
    grammars = [toolgrammar.load(source) for source in sources]
    reading = _parse(argv, grammars) if text is None else toolgrammar.read(text, grammars)
    if as_json:
        click.echo(json.dumps(reading.as_dict()))
        return
    if isinstance(reading, Unmodeled):
        place = _word_place(reading, argv) if text is None else _text_place(reading, text)
        lines = [f"unmodeled: {reading.reason}", *place]
        if reading.effects:
            lines.append(f"effects of what was read: {', '.join(sorted(reading.effects))}")
    else:
        lines = [*(_action_lines(reading) if isinstance(reading, Action) else _summary(reading))]
    click.echo(printable("\n".join(lines)))


def _parse(argv: tuple[str, ...], grammars: list[Grammar]) -> Action | Unmodeled:
    program = program_name(argv[0])
    if grammars and not any(_can_read(grammar, program) for grammar in grammars):
        raise UserError(
            f"{grammars[0].path} reads {grammars[0].program}, but the line begins with "
            f"{shell_line([program])}. Begin it with the program's name."
        )
    if not grammars and Programs().grammar(program) is None:
        names = bundled_names()
        hint = did_you_mean(program, names) or f" Bundled: {', '.join(names)}."
        if " " in program:
            hint = " Give the command line as separate words, or as one string to --shell."
        raise UserError(
            f"No bundled grammar reads {shell_line([program])}.{hint} For another, give --grammar."
        )
    return toolgrammar.parse(argv, grammars)


def _can_read(grammar: Grammar, program: str) -> bool:
    """Whether the program is the grammar's own, or a wrapper that can start that."""
    if program == grammar.program:
        return True
    other = grammar.inner(program)
    return other is not None and any(
        field.command is not Inner.NONE
        for usage in other.schema.actions
        for field in list[Option | Slot]([*usage.table.options, *usage.slots])
    )


def _word_place(reading: Unmodeled, argv: tuple[str, ...]) -> Iterator[str]:
    if reading.index is not None:
        at = reading.index + 1
        yield f"  {shell_line(argv)}"
        yield f"  {' ' * len(shell_line(argv[:at]))} {'^' * len(shell_line([argv[at]]))}"


def _text_place(reading: Unmodeled, text: str) -> Iterator[str]:
    """The line that holds the place, or the part of it around the place."""
    at = reading.index or 0
    before = text[:at].rpartition("\n")[2][-_CONTEXT:].replace("\t", " ")
    after = text[at:].partition("\n")[0][:_CONTEXT].replace("\t", " ")
    number = text.count("\n", 0, at) + 1
    label = f"line {number}: " if "\n" in text else ""
    yield f"  {label}{before}{after}"
    yield f"  {' ' * len(label + printable(before))}^"


def _summary(reading: Action | Script) -> Iterator[str]:
    yield f"effects: {', '.join(sorted(reading.effects)) or 'none'}"
    if isinstance(reading, Script) and reading.writes:
        yield f"writes: {shell_line(reading.writes)}"
    if not reading.complete:
        yield "complete: false (a command gets more than its own words show)"
    for program, inner in reading.commands:
        yield f"command: {shell_line([program])}"
        yield from (f"  {line}" for line in _action_lines(inner))


def _action_lines(reading: Action) -> Iterator[str]:
    yield f"action: {reading.action}"
    yield "fields:" if reading.fields else "fields: none"
    for name, value in sorted(reading.fields.items()):
        yield f"  {name}: {_shown(value)}"
    yield from _summary(reading)


def _shown(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{shell_line(value)}]"
    return shell_line([value]) if isinstance(value, str) else json.dumps(value)
