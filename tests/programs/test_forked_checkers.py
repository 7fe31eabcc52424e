"""Checkers that get their fresh processes from one that has argvfuzz loaded."""

import psutil
import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.triage.checker import Checker

PROGRAM = """
    import ctypes, os, subprocess, sys, time
    time.sleep(0.05)  # Too slow to be imported again as a matter of course.
    def main():
        word = sys.argv[1]
        if word == "mark":
            os.marked = open("../../mark", "x")
        if word == "linger":
            subprocess.Popen(["sleep", "600"], start_new_session=True)
        if word == "crash":
            ctypes.string_at(0)
        if word == "look" and (hasattr(os, "marked") or os.path.exists("../../mark")):
            raise LookupError
"""


@pytest.fixture
def spares():
    channels = []
    yield channels
    for channel in channels:
        channel.close()


def failures(checker, word):
    return [it.exception or it.check for it in checker.failures(Input([word]))]


def test_nothing_is_left_for_the_next_checker(write, spares):
    with Checker(write(PROGRAM), spares=spares) as checker:
        assert [failures(checker, it) for it in ("mark", "linger", "look")][2] == ["LookupError"]
    [parent] = spares
    assert psutil.Process(parent.child.pid).children(recursive=True) == []
    with Checker(write(PROGRAM), spares=spares) as checker:
        assert failures(checker, "look") == []
    assert spares == [parent]


def test_a_crash_is_told_as_without_a_fork(write, spares):
    with Checker(write(PROGRAM), spares=spares) as forked, Checker(write(PROGRAM)) as plain:
        [ours], [theirs] = (it.failures(Input(["crash"])) for it in (forked, plain))
        assert (ours.check, ours.identity) == ("signal", theirs.identity)
        assert failures(forked, "look") == []


def test_an_unconfined_target_gets_no_fork(write, spares):
    with Checker(write(PROGRAM, sandbox=False), spares=spares) as checker:
        assert failures(checker, "look") == []
    assert spares == []
