"""`argvfuzz replay`."""

import json
import sys
from pathlib import Path

import click

from argvfuzz.campaign.replay import still_fails
from argvfuzz.cli.options import target_options
from argvfuzz.cli.showing import failure_text
from argvfuzz.inputs.quoting import input_lines, printable
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import is_same
from argvfuzz.store.findings import SavedInput, load_input
from argvfuzz.targets.spec import Spec

_UNKNOWN = "not checked: the file has no record, so name its grammar or program with --target"


@click.command("replay")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE..."
)
@click.option(
    "--target", metavar="TARGET", help="For a file without a record. It takes the options of run."
)
@target_options
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(files: tuple[Path, ...], target: str | None, options: Spec, as_json: bool) -> None:
    """Show saved inputs as command lines, and whether they still fail.

    FILE is a finding in crashes/, or any libFuzzer artifact. A finding's record names the code to
    import and run, so replay only records that you would run as a test.
    """
    # A finding's input and record both match crashes/git/*, and are one finding.
    inputs = {saved.path: saved for saved in (load_input(file, target, options) for file in files)}
    results = []
    for saved in inputs.values():
        if not as_json:
            lines = input_lines(saved.spec.kind.program if saved.spec else None, saved.input)
            line = "; ".join(lines) or "(no words)"
            click.echo(f"{printable(str(saved.path))}: {line}")
        failures = still_fails(saved) if saved.spec else []
        if not as_json:
            click.echo(_verdict(saved, failures))
        results.append(
            {
                "file": str(saved.path),
                "argv": saved.input.argv,
                **saved.input.parts(),
                "fails": bool(failures) if saved.spec else None,
                "message": failures[0].message if failures else _verdict(saved, failures),
                "failure": failures[0].as_json() if failures else None,
            }
        )
    if as_json:
        click.echo(json.dumps(results, indent=2))
    sys.exit(any(result["fails"] for result in results))


def _verdict(saved: SavedInput, failures: list[Failure]) -> str:
    if saved.spec is None:
        return _UNKNOWN
    if not failures:
        return "passes now" if saved.record else "passes"
    same = saved.record is None or is_same(saved.record.failure, failures[0])
    text = failure_text(failures[0], saved.input, saved.spec.name, saved.spec.kind.program)
    return f"{'still fails' if same else 'now fails in another way'}: {text}"
