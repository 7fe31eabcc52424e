"""`argvfuzz record` on test suites that call a program in every usual way."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from argvfuzz.inputs.codec import decode_input
from argvfuzz.inputs.input import Input
from argvfuzz.recording.calls import RecordedCall
from argvfuzz.recording.relocating import Machine, as_input
from tests.project import COMMAND, Project, needs_atheris, needs_sandbox, wait_for

TOOL = """\
    import argparse, os, sys

    def main(argv=None):
        parser = argparse.ArgumentParser(prog="tool")
        parser.add_argument("case")
        parser.add_argument("files", nargs="*")
        options = parser.parse_args(argv)
        for name in options.files:
            text = sys.stdin.read() if name == "-" else open(os.path.expanduser(name)).read()
            if text.startswith("include "):
                open(text.split()[1]).read()
            if options.case == "rewrite":
                open(name, "w").write("changed")
                open("made.txt", "w").write("new")
                open("made.txt").read()
        if options.case == "crash":
            raise KeyError("planted")

    if __name__ == "__main__":
        sys.exit(main())
"""
SUITE = """\
    import io, os, runpy, subprocess, sys
    from tool import main

    HERE = os.path.dirname(os.path.abspath(__file__))

    def test_argv(tmp_path, monkeypatch):
        (tmp_path / "a.txt").write_text(f"include {tmp_path}/b.txt")
        (tmp_path / "b.txt").write_text("inner")
        (tmp_path / "unread.txt").write_text("no")
        monkeypatch.setenv("TOOL_MODE", "loud")
        main(["argv", str(tmp_path / "a.txt")])

    def test_patched(monkeypatch):
        monkeypatch.setattr(sys, "argv", ["tool", "patched", "-"])
        monkeypatch.setattr(sys, "stdin", io.StringIO("typed"))
        main()

    def test_rewrite(tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "a.txt").write_text("before")
        main(["rewrite", "a.txt"])

    def test_home(tmp_path, monkeypatch):
        monkeypatch.setenv("HOME", str(tmp_path))
        (tmp_path / ".toolrc").write_text("rc")
        main(["home", "~/.toolrc"])

    def test_runpy(monkeypatch):
        monkeypatch.setattr(sys, "argv", ["tool", "runpy"])
        try:
            runpy.run_module("tool", run_name="__main__")
        except SystemExit:
            pass

    def test_subprocesses():
        subprocess.run([sys.executable, "-m", "tool", "module", "-"], input=b"piped", check=True)
        subprocess.run([sys.executable, "tool.py", "script"], env={"ONLY": "this"}, check=True)

    def test_fixture():
        main(["fixture", os.path.join(HERE, "tests/data.txt")])

    def test_private(monkeypatch):
        token = open(".env").read().strip().partition("=")[2]
        monkeypatch.setenv("COPY", os.environ["MY_API_TOKEN"])
        main(["private", ".env", "settings.json"])
        main([token])

    def test_crash():
        main(["crash"])
"""
COMMANDS = """\
    import click, typer

    @click.group()
    def cli(): pass

    @cli.command()
    @click.argument("source", type=click.File())
    def show(source): source.read()

    app = typer.Typer()

    @app.command()
    def greet(name: str): pass

    @app.command()
    def part(): pass
"""
RUNNERS = """\
    import unittest, click, click.testing, typer.testing
    from commands import app, cli, show

    class Test(unittest.TestCase):
        def test_all(self):
            runner = click.testing.CliRunner()
            runner.invoke(cli, ["show", "-"], input="typed", env={"MODE": "1"})
            with runner.isolated_filesystem():
                with open("a.txt", "w") as file:
                    file.write("text")
                runner.invoke(show, "a.txt")
            runner.invoke(click.Command("other"), ["stranger"])
            typer.testing.CliRunner().invoke(app, ["greet", "you"])
