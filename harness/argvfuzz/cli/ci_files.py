"""A run's result as the files that CI services read: JUnit XML and SARIF."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from argvfuzz.campaign.events import Finished, Standing
from argvfuzz.cli.showing import finding_text
from argvfuzz.inputs.quoting import printable
from argvfuzz.observe.failure import DELIBERATE
from argvfuzz.store.findings import Finding
from argvfuzz.store.junit import Result, Suite, junit
from argvfuzz.triage.ranking import ranked
from argvfuzz.triage.wording import PREEXISTING, headline

_PYTHON_FRAME = re.compile(r'File "(.+)", line ([1-9]\d*)')
_OTHER_FRAME = re.compile(r"([^\s():]+\.\w+):([1-9]\d*)")


def as_junit(finished: Finished) -> str:
    """A suite for each target, and a test for each finding. An accepted one is skipped."""
    return junit(Suite(it.spec.slug, it.seconds, [*_results(it)]) for it in finished.standings)


def as_sarif(finished: Finished) -> str:
    findings = [finding for group in ranked(finished.findings) for finding in group.findings]
    return _sarif(findings, finished.error)


def failed_junit(error: str) -> str:
    """For a run that has no result."""
    return junit([Suite("argvfuzz", 0, [Result("fuzzing", "error", error)])])


def failed_sarif(error: str) -> str:
    return _sarif([], error)


def _sarif(findings: Sequence[Finding], error: str | None) -> str:
    checks = dict.fromkeys(finding.record.failure.check for finding in findings)
    driver = {
        "name": "argvfuzz",
        "version": metadata.version("argvfuzz"),
        "rules": [{"id": it, "shortDescription": {"text": f"The {it} check"}} for it in checks],
    }
    invocation: dict[str, object] = {"executionSuccessful": error is None}
    if error is not None:
        said = {"level": "error", "message": {"text": _literal(printable(error))}}
        invocation["toolExecutionNotifications"] = [said]
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": [_result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _results(standing: Standing) -> Iterator[Result]:
    for finding in (finding for group in ranked(standing.findings) for finding in group.findings):
        failure = finding.record.failure
        name = ": ".join(failure.identity)
        if finding.counts:
            yield Result(name, "failure", headline(failure), failure.check, finding_text(finding))
        elif finding.accepted is None:
            yield Result(name, "skipped", f"preexisting: {headline(failure)}")
        else:
            yield Result(name, "skipped", f"accepted: {finding.accepted}")
    error = standing.untested or standing.unsettled
    if error or not standing.findings:
        yield Result("fuzzing", error and "error", error or "")


def _result(finding: Finding) -> dict[str, Any]:
    record, (path, line) = finding.record, _location(finding)
    identity = ascii((record.spec.slug, *record.failure.identity))
    place = {"artifactLocation": {"uri": quote(os.fsencode(path))}, "region": {"startLine": line}}
    result: dict[str, Any] = {
        "ruleId": record.failure.check,
        "level": "warning" if record.failure.nature == DELIBERATE else "error",
        # SARIF reads brackets as links, and braces as placeholders.
        "message": {"text": _literal(finding_text(finding, brief=True))},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"identity/v1": hashlib.sha256(identity.encode()).hexdigest()},
    }
    if finding.accepted is not None:
        why = {"justification": printable(finding.accepted)} if finding.accepted else {}
        result["suppressions"] = [{"kind": "external", "status": "accepted", **why}]
    elif record.failure.preexisting:
        why = {"justification": PREEXISTING}
        result["suppressions"] = [{"kind": "external", "status": "accepted", **why}]
    return result


def _literal(text: str) -> str:
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[][]", r"\\\g<0>", text))


def _location(finding: Finding) -> tuple[str, int]:
    """The innermost frame in the project's own source; or else the target's file, or the input."""
    spec, trace = finding.record.spec, finding.record.failure.traceback or ""
    frames = _PYTHON_FRAME.findall(trace)[::-1] or _OTHER_FRAME.findall(trace)
    for name, line in (*frames, (spec[spec.kind.subject], 1)):
        path = Path(os.path.abspath(name))
        inside = path.is_relative_to(Path.cwd()) and "site-packages" not in path.parts
        if inside and os.path.isfile(path):
            return os.path.relpath(path), int(line)
    return os.path.relpath(finding.path), 1
