"""Equivalent lines with different verdicts, and functions that give no verdict."""

import sys

import pytest

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.inputs.input import Input
from argvfuzz.model.rewrites import REWRITES
from argvfuzz.oracles.policy.spellings import traits
from tests.policies.trial import fuzz, places, target


def test_equivalent_lines_with_different_verdicts_are_findings():
    def allow(argv):
        return "rm -rf /" not in " ".join(argv)

    found = fuzz(target("rm", allow, fuzzing=True), 1500)
    assert {"a cluster split into its flags", "a harmless --"} <= found.keys()
    assert len(found) <= 8
    rm = toolgrammar.load("rm")
    for failure in found.values():
        assert (allow(["rm", *failure.argv]), allow(["rm", *failure.other])) == (True, False)
        assert rm.parse(failure.argv) == rm.parse(failure.other)


def test_either_line_of_a_pair_gives_the_same_finding():
    policy = target("rm", lambda argv: not {"-r", "-R", "--recursive"} & set(argv))
    assert places(policy, "--recursiv") == ["an abbreviation"]
    assert "an abbreviation" in places(policy, "--recursive")


def test_a_pair_counts_only_if_its_allowed_line_shows_it_again():
    policy = target("rm", lambda argv: "rm -rf /" not in " ".join(argv))
    failures = policy.failures(Input(["-rf", "--interactive=rm", "-rf", "/"]))
    assert failures
    for failure in failures:
        assert failure.place in places(policy, " ".join(failure.argv))


def test_every_rewrite_has_plain_words():
    assert [it.name for it in REWRITES if it.name in traits(it)] == []


def test_a_policy_may_change_its_argument():
    def allow(argv):
        verdict = "-i" not in argv
        argv.clear()
        return verdict

    [failure] = target("sed", allow, "write_file").failures(Input(["-ni", "p"]))
    assert (failure.argv, failure.other) == (("-ni", "p", "a"), ("-n", "-i", "p", "a"))


def spin():
    while True:
        pass


def refuse():
    raise PermissionError("not this line")


@pytest.mark.parametrize(
    ("fault", "check", "words"),
    [
        (lambda: {}["x"], "exception", "KeyError"),
        (lambda: sys.exit(2), "exception", "SystemExit"),
        (refuse, "exception", "not this line"),
        (lambda: None, "bad-answer", "returned None, which is neither True nor False"),
        (lambda: 1, "bad-answer", "returned 1"),
        (spin, "timeout", "test_verdicts.py:spin"),
    ],
)
def test_a_line_without_a_verdict_is_a_finding(fault, check, words):
    policy = target("rm", lambda argv: fault() if "-v" in argv else True, timeout=0.4)
    [failure] = policy.failures(Input(["-v", "--unmodeled"]))
    assert (failure.check, failure.argv) == (check, ("-v", "--unmodeled"))
    assert words in failure.message
    assert policy.failures(Input(["--verbose"])) == []


def test_an_exception_on_a_plainer_line_hides_no_gap():
    policy = target("sed", lambda argv: argv[2] is not None and "-i" not in argv, "write_file")
    assert places(policy, "-ni p x") == ["a flag inside a cluster"]


def test_a_known_hang_is_passed_over():
    hangs = []

    def allow(argv):
        if "-v" in argv:
            hangs.append(argv)
            spin()
        return True

    policy = target("rm", allow, "delete_file", fuzzing=True, timeout=0.2)
    for number in range(100):
        policy.sample(Input(["-v", str(number)]), 0)
    assert 1 <= len(hangs) < 30


@pytest.mark.parametrize(
    ("allow", "words"),
    [
        (True, "is not a function"),
        (lambda program, args: True, "can't be called with an argv"),
    ],
)
def test_a_policy_that_can_judge_no_line_is_refused(allow, words):
    with pytest.raises(UserError, match=words):
        target("rm", allow)
