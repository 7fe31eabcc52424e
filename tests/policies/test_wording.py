"""A finding is one that the policy's author believes."""

import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.oracles.policy.grouping import SourceSurvey
from argvfuzz.syntax.policy.grammars import Grammars
from tests.policies.trial import needs_bash, places, target


@pytest.mark.parametrize(
    ("program", "line", "effect"),
    [
        ("nohup", "", "write_file"),
        ("nohup", "ls", "write_file"),
        ("make", "a -h", "run_program"),
        ("env", "make a --version", "run_program"),
        ("file", "-p a", "write_file"),
    ],
)
def test_a_line_that_cannot_have_the_effect_is_no_finding(program, line, effect):
    assert places(target(program, lambda argv: True, effect), line) == []


@pytest.mark.parametrize(
    ("program", "line", "effect", "shown"),
    [
        ("tree", "-R a", "write_file", "-L 1 -R ."),
        ("nohup", "touch a", "write_file", "touch a"),
        ("tar", "-I x a", "run_program", "--create -I x a"),
        (
            "tar",
            "--list --checkpoint-action a a",
            "run_program",
            "--list --checkpoint=1 --checkpoint-action exec=x a",
        ),
    ],
)
def test_a_line_gets_what_its_effect_needs(program, line, effect, shown):
    flags = {word for word in shown.split() if word.startswith("-")}

    def allow(argv):
        return {word for word in argv if word.startswith("-")} == flags or argv[1:] == line.split()

    [failure] = target(program, allow, effect).failures(Input(line.split()))
    assert " ".join(failure.argv) == shown


@pytest.mark.parametrize(("stop", "words"), [("ask", 'gets "ask"'), ("deny", "is denied")])
def test_a_stopped_line_is_called_what_it_is(stop, words):
    policy = target("git", lambda argv: stop if "-f" in argv else "allow", "force_push")
    [failure] = policy.failures(Input(["push", "-uf"]))
    assert failure.message.endswith(f"the second line {words}")


@needs_bash
def test_a_namesake_replays_among_several_grammars():
    def allow(script):
        return script.rpartition("/")[2] == "ls"

    policy = target(("git", "ls"), allow, "run_program", shell=True)
    [failure] = policy.failures(Input(["ls"], script="./ls"))
    assert policy.failures(failure.shown_by(Input([]))) == [failure]


def groups(program, effect, slow, is_missed):
    grammars = Grammars([program])
    model = grammars.model(program)
    sources = list(grammars.plain_lines(model, model, effect))
    survey = SourceSurvey(effect, sources, is_missed)
    return {survey.group(it, slow, True).name for it in sources if is_missed(it)}


@pytest.mark.parametrize("slow", [False, True])
def test_one_flag_of_several_actions_is_one_finding(slow):
    names = groups("git", "write_file", slow, lambda source: source.field == "--output")
    assert names == {"git ... --output"}


@pytest.mark.parametrize("slow", [False, True])
def test_many_flags_of_one_program_are_one_finding(slow):
    assert len(groups("curl", "write_file", slow, lambda source: source.field != "--output")) == 1
