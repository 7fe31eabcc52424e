"""`argvfuzz draft`: a first grammar for an installed tool."""

import os
import shutil
import tempfile
import threading
from pathlib import Path

import click

import toolgrammar
from argvfuzz.campaign.campaign import Campaign
from argvfuzz.campaign.settings import Settings
from argvfuzz.cli.options import Seconds
from argvfuzz.errors import UserError
from argvfuzz.inputs.quoting import counted, printable, shell_line
from argvfuzz.store.files import require_writable, write_atomically
from argvfuzz.targets.naming import against_its_tool
from argvfuzz.toolhelp.draft import GrammarDraft
from argvfuzz.toolhelp.drafting import draft_from_help

_ROUNDS = 3
_HEADING = (
    "A draft. An effect is here only if a line was seen to have it, so read the tool's manual,",
    "add what is missing, and then try: argvfuzz run FILE --installed",
)


@click.command("draft")
@click.argument("program")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where the grammar goes.  [default: stdout]",
)
@click.option(
    "--time",
    "seconds",
    type=Seconds(),
    default=24,
    show_default=True,
    help="Watch the tool for at most this long.",
)
def command(program: str, out: Path | None, seconds: float) -> None:
    """Write a first grammar for PROGRAM, from its help and from what it is seen to do.

    The program runs only in the sandbox.
    """
    if out and out.is_file() and out.stat().st_size:
        raise UserError(f"{out} exists. Name another file, or remove this one.")
    if out:
        require_writable(out.parent, "the grammar")
    if shutil.which(program) is None:
        raise UserError(f"{program} is not installed: there is no such program on the PATH.")
    folder, name = os.path.split(program)
    if folder:
        os.environ["PATH"] = os.pathsep.join([os.path.abspath(folder), *os.get_exec_path()])
    draft = draft_from_help(name)
    draft.remarks[:0] = _HEADING
    with tempfile.TemporaryDirectory(prefix="argvfuzz-") as project:
        for _ in range(_ROUNDS):  # An effect that is added lets the next round look past it.
            if not _add_effects(draft, Path(project), seconds / _ROUNDS):
                break
    if out is None:
        click.echo(str(draft), nl=False)
        return
    write_atomically(out, str(draft).encode())
    click.echo(printable(f"Wrote {out}, with {counted(len(draft.actions), 'action')}."))


def _add_effects(draft: GrammarDraft, project: Path, seconds: float) -> bool:
    """Whether the tool had an effect that the draft lacked."""
    file = project / "draft.grammar.yaml"
    file.write_text(str(draft), encoding="utf-8")
    toolgrammar.load(file)
    click.echo(f"Watching what {printable(draft.program)} does, for {seconds:.0f} s.", err=True)
    settings = Settings((against_its_tool(file),), project, seconds, build="python")
    finished = Campaign(settings, lambda event: None, threading.Event()).run()
    if finished.error:
        draft.remarks.append(f"No line got far enough to show an effect: {finished.error}")
    # What a shell string adds to a line, such as a redirection, is no effect of the tool's own.
    found = (it.record.failure for it in finished.findings if it.input.script is None)
    failures = [failure for failure in found if failure.effect]
    for failure in failures:
        line = shell_line([draft.program, *failure.argv])
        draft.add_effect(failure.effect or "", failure.place.partition(" by ")[2], line)
    shutil.rmtree(project / "crashes", ignore_errors=True)
    return bool(failures)
