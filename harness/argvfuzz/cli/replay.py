"""`argvfuzz replay`."""

import json
import sys
from pathlib import Path

import click

from argvfuzz.campaign.rechecking import STILL_ALLOWED, is_still_allowed
from argvfuzz.campaign.replay import Replayed, replay
from argvfuzz.cli.options import json_option, target_options
from argvfuzz.cli.showing import failure_text
from argvfuzz.engine.builds import environment_of
from argvfuzz.errors import UserError
from argvfuzz.inputs.quoting import input_lines, printable, shell_line
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.identity import is_same
from argvfuzz.store.findings import SavedInput, load_input
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.debugging import watch

_UNKNOWN = "not checked: the file has no record, so name its grammar or program with --target"


@click.command("replay")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE..."
)
@click.option(
    "--target", metavar="TARGET", help="For a file without a record. It takes the options of run."
)
@target_options
@click.option("--output", is_flag=True, help="Also show what the target prints.")
@click.option("--pdb", is_flag=True, help="Open the debugger at breakpoint() and at the failure.")
@click.option("--gdb", is_flag=True, help="Run a compiled program under gdb, up to its fault.")
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Run nothing; write the input's files and a run.sh that repeats it.",
)
@json_option
def command(
    files: tuple[Path, ...],
    target: str | None,
    options: Spec,
    output: bool,
    pdb: bool,
    gdb: bool,
    into: Path | None,
    as_json: bool,
) -> None:
    """Show saved inputs as command lines, and whether they still fail.

    FILE is a finding in crashes/, or any libFuzzer artifact. A finding's record names the code to
    import and run, so replay only records that you would run as a test.
    """
    # A finding's input and record both match crashes/git/*, and are one finding.
    inputs = {saved.path: saved for saved in (load_input(file, target, options) for file in files)}
    if as_json and (output or pdb or gdb or into):
        raise UserError("--json doesn't go with --output, --pdb, --gdb or --into.")
    if into is not None:
        return _write(into, list(inputs.values()))
    for saved in inputs.values():
        _require_debugger(saved, pdb, gdb)
    results = []
    for saved in inputs.values():
        if not as_json:
            lines = input_lines(saved.spec.kind.program if saved.spec else None, saved.input)
            # The file's name takes the place of the label.
            line = "; ".join(lines).removeprefix("argv:").lstrip() or "(no words)"
            click.echo(f"{printable(str(saved.path))}: {line}")
        replayed = replay(saved)
        failures = replayed.failures
        if not as_json:
            click.echo(_verdict(saved, replayed))
        if saved.spec and (output or pdb or gdb):
            build = environment_of(saved.spec, saved.build)
            watch(saved.spec, saved.input, build, pdb or gdb, _relay)
        results.append(
            {
                "file": str(saved.path),
                "argv": saved.input.argv,
                **saved.input.parts(),
                "fails": bool(failures) or _is_allowed(saved, replayed) if saved.spec else None,
                "message": failures[0].message if failures else _verdict(saved, replayed),
                "failure": failures[0].as_json() if failures else None,
            }
        )
    if as_json:
        click.echo(json.dumps(results, indent=2))
    sys.exit(any(result["fails"] for result in results))


def _require_debugger(saved: SavedInput, pdb: bool, gdb: bool) -> None:
    if saved.spec is None:
        return
    kind = saved.spec.kind
    for name, is_asked in ("pdb", pdb), ("gdb", gdb):
        if is_asked and kind.debugger != name:
            raise UserError(f"--{name} can't debug {kind.description}. Use --{kind.debugger}.")
    if gdb:
        from argvfuzz.execute.executable.gdb import require

        require(saved.spec[kind.subject])


def _relay(text: str) -> None:
    click.echo(printable(text.expandtabs()), nl=False)


def _write(folder: Path, inputs: list[SavedInput]) -> None:
    from argvfuzz.export.reproducer import SCRIPT, write_reproducer

    saved, *others = inputs
    if others:
        raise UserError("--into takes one finding.")
    if saved.spec is None:
        raise UserError(f"{saved.path}: no record names its target. Name it with --target.")
    write_reproducer(
        folder, saved.spec, saved.input, saved.record.failure if saved.record else None
    )
    click.echo(f"Wrote a reproducer. Run it with: {shell_line(['sh', str(folder / SCRIPT)])}")


def _is_allowed(saved: SavedInput, replayed: Replayed) -> bool:
    return saved.record is not None and is_still_allowed(saved.record.failure, replayed.ending)


def _verdict(saved: SavedInput, replayed: Replayed) -> str:
    failures = replayed.failures
    if saved.spec is None:
        return _UNKNOWN
    if not failures and replayed.ending is Ending.REFUSED:
        return printable(f"proves nothing: the sandbox refused {replayed.said}")
    if not failures and _is_allowed(saved, replayed):
        return f"not known to be fixed: {STILL_ALLOWED}"
    if not failures:
        return "passes now" if saved.record else "passes"
    same = saved.record is None or is_same(saved.record.failure, failures[0])
    text = failure_text(failures[0], saved.input, saved.spec)
    return f"{'still fails' if same else 'now fails in another way'}: {text}"
