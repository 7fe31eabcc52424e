"""`argvfuzz mutate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from argvfuzz.mutation.loading import blaming_plan, load_plan


@click.command("mutate")
@click.argument("plan", type=click.Path(dir_okay=False))
@click.argument("file", type=click.File("rb"))
@click.option(
    "--count", type=click.IntRange(min=0), default=10, show_default=True, help="How many mutants."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each mutant to a file in this folder.",
)
def command(plan: str, file: BinaryIO, count: int, out: Path | None) -> None:
    """Write mutants of FILE (- for stdin), as the Python file PLAN describes them.

    Without --out, each mutant is one line of stdout, escaped as in a Python bytes literal.
    """
    mutants = _mutants(plan, file.read(), count)
    if out is None:
        for mutant in mutants:
            click.echo(mutant.decode("latin-1").encode("unicode_escape").decode())
        return
    for number, mutant in enumerate(mutants):
        out.mkdir(parents=True, exist_ok=True)
        (out / f"mutant-{number:06}").write_bytes(mutant)
    click.echo(f"Wrote {count} mutant{'s' * (count != 1)} to {out}", err=True)


def _mutants(path: str, data: bytes, count: int) -> Iterator[bytes]:
    plan = load_plan(path)
    with blaming_plan(path):
        mutants = plan.mutants(data)
        for _ in range(count):
            yield next(mutants)
