"""Which crashes are one finding, or one group, and what is said of them."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import MEMORY, TIMEOUT, Failure
from argvfuzz.observe.identity import is_same
from argvfuzz.store.findings import Finding, Record
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from argvfuzz.triage.ranking import ranked
from tests.executables.building import PROGRAMS, build, needs, needs_rust
from tests.project import needs_atheris, needs_sandbox

pytestmark = [needs_sandbox, needs("clang")]


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    return build("ledger.c", tmp_path_factory.mktemp("ledger") / "ledger")


@pytest.fixture(scope="module")
def failure_of(ledger):
    with Checker(resolve(str(ledger), Spec(timeout=60))) as checker:
        yield lambda line: next(iter(checker.failures(Input(line.split()))), None)


def finding_of(failure, given):
    return Finding(Path(failure.place), given, Record(Spec(executable="/bin/true"), failure, True))


def test_overflows_are_grouped_by_their_buffer(failure_of):
    causes = {}
    for buffer in "", "column", "title", "local":
        first, second = failure_of(f"first {buffer}"), failure_of(f"second {buffer}")
        assert first.identity != second.identity
        (group,) = ranked(finding_of(it, Input([])) for it in (first, second))
        causes[buffer] = group.cause.removeprefix("an overflow of ")
    assert causes == {
        "": "the block from ledger.c:33, in main",
        "column": "the block from ledger.c:34, in main",
        "title": "title, defined at ledger.c:10",
        "local": "cell, a variable of main",
    }


def test_a_read_past_a_word_says_so(failure_of):
    word, other = failure_of("word"), failure_of("first")
    assert "a word of the line" in word.message
    assert "plain -fsanitize=address won't show" in word.traceback
    assert "the argv of the line" in failure_of("vector").message
    assert "word" not in other.message + other.traceback.partition("\n")[0]


def test_two_assertions_of_a_function_are_two_findings(failure_of):
    one, other = failure_of("check a"), failure_of("check a b")
    assert one.place == "SIGABRT in ledger.c:check: assert(count != 3);"
    assert not is_same(one, other)
    assert is_same(replace(one, place="SIGABRT in ledger.c:check"), one)
    assert is_same(one, replace(one, place="SIGABRT in ledger.c:check:  #18"))  # With no source.


@needs_rust
def test_two_panics_of_a_function_are_two_findings(tmp_path):
    (source := tmp_path / "two.rs").write_text(
        "fn main() {\n"
        "    let width = std::env::args().nth(1).unwrap();\n"
        "    let height = std::env::args().nth(2).unwrap();\n"
        '    println!("{width}{height}");\n'
        "}\n"
    )
    with Checker(resolve(str(build(source, tmp_path / "two")))) as checker:
        (one,), (other,) = checker.failures(Input([])), checker.failures(Input(["1"]))
    assert (one.message, one.frame) == (other.message, other.frame)
    assert not is_same(one, other)


@needs_atheris
def test_a_finding_that_was_accepted_by_its_function_alone_stays_accepted(project, ledger):
    entry = '{"target": "ledger", "check": "signal", "place": "SIGABRT in ledger.c:check"'
    project.write("argvfuzz-accepted.jsonl", entry + ', "argv": ["check", "a"]}\n')
    result = json.loads(project.run("run", str(ledger), "--runs=1", "--json").stdout)
    accepted = [it["place"] for it in result["findings"] if it["accepted"]]
    assert (accepted, result["mended"]) == (["SIGABRT in ledger.c:check: assert(count != 3);"], [])


def test_the_memory_that_a_sanitizer_needs_does_not_count(failure_of):
    assert failure_of("crumbs") is None
    assert failure_of("first")  # The sanitizer is as watchful as before.


def test_a_sanitizer_that_fails_as_it_starts_is_no_finding(tmp_path):
    flags = ["-DCOLLIDES", "-g", "-fsanitize=address", "-fPIE", "-pie", "-o", tmp_path / "movable"]
    subprocess.run(["clang", PROGRAMS / "ledger.c", *flags], check=True)
    with Checker(resolve(str(tmp_path / "movable"))) as checker:
        assert not any(checker.failures(Input([])) for _ in range(15))
        assert checker.failures(Input(["first"]))[0].frame == "ledger.c:first"


def test_work_that_the_input_asks_for_ranks_last():
    def finding(check, place, given):
        return finding_of(Failure(check, place, "", tuple(given.argv)), given)

    findings = [
        finding(MEMORY, "asked in a file", Input([], {"a": b"%rep 65536"})),
        finding(TIMEOUT, "asked", Input(["-n999999"])),
        finding(TIMEOUT, "wraps", Input(["-n", "-100000"])),
        finding("sanitizer", "crashes", Input(["-n", "-w", "999999"])),
    ]
    places = [group.findings[0].record.failure.place for group in ranked(findings)]
    assert places == ["crashes", "wraps", "asked in a file", "asked"]
