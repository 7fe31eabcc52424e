import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.gate.projects import PROGRAM, argvfuzz, crash, needs_sandbox, write

pytestmark = pytest.mark.usefixtures("project")

GOOD = """\
case:
  - argv: [shelf, put, -f, a]
    action: put
    fields: {force: true, book: [a]}
    effects: [overwrite]
  - argv: [shelf, boom]
"""
WRONG = """\
  - argv: [shelf, put, "a\\eb"]
    action: unmodeled
"""


def test_the_default_is_the_corpus_folder():
    write("corpus/shelf.corpus.yaml", GOOD)
    write("corpus/shelf.corpus.toml", '[[case]]\nargv = ["shelf"]\naction = "unmodeled"\n')
    write("corpus/notes.yaml", "not a corpus")
    result = argvfuzz("gate")
    assert (result.exit_code, result.stdout[:17]) == (0, "3 cases: 3 passed")


def test_each_wrong_reading_is_named():
    write("corpus/shelf.corpus.yaml", GOOD + WRONG + WRONG)
    result = argvfuzz("gate", "corpus", "corpus/shelf.corpus.yaml", "--junit", "out/gate.xml")
    assert result.exit_code == 1
    assert "corpus/shelf.corpus.yaml:7: wrong-reading" in result.stdout
    assert r"shelf put $'a\x1bb'" in result.stdout
    assert "4 cases: 2 passed, 2 failed" in result.stdout
    totals = ElementTree.parse("out/gate.xml").getroot().attrib
    assert (totals["tests"], totals["failures"]) == ("4", "2")


def test_a_case_without_an_action_has_to_pass_the_checks(planted_fault):
    write("corpus/shelf.corpus.yaml", GOOD)
    result = argvfuzz("gate", "--json")
    (failure,) = json.loads(result.stdout)["failures"]
    assert result.exit_code == 1
    assert (failure["line"], failure["argv"]) == (6, ["shelf", "boom"])
    assert failure["exception"] == "IndexError"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such file"),
        ("", "x.corpus.yaml"),
        ("target: {grammar: git}\ncase: []", "no case"),
        ("case: [", "not YAML"),
        ("case: [{argv: [x]}]", "no grammar"),
        ("target: {grammar: gone.yaml}\ncase: [{argv: [x]}]", "gone.yaml"),
        ("target: {timeout: 2}\ncase: [{argv: [x]}]", "needs exactly one of grammar"),
        ("target: {program: 'm:f'}\ncase: [{argv: [x], action: y}]", "no reading"),
        ("target: {program: 'gone:f', sandbox: false}\ncase: [{argv: [gone]}]", "gone"),
    ],
)
def test_what_cannot_be_gated_is_an_error(content, message):
    if content is not None:
        write("corpus/x.corpus.yaml", content)
    result = argvfuzz("gate", "corpus/x.corpus.yaml")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_only_a_crashes_folder_may_be_empty():
    write("corpus/shelf.corpus.yaml", GOOD)
    write("crashes/README.md", "About findings")
    Path("other").mkdir()
    assert argvfuzz("gate", "corpus", "crashes").exit_code == 0
    assert argvfuzz("gate", "corpus", "other").exit_code == 2
    assert argvfuzz("gate", "crashes").exit_code == 2


def test_saved_crashes_are_cases(planted_fault):
    crash(["boom"], "crashes/git/crash-1")
    crash(["status"], "crashes/git/crash-2")
    result = argvfuzz("gate", "crashes")
    assert "crashes/git/crash-1: exception" in result.stdout
    assert "1 passed, 1 failed" in result.stdout
    assert argvfuzz("gate", "crashes/git/crash-2").exit_code == 0
    assert argvfuzz("gate", crash(["status"], "stray")).exit_code == 2


@needs_sandbox
def test_a_programs_accepted_errors_pass(project, monkeypatch):
    write("tool.py", PROGRAM)
    write("corpus/x.corpus.yaml", "target: {program: 'tool:main'}\ncase: [{argv: [tool, --boom]}]")
    monkeypatch.chdir(project / "grammars")
    assert "KeyError" in argvfuzz("gate", "../corpus").stdout
    write(project / "pyproject.toml", '[tool.argvfuzz]\nexpect = ["KeyError"]\n')
    assert argvfuzz("gate", "../corpus").exit_code == 0


LEAKY = """\
import os

def main():
    with open(__file__ + ".pids", "a+") as file:
        print(os.getpid(), file=file)
        file.seek(0)
        assert file.read().split().count(str(os.getpid())) < 30
"""


def test_a_foreign_target_keeps_its_process_and_is_not_blamed_for_leaked_state():
    write("tool.py", LEAKY)
    target = "target: {program: 'tool:main', sandbox: false}\ncase:\n"
    write("corpus/x.corpus.yaml", target + "- argv: [tool]\n" * 31)
    assert argvfuzz("gate").exit_code == 0
    assert len(set(Path("tool.py.pids").read_text().split())) == 2


@pytest.mark.parametrize("name", ["rm.yaml", "rm.corpus.yaml.txt", "rm.corpus", "rm_corpus.yml"])
def test_a_file_that_is_nearly_named_as_a_corpus_is_named(project, name):
    write("corpus/mv.corpus.yaml", "case: [{argv: [mv]}]\n")
    write(f"corpus/{name}", "\ufeffcase:\r\n- argv: [rm]\r\n")
    result = argvfuzz("gate")
    assert (result.exit_code, name in result.stderr) == (2, True)


def test_a_corpus_is_read_in_any_case_and_with_an_empty_note(project):
    write("corpus/rm.Corpus.YAML", "case:\n- argv: [rm, a]\n  action: unmodeled\n  note:\n")
    assert "wrong-reading" in argvfuzz("gate").stdout
