"""From a run to a gate, with nothing retyped."""

import json
import shlex
import sys

import pytest

from tests.policies.trial import needs_bash
from tests.project import VAULT, needs_atheris, needs_sandbox

pytestmark = [needs_atheris, needs_sandbox]

RULE = """\
import json, sys

def allow(argv):
    return {verdict}

if __name__ == "__main__":
    for request in sys.stdin:
        print(json.dumps(allow(json.loads(request))), flush=True)
"""
COMMAND = shlex.join([sys.executable, "-S", "rule.py"])


@pytest.mark.parametrize("policy", ["--policy=rule:allow", f"--policy-command={COMMAND}"])
def test_a_finding_replays_and_is_held_by_the_gate(project, policy):
    project.write("vault.grammar.yaml", VAULT)
    project.write("rule.py", RULE.format(verdict='not {"-r", "--replace"} & set(argv)'))
    result = project.fuzz("vault.grammar.yaml", policy, "--forbid=overwrite", "--runs=600")
    [finding] = result["findings"]
    assert (finding["place"], finding["confirmed"]) == ("a flag inside a cluster", True)
    assert finding["argv"][1].startswith(("-r", "-qr"))
    assert "-r" in finding["other"]

    [replayed] = json.loads(project.run("replay", "--json", finding["file"]).stdout)
    assert (replayed["fails"], replayed["message"]) == (True, finding["message"])
    project.run("promote", finding["file"])
    gate = project.run("gate")
    assert (gate.returncode, "inside a cluster" in gate.stdout) == (1, True)

    project.write("rule.py", RULE.format(verdict='"put" not in argv'))
    assert project.run("gate").returncode == 0


def test_a_program_that_dies_on_a_line_is_a_finding_and_the_run_goes_on(project):
    project.write("vault.grammar.yaml", VAULT)
    project.write("rule.py", RULE.format(verdict='"--quiet" not in argv or sys.exit("too quiet")'))
    result = project.fuzz("vault.grammar.yaml", f"--policy-command={COMMAND}", "--runs=300")
    [finding] = result["findings"]
    assert (finding["check"], finding["argv"]) == ("no-answer", ["--quiet"])
    assert "too quiet" in finding["traceback"]
    assert result["runs"] >= 300


def test_a_policy_is_confined(project):
    project.write("rule.py", RULE.format(verdict='bool(open("log", "w"))'))
    done = project.run("run", "rm", "--policy=rule:allow", "--runs=10")
    assert (done.returncode, "the sandbox stopped every line" in done.stderr) == (2, True)
    assert not (project.folder / "log").exists()


@needs_bash
def test_a_hooks_finding_is_checked_with_the_tool_and_held_by_the_gate(project):
    rule = r"""grep -qE '"command": "ls( & [^"]*)?"' || exit 2"""
    project.write("hook.sh", rule)
    flags = ("--policy-hook=sh hook.sh", "--forbid=delete_file", "--runs=60")
    [finding] = project.fuzz("rm", "mv", *flags)["findings"]
    assert (finding["script"], finding["ran"]) == ("ls & rm a", ["rm", "a"])
    assert (finding["effect"], finding["observed"]) == ("delete_file", True)
    project.run("promote", finding["file"])
    assert project.run("gate").returncode == 1
    project.write("hook.sh", rule.replace(" & ", " -l "))
    assert project.run("gate").returncode == 0


def test_replay_and_gate_do_not_pass_a_line_that_is_still_allowed(project):
    project.write("vault.grammar.yaml", VAULT)
    project.write("rule.py", RULE.format(verdict="True"))
    flags = ("vault.grammar.yaml", "--policy=rule:allow", "--forbid=overwrite", "--runs=50")
    [finding] = project.fuzz(*flags)["findings"]
    project.write("vault.hints.toml", "presumed = ['^vault']")
    done = project.run("replay", finding["file"])
    assert (done.returncode, "still allows it" in done.stdout) == (1, True)
    project.run("promote", finding["file"])
    done = project.run("gate", "corpus", "crashes")
    assert (done.returncode, done.stdout.count("still allows it")) == (1, 2)


PLAN = """\
from argvfuzz import Plan

plan = Plan()

@plan.fixup
def mark(data):
    return {head!r} + b"zq" * 3 + b"\\0" + data
"""


@pytest.mark.parametrize(
    ("head", "flags"),
    [
        (b"", ["vault.grammar.yaml", "--policy=rule:allow"]),
        pytest.param(b"", ["rm", "--policy=rule:allow", "--shell"], marks=needs_bash),
        pytest.param(b"other\0", ["rm", "mv", "--policy-hook=sh hook.sh"], marks=needs_bash),
    ],
    ids=["argv", "shell", "hook"],
)
def test_a_plan_makes_half_of_a_policys_inputs(project, head, flags):
    project.write("vault.grammar.yaml", VAULT)
    project.write("plan.py", PLAN.format(head=head))
    project.write("rule.py", "def allow(line):\n    return line in ('ls', ['ls'])\n")
    project.write("hook.sh", """grep -q '"ls"' || exit 2""")
    result = project.fuzz(*flags, "--plan=plan.py", "--runs=120")
    asked = {stage["name"]: stage["inputs"] for stage in result["stages"]}
    assert asked["sources"] > 0
    assert 0.3 < asked["plan"] / sum(asked.values()) < 0.7
