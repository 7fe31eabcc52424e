"""`argvfuzz accept`."""

import contextlib
from pathlib import Path

import click

from argvfuzz.campaign.replay import replay
from argvfuzz.cli.showing import shown_path
from argvfuzz.errors import UserError
from argvfuzz.execute.variables import looks_like_credential
from argvfuzz.inputs.quoting import printable
from argvfuzz.observe.failure import Failure, Identity
from argvfuzz.observe.identity import is_same
from argvfuzz.store import accepted
from argvfuzz.store.accepted import Acceptance
from argvfuzz.store.findings import SavedInput, load_input
from argvfuzz.targets.settings import ENV


@click.command("accept")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE..."
)
@click.option("--reason", metavar="TEXT", help="Why it can wait; kept with the entry.")
def command(files: tuple[Path, ...], reason: str | None) -> None:
    """Let runs pass in spite of these findings.

    FILE is a finding in crashes/. Its identity goes into argvfuzz-accepted.jsonl, beside crashes/.
    Commit that file. A run still shows an accepted finding, and says when it no longer fails.
    """
    projects: dict[Path, list[Acceptance]] = {}
    for saved in {it.path: it for it in map(load_input, files)}.values():
        if saved.record is None or not saved.record.failure.place:
            raise UserError(
                f"{saved.path}: no record says which fault this is. A run of its target writes one."
            )
        spec, identity = saved.record.spec, _identity(saved, saved.record.failure)
        earlier = [it for it in accepted.load(saved.project, spec) if it.identity == identity]
        why = earlier[0].reason if reason is None and earlier else reason or ""
        # The file is committed. A later run gives the value again.
        env = tuple(it.partition("=")[0] if looks_like_credential(it) else it for it in spec[ENV])
        options = spec.replace(env=env).as_json(str(saved.project))
        entry = Acceptance(spec.slug, identity, why, saved.input, options=options)
        projects.setdefault(saved.project, []).append(entry)
    for project, entries in projects.items():
        accepted.add(project, entries)
        lines = [f"Accepted in {it.target}: {': '.join(it.identity)}" for it in entries]
        lines.append(f"Commit {shown_path(project / accepted.NAME)}.")
        click.echo(printable("\n".join(lines)))


def _identity(saved: SavedInput, stored: Failure) -> Identity:
    """The one that a run gives it today, which may say more than its record does."""
    with contextlib.suppress(UserError):
        return next((it for it in replay(saved).failures if is_same(stored, it)), stored).identity
    return stored.identity
