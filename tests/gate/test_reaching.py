"""A case that no longer gets to its bug doesn't pass silently."""

import json

import pytest

from tests.gate.projects import argvfuzz, needs_sandbox, write

pytestmark = needs_sandbox

TOOL = """\
import argparse, socket
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--parts", type=int)
    parts = parser.parse_args().parts
    print(1 / parts)
"""


@pytest.fixture
def promoted(project):
    write("tool.py", TOOL)
    words = "promote", write("crash", b"--parts=0\0"), "--target=tool:main"
    assert argvfuzz(*words).exit_code == 0
    return words


def gate_after(old, new):
    write("tool.py", TOOL.replace(old, new))
    result = json.loads(argvfuzz("gate", "--json").stdout)
    return [[it["check"] for it in result[key]] for key in ("failures", "remarks")]


def test_a_refusal_before_the_bug_fails(promoted):
    assert gate_after("    print", "    socket.socket()\n    print") == [["refused"], []]


def test_a_lost_option_fails_until_the_case_is_promoted_again(promoted):
    assert gate_after('"--parts"', '"--pieces"') == [["rejected"], []]
    assert "Updated the case" in argvfuzz(*promoted).stdout
    assert gate_after('"--parts"', '"--pieces"') == [[], []]


def test_a_value_that_is_now_refused_is_a_fix_and_is_remarked_on(promoted):
    assert gate_after("type=int", "type=int, choices=[1, 2]") == [[], ["remark"]]


def test_a_case_runs_on_the_build_that_showed_its_failure(project, monkeypatch):
    write("tool.py", "import os\ndef main(): 1 / ('ON_NATIVE' not in os.environ)")
    write(
        "corpus/t.corpus.yaml", "target: {program: 'tool:main'}\ncase: [{argv: [t], build: asan}]"
    )
    builds = {"asan": {"ON_NATIVE": "1"}}
    monkeypatch.setattr("argvfuzz.gate.cases.environment_of", lambda spec, name: builds[name])
    assert "ZeroDivisionError" in argvfuzz("gate").stdout
