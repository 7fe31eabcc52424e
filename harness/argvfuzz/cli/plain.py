"""Reports a run in plain lines, for a pipe or a CI log."""

import json
import time

import click

from argvfuzz.campaign.events import Event, Finished, Found, Notice, Progress, Rechecked, Started
from argvfuzz.cli.showing import finding_text, shown_path
from argvfuzz.cli.streams import echo_aside
from argvfuzz.cli.summary import figures, summary_json, summary_text
from argvfuzz.inputs.quoting import printable, shell_line
from argvfuzz.store.findings import Finding
from argvfuzz.triage.ranking import cause_of
from argvfuzz.triage.wording import short_line

_LONGEST_SILENCE = 60.0
_PASSING_FLAGS = ("-max_total_time=", "-artifact_prefix=")


class PlainReporter:
    """Results go to stdout and progress to stderr. With JSON, stdout has the document alone."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._silence = 2.0
        self._said: set[str] = set()  # The kinds and flags that have been announced.
        self._causes: set[tuple[str, str]] = set()
        self._next_line = float("inf")

    def __call__(self, event: Event) -> None:
        match event:
            case Notice():
                self.say(printable(event.text), result=False)
            case Rechecked(fails=True):
                self.say(f"Still failing: {self._text(event.finding)}\n")
            case Rechecked():
                record = event.finding.record
                line = short_line(record.failure, event.finding.input, record.spec.kind.program)
                self.say(f"Fixed: {printable(shown_path(event.finding.path))}: {line}")
            case Started():
                self._started(event)
            case Progress():
                self.progress(event)
            case Found():
                self.say(self._text(event.finding) + "\n")
            case Finished():
                self.close()
                self.say(summary_text(event))
                if self._as_json:
                    click.echo(json.dumps(summary_json(event), indent=2))

    def say(self, text: str, result: bool = True) -> None:
        if result and not self._as_json:
            click.echo(text)
        else:
            echo_aside(text)

    def progress(self, event: Progress) -> None:
        if time.monotonic() >= self._next_line:
            self._silence = min(2 * self._silence, _LONGEST_SILENCE)
            self._next_line = time.monotonic() + self._silence
            left = "" if event.seconds_left is None else f"; {event.seconds_left:.0f} s left"
            self.say(printable(figures(event.current)) + left, result=False)

    def close(self) -> None:
        """Leave the terminal as it was found."""

    def _text(self, finding: Finding) -> str:
        """In full, unless it is accepted or an earlier one has shown its cause."""
        cause = finding.record.spec.slug, cause_of(finding)
        brief = cause in self._causes or not finding.counts
        self._causes.add(cause)
        return finding_text(finding, brief)

    def _started(self, event: Started) -> None:
        standing = event.standing
        self._next_line = min(self._next_line, time.monotonic() + self._silence)
        kind = standing.spec.kind
        if kind.noun in self._said:
            if event.taken:
                self.say(
                    printable(f"  from the project, for {standing.label}: {event.taken}"), False
                )
            return
        others = f" and {event.alike - 1} more" if event.alike > 1 else ""
        how = kind.feedback or f"build: {standing.build}"
        lines = [f"Fuzzing {kind.description}{others}, {how}"]
        lines += [f"  from the project: {event.taken}"] if event.taken else []
        # The time and the staging folder differ from turn to turn.
        lasting = shell_line(it for it in event.flags if not it.startswith(_PASSING_FLAGS))
        if lasting not in self._said:
            lines.append(f"  libFuzzer flags: {shell_line(event.flags)}")
        self._said |= {kind.noun, lasting}
        crashes, logs = shown_path(event.crashes), shown_path(standing.log.parent)
        if event.alike > 1:
            crashes, logs = (
                f"{it.removesuffix(standing.spec.slug)}<target>" for it in (crashes, logs)
            )
        lines.append(f"  findings: {crashes}/  log: {logs}/{standing.log.name}")
        self.say(printable("\n".join(lines)), result=False)
