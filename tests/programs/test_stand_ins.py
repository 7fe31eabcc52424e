"""What stands in for a real process must neither fake a fault nor hide one."""

import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from argvfuzz.execute import sandbox
from argvfuzz.execute.python.launcher import ConsoleScript
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.triage.checker import Checker

pytestmark = pytest.mark.skipif(bool(sandbox.unsupervised()), reason=str(sandbox.unsupervised()))

PROGRAM = """
import contextlib, io, marshal, multiprocessing, os, pickle, pty, signal, socket, subprocess, sys
import time
fork = multiprocessing.get_context("fork")
def in_a_fork(function, *arguments):
    child = fork.Process(target=function, args=arguments)
    child.start(), child.join()
    return child.exitcode
def offline():
    with contextlib.suppress(OSError): socket.socket()
def slip(): return [][0]
def build():
    for step in range(12): open(f"step{step}", "w").close(), time.sleep(0.1)
def main():
    exec(sys.argv[1], globals())
"""

OLD_LOG = (
    "Fatal Python error: Aborted\n\nCurrent thread 0x1 (most recent call first):\n"
    '  File "/src/tool.py", line 3 in main\n'
)


@pytest.fixture
def verdicts(write, checker_of):
    """Gives each statement's exception or check; or, without one, how it ended."""

    def verdicts(statements, **settings):
        found = {}
        with checker_of(write(PROGRAM, **{"timeout": 50} | settings)) as checker:
            for statement in statements:
                failures = checker.failures(Input([statement]))
                found[statement] = next(
                    (it.exception or it.check for it in failures), checker.ending
                )
        return found

    return verdicts


def test_stdin_can_be_read_twice_like_a_file(write):
    twice = "for _ in 1, 2: assert sys.stdin.read() == sys.argv[2]; sys.stdin.seek(0)"
    with Checker(write(PROGRAM)) as checker:
        for text in "first", "second":
            assert checker.failures(Input([twice, text], stdin=text.encode())) == []


def test_our_script_starts_a_python_whose_path_has_a_space(tmp_path, monkeypatch):
    (python := tmp_path / "my python").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    location = SimpleNamespace(script=None, launcher=None, program="tool", module="os")
    script = ConsoleScript(location, str(tmp_path))
    script.start_with("print(sys.argv[1:])")
    assert subprocess.check_output([script.path, "a b"], text=True) == "['a b']\n"


def test_a_sound_program_notices_no_stand_in(verdicts):
    sound = [
        "assert {type(it) for it in (sys.stdin, sys.stdout, sys.stderr)} == {io.TextIOWrapper}",
        "assert type(sys.stdout.buffer) is io.BufferedWriter",
        "assert os.path.isfile(sys.argv[0]) and os.path.basename(sys.argv[0]) == 'tool'",
        "assert subprocess.run([sys.argv[0], 'sys.exit(7)']).returncode == 7",
        "assert pickle.loads(pickle.dumps(time.sleep)) is time.sleep",
        "type('Clock', (), {'pause': time.sleep})().pause(0)",
        "signal.signal(signalnum=signal.SIGTERM, handler=print)",
        "os.close(fd=os.dup(1)); os.getlogin()",
        "assert signal.getsignal(signal.SIGPIPE) == signal.SIG_IGN",
        "sys.stdin.read(); sys.stdin.seek(0)",
        "subprocess.run([sys.executable, '-S', '-c', 'import tool'], check=True)",
        "marshal.dumps(sys.argv)",
        "assert [it.fileno() for it in (sys.stdin, sys.stdout, sys.stderr)] == [0, 1, 2]",
        "import click; assert click.utils._detect_program_name() == 'tool'",
        f"subprocess.run(['sh', '-c', 'echo \"$0\" >&2', {OLD_LOG!r}])",
    ]
    assert verdicts(sound) == dict.fromkeys(sound, Ending.ACCEPTED)


@pytest.mark.parametrize("folder", ["", "long" * 20], ids=["usual", "long-tmp"])
def test_a_manager_works(verdicts, tmp_path, monkeypatch, folder):
    if folder:
        (tmp_path / folder).mkdir()
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path / folder))
    start = "with fork.Manager() as manager:\n shared = manager.list([0])\n "
    expected = {
        start + "in_a_fork(shared.append, 1); assert shared[:] == [0, 1]": Ending.ACCEPTED,
        start + "1 / shared[0]": "ZeroDivisionError",
    }
    assert verdicts(expected) == expected


def test_a_refusal_that_ends_a_line_is_counted(verdicts, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (private := outside / "private").touch()
    connect = f"socket.socket(socket.AF_UNIX).connect({str(outside / 'socket')!r})"
    refused = [
        "pty.openpty()",
        "sys.exit(in_a_fork(pty.openpty))",
        f"sys.exit(in_a_fork(open, {str(private)!r}))",
        f"subprocess.run(['cat', {str(private)!r}], check=True)",
        connect,
        f"sys.exit(in_a_fork(lambda: {connect}))",
        "sys.exit(in_a_fork(socket.socket, socket.AF_UNIX, socket.SOCK_DGRAM))",
    ]
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(os.fspath(outside / "socket"))
        listener.listen()
        assert verdicts(refused) == dict.fromkeys(refused, Ending.REFUSED)


def test_neither_words_nor_the_background_hide_a_fault(verdicts):
    expected = {
        "offline(); raise RuntimeError('Operation not permitted here')": "RuntimeError",
        "raise PermissionError(13, 'Permission denied')": "PermissionError",
        "raise EOFError": "EOFError",
        "os.fork() and os._exit(0); os.setsid(); time.sleep(0.05); slip()": "IndexError",
    }
    assert verdicts(expected) == expected


def test_slow_work_is_no_hang_and_endless_work_is(verdicts):
    assert verdicts(["build()"], timeout=0.4) == {"build()": Ending.ACCEPTED}
    endless = ["while True: subprocess.run(['true'])", "while True: print(sys.executable)"]
    assert verdicts(endless, timeout=0.1) == dict.fromkeys(endless, "timeout")
