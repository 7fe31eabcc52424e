"""A finding on the page."""

import json
import os
import re
from collections.abc import Iterator

from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import input_lines, shell_line
from argvfuzz.report.gathering import Dossier, Saved
from argvfuzz.report.markup import Html, tag
from argvfuzz.store.findings import Record

_LONGEST_TEXT = 20_000
_LIBRARY_FOLDER = re.compile(r'(?<=File ")/[^"\n]*/(?:[a-z]+-packages|lib/python3\.\d+)/')


def card(saved: Saved, dossier: Dossier) -> Html:
    record = saved.record
    replay = ["argvfuzz", "replay", str(saved.path)]
    if record is None:
        check, message = "no record", "Replay this input to learn whether it fails."
        body = [_shell(dossier.program, saved.input)]
        replay += ["--target", dossier.spec.name] if dossier.spec else []
    else:
        check, message = record.failure.check, record.failure.message
        body = list(_evidence(record, saved.input, dossier.program))
    title = tag("h3", _cut(message))
    head = tag("header", tag("span.check", check), title, tag("span.muted", dossier.slug))
    foot = tag("footer", tag("span.muted", "Replay"), tag("code", shell_line(replay)))
    return tag("article.finding", head, body, foot)


def _evidence(record: Record, given: Input, program: str) -> Iterator[Html]:
    failure = record.failure
    yield _shell(program, failure.shown_by(given))
    if failure.other is not None:
        yield _shell(program, Input(list(failure.other)))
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
    if record.confirmed is None:
        yield tag("p.remark", "The run ended before it was tried in a fresh process.")
    elif not record.confirmed:
        yield tag("p.remark", "It did not fail again in a fresh process.")


def _shell(program: str, given: Input) -> Html:
    return tag("pre.shell", tag("code", _cut("\n".join(input_lines(program, given)))))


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
