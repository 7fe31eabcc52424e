"""`argvfuzz record`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from argvfuzz.cli.options import json_option, module_option, project_option, target_options
from argvfuzz.cli.showing import shown_path
from argvfuzz.cli.streams import echo_aside
from argvfuzz.inputs.input import LONGEST_INPUT
from argvfuzz.inputs.quoting import counted, first_few, printable
from argvfuzz.recording.session import Recording, record
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec

_MOST_NAMED = 5
_TESTS = "argvfuzz.tests"


class _WithCommand(click.Command):
    """All after the first `--` is the user's command, whatever it looks like."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_TESTS] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])


@click.command("record", cls=_WithCommand)
@click.argument("words", nargs=-1, metavar="PROGRAM -- COMMAND...")
@module_option
@project_option("Holds the working corpus.")
@target_options
@json_option
def command(
    words: tuple[str, ...], modules: list[str], options: Spec, project: Path, as_json: bool
) -> None:
    """Run your tests, and keep each call of a program as an input for later runs.

    PROGRAM is a Python program or an executable, named as for `run`. COMMAND runs as you typed it,
    outside the sandbox, and its exit status is passed on.
    """
    tests, programs = click.get_current_context().meta[_TESTS], [*words, *modules]
    if len(programs) != 1 or not tests:
        raise click.UsageError("Give one PROGRAM, then -- and the command that runs its tests.")
    spec = resolve(programs[0], options)
    recording = record(
        spec, project, tests, sys.__stderr__.fileno() if as_json and sys.__stderr__ else None
    )
    error = None if recording.calls else _why_nothing(spec)
    echo_aside(printable(error or "\n".join(_lines(recording, spec))))
    if as_json:
        result = {
            "target": spec.name,
            "status": recording.status,
            "calls": recording.calls,
            "inputs": len(recording.inputs),
            "new": recording.new,
            "too_large": recording.too_large,
            "private_files": recording.private,
            "corpus": shown_path(recording.corpus),
        }
        click.echo(json.dumps(result | ({"error": error} if error else {}), indent=2))
    sys.exit(recording.status or (2 if error else 0))


def _lines(recording: Recording, spec: Spec) -> Iterator[str]:
    calls, inputs = counted(recording.calls, "call"), counted(len(recording.inputs), "input")
    place = shown_path(recording.corpus)
    yield f"Recorded {calls} of {spec.name}: {inputs} in {place}, {recording.new:,} new."
    if recording.too_large:
        calls = counted(recording.too_large, "call")
        yield f"  Left out: {calls} with more than {LONGEST_INPUT >> 10} KiB of files and stdin."
    if names := list(recording.private):
        yield f"  Left out as private: {first_few(names, _MOST_NAMED)}."
    yield "  The next argvfuzz run starts from them."


def _why_nothing(spec: Spec) -> str:
    hint = " If it sets PYTHONPATH, have it keep the old value." * bool(spec.kind.python_code)
    return f"Nothing was recorded: the command was not seen to call {spec.name}.{hint}"
