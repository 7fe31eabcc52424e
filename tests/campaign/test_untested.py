"""A run that never exercised its target is no clean run."""

import errno
import json
import subprocess
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from argvfuzz.campaign.campaign import Campaign
from argvfuzz.cli.main import main
from argvfuzz.observe.ending import Ending, ending_of
from tests.project import COMMAND, VAULT, Project, needs_atheris, needs_sandbox

PARSE = "import argparse, socket, sys\ndef parse(): argparse.ArgumentParser().parse_args()\n"


@needs_atheris
@needs_sandbox
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("print('Log in first.'); return 1", "past its parser. The commonest message: Log in"),
        ("yield parse()", "its body never runs"),
        ("parse(); socket.socket()", "the sandbox stopped every line"),
    ],
)
def test_a_program_that_no_line_gets_into(project, body, cause):
    project.write("tool.py", f"{PARSE}def main(): {body}")
    done = project.run("run", "tool:main", "--runs=20", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["lines"]["accepted"]) == (2, 0)
    assert cause in result["error"]
    calls = [(it["call"], it["place"], it["option"]) for it in result["refused_calls"]]
    assert calls == [("socket", "tool.py:main", "--no-sandbox")] * ("socket" in body)


@needs_atheris
@needs_sandbox
def test_a_refusal_is_not_blamed_on_a_parser(project):
    target = project.plant("if fields.get('quiet'): open('/usr/lib/zq.log', 'w')")
    done = project.run("run", *target, "--runs=300")
    assert done.returncode == 0
    assert "(/usr/lib/zq.log) in parser.py:parse, which --no-sandbox would allow" in done.stdout


@pytest.mark.parametrize(
    ("argv", "status", "out", "err", "parsed", "ending"),
    [
        (["a"], 0, "", "", False, Ending.ACCEPTED),
        (["--help"], 0, "usage: tool\n", "", False, Ending.REJECTED),
        (["go", "--help"], 0, "Usage: tool go\n", "", True, Ending.REJECTED),
        (["-h", "a"], 0, "4.0K a\n", "", True, Ending.ACCEPTED),
        (["a"], 1, "a:1: bad\na:2: bad\n", "", False, Ending.ACCEPTED),
        (["a"], 1, "", "not set up\n", False, Ending.REJECTED),
        (["a"], 3, "", "", False, Ending.REJECTED),
        (["a"], 1, "", "a: no such file\n", True, Ending.ACCEPTED),
        (["-x"], 1, "", "tool: unknown option -x\n", True, Ending.REJECTED),
    ],
)
def test_how_far_a_line_got(argv, status, out, err, parsed, ending):
    assert ending_of(argv, status, out, err, parsed) is ending


@pytest.mark.parametrize(
    "line", ["run no-such-target", "run --time x", "replay absent", "gate absent", "parse"]
)
def test_json_holds_the_error_of_any_verb(line):
    result = CliRunner().invoke(main, [*line.split(), "--json"])
    assert result.exit_code == 2
    assert json.loads(result.stdout)["error"] in result.stderr


def stop_at_once(monkeypatch):
    monkeypatch.setattr(Campaign, "_must_stop", lambda self: self._cancel.set() or True)


@pytest.mark.parametrize(("target", "cause"), [("rm", "before its first input"), ("zq", "is not")])
def test_a_run_without_an_input_is_no_success_anywhere(tmp_path, monkeypatch, target, cause):
    monkeypatch.chdir(tmp_path)
    stop_at_once(monkeypatch)
    words = ["run", target, "--build=python", "--json", "--junit=a.xml", "--sarif=a.sarif"]
    result = CliRunner().invoke(main, words)
    assert (result.exit_code, cause in json.loads(result.stdout)["error"]) == (2, True)
    assert cause in ElementTree.parse("a.xml").find(".//error").get("message")
    [invocation] = json.loads((tmp_path / "a.sarif").read_text())["runs"][0]["invocations"]
    assert invocation["executionSuccessful"] is False


