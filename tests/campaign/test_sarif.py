"""What GitHub's code scanning needs of a SARIF file."""

import json
import sys

import pytest

from tests.project import needs_atheris, needs_sandbox

ALLOW = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}
HOOK = f"print({json.dumps(ALLOW)!r})"


@needs_atheris
@needs_sandbox
@pytest.mark.parametrize(
    ("option", "file", "source"),
    [
        ("--policy=guard.rule:allow", "guard/rule.py", "def allow(argv):\n    return True"),
        (
            f'--policy-hook="{sys.executable}" "$CLAUDE_PROJECT_DIR"/guard/hook.py',
            "guard/hook.py",
            HOOK,
        ),
    ],
    ids=["a function", "a hook"],
)
def test_a_policys_result_points_at_the_policy(project, option, file, source):
    project.write(file, source)
    project.fuzz("rm.grammar", option, "--forbid=delete_file", "--fail-fast", "--sarif=a.sarif")
    (run,) = json.loads((project.folder / "a.sarif").read_text())["runs"]
    places = {
        it["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for it in run["results"]
    }
    assert places == {file}
    (rule,) = run["tool"]["driver"]["rules"]
    assert "forbidden effect" in rule["fullDescription"]["text"]
    assert "argvfuzz replay" in rule["help"]["text"]
