"""`argvfuzz parse`, `argvfuzz check` and the conformance script."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from argvfuzz.cli.main import main
from argvfuzz.errors import UserError
from tests.parser.files import action, write

GRAMMARS = Path(__file__).parent.parent / "grammars"
KILN, CLOAK = (str(GRAMMARS / f"{name}.grammar.yaml") for name in ["kiln", "cloak"])


def run(*args):
    return CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)


def test_parse_shows_inner_commands_and_escapes_words():
    result = run("parse", "--grammar", CLOAK, "--", "cloak", "feed", "kiln", "b", "-nj", "\x1b\n")
    assert result.exit_code == 0
    assert result.output.splitlines() == [
        "action: feed",
        "fields:",
        r"  command: [kiln b -nj $'\x1b\n']",
        "effects: network",
        "complete: false (a command gets more than its own words show)",
        "command: kiln",
        "  action: build",
        "  fields:",
        "    dry_run: true",
        r"    jobs: $'\x1b\n'",
        "  effects: network",
    ]


def test_unmodeled_is_an_answer_that_points_at_the_word():
    result = run("parse", "--grammar", KILN, "kiln", "b", "--json", "x")
    assert result.exit_code == 0
    assert result.output.splitlines() == [
        'unmodeled: "--json" holds a flag that is unknown at this position',
        "  kiln b --json x",
        "         ^^^^^^",
    ]


def test_json_is_ascii_and_the_program_names_the_bundled_grammar():
    result = run("parse", "--json", "--", "rm", "--", "-é\udc80")
    assert result.output.isascii()
    assert ["-é\udc80"] in json.loads(result.output)["fields"].values()


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["--", "gitt", "status"], 'Did you mean "git"?'),
        (["--", "git status"], "separate words"),
        (["--", KILN], "No bundled grammar"),
        (["--grammar", KILN, "--", "build"], "reads kiln, but the line begins with build"),
        (["--shell", "git", "push"], "Put quotes around it"),
        ([], "Give a command line"),
        (["--grammar", "absent.yaml", "--", "t"], "No such file"),
    ],
)
def test_parse_refuses(args, expected):
    result = run("parse", *args)
    assert result.exit_code == 2
    assert expected in result.output


def test_parse_finds_a_grammar_behind_a_bundled_wrapper():
    for line in (["--", "nice", "kiln", "purge"], ["--shell", "nice kiln purge 2>&1"]):
        result = run("parse", "--json", "--grammar", KILN, *line)
        assert json.loads(result.output)["effects"] == ["delete_file"]


def test_parse_shows_a_shell_string_and_the_place_of_what_is_not_read():
    assert run("parse", "--shell", "git status >*").output.splitlines()[:4] == [
        "effects: write_file",
        "writes: '*'",
        "complete: false (a command gets more than its own words show)",
        "command: git",
    ]
    assert run("parse", "--shell", "rm a\nrm \u200b $[1]").output.splitlines()[1:] == [
        "  line 2: rm \\u200b $[1]",
        "                    ^",
        "effects of what was read: delete_file",
    ]


def test_check_goes_through_all_grammars(tmp_path):
    broken = write(tmp_path, action("adds: [x, y]"))
    result = run("check", broken, tmp_path / "absent.yaml", KILN)
    assert result.exit_code == 2
    assert result.output.count(f"{broken}:6: shell.go.adds") == 2
    assert "absent.yaml: No such file" in result.output
    assert f"{KILN}: ok, format 1, 10 actions" in result.output
    assert run("check", KILN, "rm").exit_code == 0


@pytest.mark.parametrize(
    ("differences", "status", "expected"),
    [([], 0, "not checked: b"), (["lacks -x"], 1, "  lacks -x"), (None, 2, "not installed")],
)
def test_check_installed(monkeypatch, differences, status, expected):
    def compare(grammar):
        if differences is None:
            raise UserError(f"{grammar.program} is not installed")
        return SimpleNamespace(tool="kiln 1.0", differences=differences, unchecked=["b"])

    monkeypatch.setitem(
        sys.modules, "argvfuzz.toolhelp.comparison", SimpleNamespace(compare=compare)
    )
    result = run("check", "--installed", KILN)
    assert result.exit_code == status
    assert expected in result.output


def test_conformance_counts_each_kind_of_failure(tmp_path):
    for folder in ["valid", "invalid", "corpus"]:
        (tmp_path / folder).mkdir()
        shutil.copy(KILN, tmp_path / folder)
        write(tmp_path / folder, "shell: broken")
    cases = "case: [{argv: [kiln], action: unmodeled}, {argv: [kiln], action: build}]"
    (tmp_path / "corpus" / "kiln.corpus.yaml").write_text(cases)
    script = GRAMMARS.parent.parent / "scripts" / "conformance.py"
    result = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stdout.endswith("\n3 passed, 3 failed\n")
