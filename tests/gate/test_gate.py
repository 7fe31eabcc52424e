import base64
import json
import re
import subprocess
import sys
import zlib
from pathlib import Path
from xml.etree import ElementTree

import pytest

from argvfuzz import Gate, Plan
from tests.gate.projects import write


def gate_of(*entries, **settings):
    gate = Gate("test", **{"iterations": 0, "timeout": 20, **settings})
    for number, data in enumerate(entries):
        gate.add(data, id=f"entry-{number}")
    return gate


def inputs_seen(gate, tmp_path):
    log = tmp_path / "seen"
    with log.open("w", buffering=1) as file:
        gate.run(lambda data: print(data.hex(), file=file)).assert_clean()
    return [bytes.fromhex(line) for line in log.read_text().splitlines()]


def fragile(data):
    if b"!" in data:
        raise KeyError("bang")
    if b"?" in data:
        raise KeyError("query")


def test_reproducers_come_first_in_every_encoding(tmp_path):
    gate = gate_of(b"raw", "téxt", iterations=3)
    gate.add_base64("Yj\n Y0")
    gate.add_hex("00 ff")
    seen = inputs_seen(gate, tmp_path)
    assert seen[:4] == [b"raw", "téxt".encode(), b"b64", b"\0\xff"]
    assert len(seen) == 16


def test_mutants_depend_on_content_and_seed_alone(tmp_path):
    def mutants(*entries, seed):
        return inputs_seen(gate_of(*entries, iterations=100, seed=seed), tmp_path)[-100:]

    alone = mutants(b"key=value", seed=1)
    assert len(set(alone)) > 20
    assert mutants(b"another", b"key=value", seed=1) == alone
    assert mutants(b"key=value", seed=2) != alone


def test_preserve_keeps_mutants_well_formed():
    gate = gate_of(b'{"a": [1, "b"]}', iterations=100, preserve="json")
    assert gate.run(json.loads).ok


def test_a_mutant_trips_a_fault_that_its_entry_does_not():
    report = gate_of(b"1234", iterations=50).run(int)
    assert report.failures[0].iteration > 0
    assert report.failures[0].data == b""
    assert gate_of(b"1234", iterations=50, expected_errors=ValueError).run(int).ok


def test_distinct_failures_are_shrunk_and_reported_once():
    report = gate_of(b"a?b!c", b"fine", b"!!", b"what?").run(fragile)
    assert [(found.id, found.data) for found in report.failures] == [
        ("entry-0", b"!"),
        ("entry-3", b"?"),
    ]
    assert report.failures[0].original == b"a?b!c"
    assert "also from: entry-2" in report.as_text()


def test_the_printed_line_adds_the_reproducer():
    with pytest.raises(AssertionError, match=r"entry-0: exception: KeyError: 'bang'") as caught:
        gate_of(b"\xff!\x00").run(fragile).assert_clean()
    gate = gate_of()
    exec(str(caught.value).splitlines()[-1].strip(), {"gate": gate})
    assert [found.original for found in gate.run(fragile).failures] == [b"!"]


def test_shrinking_applies_the_plans_fixups():
    plan = Plan()

    @plan.fixup
    def store_checksum(buffer):
        buffer[:4] = zlib.crc32(buffer[4:]).to_bytes(4)

    def load(data):
        if data[:4] == zlib.crc32(data[4:]).to_bytes(4):
            fragile(data[4:])

    entry = zlib.crc32(b"long ! body").to_bytes(4) + b"long ! body"
    assert gate_of(entry, plan=plan).run(load).failures[0].data[4:] == b"!"


def test_a_failure_that_needs_earlier_inputs_is_marked():
    calls = []
    report = gate_of(b"a", b"b").run(lambda data: calls.append(data) or 1 / (len(calls) - 2))
    assert [(found.data, found.confirmed) for found in report.failures] == [(b"b", False)]
    assert "fresh process" in report.as_text()


def test_invariants_fail_by_returning_false_or_by_raising():
    def short(data, result):
        return len(result) < 3

    def plain(data, result):
        if b"X" in result:
            raise ValueError("not excused")

    gate = gate_of(b"ab", b"abcd", b"x", invariants=[short, plain], expected_errors=[ValueError])
    report = gate.run(bytes.upper)
    assert [(found.check, len(found.data)) for found in report.failures] == [
        ("invariant", 3),
        ("invariant", 1),
    ]
    assert report.failures[1].message.startswith("plain")


def test_a_folder_gives_its_inputs_but_no_records(tmp_path):
    write(tmp_path / "crashes/README.md", "About findings")
    write(tmp_path / "crashes/.gitignore", "*")
    write(tmp_path / "crashes/git/crash-1", b"one\0")
    write(tmp_path / "crashes/git/crash-1.json", "{}")
    write(tmp_path / "crashes/samples/settings.json", "[]")
    gate = gate_of()
    gate.add_directory(tmp_path / "crashes")
    assert inputs_seen(gate, tmp_path) == [b"one\0", b"[]"]


def test_a_missing_folder_fails(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        gate_of().add_directory(tmp_path / "nowhere")


def test_an_empty_gate_fails():
    report = gate_of().run(len)
    assert [found.check for found in report.failures] == ["empty"]
    assert ElementTree.fromstring(report.as_junit()).get("failures") == "1"


@pytest.mark.parametrize(
    "settings",
    [{"budget": 61}, {"budget": 0}, {"timeout": 0}, {"iterations": -1}, {"preserve": "jsno"}],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError, match=r"budget|timeout|iterations|json"):
        Gate("test", **settings)


def test_mistakes_that_would_test_nothing_are_refused():
    async def never_awaited(data):
        raise KeyError

    with pytest.raises(TypeError, match="does its work when called"):
        gate_of(b"").run(never_awaited)
    with pytest.raises(TypeError, match="exception classes"):
        Gate(expected_errors=["ValueError"])
    with pytest.raises(ValueError, match="'typo' is not Base64"):
        gate_of().add_base64("a*b=", id="typo")


def test_reports_escape_fuzzed_bytes():
    def echo(data):
        if len(data) == 8:
            raise ValueError(data.decode(errors="surrogateescape"))

    nasty = b"\x1b\x00\xff<&]]>"
    gate = gate_of(b"fine")
    gate.add(nasty, id="\x07<")
    report = gate.run(echo)
    assert report.as_text().replace("\n", "").isprintable()
    assert base64.b64decode(json.loads(report.as_json())["failures"][0]["base64"]) == nasty
    passed, failed = ElementTree.fromstring(report.as_junit()).iter("testcase")
    assert len(passed) == 0
    assert failed.find("failure").get("message") == r"ValueError: \x1b\x00\udcff<&]]>"


def test_the_example_in_the_docs_finds_its_fault():
    page = (Path(__file__).parents[2] / "docs/gate.md").read_text()
    example, shown = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", page, re.DOTALL).groups()
    names = {}
    exec(example, names)
    with pytest.raises(AssertionError, match=r"1 failure(?s:.*)ZeroDivisionError"):
        names["test_settings"]()
    gate = gate_of()
    exec(shown.splitlines()[-1].strip(), {"gate": gate})
    assert gate.run(names["load_settings"]).failures[0].cause.exception == "ZeroDivisionError"


def test_the_gate_loads_no_atheris():
    code = "import sys, argvfuzz.cli.gate, argvfuzz.cli.promote; sys.exit('atheris' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
