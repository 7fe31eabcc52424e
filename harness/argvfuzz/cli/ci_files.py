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
from argvfuzz.store.junit import CaseResult, Suite, junit
from argvfuzz.tables import load_table
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.ranking import ranked
from argvfuzz.triage.wording import headline

_PYTHON_FRAME = re.compile(r'File "(.+)", line ([1-9]\d*),? in ')
_ADVICE = (
    "Unpack the run's crashes/ in your checkout, and try the input with `argvfuzz replay FILE`."
    " `argvfuzz accept FILE` lets the job pass until it is mended."
)
_OTHER_FRAME = re.compile(r"([^\s():]+\.\w+):([1-9]\d*)")


def as_junit(finished: Finished) -> str:
    """A suite for each target, and a test for each finding. An accepted one is skipped."""
    return junit(Suite(it.spec.slug, it.seconds, [*_results(it)]) for it in finished.standings)


def as_sarif(finished: Finished) -> str:
    """Without accepted and preexisting findings, as GitHub opens alerts for suppressed results."""
    findings = [finding for group in ranked(finished.findings) for finding in group.findings]
    return _sarif([finding for finding in findings if finding.counts], finished.error)


def failed_junit(error: str) -> str:
    """For a run that has no result."""
    return junit([Suite("argvfuzz", 0, [CaseResult("fuzzing", "error", error)])])


def failed_sarif(error: str) -> str:
    return _sarif([], error)


def _sarif(findings: Sequence[Finding], error: str | None) -> str:
    checks = dict.fromkeys(finding.record.failure.check for finding in findings)
    driver = {
        "name": "argvfuzz",
        "version": metadata.version("argvfuzz"),
        "rules": [_rule(check) for check in checks],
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


def _rule(check: str) -> dict[str, Any]:
    meaning = load_table("cli/checks.toml").get(check, f"An input fails the {check} check.")
    return {
        "id": check,
        "shortDescription": {"text": f"argvfuzz: {check}"},
        "fullDescription": {"text": meaning},
        "help": {"text": f"{meaning} {_ADVICE}"},
    }


def _results(standing: Standing) -> Iterator[CaseResult]:
    for finding in (finding for group in ranked(standing.findings) for finding in group.findings):
        failure = finding.record.failure
        name = ": ".join(failure.identity)
        if finding.counts:
            yield CaseResult(
                name, "failure", headline(failure), failure.check, finding_text(finding)
            )
        elif finding.accepted is None:
            yield CaseResult(name, "skipped", f"preexisting: {headline(failure)}")
        else:
            yield CaseResult(name, "skipped", f"accepted: {finding.accepted}")
    error = standing.untested or standing.unsettled
    if error or not standing.findings:
        yield CaseResult("fuzzing", error and "error", error or "")


def _result(finding: Finding) -> dict[str, Any]:
    record, (path, line) = finding.record, _location(finding)
    identity = ascii((record.spec.slug, *record.failure.identity))
    place = {"artifactLocation": {"uri": quote(os.fsencode(path))}, "region": {"startLine": line}}
    digest = hashlib.sha256(identity.encode()).hexdigest()
    return {
        "ruleId": record.failure.check,
        "level": "warning" if record.failure.nature == DELIBERATE else "error",
        # SARIF reads brackets as links, and braces as placeholders.
        "message": {"text": _literal(finding_text(finding, brief=True))},
        "locations": [{"physicalLocation": place}],
        # GitHub tells alerts apart by this key alone.
        "partialFingerprints": {"primaryLocationLineHash": f"{digest[:32]}:1"},
    }


def _literal(text: str) -> str:
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[][]", r"\\\g<0>", text))


def _location(finding: Finding) -> tuple[str, int]:
    """The innermost frame in the project's own source; or else the target's file, or the input."""
    spec, trace = finding.record.spec, finding.record.failure.traceback or ""
    frames = _PYTHON_FRAME.findall(trace)[::-1] or _OTHER_FRAME.findall(trace)
    for name, line in (*frames, *((it, 1) for it in _own_files(spec))):
        path = Path(os.path.abspath(name))
        inside = path.is_relative_to(Path.cwd()) and "site-packages" not in path.parts
        if inside and os.path.isfile(path):
            return os.path.relpath(path), int(line)
    return os.path.relpath(finding.path), 1


def _own_files(spec: Spec) -> Iterator[str]:
    """What may be the file under test: a policy's or a parser's comes before its grammar."""
    kind = spec.kind
    if kind.python_code and ":" in kind.python_code:
        module = kind.python_code.partition(":")[0].replace(".", "/")
        for folder in (*spec.path, spec.folder, os.path.join(spec.folder, "src")):
            yield from (f"{folder}/{module}{end}" for end in (".py", "/__init__.py"))
    for value in (spec[it] for it in kind.chosen_by if it in spec):
        text = " ".join(value) if isinstance(value, tuple) else str(value)
        yield from (text, *re.sub(r"""\$\{?\w+\}?["']?/|["']""", "", text).split())
    yield str(spec[kind.subject])
