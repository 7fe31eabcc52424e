"""`argvfuzz report`."""

from pathlib import Path

import click

from argvfuzz.cli.options import project_option
from argvfuzz.errors import UserError
from argvfuzz.inputs.quoting import counted, printable
from argvfuzz.report.gathering import gather
from argvfuzz.report.page import page
from argvfuzz.store.files import is_stream, write_atomically


@click.command("report")
@project_option("Holds crashes/ and the working corpus.", exists=True)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="argvfuzz-report.html",
    show_default=True,
    help="The page to write.",
)
def command(project: Path, out: Path) -> None:
    """Write findings and coverage as one HTML page.

    Line coverage comes from running each program again, confined, on its working corpus.
    """
    dossiers = gather(project)
    if not dossiers:
        raise UserError(
            f"{project.absolute()}: there is no run or finding to report. Begin with argvfuzz run,"
            " or name the run's folder with --dir."
        )
    for dossier in dossiers:
        for remark in dossier.remarks:
            click.echo(printable(f"{dossier.slug}: {remark}"), err=True)
    document = page(dossiers).encode()
    write_atomically(out, document)
    if is_stream(out):  # It may be stdout, where nothing must follow the page.
        return
    findings = counted(sum(len(dossier.findings) for dossier in dossiers), "finding")
    click.echo(printable(f"Wrote {out}: {findings} in {counted(len(dossiers), 'target')}."))