"""
PYTEST = [sys.executable, "-m", "pytest", "-q", "-pno:cacheprovider"]
SECRETS = "kQ7vX2mZp9Lr", "Tz4nB8wYc1Hd", "Vb5sJ3gRe6Uk"


def inputs(project):
    return {decode_input(it.read_bytes()) for it in project.folder.glob(".argvfuzz/*/corpus/*")}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"))
    project.write("tool.py", TOOL)
    project.write("test_tool.py", SUITE)
    project.write("tests/data.txt", "some lines of a fixture")
    project.write(".env", f"KEY={SECRETS[0]}\n")
    project.write("settings.json", json.dumps({"password": SECRETS[1]}))
    env = os.environ | {"MY_API_TOKEN": SECRETS[2], "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    plain = subprocess.run(PYTEST, cwd=project.folder, env=env, capture_output=True, text=True)
    return project, plain, project.run("record", "tool:main", "--", *PYTEST, env=env)


@pytest.mark.parametrize(
    "call",
    [
        Input(
            ["argv", "a.txt"],
            {"a.txt": b"include b.txt", "b.txt": b"inner"},
            env={"TOOL_MODE": "loud"},
        ),
        Input(["patched", "-"], stdin=b"typed"),
        Input(["rewrite", "a.txt"], {"a.txt": b"before"}),
        Input(["home", "~/.toolrc"], {"~/.toolrc": b"rc"}),
        Input(["runpy"]),
        Input(["module", "-"], stdin=b"piped"),
        Input(["script"], env={"ONLY": "this"}),
        Input(["fixture", "tests/data.txt"], {"tests/data.txt": b"some lines of a fixture"}),
        Input(["crash"]),
    ],
    ids=lambda call: call.argv[0],
)
def test_each_call_is_whole(recorded, call):
    assert [it for it in inputs(recorded[0]) if it.argv[0] == call.argv[0]] == [call]


def test_the_tests_print_and_end_as_without_it(recorded):
    _, plain, done = recorded
    assert (done.returncode, plain.returncode) == (1, 1)
    assert re.sub(r"in [\d.]+s", "", done.stdout) == re.sub(r"in [\d.]+s", "", plain.stdout)
    assert "Recorded 11 calls of tool:main" in done.stderr


def test_no_secret_is_stored(recorded):
    project, _, done = recorded
    stored = b"".join(it.read_bytes() for it in project.folder.glob(".argvfuzz/*/corpus/*"))
    assert [it for it in SECRETS if it[:6].encode() in stored] == []
    assert b"private" in stored
    assert "Left out as private: .env and settings.json." in done.stderr


@pytest.mark.parametrize(
    ("target", "calls"),
    [
        (
            "commands:cli",
            {
                Input(["show", "-"], stdin=b"typed", env={"MODE": "1"}),
                Input(["show", "a.txt"], {"a.txt": b"text"}),
            },
        ),
        ("commands:app", {Input(["greet", "you"])}),
    ],
)
def test_the_runners_of_click_and_typer(project, target, calls):
    project.write("commands.py", COMMANDS)
    project.write("test_commands.py", RUNNERS)
    done = project.run("record", target, "--", sys.executable, "-m", "unittest")
    assert (done.returncode, inputs(project)) == (0, calls)


def test_another_environment_keeps_its_own_sitecustomize(project):
    project.write("tool.py", TOOL)
    project.write("own/sitecustomize.py", "print('own')")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.folder / "venv"])
    code = "import tool; tool.main(['imported'])"
    env = os.environ | {"PYTHONPATH": "own"}
    done = project.run("record", "tool.py", "--", "venv/bin/python", "-c", code, env=env)
    assert (done.stdout, inputs(project)) == ("own\n" * 2, {Input(["imported"])})


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_loses_nothing(project, number):
    project.write("tool.py", TOOL)
    code = "import tool, time; tool.main(['first']); open('ready', 'w'); time.sleep(200)"
    words = [*COMMAND, "record", "tool:main", "--", sys.executable, "-c", code]
    words = ["env", "--default-signal=INT", *words]  # A job in the background ignores it.
    with subprocess.Popen(words, cwd=project.folder, start_new_session=True) as process:
        wait_for((project.folder / "ready").exists)
        process.send_signal(number)
    assert (process.returncode, inputs(project)) == (128 + number, {Input(["first"])})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tool:main -- true", "was not seen to call tool:main"),
        ("tool:main -- no-such-command", "no-such-command can't be started"),
        ("tool:main pytest", "then -- and the command"),
        ("git -- true", "Only a program's calls can be recorded"),
    ],
)
def test_what_records_nothing_says_why(project, words, message):
    project.write("tool.py", TOOL)
    done = project.run("record", "--json", *words.split())
    assert (done.returncode, message in json.loads(done.stdout)["error"]) == (2, True)
    assert not (project.folder / ".argvfuzz").exists()


@needs_sandbox
def test_an_executable_under_a_shell_script(project):
    shutil.copy(shutil.which("sort"), project.folder / "sorter")
    script = """\
        d=$(mktemp -d); printf 'b\\na\\n' > $d/list; printf '%s\\0' $d/list > $d/names
        (echo z; sleep 0.1; echo y) | MODE=slow ./sorter -r
        ./sorter -u < $d/list
        ./sorter -o $d/list $d/list
        rm -r $d
        (while [ ! -e over ]; do sleep 0.05; done; cat check.sh > late) > /dev/null 2>&1 &
        exit 3
    """
    project.write("check.sh", script)
    done = project.run("record", "./sorter", "--", "sh", "check.sh")
    project.write("over", "")
    assert (done.returncode, done.stdout) == (3, "z\ny\na\nb\n")
    assert inputs(project) == {
        Input(["-r"], stdin=b"z\ny\n", env={"MODE": "slow"}),
        Input(["-u"], stdin=b"b\na\n"),
        Input(["-o", "list", "list"], {"list": b"b\na\n"}),
    }
    late = project.folder / "late"
    wait_for(
        lambda: late.exists() and late.read_text()
    )  # What the tests leave running still works.


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (
            RecordedCall(
                ["/tmp/x/a", "-o/tmp/y/a"], "/p", files={"/tmp/x/a": b"1", "/tmp/y/a": b"2"}
            ),
            Input(["a", "-ofolder2/a"], {"a": b"1", "folder2/a": b"2"}),
        ),
        (
            RecordedCall(["--to=/tmp/x/out", "/tmp/x"], "/p", folders=["/tmp/x/out", "/tmp/x"]),
            Input(["--to=out", "."], {"out/.keep": b""}),
        ),
        (
            RecordedCall(["../data/a", "/usr/tmp/b"], "/p/tests", files={"/p/data/a": b"1"}),
            Input(["data/a", "/usr/tmp/b"], {"data/a": b"1"}),
        ),
        (
            RecordedCall(["/tmp/tmp1.txt"], "/p", files={"/tmp/tmp1.txt": b"1"}),
            Input(["tmp1.txt"], {"tmp1.txt": b"1"}),
        ),
        (
            RecordedCall([], "/p", {"CONF": "/tmp/x/c", "PWD": "/p"}, files={"/tmp/x/c/d": b"1"}),
            Input([], {"c/d": b"1"}, env={"CONF": "c"}),
        ),
    ],
)
def test_paths_become_relative(call, expected):
    assert as_input(call, Machine("/p", ["/tmp"], lambda path, is_new: True)) == expected


@needs_atheris
@needs_sandbox
def test_a_run_builds_on_a_recorded_call(project):
    source = """\
        import argparse, hashlib, sys
        def main(argv=None):
            parser = argparse.ArgumentParser()
            parser.add_argument("file")
            parser.add_argument("--parts", type=int, default=1)
            options = parser.parse_args(argv)
            try:
                digest = hashlib.md5(open(options.file, "rb").read()).hexdigest()
            except (OSError, ValueError):
                digest = ""
            if not digest.startswith("3858f62230ac"):
                sys.exit("error: that is no ledger")
            print(1 / options.parts)
    """
    project.write("tool.py", source)
    code = "import tool; open('a.bin', 'w').write('foobar'); tool.main(['a.bin', '--parts=77'])"
    project.run("record", "tool:main", "--", sys.executable, "-c", code)
    (project.folder / "a.bin").unlink()
    result = project.fuzz("tool:main", "--runs=150", "--no-project")
    assert [it["exception"] for it in result["findings"]] == ["ZeroDivisionError"]
    assert next(it["inputs"] for it in result["stages"] if it["name"] == "stored")


def test_the_main_behind_a_package_gets_the_programs_name_first(project):
    project.write("pack/__init__.py", "")
    project.write("pack/__main__.py", "from .cli import run\nrun()\n")
    source = """\
        import sys
        def main(argv=None): print((argv or sys.argv)[1:], argv and argv[1:])
        def run(): sys.exit(main())
    """
    project.write("pack/cli.py", source)
    code = "from pack.cli import main; main(['any', 'word'])"
    project.run("record", "-m", "pack", "--", sys.executable, "-c", code)
    assert inputs(project) == {Input(["word"])}
