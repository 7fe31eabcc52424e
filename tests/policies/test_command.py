"""Policy programs that behave, and that don't."""

import os
import shlex
import sys
from pathlib import Path

import pytest

from argvfuzz.errors import UserError
from argvfuzz.execute.policy.command import CommandPolicy
from argvfuzz.execute.policy.executor import HANG, NoVerdict
from argvfuzz.oracles.policy.unanswered import failure_for
from tests.project import wait_for

PROGRAM = """\
import json, os, subprocess, sys, time
for request in sys.stdin:
    assert request.isascii()
    argv = json.loads(request)
    print("judging", ascii(argv), file=sys.stderr, flush=True)
    if argv[1] == "do":
        exec(argv[2])
    print(" true\\r" if argv[1:] == ["\\udcff\\n", "\\u00e9"] else "false", flush=True)
"""


@pytest.fixture
def policy(tmp_path):
    (tmp_path / "my policy.py").write_text(PROGRAM)
    command = shlex.join([sys.executable, "-S", "my policy.py"])
    policy = CommandPolicy(command, str(tmp_path))
    policy.start(["rm", "x"], 60)
    yield policy
    policy._child.end()


def trouble(policy, code, patience=60):
    with pytest.raises(NoVerdict) as raised:
        policy.answer(["rm", "do", code], patience)
    return failure_for(raised.value)


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    try:
        return stat.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_any_word_arrives_and_spaces_are_tolerated(policy):
    assert policy.answer(["rm", "\udcff\n", "é"], 60).decision == "allow"
    assert policy.answer(["rm", "x" * 500_000], 60).decision == "deny"


@pytest.mark.parametrize(
    ("code", "check", "words"),
    [
        ("sys.exit(3)", "no-answer", "exited with status 3"),
        ("os.kill(os.getpid(), 9)", "no-answer", "was killed"),
        ("os.close(1); time.sleep(600)", "no-answer", "closed its stdout"),
        ("print('True', flush=True); time.sleep(600)", "bad-answer", '"True", which is neither'),
        ("while True: os.write(1, b'x' * 999)", "bad-answer", "and more"),
        ("os.write(1, b'true\\ntrue\\n')", "bad-answer", "more than one line"),
    ],
)
def test_a_bad_answer_is_reported_and_the_program_restarted(policy, code, check, words):
    failure = trouble(policy, code)
    assert (failure.check, words in failure.message) == (check, True)
    assert "judging ['rm', 'do'" in failure.traceback
    assert policy.answer(["rm", "x"], 60).decision == "deny"


def test_a_flood_on_stderr_is_a_hang_with_a_short_report(policy):
    failure = trouble(policy, "while True: os.write(2, b'x' * 999)", 0.2)
    assert "no answer within 0.2 s" in failure.message
    assert len(failure.traceback) < 2000


def test_a_program_that_stops_reading_is_a_hang(policy):
    policy.answer(["rm", "do", "print('true', flush=True); time.sleep(600)"], 60)
    with pytest.raises(NoVerdict) as raised:
        policy.answer(["rm", "x" * 500_000], 0.2)
    assert raised.value.how == HANG


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("may_signal", [True, False])
def test_a_hung_program_is_ended(policy, tmp_path, monkeypatch, may_signal):
    def refuse(*_):
        raise PermissionError

    started = "subprocess.Popen(['sleep', '600']).pid" if may_signal else "os.getpid()"
    note = f"print(os.getpid(), {started}, file=open('pids', 'w', 1))"
    policy.answer(["rm", "do", note], 60)
    with monkeypatch.context() as patch:
        if not may_signal:  # As in the sandbox of an older kernel.
            patch.setattr(os, "kill", refuse)
        assert trouble(policy, "time.sleep(600)", 0.1).place == "hang"
    wait_for(lambda: not any(map(is_running, (tmp_path / "pids").read_text().split())))


@pytest.mark.parametrize(
    ("command", "patience", "words"),
    [
        ("./no-such-policy", 60, "can't be started: ./no-such-policy: No such file"),
        ("sh -c 'x", 60, "No closing quotation"),
        ("sh -c 'echo no rules >&2; exit 4'", 60, r"status 4 .*\nstderr:\nno rules"),
        ("sh -c 'read line; echo true'", 60, "keeps reading"),
        ("cat", 60, "neither true nor false"),
        ("sleep 600", 0.1, "(?s)no answer within 0.1 s.*flushes"),
    ],
)
def test_a_program_that_fails_on_a_plain_line_is_refused(tmp_path, command, patience, words):
    with pytest.raises(UserError, match=words):
        CommandPolicy(command, str(tmp_path)).start(["rm"], patience)
