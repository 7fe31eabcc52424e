"""`argvfuzz export`."""

from pathlib import Path

import click

from argvfuzz.cli.options import module_option, target_options
from argvfuzz.export.exporting import WORKFLOW, export
from argvfuzz.inputs.quoting import printable, shell_line
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec


@click.command("export")
@click.argument("target", required=False)
@module_option
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the files go. ClusterFuzzLite looks in .clusterfuzzlite.",
)
@target_options
@click.option(
    "--build-command",
    metavar="COMMAND",
    help="For an executable: the shell command that builds it with $CC, $CXX or cargo.",
)
@click.option("--force", is_flag=True, help="Overwrite files that have been edited.")
def command(
    target: str | None,
    modules: list[str],
    out: Path,
    options: Spec,
    build_command: str | None,
    force: bool,
) -> None:
    """Write a target's files for OSS-Fuzz and ClusterFuzzLite.

    TARGET and its options are those of run. Several targets can share one DIR.
    """
    targets = [*filter(None, [target]), *modules]
    if len(targets) != 1:
        raise click.UsageError("Name one TARGET.")
    done = export(resolve(targets[0], options), out, force, build_command)
    lines = [
        *(f"Copied {path}, which lies outside {done.root}." for path in done.copied),
        *(f"Left out {path}, which is private: git doesn't track it." for path in done.private),
        *(f"Kept your changes to {out / name}." for name in done.kept),
        f"Wrote {done.fuzzer}, and beside it all that builds it.",
        f"  try it: {shell_line(['python', str(done.fuzzer), '-max_total_time=30'])}",
    ]
    if out.resolve() == done.root / ".clusterfuzzlite":
        lines.append(f"  for GitHub: copy {out / WORKFLOW} to .github/workflows/")
    click.echo(printable("\n".join(lines)))
