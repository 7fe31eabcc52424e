"""The worked example has the gaps that the docs show, and its mended rule has none."""

import runpy
from pathlib import Path

import pytest

import toolgrammar
from tests.policies.trial import fuzz, needs_bash, target

ROOT = Path(__file__).parents[2]
SOURCES = {"git push --mirror", "git push <refspecs>"}
GAPS = {
    "git": {
        *("a flag inside a cluster", "a global option before the subcommand"),
        *("an abbreviation", "--name=value", *SOURCES),
    },
    "env": {"a command inside the wrapper env", *SOURCES},
}


def findings(grammar, name, inputs):
    allow = runpy.run_path(str(ROOT / "examples" / "policy" / name))["allow"]
    return fuzz(target(grammar, allow, "force_push", fuzzing=True, timeout=60), inputs)


@pytest.mark.parametrize("grammar", GAPS)
def test_the_naive_rule_has_the_documented_gaps(grammar):
    found = findings(grammar, "naive.py", 1000)
    assert GAPS[grammar] <= found.keys() <= GAPS["git"] | GAPS["env"]
    page = (ROOT / "docs" / "policies.md").read_text()
    assert [place for place in found if place not in page] == []


@pytest.mark.parametrize("grammar", GAPS)
def test_the_mended_rule_has_none(grammar):
    assert findings(grammar, "mended.py", 500) == {}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("git push -f; frobnicate", "forces a push"),
        ("frobnicate", "can't be checked"),
        ("git -c core.pager=x log", "starts a program"),
        ("git push $flags", "more than its text"),
    ],
)
def test_the_mended_rule_gives_the_true_reason(line, reason):
    judge = runpy.run_path(str(ROOT / "examples" / "policy" / "mended.py"))["judge"]
    assert reason in judge(toolgrammar.read(line))[1]


@needs_bash
def test_the_mended_rule_has_none_in_shell_strings():
    decide = runpy.run_path(str(ROOT / "examples" / "policy" / "mended.py"))["decide"]
    assert fuzz(target("git", decide, "force_push", shell=True, fuzzing=True), 600) == {}
