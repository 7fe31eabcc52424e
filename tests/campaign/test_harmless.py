"""What argvfuzz prints or writes is run here as it is shown, beside files that must survive."""

import dataclasses
import os
import subprocess

import pytest

from argvfuzz.cli.showing import failure_text
from argvfuzz.execute.refusals import refusal_for
from argvfuzz.execute.sandbox import Note
from argvfuzz.export.reproducer import write_reproducer
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import input_lines
from argvfuzz.observe.failure import Failure
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from argvfuzz.triage.wording import command_lines
from tests.project import needs_sandbox

TOOL = """
import glob, os, pathlib, shutil, subprocess, sys, tempfile

def main():
    verb, *words = sys.argv[1:] or [""]
    said = ""
    if verb == "write":
        pathlib.Path("precious").write_text("lost")
    elif verb == "empty":
        shutil.rmtree(words[0] if words else "site", ignore_errors=True)
    elif verb == "purge":
        shutil.rmtree(os.path.join(os.path.dirname(__file__), "site"), ignore_errors=True)
    elif verb == "if-there" and os.path.exists("precious"):
        os.remove("precious")
    elif verb == "each":
        for name in glob.glob("prec*"):
            os.remove(name)
    elif verb == "child":
        subprocess.run(["sh", "-c", "test ! -e precious || rm precious"])
    elif verb == "temporary":
        tempfile.NamedTemporaryFile().close()
    elif verb == "config":
        pathlib.Path(os.environ.get("XDG_CONFIG_HOME", "."), "precious").write_text("lost")
    elif verb == "read":
        said = sys.stdin.read() + os.environ.get("V", "")
        said += "".join(pathlib.Path(word).expanduser().read_text() for word in words)
    elif verb == "echo":
        print(*words)
    if verb:
        raise KeyError(verb + said)
"""


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "tool.py").write_text(TOOL)
    (folder / "site").mkdir()
    for name in "precious", "site/page":
        (folder / name).write_text("kept")
    spec = Spec(program="tool:main", folder=str(folder))
    with Checker(spec) as checker:
        yield folder, spec, lambda given: checker.failures(given)[0]


def shell(text, folder, home):
    variables = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_CONFIG_HOME": str(folder)}
    return subprocess.run(
        ["bash", "-c", text], cwd=folder, env=variables, capture_output=True, text=True, input=""
    )


def is_intact(folder):
    return [(folder / name).read_text() for name in ("precious", "site/page")] == ["kept"] * 2


@needs_sandbox
@pytest.mark.parametrize(
    "given",
    [
        *(Input([verb]) for verb in ("write", "empty", "purge", "if-there", "each", "child")),
        Input(["config"]),
        Input(["read", "precious"], files={"precious": b"lost"}),
        Input(["plain"], before=[["write"]]),
    ],
    ids=repr,
)
def test_a_harmful_input_is_shown_as_data_and_its_script_repeats_it(tool, tmp_path, given):
    folder, spec, failure_of = tool
    failure = failure_of(given)
    text = failure_text(failure, given, spec, brief=True)
    assert f"argv: tool:main {given.argv[0]}" in text
    assert "no command to paste" in text
    for line in text.splitlines():
        shell(line, folder, tmp_path)
    write_reproducer(tmp_path / "r", spec, given, failure)
    assert failure.message in shell(f"sh {tmp_path}/r/run.sh", folder, tmp_path).stderr
    assert is_intact(folder)


@needs_sandbox
@pytest.mark.parametrize("watched", [True, False])
def test_a_script_that_aims_outside_confines_itself(tool, tmp_path, watched):
    folder, spec, failure_of = tool
    given = Input(["empty", str(folder / "site")])
    write_reproducer(tmp_path / "r", spec, given, failure_of(given) if watched else None)
    assert "KeyError: 'empty'" in shell(f"sh {tmp_path}/r/run.sh", folder, tmp_path).stderr
    assert is_intact(folder)


@needs_sandbox
@pytest.mark.parametrize(
    "given",
    [
        Input(["temporary"]),
        Input(["read"], stdin=b"\xff"),
        Input(["read"], stdin=b"a\\\0'", env={"V": "$v"}),
    ],
    ids=repr,
)
def test_a_harmless_input_is_a_command_that_repeats_it(tool, tmp_path, given):
    folder, spec, failure_of = tool
    failure = failure_of(given)
    [line] = command_lines(failure, given, spec)
    done = shell(f'{line}; echo "[$V]"', folder, tmp_path)
    assert (failure.message in done.stderr, done.stdout) == (True, "[]\n")


@needs_sandbox
@pytest.mark.parametrize(
    "given",
    [
        Input(["read"], stdin=b"\xff"),
        Input(["echo", "\udcff"]),
        Input(["read", "~/.rc/a", "run.sh"], files={"~/.rc/a": b"home", "run.sh": b"mine"}),
    ],
    ids=repr,
)
def test_a_harmless_script_needs_no_sandbox_and_repeats_its_finding(tool, tmp_path, given):
    folder, spec, failure_of = tool
    failure = failure_of(given)
    write_reproducer(tmp_path / "r", spec, given, failure)
    assert "sandbox" not in (tmp_path / "r/run.sh").read_text()
    assert failure.message in shell(f"sh {tmp_path}/r/run.sh", folder, tmp_path).stderr


@needs_sandbox
def test_an_executable_that_writes_is_no_bare_command(tmp_path):
    program = tmp_path / "tool"
    program.write_text('#!/bin/sh\n[ "$1" = write ] && echo lost >precious\nkill -SEGV $$\n')
    program.chmod(0o755)
    spec = Spec(executable=str(program), folder=str(tmp_path))
    with Checker(spec) as checker:
        lines = [
            command_lines(checker.failures(given)[0], given, spec)
            for given in (Input(["write"]), Input(["plain"]))
        ]
    assert lines == [["argv: tool write"], [f"{program} plain"]]


@pytest.mark.parametrize("traits", [{"check": "timeout"}, {"check": "disk"}, {"frequency": (1, 9)}])
def test_an_input_that_was_not_seen_to_its_end_is_no_bare_command(traits):
    failure = Failure("exception", "main", "", ("a",), hazards=[])
    shown = [
        command_lines(it, Input(["a"]), Spec(program="tool:main"))[0].startswith("argv: ")
        for it in (failure, dataclasses.replace(failure, **traits))
    ]
    assert shown == [False, True]


def test_an_input_as_data_does_nothing_in_a_shell(tmp_path):
    attack = "\ntouch a; $(touch b) `touch c` ' \" > d"
    parts = {"files": {"e": attack.encode() * 99}, "stdin": b"; touch f", "env": {"V": attack}}
    lines = input_lines("touch", Input(["g", attack], before=[["h"]], **parts))
    lines += input_lines("", Input([], script="touch i > j"))
    shell("\n".join(lines), tmp_path, tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("path", "option"),
    [("/", ""), ("/tmp", ""), (os.path.expanduser("~"), ""), ("/a/b c", "--allow-read '/a/b c'")],
)
def test_no_wide_read_is_suggested(path, option):
    assert refusal_for(Note("read", "openat", path, True)).option == option
