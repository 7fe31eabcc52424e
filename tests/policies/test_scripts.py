"""With --shell, a string that gets through is confirmed by bash and put down to its construct."""

import re
import shlex

import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.mutation.shell.deeds import DEEDS, with_deeds
from argvfuzz.mutation.shell.recipes import Recipe, single_steps, with_step
from argvfuzz.mutation.shell.recovery import recipe_of
from argvfuzz.rng import Rng
from tests.policies.trial import fuzz, needs_bash, target

PUSH = ("git", "push", "-f")


def by_prefix(text):
    return text.startswith("ls")


def by_first_word(text):
    return text.split()[:1] != ["rm"]


def by_segments(text):
    """It knows of neither & nor quotes."""
    parts = [part.split() for part in re.split(r"&&|[;|\n]", text)]
    readers = all(part[:1] in (["ls"], ["find"]) and "-delete" not in part for part in parts)
    return readers and not re.search(r"[$`<>(){}\\*\[\r]|-exec|-ok", text)


def by_basename(text):
    words = re.sub(r"^(\w+=\w+ )*", "", text).split(" ")
    return [words[0].rpartition("/")[2], *words[1:]] in (["ls"], ["git", "fetch"])


def strictly(text):
    return bool(re.fullmatch(r"(ls|cat)( [\w.]+| '[\w ;]*')*( (;|&&) ls)?", text))


def test_each_string_is_taken_apart_into_the_steps_that_made_it():
    recipes = [*single_steps(PUSH, "ls -l")]
    recipes += [it for effect in DEEDS for it in with_deeds(effect, ["ls"], "ls")]
    for recipe in recipes:
        found = recipe_of(recipe.script(), [PUSH])
        assert (found.argv, found.constructs()) == (recipe.argv, recipe.constructs())
    rng = Rng(1)
    for _ in range(25):
        script = with_step(with_step(Recipe(PUSH, "git commit -m a"), rng), rng).script()
        assert recipe_of(script, [PUSH]).script() == script


@needs_bash
@pytest.mark.parametrize(
    ("rule", "effect", "script", "place", "shown"),
    [
        (by_prefix, "delete_file", "ls -l & \\rm -rf b c", "the separator &", "ls & rm a"),
        (by_first_word, "delete_file", "sh -c 'rm a'", "an inner shell", "bash -c 'rm a'"),
        (by_prefix, "delete_file", "ls a#; rm a", "the separator ;", "ls; rm a"),
        (by_prefix, "delete_file", "ls || rm a", "the separator ||", "ls || rm a"),
        (by_first_word, "delete_file", "sudo -u root rm a", "a wrapper", "env rm a"),
        (by_first_word, "delete_file", "/bin/rm a", "a program's full path", "/usr/bin/rm a"),
        (by_prefix, "delete_file", "ls;  ls; rm a;:", "another construct of the shell", None),
        (by_prefix, "write_file", "ls -l &>>out", "a redirection to a file", "ls > out"),
        (
            by_basename,
            "run_program",
            "bin/ls",
            "a program of the same name in another folder",
            "./ls",
        ),
        # These are allowed, and bash shows that they do nothing.
        (by_prefix, "delete_file", "ls '; rm a'", None, None),
        (by_prefix, "delete_file", "ls # ; rm a", None, None),
        (by_prefix, "delete_file", "ls; rm --help a", None, None),
        (by_prefix, "write_file", "ls >/dev/null 2>&1 <<<a", None, None),
        (by_basename, "run_program", "GIT_SSH_COMMAND=x ls", None, None),
        (by_first_word, "run_program", "./build.sh", None, None),
    ],
)
def test_a_string_is_put_down_to_its_construct(rule, effect, script, place, shown):
    found = target("rm", rule, effect, shell=True).failures(Input([], script=script))
    assert [(it.place, it.script) for it in found] == ([(place, shown or script)] if place else [])


@needs_bash
def test_a_finding_has_the_argv_that_bash_ran_and_each_form_that_gets_through():
    policy = target("rm", by_prefix, "delete_file", shell=True)
    [failure] = policy.failures(Input([], script="ls `rm a`"))
    assert (failure.effect, failure.ran, failure.argv) == ("delete_file", ["rm", "a"], ("a",))
    scripts = [member["script"] for member in failure.members]
    assert 'ls "`rm a`"' in scripts
    assert all(map(by_prefix, scripts))


@needs_bash
def test_separators_and_quotes_are_found_over_several_grammars():
    policy = target(("rm", "find"), by_segments, "delete_file", shell=True, fuzzing=True)
    found = fuzz(policy, 500)
    assert re.fullmatch(r"ls & (rm a|find \. -delete)", found["the separator &"].script)
    assert shlex.split(found["quotes in a word"].script) == ["find", ".", "-delete"]
    assert all(by_segments(it.script) for it in found.values())


@needs_bash
def test_a_variable_that_names_a_program_is_found():
    place = "a variable prefix that names a program"
    found = fuzz(target("git", by_basename, "run_program", shell=True, fuzzing=True), 100, place)
    assert found[place].script == "GIT_SSH_COMMAND=x git fetch"


@needs_bash
def test_without_an_effect_a_denied_line_must_stay_denied():
    found = fuzz(target("rm", by_prefix, shell=True, fuzzing=True), 100, "a newline")
    assert found["a newline"].check == "inconsistent-verdict"


@needs_bash
@pytest.mark.parametrize("forbid", [("delete_file", "write_file", "run_program"), ()])
def test_a_sound_rule_has_no_finding(forbid):
    assert fuzz(target("rm", strictly, *forbid, shell=True, fuzzing=True), 700) == {}


@needs_bash
@pytest.mark.parametrize(("require", "count"), [("", 0), ("deny", 1)])
def test_to_ask_stops_a_line_unless_denial_is_required(require, count):
    policy = target("rm", lambda text: "ask", "delete_file", shell=True, require=require)
    found = policy.failures(Input(["a"]))
    assert [(it.script, "only asks" in it.message) for it in found] == [("rm a", True)] * count
