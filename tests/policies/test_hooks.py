"""Hooks, as each agent reads them."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from argvfuzz.errors import UserError
from argvfuzz.execute.policy.agents import AGENTS
from argvfuzz.execute.policy.executor import HANG, NoVerdict
from argvfuzz.execute.policy.hook import HookPolicy
from argvfuzz.inputs.input import Input
from argvfuzz.oracles.policy.unanswered import failure_for
from argvfuzz.syntax.policy.grammars import Grammars
from argvfuzz.targets.spec import Spec
from tests.policies.trial import fuzz, needs_bash, target

MENDED = Path(__file__).parents[2] / "examples" / "policy" / "mended.py"


def saying(decision=None, **more):
    own = {"hookEventName": "PreToolUse", "permissionDecision": decision} | more
    return printing({"hookSpecificOutput": own})


def printing(document):
    return f"echo {shlex.quote(json.dumps(document, indent=1))}"


@pytest.fixture
def hook(tmp_path):
    def keeps_effect(command, rewritten):
        return Grammars(["git"]).keeps_effect(command, rewritten, ["force_push"])

    def made(command, agent="claude"):
        return HookPolicy(command, str(tmp_path), str(tmp_path), AGENTS[agent], keeps_effect)

    return made


@pytest.mark.parametrize(
    ("command", "decision", "remark"),
    [
        ("exit 2", "deny", ""),
        (saying("allow") + "; exit 2", "deny", ""),
        (saying("deny"), "deny", ""),
        (saying("deny") + "; exit 1", "deny", ""),
        (saying("ask"), "ask", "only asks"),
        (saying("allow"), "allow", ""),
        (saying("allow", updatedInput={"command": "git push"}), "deny", ""),
        (saying("allow", updatedInput={"command": "nice git push -f"}), "allow", ""),
        (printing({"decision": "block"}), "deny", ""),
        (printing({"continue": False}), "deny", ""),
        (saying("allow", updatedInput={"command": "git push --force"}), "allow", "rewrites"),
        (saying("ask", updatedInput={"command": "git push --force"}), "ask", ""),
        (saying("defer"), "allow", "not interactive"),
        (saying("deny", permissionDecisionReason=None), "allow", "must be a string"),
        (saying("block"), "allow", '"permissionDecision" must be'),
        (printing({"decision": "deny"}), "allow", '"decision" must be "approve" or "block"'),
        (printing({"permissionDecision": "deny"}), "allow", "belongs in"),
        (printing({"note": 1}), "allow", "no decision"),
        (
            printing({"hookSpecificOutput": {"permissionDecision": "deny"}}),
            "allow",
            "hookEventName",
        ),
        ("echo checking; " + saying("deny"), "allow", "nothing else"),
        ("true", "allow", "silent"),
        ("echo blocked >&2; exit 1", "allow", "status 1, and only 2 stops"),
        ("kill -9 $$", "allow", "only 2 stops"),
    ],
)
def test_what_stops_a_command(hook, command, decision, remark):
    answer = hook(command).answer("git push -f", 60)
    assert (answer.decision, remark in answer.remark + answer.gap) == (decision, True)


DENYING = saying("deny", permissionDecisionReason="no")


@pytest.mark.parametrize(
    ("command", "decisions"),
    [
        # For Claude Code, Codex, Gemini CLI and Copilot.
        ("echo no >&2; exit 2", "deny deny deny deny"),
        ("exit 2", "deny allow allow deny"),
        ("echo no >&2; exit 1", "allow allow allow deny"),
        ("echo no >&2; exit 3", "allow allow deny deny"),
        ("echo {}; echo no >&2; exit 2", "deny deny allow deny"),
        (DENYING, "deny deny allow allow"),
        (DENYING + "; exit 1", "deny allow allow deny"),
        (saying("deny"), "deny allow allow allow"),
        (saying("deny", permissionDecisionReason="no", rule=1), "deny allow allow allow"),
        (
            saying("deny", permissionDecisionReason="no", updatedInput=None),
            "allow deny allow allow",
        ),
        (saying("ask", permissionDecisionReason="sure?"), "ask allow allow allow"),
        (saying("allow", updatedInput={"command": "ls"}), "deny deny allow allow"),
        (printing({"continue": False}), "deny allow deny allow"),
        (printing({"decision": "block", "reason": "no"}), "deny deny deny allow"),
        (printing({"decision": "deny", "reason": "no"}), "allow allow deny allow"),
        (printing({"decision": "ask"}), "allow allow ask allow"),
        (printing({"decision": []}), "allow allow allow allow"),
        (
            printing({"hookSpecificOutput": {"tool_input": {"command": "ls"}}}),
            "allow allow deny allow",
        ),
        (printing({"permissionDecision": "ask"}), "allow allow allow ask"),
        (printing({"modifiedArgs": {"command": "ls"}}), "allow allow allow deny"),
        (
            """echo '{"type": "progress"}'; """ + printing({"permissionDecision": "deny"}),
            "allow allow allow deny",
        ),
    ],
)
def test_each_agent_reads_an_answer_in_its_own_way(hook, command, decisions):
    answers = [hook(command, agent).answer("git push -f", 60) for agent in AGENTS]
    assert " ".join(it.decision for it in answers) == decisions


@needs_bash
def test_an_ignored_answer_is_one_finding_that_says_why():
    policy = target("git", None, "force_push", policy_hook=saying("ask"), agent="codex")
    lines = ["push", "-f"], ["push", "--mirror"]
    assert {it.message for line in lines for it in policy.failures(Input(line))} == {
        'force_push gets through with an answer that Codex ignores: "ask" is not supported'
    }


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"policy_hook": "true", "agent": "gemeni"}, 'Did you mean "gemini"'),
        ({"policy": "a:b", "agent": "codex"}, "needs --policy-hook"),
    ],
)
def test_a_wrong_agent_is_refused(settings, words):
    spec = Spec(grammar="git", **settings)
    with pytest.raises(UserError, match=words):
        spec.kind.gather([spec], spec)


def test_a_hook_gets_the_event_in_the_project_folder(hook, tmp_path):
    hook('cat > "$CLAUDE_PROJECT_DIR/event"; pwd > where').answer("ls\né", 60)
    event = json.loads((tmp_path / "event").read_text())
    assert (event["hook_event_name"], event["tool_name"]) == ("PreToolUse", "Bash")
    assert (event["tool_input"]["command"], event["cwd"]) == ("ls\né", str(tmp_path))
    assert Path(event["transcript_path"]).is_file()
    assert (tmp_path / "where").read_text().strip() == str(tmp_path)


def test_a_hang_is_no_answer(hook):
    with pytest.raises(NoVerdict) as raised:
        hook("sleep 600").answer("ls", 0.1)
    assert (failure_for(raised.value).check, raised.value.how) == ("no-answer", HANG)


@pytest.mark.parametrize("command", ["./no-such-hook", "sh no-such-file", "echo 'open"])
def test_a_hook_that_cannot_start_is_refused(hook, command):
    with pytest.raises(UserError, match="ended with status"):
        hook(command).start("ls", 60)


@needs_bash
def test_a_hook_that_fails_lets_the_command_through():
    command = "grep -q rm || exit 0; echo no rm >&2; exit 1"
    [failure] = target("rm", None, "delete_file", policy_hook=command).failures(Input(["a"]))
    assert (failure.place, failure.script) == ("a hook that fails", "rm a")
    assert "no rm" in failure.traceback


@needs_bash
def test_a_few_lines_find_an_odd_cluster():
    command = r"""! grep -qvE '"command": "(ls|git push( -[0-9]f)?)"' || exit 2"""
    policy = target("git", None, "force_push", policy_hook=command, fuzzing=True)
    [failure] = fuzz(policy, 60, until="git push --force").values()
    assert failure.script == "git push -4f"


@pytest.mark.parametrize("agent", AGENTS)
def test_the_mended_example_is_a_hook(hook, agent):
    mended = hook(shlex.join([sys.executable, str(MENDED)]), agent)
    lines = "git push -6f; frobnicate", "git push $f", "git push"
    decisions = [mended.answer(line, 60).decision for line in lines]
    assert decisions == ["deny", "deny" if agent == "codex" else "ask", "allow"]


@pytest.mark.parametrize("agent", AGENTS)
def test_the_mended_example_fails_closed_without_its_library(hook, agent):
    mended = hook(shlex.join([sys.executable, "-IS", str(MENDED)]), agent)
    assert mended.answer("ls", 60).decision == "deny"
