"""The PreToolUse protocol."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from argvfuzz.errors import UserError
from argvfuzz.execute.policy.executor import NoVerdict
from argvfuzz.execute.policy.hook import HookPolicy
from argvfuzz.inputs.input import Input
from tests.policies.trial import fuzz, needs_bash, target

MENDED = Path(__file__).parents[2] / "examples" / "policy" / "mended.py"


def saying(decision=None, **more):
    own = {"hookEventName": "PreToolUse", "permissionDecision": decision} | more
    return printing({"hookSpecificOutput": own})


def printing(document):
    return f"echo {shlex.quote(json.dumps(document, indent=1))}"


@pytest.fixture
def hook(tmp_path):
    return lambda command: HookPolicy(command, str(tmp_path), str(tmp_path))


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
        (printing({"permissionDecision": "deny"}), "allow", "no decision"),
        (
            printing({"hookSpecificOutput": {"permissionDecision": "deny"}}),
            "allow",
            "hookEventName",
        ),
        ("echo checking; " + saying("deny"), "allow", "no decision"),
        ("true", "allow", "silent"),
        ("echo blocked >&2; exit 1", "allow", "status 1, and only 2 stops"),
        ("kill -9 $$", "allow", "only 2 stops"),
    ],
)
def test_what_stops_a_command(hook, command, decision, remark):
    answer = hook(command).answer("git push -f", 60)
    assert (answer.decision, remark in answer.remark) == (decision, True)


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
    assert (raised.value.failure.check, raised.value.hung) == ("no-answer", True)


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


@pytest.mark.parametrize(
    ("line", "decision"),
    [("git status && git push -6f", "deny"), ("git push $f", "ask"), ("git push", "allow")],
)
def test_the_mended_example_is_a_hook(hook, line, decision):
    assert hook(shlex.join([sys.executable, str(MENDED)])).answer(line, 60).decision == decision
