import ctypes
import os
import re
import select
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

from argvfuzz import Gate
from argvfuzz.gate import confirming


def backtrack():
    re.match(r"(a+)+$", "a" * 99 + "b")


def ignore_signals():
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    time.sleep(600)


def segfault():
    ctypes.string_at(0)


def gate_of(*entries, **settings):
    gate = Gate("test", **{"iterations": 0, "timeout": 20, **settings})
    for data in entries:
        gate.add(data, id=data.decode())
    return gate


def closes_soon(pipe):
    """Whether every process that inherited the pipe's other end goes away."""
    return bool(select.select([pipe], [], [], 20)[0]) and os.read(pipe, 1) == b""


@pytest.mark.parametrize(
    ("disaster", "check", "text"),
    [
        (segfault, "signal", "in segfault"),
        (os.abort, "signal", "SIGABRT"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "signal", "SIGKILL"),
        (lambda: os._exit(0), "exit", "status 0"),
        (lambda: sys.exit(0), "exception", "SystemExit"),
    ],
)
def test_the_gate_names_the_input_that_ends_its_child_and_goes_on(disaster, check, text):
    def function(data):
        return disaster() if b"!" in data else 1 / len(data)

    first, second = gate_of(b"fine", b"a!b", b"").run(function).failures
    assert (first.id, first.check, first.data) == ("a!b", check, b"!")
    assert text in str(first)
    assert second.cause.exception == "ZeroDivisionError"


@pytest.mark.parametrize("hang", [backtrack, ignore_signals])
def test_a_hang_is_stopped(hang):
    report = gate_of(b"a", b"!", b"b", timeout=0.3).run(lambda data: data == b"!" and hang())
    assert ("!", "timeout") in [(found.id, found.check) for found in report.failures]
    assert report.inputs == 3


def test_an_entry_is_left_after_three_hangs(monkeypatch):
    monkeypatch.setattr(confirming, "_SECONDS_TO_SHRINK_A_HANG", 0)
    report = gate_of(b"abc", iterations=200, timeout=0.05).run(lambda data: time.sleep(600))
    assert (report.inputs, len(report.failures)) == (3, 1)


def test_a_spent_budget_fails_and_stops_the_running_input():
    report = gate_of(b"slow", b"next", budget=0.2, timeout=600).run(lambda data: time.sleep(600))
    assert [(found.id, found.check) for found in report.failures] == [("slow", "budget")]
    totals = ElementTree.fromstring(report.as_junit()).attrib
    assert (totals["failures"], totals["skipped"]) == ("1", "1")


def test_a_budget_spent_on_many_quick_inputs_fails():
    report = gate_of(b"abc", iterations=10**9, budget=0.1).run(len)
    assert [found.check for found in report.failures] == ["budget"]


def test_a_finding_outlasts_a_budget_that_ends_while_it_is_shrunk():
    def function(data):
        return 1 / 0 if data == b"abc" else time.sleep(600)

    report = gate_of(b"abc", budget=1.5, timeout=600).run(function)
    assert [(found.check, found.data) for found in report.failures] == [("exception", b"abc")]


def test_no_process_outlives_a_run():
    def function(data):
        if os.fork() == 0:
            time.sleep(600)
        os._exit(3)

    reading, writing = os.pipe()
    assert [found.check for found in gate_of(b"").run(function).failures] == ["exit"]
    os.close(writing)
    assert closes_soon(reading)
    os.close(reading)


@pytest.mark.parametrize("system", ["", "import fcntl; vars(fcntl).pop('F_SETSIG', 0);"])
def test_no_process_outlives_a_killed_parent(system):
    code = system + (
        "import time; from argvfuzz import Gate; gate = Gate(timeout=60); gate.add(b'');"
        "gate.run(lambda data: print(flush=True) or time.sleep(60))"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        parent.kill()
        assert closes_soon(parent.stdout.fileno())


def test_an_interrupt_during_shrinking_keeps_the_finding(monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(confirming, "shrink_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt) as caught:
        gate_of(b"abc").run(int)
    assert "gate.add_base64" in caught.value.__notes__[0]
