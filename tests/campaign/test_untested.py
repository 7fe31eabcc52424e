"""A run that never exercised its target is no clean run."""

import json

import pytest
from click.testing import CliRunner

from argvfuzz.cli.main import main
from argvfuzz.observe.ending import Ending, ending_of
from tests.project import needs_atheris, needs_sandbox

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
