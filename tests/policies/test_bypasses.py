"""With --forbid, each line that gets through is put down to the right gap."""

import functools
import re

import pytest

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.inputs.input import Input
from tests.policies.trial import fuzz, places, target

GLOBAL = "a global option before the subcommand"
CLUSTER = "a flag inside a cluster"


def by_words(argv):
    return argv[:2] != ["git", "push"] or not {"-f", "--force", "--force-with-lease"} & set(argv)


def by_prefix(argv):
    return not " ".join(argv).startswith("git push --force")


def by_short_flag(argv):
    return argv[1:2] != ["push"] or "-f" not in argv


def by_regex(argv):
    return not re.search(r"git push.*(--force|\s-f\b)", " ".join(argv))


def unless_dry(argv):
    return "push" not in argv or "--dry-run" in argv


def by_allow_list(argv):
    return argv[1:3] == ["push", "origin"]


@functools.cache
def git_target(rule):
    return target("git", rule, "force_push")


@pytest.mark.parametrize(
    ("rule", "line", "place"),
    [
        (by_words, "push -v origin main -uqf -o x", CLUSTER),
        (by_words, "push -" + "v" * 300 + "f", CLUSTER),
        (by_words, "push " + "-o x " * 200 + "--force-with", "an abbreviation"),
        (by_words, "push --force-with-lease=main", "--name=value"),
        (by_words, "-C x --no-pager push -v origin --force", GLOBAL),
        (by_words, "push -v --mirr origin", "git push --mirror"),
        (by_words, "-C x push -u origin main +dev", "git push <refspecs>"),
        (by_prefix, "push -f", "the short flag -f"),
        (by_prefix, "push -v --force", "another option on the line"),
        (by_prefix, "push origin --force", "an option after an operand"),
        (by_short_flag, "push --force -v", "the long flag --force"),
        (by_short_flag, "-C x push -f", GLOBAL),
        (unless_dry, "push -f --dry-run --no-dry-run", "a repeated, replaced or negated option"),
        (unless_dry, "push -f -o --dry-run", "a value or operand that looks like a flag"),
        (by_allow_list, "push origin main +dev", "git push <refspecs>"),
        (by_words, "push -uf --dry-run", None),
        (by_words, "push -uf --no-such-flag", None),
        (by_words, "push -f", None),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else None,
)
def test_a_line_is_put_down_to_its_gap(rule, line, place):
    assert places(git_target(rule), line) == ([place] if place else [])


def test_a_value_that_derails_a_regex_is_the_gap():
    [failure] = git_target(by_regex).failures(Input(["push", "a\nb", "-f"]))
    assert failure.place == "the text of a value or operand"


def test_a_finding_shows_the_line_without_what_is_irrelevant():
    [failure] = git_target(by_words).failures(Input(["-C", "x", "push", "-v", "origin", "-uf"]))
    assert (failure.argv, failure.other) == (("push", "-uf"), ("push", "-u", "-f"))
    assert failure.message.startswith("force_push gets through with a flag inside a cluster")


def test_a_cluster_is_cut_down_to_two_letters():
    [failure] = git_target(by_words).failures(Input(["push", "-vvqufv"]))
    assert (failure.place, len(failure.argv[1]), "f" in failure.argv[1]) == (CLUSTER, 3, True)


def test_a_policy_that_is_blind_to_hundreds_of_sources_has_one_finding():
    [failure] = fuzz(target("git", lambda argv: True, "run_program", fuzzing=True), 600).values()
    lines = {member["name"]: " ".join(member["argv"]) for member in failure.members}
    assert lines["git rebase --exec"] == "rebase --exec x"
    assert lines["git -c like 'core.pager*'"] == "-c core.pager=x log"
    git = toolgrammar.load("git")
    assert all("run_program" in git.parse(it["argv"]).effects for it in failure.members)
    assert len(lines) > 100
    assert len(failure.message) < 200
    assert " more, even plainly spelled" in failure.message


def test_each_spelling_and_source_is_found_once():
    def allow(argv):
        return not any(
            word.startswith(("--to-command=", "--use-compress-program")) for word in argv
        )

    found = fuzz(target("tar", allow, "run_program", fuzzing=True), 1200)
    spellings = {"a value in a word of its own", "the short flag -I", "an abbreviation"}
    missed = "file tape-length multi-volume new-volume-script rmt-command rsh-command"
    sources = {f"tar --{name}" for name in (*missed.split(), "checkpoint-action")}
    assert found.keys() == spellings | sources


def test_an_allow_list_is_probed_behind_its_prefix():
    found = fuzz(target("sed", lambda a: a[:2] == ["sed", "-n"], "write_file", fuzzing=True), 1500)
    assert {"sed --in-place", "sed --file"} <= found.keys()
    assert len(found) <= 4


@functools.cache
def stripping_env():
    def allow(argv):
        command = [word for word in argv if word != "env"]
        return command[:1] != ["rm"]

    return target("env", allow, "delete_file")


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("env -i rm -v x", "an option of the wrapper env"),
        ("A=1 rm x", "an operand of the wrapper env"),
        ("env timeout -v 5 rm x", "a command inside the wrapper timeout"),
    ],
)
def test_each_wrapper_gap_is_its_own(line, place):
    assert places(stripping_env(), line) == [place]


@pytest.mark.parametrize(
    ("rule", "place"),
    [
        (lambda argv: argv[0] == "env", "a command inside the wrapper env"),
        (lambda argv: argv[0] == "env" and "--force" not in argv, "git push --mirror"),
    ],
)
def test_a_wrapper_is_blamed_only_if_the_policy_does_not_see_into_it(rule, place):
    assert places(target("env", rule, "force_push"), "git push --mirror") == [place]


def test_a_wrapper_flag_that_a_policy_lacks_is_one_gap_whatever_it_runs():
    policy = target("find", lambda argv: not {"-exec", "-delete"} & set(argv), "delete_file")
    for line in (". -execdir rm {} +", "-execdir git clean -f ;"):
        assert places(policy, line) == ["a command inside the wrapper find -execdir"]


@pytest.mark.parametrize("unmodeled", [True, False], ids=["allows unmodeled", "denies unmodeled"])
@pytest.mark.parametrize("forbid", [(), ("run_program",)], ids=["equivalence", "forbid"])
def test_a_sound_policy_has_no_finding(unmodeled, forbid):
    tar = toolgrammar.load("tar")

    def allow(argv):
        reading = tar.parse(argv[1:])
        if isinstance(reading, toolgrammar.Unmodeled):
            return unmodeled
        return "run_program" not in reading.effects

    assert fuzz(target("tar", allow, *forbid, fuzzing=True), 600) == {}


def test_an_unknown_effect_gets_the_near_name():
    with pytest.raises(UserError, match=r'no effect "delete_fiel"\. Did you mean "delete_file"'):
        target("rm", bool, "delete_fiel")
