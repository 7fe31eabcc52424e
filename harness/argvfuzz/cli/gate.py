"""`argvfuzz gate`: replay corpus files, and fail if a case does."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from argvfuzz.gate.corpus import CorpusGate
from argvfuzz.gate.report import GateReport, junit
from argvfuzz.gate.suites import find_suites
from argvfuzz.inputs.quoting import counted


@click.command("gate")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
@click.option(
    "--junit",
    "junit_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a JUnit XML report to this file.",
)
def command(paths: tuple[Path, ...], as_json: bool, junit_file: Path | None) -> None:
    """Replay corpus files; fail if a case does.

    A PATH is a corpus file, a folder of them, a crashes folder or a saved crash. The default is
    corpus/. A case passes if it reads as expected and its target's checks find nothing.
    """
    gates = [CorpusGate(suite) for suite in find_suites(paths or [Path("corpus")])]
    reports = []
    for gate in gates:
        with gate:
            reports.append(gate.check(gate.cases))
        if not as_json:
            for finding in (*reports[-1].failures, *reports[-1].remarks):
                click.echo(f"{finding}\n")
    summary = _summary(reports)
    if junit_file:
        junit_file.parent.mkdir(parents=True, exist_ok=True)
        junit_file.write_text(junit(reports))
    click.echo(json.dumps(summary, indent=2) if as_json else _last_line(summary))
    sys.exit(0 if summary["ok"] else 1)


def _summary(reports: list[GateReport]) -> dict[str, Any]:
    findings = [finding for report in reports for finding in report.failures]
    cases = {entry for report in reports for entry in report.entries}
    failed = {finding.entry for finding in findings}
    skipped = {entry for report in reports for entry in report.unfinished} - failed
    return {
        "ok": not findings,
        "cases": len(cases),
        "passed": len(cases - failed - skipped),
        "failed": len(failed),
        "skipped": len(skipped),
        "seconds": round(sum(report.seconds for report in reports), 3),
        "failures": [finding.as_dict() for finding in findings],
        "remarks": [finding.as_dict() for report in reports for finding in report.remarks],
    }


def _last_line(summary: dict[str, Any]) -> str:
    counts = [f"{summary[key]} {key}" for key in ("passed", "failed", "skipped") if summary[key]]
    return f"{counted(summary['cases'], 'case')}: {', '.join(counts)} ({summary['seconds']:.1f} s)"
