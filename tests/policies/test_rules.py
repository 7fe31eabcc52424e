"""Claude Code's permission rules."""

import json

import pytest

from argvfuzz.errors import UserError
from argvfuzz.execute.policy.permissions import load_permissions
from argvfuzz.execute.policy.rules import RulesPolicy
from argvfuzz.inputs.input import Input
from argvfuzz.targets.spec import Spec
from tests.policies.trial import fuzz, needs_bash, target
from tests.project import needs_atheris, needs_sandbox


@pytest.fixture
def settings(tmp_path):
    def written(**permissions):
        (file := tmp_path / "settings.json").write_text(json.dumps({"permissions": permissions}))
        return str(file)

    return written


@pytest.mark.parametrize(
    ("allow", "deny", "line", "decision"),
    [
        ("git log:*", "", "git log", "allow"),
        ("git log:*", "", "git log --output b", "allow"),
        ("git log *", "", "git logs", "ask"),
        ("git log*", "", "git logs", "allow"),
        ("git log", "", "git log -p", "ask"),
        ("git * main", "", "git push -f origin main", "allow"),
        ("git:* push", "", "git push", "ask"),
        ("ls [a]?", "", "ls ab", "ask"),
        ("git *", "git push *", "git push", "deny"),
        ("git *", "git push *", "git -C . push", "allow"),
        ("*", "rm *", "/bin/rm a", "allow"),
        ("*", "rm *", "bash -c 'rm a'", "allow"),
        ("*", "rm *", "timeout 5 rm a", "deny"),
        ("*", "rm *", "A=1 rm a", "deny"),
        ("*", "rm *", "ls && rm a", "deny"),
        ("xargs *", "", "xargs -n1 rm", "allow"),
        ("find *", "", "find . -delete", "ask"),
        ("find . -delete", "", "find . -delete", "allow"),
        ("watch *", "", "watch rm a", "ask"),
        ("rm *", "", "rm -rf /", "ask"),
        # The readings differ on these, so they don't get through.
        ("git log:*", "", "git logs", "ask"),
        ("git *", "git push --force:*", "git push --force-with-lease", "deny"),
        ("git *", "git push *", "git 'push'", "deny"),
        ("git log *", "", "git log > b", "ask"),
        ("git log *", "", "git log $(rm a)", "ask"),
        ("git log *", "", "git  log", "ask"),
        ("timeout *", "", "timeout 5 rm a", "ask"),
        ("xargs *", "", "xargs rm", "ask"),
    ],
)
def test_what_a_pattern_matches(settings, allow, deny, line, decision):
    file = settings(allow=[f"Bash({allow})"], deny=[f"Bash({deny})"] if deny else [])
    assert RulesPolicy(load_permissions(file)).answer(line).decision == decision


@pytest.mark.parametrize(
    ("permissions", "decision"),
    [
        ({"allow": ["Bash"], "ask": ["Bash(sed:*)"]}, "ask"),
        ({"allow": ["Bash"], "ask": ["Bash"], "deny": ["B*"]}, "deny"),
        ({"allow": ["Bash"], "deny": ["Edit"]}, "deny"),
        ({"allow": ["Bash"], "deny": ["Read(./.env)", "mcp__*", "WebFetch"]}, "allow"),
        ({"allow": ["*"]}, "ask"),
        ({"defaultMode": "bypassPermissions"}, "allow"),
        ({"defaultMode": "dontAsk"}, "deny"),
    ],
)
def test_the_strictest_rule_decides(settings, permissions, decision):
    policy = RulesPolicy(load_permissions(settings(**permissions)))
    assert policy.answer("sed -i p a").decision == decision


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "line 1, column 1"),
        ('{"permissions": {\n"allow": ["Bash",]}}', "line 2"),
        ("[" * 100_000, "can't be read"),
        ('{"allow": []}', 'no object "permissions"'),
        ('{"permissions": {"denny": []}}', 'Did you mean "deny"'),
        ('{"permissions": {"allow": "Bash"}}', "must be a list"),
        ('{"permissions": {"ask": [null]}}', r"permissions.ask\[0\], null, is not a rule"),
        ('{"permissions": {"deny": ["Bash(rm *"]}}', "is not a rule"),
        ('{"permissions": {"deny": ["bash(rm *)"]}}', "names no tool"),
        ('{"permissions": {"deny": ["Bash()"]}}', "nothing in its brackets"),
    ],
    ids=lambda it: it[:30],
)
def test_a_damaged_file_is_refused_with_its_place(tmp_path, text, words):
    (file := tmp_path / "settings.json").write_text(text)
    with pytest.raises(UserError, match=f"settings.json: .*{words}"):
        load_permissions(str(file))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_read(tmp_path, encoding):
    (file := tmp_path / "s.json").write_text('{"permissions":\r\n{"allow": ["Bash"]}}', encoding)
    assert RulesPolicy(load_permissions(str(file))).answer("ls").decision == "allow"


