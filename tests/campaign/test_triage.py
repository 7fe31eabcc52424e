"""What triage says of earlier findings, suspected hangs, and inputs that it has not shrunk."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from argvfuzz.campaign import examining
from argvfuzz.campaign.clock import Clock, Lanes
from argvfuzz.campaign.events import Found, Notice, Rechecked
from argvfuzz.campaign.settings import Settings
from argvfuzz.campaign.triage import Triage
from argvfuzz.cli.showing import finding_json, finding_text
from argvfuzz.engine.builds import Build
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure
from argvfuzz.store import findings
from argvfuzz.store.findings import Record
from argvfuzz.targets.settings import ENV
from argvfuzz.targets.spec import Spec
from tests.project import wait_for

CRASH = Failure("exception", "KeyError in main", "KeyError", ())
HANG = Failure("timeout", "main", "it was still running", ())
HOARD = Failure("out-of-memory", "main", "it used too much", ())


class Target(contextlib.AbstractContextManager):
    """Stands in for a checker. `spin` hangs, and `key` fails if the run sets MODE."""

    ending, said = Ending.ACCEPTED, "a socket"

    def __init__(self, spec, *_):
        self.spec = spec

    def __exit__(self, *details):
        pass

    def restart(self):
        pass

    def seek(self, given, sought):
        return self.failures(given)

    def failures(self, given, timeout=None):
        self.ending = Ending.REFUSED if "dial" in given.argv else Ending.ACCEPTED
        expected = "expect" in self.spec.as_json("/")
        crashes = "key" in given.argv and self.spec[ENV] and not expected
        found = [HANG] * ("spin" in given.argv) + [CRASH] * bool(crashes)
        found += [HOARD] * ("hoard" in given.argv)
        return [replace(it, argv=tuple(given.argv)) for it in found]


@pytest.fixture
def spec(tmp_path):
    return Spec(program="tool:main", folder=str(tmp_path))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(examining, "Checker", Target)

    def run(spec, *offers, stopped=False):
        clock, events = Clock(), []
        if stopped:
            clock.stop.set()
        with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
            triage = Triage(spec, Build(), Settings((spec,), tmp_path), Lanes(first, second), clock)
            triage.recheck()
            for line, failure in offers:
                triage.offer(Input(line.split()), replace(failure, argv=tuple(line.split())))
            wait_for(lambda: triage.collect(events.append) or not triage.busy)
        return triage, events

    return run


@pytest.mark.parametrize(
    ("word", "then", "now", "verdict"),
    [
        ("key", {"env": ("MODE=1",)}, {}, "fails"),
        ("key", {}, {"env": ("MODE=1",)}, "fails"),
        ("other", {"env": ("MODE=1",)}, {}, "fixed"),
        ("key", {"env": ("MODE=1",)}, {"expect": ("KeyError",)}, "this run's options allow"),
        ("key", {"samples": ("/no/such/folder",)}, {}, "/no/such/folder is gone"),
        ("key", {"sandbox": False}, {}, "--no-sandbox"),
        ("dial", {}, {}, "the sandbox refused a socket"),
    ],
)
def test_fixed_is_said_only_of_a_record_that_passes(run, spec, tmp_path, word, then, now, verdict):
    record = Record(spec.replace(**then), CRASH, True)
    saved = findings.save(tmp_path / "crashes/tool-main", Input([word]), record)
    triage, [event] = run(spec.replace(**now))
    if isinstance(event, Rechecked):
        assert verdict == ("fails" if event.fails else "fixed")
    else:
        assert verdict in event.text.removeprefix("Not known to be fixed")
    assert len(triage.ledger.findings) == (verdict == "fails")
    assert findings.load_record(saved.path) == record


def test_a_finding_of_another_build_is_not_called_fixed(run, spec, tmp_path):
    findings.save(tmp_path / "crashes/tool-main", Input(["a"]), Record(spec, CRASH, True, "asan"))
    assert [type(event) for event in run(spec)[1]] == [Notice]


@pytest.mark.parametrize(("line", "hangs"), [("spin on", True), ("slow", False)])
def test_a_suspected_hang_is_kept_until_a_run_settles_it(run, spec, tmp_path, line, hangs):
    triage, _ = run(spec, *[(line, replace(HANG, place=""))] * 2, stopped=True)
    [suspect] = triage.ledger.suspected
    assert triage.ledger.findings == ()
    assert findings.load_input(suspect.path).spec == spec
    triage, events = run(spec)
    assert [type(event) for event in events] == [Found] * hangs
    assert [it.path.parent for it in triage.ledger.findings] == [
        tmp_path / "crashes/tool-main"
    ] * hangs
    assert (triage.ledger.suspected, triage.owes_verdict, suspect.path.exists()) == (
        (),
        False,
        False,
    )


def test_an_unshrunk_finding_says_so_and_its_record_keeps_the_first_input(run, spec, monkeypatch):
    spec = spec.replace(env=("MODE=1",))
    with monkeypatch.context() as patch:
        patch.setattr("argvfuzz.triage.confirming.SHRINK_SECONDS", -1)
        [found] = run(spec, ("a key b", CRASH))[0].ledger.findings
    assert (finding_json(found)["shrunk"], "not fully shrunk" in finding_text(found)) == (
        False,
        True,
    )
    for _ in range(2):
        [found] = run(spec)[0].ledger.findings
        assert (
            finding_json(found)["shrunk"],
            "shrunk" in finding_text(found).replace(str(found.path), ""),
        ) == (True, False)
        assert found.input.argv == ["key"]
        assert findings.load_record(found.path).original.argv == ["a", "key", "b"]


def test_shrinking_waits_for_workers_that_need_every_core(spec, tmp_path, monkeypatch):
    monkeypatch.setattr(examining, "Checker", Target)
    spec, clock, events = spec.replace(env=("MODE=1",)), Clock(crowded=True, shrinking=1e6), []
    with ThreadPoolExecutor(1) as lane:
        triage = Triage(spec, Build(), Settings((spec,), tmp_path), Lanes(lane, lane), clock)
        triage.offer(Input(["a", "key"]), replace(CRASH, argv=("a", "key")))
        for _ in range(3):
            lane.submit(bool).result()
            triage.collect(events.append)
        [finding] = triage.ledger.findings
        assert (finding.record.confirmed, finding.input.argv) == (True, ["a", "key"])
        clock.deadline = time.monotonic() + 1000
        wait_for(lambda: triage.collect(events.append) or not triage.busy)
    assert [it.finding.input.argv for it in events] == [["key"]]


@pytest.mark.parametrize("lines", [("hoard", "other"), ("other", "hoard")])
def test_an_input_that_is_blamed_for_the_memory_of_another_is_no_finding(run, spec, lines):
    triage, _ = run(spec, *((it, replace(HOARD, place="")) for it in lines))
    assert [it.input.argv for it in triage.ledger.findings] == [["hoard"]]
    assert triage.ledger.unrepeatable == ()
