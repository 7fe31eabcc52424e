import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from argvfuzz.cli.main import main
from argvfuzz.mutation.loading import load_plan
from tests.mutation.drawing import draw

PLAN = "from argvfuzz import Plan\nplan = Plan(seed=1)\n"
DATA = b"a\\n 1\n\x1b[31m\xff"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("plan.py").write_text(PLAN)
    Path("input").write_bytes(DATA)


def mutate(*words):
    return CliRunner().invoke(main, ["mutate", *words])


def test_mutants_are_escaped_lines():
    lines = mutate("plan.py", "input", "--count", "50").stdout.splitlines()
    assert all(line.isascii() and line.isprintable() for line in lines)
    mutants = [line.encode().decode("unicode_escape").encode("latin-1") for line in lines]
    assert mutants == draw(load_plan("plan.py"), DATA, 50)


def test_mutants_are_files():
    assert mutate("plan.py", "input", "--out", "a/b").exit_code == 0
    files = sorted(Path("a/b").iterdir())
    assert [file.read_bytes() for file in files] == draw(load_plan("plan.py"), DATA, 10)


def test_a_plan_may_have_a_bom_and_crlf_and_import_its_neighbours():
    Path("plan_neighbour.py").write_text(PLAN)
    Path("windows.py").write_text("\ufeff# é\r\nfrom plan_neighbour import plan\r\n", "utf-8")
    assert mutate("windows.py", "input").stdout == mutate("plan.py", "input").stdout


def test_field_names_go_by_the_grammar_that_is_given():
    import toolgrammar

    Path("plan.py").write_text(PLAN + "plan.scope('remote', operand='remote')")
    mutants = draw(load_plan("plan.py", toolgrammar.load("git")), b"push\0origin\0main\0", 20)
    assert all(re.fullmatch(b"push\0(?!origin\0)[^\0]*\0main\0", mutant) for mutant in mutants)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (PLAN + "plan.scope('a', mutate=['unicod'])", 'plan.py:3: unknown mutator "unicod". Did'),
        (PLAN + "plan.scope(", "plan.py:3: SyntaxError: '(' was never closed"),
        (PLAN + "raise SystemExit(0)", "plan.py:3: SystemExit: 0"),
        (PLAN + "plan.fixup(lambda buffer: 1 / 0)", "plan.py:3: ZeroDivisionError"),
        (PLAN + "plan.scope('a', operand='file')", 'plan.py: operand "file" is a field name'),
        ("", 'plan.py: "plan" is not defined'),
        ("plan = 3", 'plan.py: "plan" is of type int'),
    ],
)
def test_a_bad_plan_is_named_with_its_line(source, message):
    Path("plan.py").write_text(source)
    result = mutate("plan.py", "input")
    assert result.exit_code == 2
    assert result.stderr.startswith(message)


@pytest.mark.parametrize("words", [("absent", "input"), ("plan.py", "absent")])
def test_a_missing_file_is_named(words):
    result = mutate(*words)
    assert result.exit_code == 2
    assert re.search("absent.*No such file", result.stderr)


def test_the_worked_example_prints_what_the_page_says():
    page = (Path(__file__).parents[2] / "docs/plans.md").read_text("utf-8")
    source, output = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:2]
    Path("frames.py").write_text(source)
    assert subprocess.check_output([sys.executable, "frames.py"], text=True) == output
    assert mutate("frames.py", "input").exit_code == 0
