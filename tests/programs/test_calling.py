import pytest

from argvfuzz.errors import UserError

CHECK = """
import argparse, sys
def check(words):
    if list(words) == ["a", "b"]:
        raise LookupError
    print(len(words), "--help" in words)
"""

CONVENTIONS = {
    "sys.argv": "def main(): check(sys.argv[1:])",
    "optional": "def main(argv=None): check(sys.argv[1:] if argv is None else argv)",
    "optional, ignoring sys.argv": "def main(argv=None): check(argv or [])",
    "second parameter": "def main(out=None, argv=None): check(argv or [])",
    "required": "def main(words): check(words)",
    "required, with the name": "def main(argv): check(argv[1:])",
    "bound at import": "def main(argv=sys.argv): check(argv[1:])",
    "copied at import": "def main(args=sys.argv[1:]): check(args)",
    "global copied at import": "ARGS = sys.argv[1:]\ndef main(): check(ARGS)",
    "name and streams": "def main(prog, args, stdout): stdout.write(prog); check(args)",
    "spread": "def main(*args): check(args)",
    "async": "async def main(): check(sys.argv[1:])",
    "runs at import": "def main(): check(sys.argv[1:]); sys.exit()\nmain()",
    "parses at import": """
parser = argparse.ArgumentParser()
parser.add_argument("words", nargs="+")
options = parser.parse_args()
def main(): check(options.words)
""",
    "parser": """
main = argparse.ArgumentParser()
main.add_argument("words", type=lambda word: check(["a", word]), nargs="*")
""",
    "factory": """
def main(prog=None):
    parser = argparse.ArgumentParser(prog)
    parser.add_argument("words", type=lambda word: check(["a", word]), nargs="*")
    return parser
""",
    "click": """
import click
@click.command()
@click.argument("words", nargs=-1)
def main(words): check(words)
""",
    "typer": """
import typer
main = typer.Typer()
@main.command()
def only(words: list[str]): check(words)
""",
}


@pytest.mark.parametrize("source", CONVENTIONS.values(), ids=CONVENTIONS)
def test_the_program_gets_exactly_its_words(replayer, source):
    run = replayer(CHECK + source)
    assert run("a", "b").exception == "LookupError"
    assert run("a") is None


def test_a_console_script_is_found_in_the_path(replayer, tmp_path):
    (tmp_path / "tool-1.dist-info").mkdir()
    (tmp_path / "tool-1.dist-info/METADATA").write_text("Name: tool\nVersion: 1\n")
    (tmp_path / "tool-1.dist-info/entry_points.txt").write_text(
        "[console_scripts]\nmy-tool = tool:App.start [extra]\n"
    )
    source = CHECK + "class App:\n    start = staticmethod(lambda: check(sys.argv[1:]))"
    assert replayer(source, "my-tool")("a", "b").frame == "tool.py:check"


def test_an_installed_script_runs_as_main(replayer, tmp_path):
    (tmp_path / "bin").mkdir()
    script = "if __name__ == '__main__': check(sys.argv[1:])"
    (tmp_path / "bin/old-tool").write_text(f"#!/usr/bin/python\n{CHECK}{script}")
    assert replayer("", "old-tool")("a", "b").frame == "old-tool:check"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import absent_library", "No module named 'absent_library'"),
        ("def main(:", "SyntaxError"),
        ("1 / 0", r"ZeroDivisionError.*tool.py:1"),
        ("raise SystemExit('needs a licence')", "needs a licence"),
        ("def mian(): pass", 'no "main". Did you mean "mian"'),
        ("main = 3", "not a function"),
        ("def main(database, user): pass", "needs database, user"),
    ],
)
def test_a_target_that_cannot_start_is_explained(replayer, source, cause):
    with pytest.raises(UserError, match=cause):
        replayer(source)()


def test_a_module_of_the_standard_library_can_be_the_program(replayer):
    failure = replayer("", "zipfile:main")("--list", "missing")
    assert "zipfile" in failure.traceback.splitlines()[0]
    assert ", in main" in failure.traceback.splitlines()[0]