def test_json_is_one_document_if_the_disk_fills_during_a_run(tmp_path, monkeypatch):
    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    def fill(self):
        monkeypatch.setattr("argvfuzz.cli.reports.write_atomically", full)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Campaign, "_fuzz", fill)
    result = CliRunner().invoke(main, ["run", "rm", "--build=python", "--json", "--junit=a.xml"])
    assert (result.exit_code, "a.xml: No space" in json.loads(result.stdout)["error"]) == (2, True)


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_full_stream_leaves_the_status_and_the_other_stream(stream):
    with open("/dev/full", "w") as full:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: full}
        done = subprocess.run([*COMMAND, "replay", "absent", "--json"], text=True, **streams)
    said = done.stderr or json.loads(done.stdout)["error"]
    assert (done.returncode, said.strip()) == (2, "absent: No such file or directory.")


@needs_atheris
@needs_sandbox
def test_a_worker_that_is_in_a_hang_at_the_end_leaves_a_suspect(project, monkeypatch):
    target = project.plant('while args == ["list"]: pass')
    project.write(".argvfuzz/vault-parser-parser-make/corpus/seed", "list\0")
    monkeypatch.chdir(project.folder)
    for name, seconds in {
        "_OVERTIME": 1.5,
        "_LAST_STEPS": 0.5,
        "_STUCK": 0,
        "_ABORTING": 30,
    }.items():
        monkeypatch.setattr(f"argvfuzz.campaign.campaign.{name}", seconds)
    result = CliRunner().invoke(main, ["run", *target, "--time=0.2", "--timeout=600", "--json"])
    assert result.exit_code == 2
    assert [it["argv"] for it in json.loads(result.stdout)["suspected"]] == [["list"]]


@needs_atheris
def test_the_shortest_run_tests_each_target(project):
    result = project.fuzz("rm", "git", "--build=python", "--time=0.001")
    assert all(each["lines"]["accepted"] for each in result["targets"])


@needs_atheris
@needs_sandbox
@pytest.mark.parametrize("option", ["--parser=parser:make", "--policy=parser:allow"])
def test_a_grammar_outside_the_project_may_read_its_cases(project, tmp_path_factory, option):
    project.plant("")
    with open(project.folder / "parser.py", "a") as file:
        file.write("def allow(argv): return True\n")
    outside = Project(tmp_path_factory.mktemp("outside"))
    outside.write("corpus/vault.corpus.yaml", "case: [{argv: [vault, list], action: list}]")
    grammar = outside.write("grammars/vault.grammar.yaml", VAULT)
    assert project.fuzz(grammar, option, "--runs=30")["runs"] >= 30


HELP = 'print("usage: tool COMMAND\\n\\nRuns one of its plugins.")'
COMMANDS = """
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers(dest="name", required=True)
    commands.add_parser("push").add_argument("branch")
    commands.add_parser("pull").add_argument("id", type=lambda word: int("never"))
    parser.parse_args()
    sys.exit("error: no tool.cfg was found")
"""


@needs_atheris
@needs_sandbox
@pytest.mark.parametrize(
    ("body", "status", "shallow"),
    [
        (f"\n    if sys.argv[1:] != ['--help']: sys.argv.pop()\n    {HELP}", 2, True),
        ("parse(); print('done')", 0, False),
        ("print(len(sys.argv[1:]))", 0, False),
    ],
)
def test_a_run_that_got_only_the_help_tested_nothing(project, body, status, shallow):
    project.write("tool.py", f"{PARSE}def main(): {body}")
    done = project.run("run", "tool:main", "--runs=40", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["depth"]["shallow"]) == (status, shallow)
    assert ("more than --help" in result.get("error", "")) == shallow


@needs_atheris
@needs_sandbox
def test_a_shallow_run_says_what_stopped_it_and_what_would_help(project):
    project.write("tool.py", f"{PARSE}def main(): {COMMANDS}")
    said = project.run("run", "tool:main", "--runs=150", "--seed=1").stdout
    assert "are beyond --help" in said
    assert "status 1: error: no tool.cfg was found" in said
    assert "never reached: pull\n    Commands never successful: push\n" in said
    assert "--samples FOLDER" in said
