"""Which inputs show a difference between two real programs, and what its identity is."""

import os

from argvfuzz.inputs.input import Input
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from tests.against.programs import TOOL, changed
from tests.project import needs_sandbox

pytestmark = needs_sandbox

SCRIPT = """\
#!/bin/sh
case $1 in
--help) printf 'Usage: {usage}\\n\\n  -r, --reverse  {said}\\n  -q  be quiet\\n  {own}  mine\\n';;
-r | --reverse) echo {reverse};;
-q) echo "$$ $0 $(date +%N)"; echo same > out;;
{own}) ;;
-*) echo "unknown option $1" >&2; exit 2;;
crash) kill -SEGV $$;;
strict) exit {status};;
esac
"""


def assert_places(target, other, expected):
    """Each line is a string of words, or an input."""
    found = {}
    # To check that promise, each line would start four more Pythons.
    spec = Spec(against=other, timeout=30.0, ignore=("varies",))
    with Checker(resolve(target, spec)) as checker:
        for line in expected:
            failures = checker.failures(Input(line.split()) if isinstance(line, str) else line)
            found[line] = next(
                (it.place if it.diff else (it.check, it.preexisting) for it in failures), None
            )
    assert found == expected


def test_two_versions(project):
    project.write("old/tool.py", TOOL)
    project.write("tool.py", changed())
    numbered = "--number: the result differs"
    assert_places(
        "tool:main",
        "old",
        {
            "a": None,
            "--noisy a": None,
            "set": None,
            **dict.fromkeys(("--help", "-h", "bad", "mended", "--new a", "--junk a")),
            **dict.fromkeys(("-n a", "-un a b", "--num --parts 2 a", "--noisy -n a"), numbered),
            "-o x a": "--output: the result differs",
            "--old a": "--old: an option or command is lost",
            "--parts 0 a": ("exception", True),
            "--new --parts 0 a": ("exception", True),
            "--new --parts 7 a": ("exception", False),
            "--parts 7 a": ("exception", False),
        },
    )


LINTER = """\
import argparse, configparser, sys

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--config", default=".lintrc")
    parser.add_argument("--list", action="store_true")
    parser.add_argument("--report")
    parser.add_argument("file")
    options = parser.parse_args()
    settings = configparser.ConfigParser()
    settings.read(options.config)
    if settings.get("lint", "skip", fallback="") == options.file and {old}:
        return
    if options.list:
        return print(options.file)
    out = open(options.report, "w") if options.report and {old} else sys.stdout
    text = open(options.file, encoding="ascii").read()
    strict = settings.getboolean("lint", "strict", fallback=True)
    rules = ["E100"] * (strict and "m" in text) + ["E200"] * (not {old} and "?" in text)
    for rule in rules:
        print(f"{{options.file}}:1: {{rule}} bad", file=out, flush=True)
    return bool(rules) and not options.report
"""


def test_one_cause_has_one_place_however_it_shows(project):
    project.write("old/tool.py", LINTER.format(old=True))
    project.write("tool.py", LINTER.format(old=False))

    def skipping(line, text, name=".lintrc"):
        settings = b"[lint]\nstrict = yes\nskip = sample.txt\n"
        return Input([*line.split(), "sample.txt"], {name: settings, "sample.txt": text})

    skip, report = "(the setting skip): the result differs", "--report: the result differs"
    assert_places(
        "tool:main",
        "old",
        {
            skipping("", b"m"): skip,
            skipping("--config mine", b"m", "mine"): skip,
            skipping("--list", b"m"): skip,
            "--report out empty.txt": report,
            Input(["--report=out", "a"], {"a": b"m"}): report,
            Input(["a"], {"a": b"?"}): "E200: the result differs",
            Input(["a"], {"a": b"m?"}): "E200: the result differs",
            Input(["a"], {"a": b"\xff"}): ("exception", True),
            Input(["a.py"], {".lintrc": b"[lint]\nskip = a.py", "a.py": b"m\xff"}): skip,
        },
    )


def test_two_implementations(project):
    ours = {"usage": "tool [OPTION]... WORD", "said": "turn all around", "own": "--ours"}
    theirs = {"usage": "other [-rq] THING", "said": "go from back to front", "own": "--theirs"}
    os.chmod(project.write("tool", SCRIPT.format(reverse="b a", status=1, **ours)), 0o755)
    os.chmod(project.write("other", SCRIPT.format(reverse="a b", status=0, **theirs)), 0o755)
    assert_places(
        "./tool",
        "other",
        {
            **dict.fromkeys(("-q", "--help", "--ours", "--theirs")),
            **dict.fromkeys(("-r", "--reverse x"), "--reverse: the result differs"),
            "strict": "it fails where the other succeeds",
            "crash": ("signal", True),
        },
    )


def test_a_python_program_and_an_executable(project):
    project.write("tool.py", "import sys\nprint(len(sys.argv[1:]) % 2)\n")
    os.chmod(project.write("count", "#!/bin/sh\necho $#\n"), 0o755)
    assert_places("tool.py", "count", {"a": None, "a b": "a number differs"})


def test_the_other_program_is_confined(project):
    victim = project.write("victim", "whole")
    project.write("tool.py", "import sys\nprint(sys.argv[1:])\n")
    project.write("old.py", "import sys\nfor name in sys.argv[1:]:\n    open(name, 'w')\n")
    assert_places("tool.py", "old.py", {str(victim): None})
    assert victim.read_text() == "whole"
