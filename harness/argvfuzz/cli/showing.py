"""How a failure is shown, as text and as JSON."""

import json
import os
import textwrap
from pathlib import Path
from typing import Any

from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import printable, shell_line
from argvfuzz.observe.failure import PROMISE, PROMISES, Failure
from argvfuzz.store.findings import Finding
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.ranking import cause_of, well_formed
from argvfuzz.triage.wording import (
    PREEXISTING,
    caution,
    command_lines,
    headline,
    needed_samples,
    second_input_lines,
    why_unconfirmed,
)


def shown_path(path: Path) -> str:
    """Relative to the current folder, if it lies below that."""
    absolute = Path(os.path.abspath(path))
    return str(
        absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute
    )


def failure_text(failure: Failure, given: Input, spec: Spec, brief: bool = False) -> str:
    details, program = command_lines(failure, given, spec), spec.kind.program
    details += second_input_lines(failure, given, program)
    if failure.check in (*PROMISES, PROMISE):
        details += failure.message.splitlines()[1:]
    if failure.ran and (ran := shell_line(failure.ran)) != failure.script:
        details.append(f"bash-ran: {ran}")
    if len(members := failure.members or ()) > 1:
        details.append(
            f"{len(members)} lines of this kind get through; --json and the record list them"
        )
    details += filter(None, [failure.advice])
    for who, reading in (failure.readings or {}).items():
        details.append(f"{who}: {json.dumps(reading, default=repr)}")
    details += filter(
        None, [failure.diff, caution(failure, given, spec), needed_samples(failure, given, spec)]
    )
    if failure.traceback and not brief:
        details.append(failure.traceback.rstrip())
    if failure.frequency:
        details.append("It fails now and then: in {} of {} tries.".format(*failure.frequency))
    body = textwrap.indent("\n".join(details), "  ")
    return printable(f"{failure.check} in {spec.name}: {headline(failure)}\n{body}")


def finding_text(finding: Finding, brief: bool = False) -> str:
    record = finding.record
    replay = shell_line(["argvfuzz", "replay", shown_path(finding.path)])
    text = failure_text(record.failure, finding.input, record.spec, brief)
    if finding.accepted is not None:
        text += printable(f"\n  It is accepted. {finding.accepted}".rstrip())
    if record.failure.preexisting:
        text += f"\n  {PREEXISTING}"
    if record.confirmed and not record.shrunk:
        text += "\n  It is not fully shrunk, as the time ran out. The next run goes on with it."
    if not record.confirmed:
        text += f"\n  {why_unconfirmed(record.confirmed)}"
    return f"{text}\n  replay: {replay}"


def finding_json(finding: Finding, group: str | None = None) -> dict[str, Any]:
    return finding.record.failure.as_json() | {
        **finding.record.failure.shown_by(finding.input).parts(),
        "file": shown_path(finding.path),
        "accepted": finding.accepted is not None,
        "group": group or cause_of(finding),
        "well_formed": well_formed(finding),
        "confirmed": bool(finding.record.confirmed),
        "shrunk": finding.record.shrunk,
    }
