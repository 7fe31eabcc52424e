"""A finding on the page."""

import json
import os
import re
from collections.abc import Iterator

from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import input_lines, shell_line
from argvfuzz.report.gathering import Dossier, Saved
from argvfuzz.report.markup import Html, tag
from argvfuzz.store.findings import Finding, Record
from argvfuzz.triage.ranking import ranked
from argvfuzz.triage.wording import (
    PREEXISTING,
    caution,
    command_lines,
    needed_samples,
    second_input_lines,
    short_line,
    why_unconfirmed,
)

_LONGEST_TEXT = 20_000
_LIBRARY_FOLDER = re.compile(r'(?<=File ")/[^"\n]*/(?:[a-z]+-packages|lib/python3\.\d+)/')


def ranking(dossiers: list[Dossier]) -> Html:
    """A row for each finding, as at the end of a run. A row opens to show the evidence."""
    saved = {it.path: (it, dossier) for dossier in dossiers for it in dossier.findings}
    known = [
        Finding(it.path, it.input, it.record, it.accepted) for it, _ in saved.values() if it.record
    ]
    rows = []
    for number, group in enumerate(ranked(known), 1):
        if len(group.findings) > 1:
            rows.append(
                tag("p.legend", f"{number}. {len(group.findings)} with one cause: {group.cause}")
            )
        rows += [_card(*saved[finding.path], f"{number}.") for finding in group.findings]
    rows += [_card(it, dossier, "") for it, dossier in saved.values() if it.record is None]
    return tag("div", rows)


def _card(saved: Saved, dossier: Dossier, number: str) -> Html:
    record = saved.record
    replay = ["argvfuzz", "replay", str(saved.path)]
    if record is None:
        check, message = "no record", "Replay this input to learn whether it fails."
        line = input_lines(dossier.program, saved.input)[-1]
        body = [_shell(input_lines(dossier.program, saved.input))]
        replay += ["--target", dossier.spec.name] if dossier.spec else []
    else:
        check, message = record.failure.check, record.failure.message
        line = short_line(record.failure, saved.input, dossier.program)
        body = list(_evidence(record, saved.input, dossier.program))
        if record.failure.preexisting:
            check = "preexisting"
            body.append(tag("p.remark", PREEXISTING))
    if saved.accepted is not None:
        check = "accepted"
        body.append(tag("p.remark", f"It is accepted. {saved.accepted}"))
    cells = tag("span.muted", number), tag("span.check", check), tag("h3", _cut(message))
    head = tag("summary", cells, tag("code", _cut(line)))
    foot = tag("footer", tag("span.muted", "Replay"), tag("code", shell_line(replay)))
    return tag("details.finding", head, tag("div", body, foot))


def _evidence(record: Record, given: Input, program: str) -> Iterator[Html]:
    failure = record.failure
    yield _shell(command_lines(failure, given, record.spec))
    remarks = caution(failure, given, record.spec), needed_samples(failure, given, record.spec)
    yield from (tag("p.remark", remark) for remark in remarks if remark)
    if second := second_input_lines(failure, given, program):
        yield _shell(second)
    if failure.advice:
        yield tag("pre", str(failure.advice))
    if failure.diff:
        lines = failure.diff.split("\n")
        yield tag("pre", (tag("mark" if it[:1] == "+" else "span", it, "\n") for it in lines))
    if failure.readings:
        readings = {who: _reading_lines(it) for who, it in failure.readings.items()}
        first, *others = readings.values()
        shared = set(first).intersection(*others)
        columns = (
            tag("div", tag("h4", who), tag("pre", (_reading_line(it, shared) for it in lines)))
            for who, lines in readings.items()
        )
        yield tag("div.readings", columns)
    if failure.traceback:
        text = _LIBRARY_FOLDER.sub("", failure.traceback)
        for folder in (*record.spec.path, record.spec.folder):
            text = text.replace(f'File "{folder}{os.sep}', 'File "')
        yield tag("pre.traceback", _cut(text.rstrip()))
    if not record.confirmed:
        yield tag("p.remark", why_unconfirmed(record.confirmed))


def _shell(lines: list[str]) -> Html:
    return tag("pre.shell", tag("code", _cut("\n".join(lines))))


def _reading_lines(reading: object) -> list[str]:
    """A line for each key and each field, so that readings can be compared line by line."""
    if not isinstance(reading, dict):
        return [_json(reading)]
    lines = []
    for key, value in reading.items():
        if value and isinstance(value, dict):
            lines += [f"{key}:", *(f"  {name}: {_json(item)}" for name, item in value.items())]
        else:
            lines.append(f"{key}: {_json(value)}")
    return lines


def _reading_line(line: str, shared: set[str]) -> Html:
    return tag("span" if line in shared else "mark", _cut(line), "\n")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _cut(text: str) -> str:
    more = len(text) - _LONGEST_TEXT
    return f"{text[:_LONGEST_TEXT]} [and {more:,} more characters]" if more > 0 else text