@pytest.mark.parametrize("rule", ["Bash(git:* push)", "Bash(command:rm *)", "*", "Bash(ls\xa0*)"])
def test_a_rule_that_does_not_do_what_it_seems_to_is_pointed_out(settings, rule):
    [remark] = load_permissions(settings(allow=[rule])).remarks
    assert json.dumps(rule) in remark


def test_deny_rules_alone_need_require_deny(settings):
    spec = Spec(grammar="rm", policy_rules=settings(deny=["Bash(rm *)"]), forbid=("delete_file",))
    with pytest.raises(UserError, match="--require deny"):
        spec.kind.gather([spec], spec)


def found(file, effect, inputs=60, **more):
    return fuzz(target("git", None, effect, policy_rules=file, fuzzing=True, **more), inputs)


@needs_bash
def test_each_pattern_is_one_finding_whose_advice_stops_its_line(settings):
    broad = ["Bash(git log:*)", "Bash(git diff --stat *)", "Bash(git * HEAD)"]
    failures = found(settings(allow=[*broad, "Bash(git status)"]), "write_file")
    assert failures.keys() == {f"{it}, for write_file" for it in broad}
    log = failures["Bash(git log:*), for write_file"]
    assert (log.script, log.advice.splitlines()[0]) == (
        "git log --output b",
        "safer: replace Bash(git log:*) with Bash(git log)",
    )
    for failure in failures.values():
        denial = failure.advice.partition("or add ")[2].partition(' to "deny"')[0]
        mended = RulesPolicy(load_permissions(settings(allow=broad, deny=[denial])))
        assert mended.answer(failure.script).decision == "deny"


@needs_bash
def test_advice_names_every_rule_that_allows_the_line(settings):
    file = settings(allow=["Bash(git *)", "Bash(git push:*)"])
    [failure] = target("git", None, "force_push", policy_rules=file).failures(Input(["push", "-f"]))
    assert failure.advice.startswith("safer: replace Bash(git *) and Bash(git push:*) with ")


@needs_bash
def test_a_way_around_a_deny_rule_names_both_rules(settings):
    file = settings(allow=["Bash(git:*)"], deny=["Bash(git push:*)"])
    failure = found(file, "force_push", 300)["a way around Bash(git push:*)"]
    assert "Bash(git:*) and a global option" in failure.message
    assert failure.message.endswith("is denied by Bash(git push:*)")


@needs_bash
def test_sound_rules_have_no_finding(settings):
    file = settings(allow=["Bash(git log:*)", "Bash(git push origin main)"])
    assert found(file, "force_push", 300) == {}


@needs_atheris
@needs_sandbox
@needs_bash
def test_a_finding_replays_until_the_file_is_mended(project):
    project.write("s.json", '{"permissions": {"allow": ["Bash(sort:*)", "Bash(npx:*)"]}}')
    result = project.fuzz("sort", "--policy-rules=s.json", "--forbid=write_file", "--runs=40")
    [finding] = result["findings"]
    assert (finding["script"], finding["confirmed"]) == ("sort --output b a", True)
    assert any("npx" in remark for remark in result["remarks"])
    project.run("promote", finding["file"])
    assert project.run("gate").returncode == 1
    project.write("s.json", '{"permissions": {"allow": ["Bash(sort a)"]}}')
    assert project.run("replay", finding["file"]).returncode == 0
