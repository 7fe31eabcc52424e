"""Which grammars, lines and words a run uses."""

import pytest

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.model.model import Model
from argvfuzz.syntax.grammar.goals import goals
from argvfuzz.syntax.policy.mentions import mentions_in
from argvfuzz.syntax.policy.sensible import made_sensible
from argvfuzz.targets.naming import resolve, resolve_all
from argvfuzz.targets.spec import Spec
from tests.policies.trial import fuzz, places, target


def names(words, **options):
    return [spec.name for spec in resolve_all(words.split(), Spec(policy="a:b", **options))]


def test_grammars_without_the_effect_are_passed_over():
    assert names("rm sed tar", forbid=("write_file",)) == ["sed", "tar"]
    assert names("rm sed tar", forbid=("write_file",), shell=True) == ["sed tar"]
    assert names("", forbid=("write_file",)) == ["all"]


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        ("rm sed", {"forbid": ("force_push",)}, 'have no effect "force_push"'),
        ("", {}, "Name a grammar"),
        ("rm", {"require": "ask"}, 'only "deny"'),
    ],
)
def test_bad_options_are_refused(words, options, message):
    with pytest.raises(UserError, match=message):
        names(words, **options)


def test_with_no_grammar_named_a_read_only_rule_is_held_against_all():
    def allow(argv):
        return argv[0] == "sed" and not any(word.startswith("-") for word in argv)

    found = fuzz(target(("*",), allow, "write_file", fuzzing=True), 300, "sed <script>")
    assert [failure.argv for failure in found.values()] == [("sed", "w new", "a")]


def test_only_and_skip_leave_lines_out():
    settings = {"only": ("push",), "skip": ("--receive-pack", "--repo"), "fuzzing": True}
    found = fuzz(target("git", lambda argv: True, "run_program", **settings), 200)
    assert "git push <remote>" in found
    assert all("push" in it.argv and "--rec" not in str(it.members) for it in found.values())
    with pytest.raises(UserError, match=r'"psuh"\. Did you mean "push"'):
        target("git", bool, "force_push", only=("psuh",), fuzzing=True)


def test_an_example_is_tried_in_other_spellings():
    def allow(argv):
        return argv != ["rm", "-" + "rf", "/".join("xyz")]

    found = fuzz(target("rm", allow, example=("-" + "rf x/" + "y/z",), fuzzing=True), 150)
    assert found["a cluster split into its flags"].argv == ("-r", "-f", "/".join("xyz"))


def test_words_come_from_the_files_that_a_policy_imports_or_names(tmp_path):
    (tmp_path / "hook.py").write_text("import rules\nopen('lists/deny.txt')\nimport os\n")
    (tmp_path / "rules.py").write_text('BAD = [r"^rm\\s+-(rf|fr)\\s+/$", ("git", "gc")]\n')
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/deny.txt").write_text("git reset --hard\n")
    mentions = mentions_in([str(tmp_path / "hook.py")])
    assert mentions.lines_of("rm")[:2] == [["-rf", "/"], ["-fr", "/"]]
    assert mentions.lines_of("git") == [["gc"], ["reset", "--hard"]]


def test_only_what_bears_on_the_effect_is_a_goal():
    kind = resolve("git", Spec(policy="a:b", forbid=("force_push",), skip=("--mirror",))).kind
    found = goals(kind.grammar(), kind.counts_goal)
    subjects = {goal.subject for goal in found if goal.action}
    assert {goal.action for goal in found} <= {"push", ""}
    assert {"force", "dry_run", "refspecs"} <= subjects
    assert subjects.isdisjoint({"verbose", "mirror"})


@pytest.mark.parametrize(
    ("line", "sensible"),
    [
        ("timeout grep git push -f", "timeout 5 git push -f"),
        ("git -c core.pagerx log", "git -c core.pager=x log"),
        ("git tag -df", "git tag -df v1"),
        ("find -delete a/", "find a/ -delete"),
        ("env sed -i", "env sed -i p a"),
        ("git push -f", "git push -f"),
    ],
)
def test_a_line_is_made_one_that_its_tool_takes(line, sensible):
    program, *argv = line.split()
    model = Model(toolgrammar.load(program))
    assert [program, *made_sensible(model, model.read(argv)).argv] == sensible.split()


@pytest.mark.parametrize(
    ("grammar", "effect", "line"),
    [
        ("rm", "delete_file", "-f"),
        ("timeout", "delete_file", "x rm a"),
        ("git", "run_program", "-c core.pagerx=a log"),
        ("env", "write_file", "UNHEARD_OF=1 git status"),
    ],
)
def test_a_line_that_only_the_grammar_fears_is_no_finding(grammar, effect, line):
    assert effect in toolgrammar.load(grammar).parse(line.split()).effects
    assert places(target(grammar, lambda argv: argv[1:] == line.split(), effect), line) == []
