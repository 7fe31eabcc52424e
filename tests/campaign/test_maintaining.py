"""What keeps a run in CI: accepting, ranking, the files for services, and reproducers."""

import json
import os
import subprocess
from xml.etree import ElementTree

import pytest

from argvfuzz.campaign.rechecking import own_spec
from argvfuzz.errors import UserError
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure, Identity
from argvfuzz.store import accepted, findings
from argvfuzz.store.accepted import Acceptance
from argvfuzz.store.findings import Finding, Record
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.ranking import ranked
from tests.project import needs_atheris, needs_sandbox

TOOL = """\
import os, sys
def main():
    argv = sys.argv[1:]
    print("working \\x1b[2J")
    if argv == ["zero"]:
        secret = 6 * 7
        print(secret / 0)
    if argv == ["raise"]:
        raise ValueError("not that")
    if argv == ["stop"]:
        breakpoint()
    if argv == ["mark"]:
        open("marked", "w").close()
    if argv == ["read", "\\x1b\\udcff\\n"] and os.path.exists("marked"):
        {}[open("sample.txt").read(5) + open("mine").read() + sys.stdin.read() + os.environ["V"]]
"""


def stored(project, *argv, **parts):
    """A finding that a run has saved, and had no time to confirm."""
    spec = Spec(program="tool:main", folder=str(project.folder))
    record = Record(spec, Failure("exception", f"at {argv}", "", argv), None, shrunk=False)
    return findings.save(project.folder / "crashes/tool-main", Input([*argv], **parts), record).path


@needs_atheris
@needs_sandbox
def test_an_accepted_finding_is_shown_until_it_is_mended_and_silences_no_other(project):
    project.write("tool.py", TOOL)
    stored(project, "raise")
    stored(project, "zero", env={"NEEDLESS": "1"})
    zero, raised = project.fuzz("tool:main", "--runs=5")["findings"]
    assert (zero["exception"], zero["confirmed"], "env" in zero) == (
        "ZeroDivisionError",
        True,
        False,
    )
    assert (project.folder / ".argvfuzz/.gitignore").read_text().endswith("*\n")

    assert project.run("accept", zero["file"], "--reason=next week").returncode == 0
    for name in (zero["file"], zero["file"] + ".json"):  # As in CI, which has no crashes/.
        os.unlink(project.folder / name)
    project.write("tool.py", "\n\n" + TOOL)
    run = project.fuzz("tool:main", "--runs=5", "--sarif=out/a.sarif", "--junit=out/a.xml")
    assert [(it["argv"], it["accepted"]) for it in run["findings"]] == [
        (["raise"], False),
        (["zero"], True),
    ]
    results = json.loads((project.folder / "out/a.sarif").read_text())["runs"][0]["results"]
    (result,) = results  # GitHub would open an alert for the accepted one too.
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("tool.py", 11)
    assert list(result["partialFingerprints"]) == ["primaryLocationLineHash"]
    tests = ElementTree.parse(project.folder / "out/a.xml").iter("testcase")
    assert [test[0].tag for test in tests] == ["failure", "skipped"]

    assert project.run("accept", raised["file"]).returncode == 0
    project.write("tool.py", TOOL.replace("/ 0", "/ 1"))
    done = project.run("run", "tool:main", "--runs=5")
    assert done.returncode == 0
    assert "no longer fails: exception: ZeroDivisionError in tool.py:main" in done.stdout
    assert "Done: 0 findings and 1 accepted" in done.stdout


@needs_atheris
@needs_sandbox
def test_a_target_that_cannot_start_leaves_no_folder(project):
    assert project.run("run", "absent:main").returncode == 2
    assert list(project.folder.iterdir()) == []


