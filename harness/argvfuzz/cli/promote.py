"""`argvfuzz promote`: turn a finding into a case of the corpus."""

import json
import os
from pathlib import Path
from typing import Any

import click

from argvfuzz.campaign.replay import Replayed, replay
from argvfuzz.cli.options import target_options
from argvfuzz.errors import UserError
from argvfuzz.inputs.quoting import input_lines, printable, with_program
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import DIFFERENCE, Failure
from argvfuzz.store.corpora import corpus_for, corpus_spec, project_of
from argvfuzz.store.findings import SavedInput, load_input
from argvfuzz.store.promotion import Change, Promotion, promote
from argvfuzz.targets.kind import all_settings
from argvfuzz.targets.spec import Spec

_HEADINGS = {
    Change.ADDED: "Added a case at",
    Change.COMPLETED: "Filled in the reading at",
    Change.NONE: "Already a case at",
}


@click.command("promote")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--target", help="The target, for a file whose record or folder doesn't name it.")
@target_options
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds corpus/.  [default: the one that holds the file's crashes/]",
)
def command(file: Path, target: str | None, options: Spec, folder: Path | None) -> None:
    """Turn a finding into a case of the corpus.

    While the input still fails, the case expects no reading and the gate fails. Promote it again
    after the fix to fill in the reading.
    """
    saved = load_input(file, target, options)
    spec = saved.spec
    if spec is None:
        raise UserError(f"{file}: no record names its target. Name it with --target.")
    if saved.record and saved.record.failure.check != DIFFERENCE:  # It needs no other program.
        spec = spec.replace(against="").kind.with_project_settings()
    path = corpus_for(spec, folder or saved.project, inside_project=folder is not None)
    argv = with_program(spec.kind.program, saved.input.argv)
    replayed = replay(saved)
    failures = replayed.failures
    reading = {} if failures else _reading(spec, saved.input.argv)
    cause = saved.record.failure if saved.record else next(iter(failures), None)
    note = ": ".join(filter(None, cause.identity)) if cause else None
    result = promote(path, spec, argv, reading, note, saved.input.parts(), _hints(saved, replayed))

    shown = os.path.relpath(path) if path.resolve().is_relative_to(Path.cwd()) else str(path)
    updated = result.change is Change.COMPLETED and not reading
    heading = "Updated the case at" if updated else _HEADINGS[result.change]
    lines = [f"{heading} {shown}:{result.case.line}"]
    lines += [f"  {line}" for line in input_lines(spec.kind.program, saved.input)]
    lines += _outcome(result, spec, failures, reading)
    lines += _other_settings(result, spec)
    click.echo(printable("\n".join(lines)))


def _hints(saved: SavedInput, replayed: Replayed) -> dict[str, Any]:
    """What the gate needs to know, so as not to pass the case for the wrong reason."""
    frequency = saved.record and saved.record.failure.frequency
    hints = {
        "build": saved.build != "python" and saved.build,
        "frequency": frequency and "{} of {}".format(*frequency),
        "rejected": replayed.ending is Ending.REJECTED,
    }
    return {key: value for key, value in hints.items() if value}


def _reading(spec: Spec, argv: list[str]) -> dict[str, Any]:
    grammar = spec.kind.grammar()
    return grammar.parse(argv).as_dict() if grammar and spec.kind.has_readings else {}


def _outcome(
    result: Promotion, spec: Spec, failures: list[Failure], reading: dict[str, Any]
) -> list[str]:
    if failures:
        lines = [f"  {failure.check}: {failure.message}" for failure in failures]
        lines.append("It still fails, and so does the gate until that is fixed.")
        if spec.kind.has_readings and result.case.action is None:
            lines.append("Then promote it again, to fill in its reading.")
        return lines
    if result.change is Change.NONE:
        return ["It passes the target's checks. The case is unchanged."]
    if reading:
        return [
            "It passes the target's checks. Review the reading that the gate now expects:",
            f"  {json.dumps(reading, ensure_ascii=False)}",
        ]
    return ["It passes the target's checks, and the gate holds it to that."]


def _other_settings(result: Promotion, spec: Spec) -> list[str]:
    """A warning if the gate will open the target in another way than the run did."""
    project = project_of(result.corpus.path)
    ours, theirs = spec.as_json(project), corpus_spec(result.corpus).as_json(project)
    return [
        f"The file's target differs from the finding's, whose {key} is "
        f"{json.dumps(ours.get(key, setting.default))}."
        for key, setting in all_settings().items()
        if not setting.says_what and ours.get(key) != theirs.get(key)
    ]
