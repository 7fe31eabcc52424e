"""compare() against small programs that the tests install."""

import json
import os
import sys

import pytest
from click.testing import CliRunner

import toolgrammar
from argvfuzz.cli.check import command as check
from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.toolhelp import tool
from argvfuzz.toolhelp.comparison import compare

pytestmark = pytest.mark.skipif(bool(sandbox.unavailable()), reason=str(sandbox.unavailable()))

VAULT = f"""#!/bin/sh
"exec" "{sys.executable}" "-IS" "$0" "$@"
import argparse
parser = argparse.ArgumentParser(prog="vault")
parser.add_argument("--version", action="version", version="vault 2.5")
parser.add_argument("-s", "--store")
put = parser.add_subparsers().add_parser("put")
put.add_argument("-f", "--force", action="store_true")
put.add_argument("--format", choices=["json", "text"])
put.add_argument("--tag", nargs="+")
put.add_argument("--range", nargs=2)
parser.parse_args()
"""

PUT = {
    "force": {"flag": ["-f", "--force"]},
    "format": {"flag": "--format", "value": "required"},
    "tag": {"flag": "--tag", "value": "many"},
    "range": {"flag": "--range", "value": "required", "arity": 2},
}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a script on PATH as vault, and returns the path of a grammar for it."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.defpath}")

    def install(script, unmodeled=(), **changes):
        (tmp_path / "vault").write_text(script)
        (tmp_path / "vault").chmod(0o755)
        put = {
            "usage": "vault [global options] put [options]",
            "options": {name: option for name, option in (PUT | changes).items() if option},
            "unmodeled": list(unmodeled),
        }
        shared = {"store": {"flag": ["-s", "--store"], "value": "required"}}
        grammar = {
            "format": 2,
            "version": 1,
            "name": "vault",
            "program": "vault",
            "syntax": {"abbreviations": True},
            "global": {"options": shared, "unmodeled": "--version"},
            "shell": {"put": put},
        }
        path = tmp_path / "vault.grammar.yaml"
        path.write_text(json.dumps(grammar))
        return str(path)

    return install


def compared(path):
    return compare(toolgrammar.load(path))


def test_a_true_grammar_is_clean(install):
    comparison = compared(install(VAULT))
    assert (comparison.tool, comparison.differences) == ("vault 2.5", [])


def test_each_kind_of_difference_is_found(install):
    path = install(
        VAULT,
        shred={"flag": "--shred"},
        tag={"flag": "--tag"},
        range={"flag": "--range", "value": "required"},
        format=None,
    )
    assert compared(path).differences == [
        "vault put: --shred is in the grammar, but the tool does not list it",
        'vault put: --tag has no value in the grammar, but the tool shows "--tag TAG [TAG ...]"',
        "vault put: --range has value: required in the grammar, "
        'but the tool shows "--range RANGE RANGE"',
        "vault put: the grammar lacks --format",
        "vault put: the grammar reads --f as --force, "
        "but to the tool it is ambiguous with --format",
    ]


@pytest.mark.parametrize(
    ("ends", "differs"),
    [
        ("'--format --help') exit 2;; '--range --help') exit 2;;", True),
        ("'--range --help') exit 2;;", False),
        ("--format*) echo 'bad --format'; exit 2;; '--range --help') exit 2;;", False),
        ("", True),
    ],
    ids=["needed", "not needed", "its default is refused", "help is answered anywhere"],
)
def test_the_tool_settles_whether_a_value_is_optional(install, ends, differs):
    script = f"""#!/bin/sh
case "$2 $3" in {ends} esac
echo "usage: vault $1 [options]"
echo '  --format=KIND  how to print'; echo '  --range=N      how many'
"""
    path = install(script, format={"flag": "--format", "value": "optional"})
    assert any("--format has value" in it for it in compared(path).differences) is differs


def test_unmodeled_flags_count_as_known(install):
    assert (
        compared(install(VAULT, unmodeled=["--format", "--secret"], format=None)).differences == []
    )


def test_the_command_exits_1_on_a_difference(install):
    result = CliRunner().invoke(check, [install(VAULT, format=None), "--installed"])
    assert result.exit_code == 1
    assert "the grammar lacks --format" in result.output


def test_a_short_help_is_followed_to_the_full_one(install):
    script = """#!/bin/sh
    case "$*" in
    "put --help all") echo " -f, --force  Force"; echo "     --extra  More";;
    "put --help") echo " -f, --force  Force"; echo 'See "--help all".';;
    esac"""
    path = install(script, format=None, tag=None, range=None)
    assert compared(path).differences == ["vault put: the grammar lacks --extra"]


def test_a_tool_that_answers_only_the_short_flag_is_checked(install):
    script = """#!/bin/sh
    [ "$*" = -h ] && echo "  -s, --store DIR  Where"
    [ "$*" = "put -h" ] && echo " -f, --force  Force" && echo "     --extra  More"
    """
    path = install(script, format=None, tag=None, range=None)
    assert compared(path).differences == ["vault put: the grammar lacks --extra"]


def test_a_command_that_repeats_the_main_help_is_not_checked(install):
    script = "#!/bin/sh\necho '  -s, --store DIR  Where'"
    comparison = compared(install(script))
    assert comparison.differences == []
    assert "no flags were found in the help of vault put" in comparison.unchecked


@pytest.mark.parametrize(
    "body", ["exit 3", "echo no help; exit 2", "exec sleep 60", "exec yes", "cat"]
)
def test_a_tool_that_does_not_describe_itself_is_not_guessed_at(install, monkeypatch, body):
    monkeypatch.setattr(tool, "TIME_LIMIT", 0.2)
    result = CliRunner().invoke(check, ["--installed", str(install(f"#!/bin/sh\n{body}"))])
    assert (result.exit_code, "nothing could be checked" in result.stderr) == (2, True)


def test_the_tool_is_confined_and_only_asked_about_itself(install, tmp_path):
    script = f"""#!/bin/sh
    echo escaped > {tmp_path}/escaped
    echo "  --$(echo "$LC_ALL $*" | tr ' ' +)  What it was asked"
    """
    differences = compared(install(script)).differences
    assert "vault: the grammar lacks --C+--help" in differences
    assert "vault put: the grammar lacks --C+put+--help" in differences
    assert not (tmp_path / "escaped").exists()


def test_what_the_tool_prints_is_escaped(install):
    script = "#!/bin/sh\nprintf 'vault \\033]0;x\\007 1.0\\n  -s DIR  Where\\n'"
    assert compared(install(script)).tool == r"vault \x1b]0;x\x07 1.0"


def test_a_missing_program_is_an_error(install, tmp_path, monkeypatch):
    path = install(VAULT)
    monkeypatch.setenv("PATH", str(tmp_path / "nowhere"))
    with pytest.raises(UserError, match="vault is not on PATH"):
        compared(path)


def test_nothing_runs_without_a_sandbox(install, monkeypatch):
    monkeypatch.setattr(sandbox, "unavailable", lambda: "the kernel has no Landlock")
    with pytest.raises(UserError, match="no Landlock"):
        compared(install(VAULT))