@needs_sandbox
def test_an_accepted_line_has_no_credential_and_a_run_gives_it_back(project):
    project.write("tool.py", TOOL)
    env = ("MODE=test", "API_TOKEN=made-up-value", "DB=pg://me:made-up@localhost")
    spec = Spec(program="tool:main", folder=str(project.folder), env=env)
    record = Record(spec, Failure("exception", "here", "", ("zero",)), True)
    saved = findings.save(project.folder / "crashes/tool-main", Input(["zero"]), record)
    assert project.run("accept", str(saved.path)).returncode == 0
    (entry,) = accepted.load(project.folder)
    assert entry.options["env"] == ["MODE=test", "API_TOKEN", "DB"]
    assert own_spec(Record(entry.spec(project.folder), entry.as_failure(), None), spec) == spec


def test_entries_merge_by_their_lines_and_survive_an_editor(tmp_path):
    first, second = (Acceptance("t", Identity("c", it), "why", Input(["\udcff"])) for it in "ab")
    accepted.add(tmp_path, [second, first, second])
    file = tmp_path / accepted.NAME
    lines = file.read_text().splitlines()
    assert [json.loads(line)["place"] for line in lines] == ["a", "b"]
    file.write_bytes("\r\n".join(["# ours", lines[1], "", lines[0]]).encode("utf-8-sig"))
    assert [(it.identity.place, it.line) for it in accepted.load(tmp_path)] == [("b", 2), ("a", 4)]
    file.write_text(f"{lines[0]}\n<<<<<<< HEAD\n")
    with pytest.raises(UserError, match=r"jsonl:2: .* a merge is unfinished"):
        accepted.load(tmp_path)


def test_accidents_come_first_and_findings_with_one_cause_together():
    def finding(place, nature):
        failure = Failure("exception", place, "", (), exception=place.split()[0], nature=nature)
        return Finding(None, Input([]), Record(Spec(program="t"), failure, True))

    places = {
        "ValueError in a": "deliberate",
        "OSError in a": "unhandled",
        "TypeError in a": "accident",
        "OSError in b": "unhandled",
        "TypeError in b": "accident",
    }
    groups = ranked(finding(*each) for each in places.items())
    assert [[it.record.failure.place for it in group.findings] for group in groups] == [
        ["TypeError in a"],
        ["TypeError in b"],
        ["OSError in a", "OSError in b"],
        ["ValueError in a"],
    ]


@needs_sandbox
def test_the_printed_line_is_a_shell_command_and_the_debugger_opens_at_the_failure(project):
    project.write("tool.py", TOOL)
    said = project.run("replay", stored(project, "zero"), "--pdb", input="p secret\n").stdout
    assert "working \\x1b[2J" in said
    assert "(Pdb) 42" in said
    line = next(line for line in said.splitlines() if " -c " in line)
    ran = subprocess.run(line, shell=True, cwd=project.folder, capture_output=True, text=True)
    assert "ZeroDivisionError" in ran.stderr


@needs_sandbox
def test_a_breakpoint_stops_under_the_debugger_alone(project):
    project.write("tool.py", TOOL)
    done = project.run("replay", stored(project, "stop"), "--pdb", input="p argv\nc\n")
    assert (done.returncode, "(Pdb) ['stop']" in done.stdout) == (0, True)


@needs_sandbox
def test_a_reproducer_runs_from_anywhere_and_more_than_once(project, tmp_path):
    project.write("tool.py", TOOL)
    parts = {"files": {"mine": b"-m"}, "stdin": b"-s", "env": {"V": "-v"}, "before": [["mark"]]}
    file = stored(project, "read", "\x1b\udcff\n", **parts)
    assert "It needs sample.txt" in project.run("replay", file).stdout
    assert project.run("replay", file, "--into", tmp_path / "a b").returncode == 0
    script = tmp_path / "a b/run.sh"
    assert script.read_text().replace("\n", "").isprintable()
    for _ in range(2):
        ran = subprocess.run(["sh", script], cwd="/", capture_output=True, text=True)
        assert (ran.returncode, ran.stderr.splitlines()[-1]) == (1, "KeyError: 'First-m-s-v'")
    assert project.run("replay", file, "--into", tmp_path / "a b").returncode == 2
