"""What `run` and `replay` say to bad input, and how they read stored files."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from argvfuzz.cli.main import main
from argvfuzz.cli.reports import Reports
from argvfuzz.errors import UserError
from argvfuzz.store.files import write_atomically
from tests.project import needs_atheris, needs_sandbox

RECORD = {
    "format": 1,
    "target": {"grammar": "rm"},
    "build": "python",
    "confirmed": True,
    "failure": {"check": "model", "place": "fields", "message": "differs", "argv": ["-f"]},
}


@pytest.fixture
def invoke(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    return lambda *words: CliRunner().invoke(main, words, catch_exceptions=False)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "gitt"], 'Did you mean "git"?'),
        (["run", "a:b", "--parser=c:d"], ".toml file, which --parser needs"),
        (["run", "git", "--forbid=network"], "--forbid needs --policy"),
        (["run", "git", "--parser=a:b", "--policy=a:b"], "only one of"),
        (["run", "git", "--time=nan"], "not a number"),
        (["run", "git", "--", "-fork"], "-name=value"),
        (["run", "git", "--", "-timeout=soon"], "whole number"),
        (["run", "git", "--", "-merge=1"], "standalone"),
        (["run", "--", "-fork=1"], "TARGET"),
        (["replay", "missing"], "missing: No such file"),
        (["replay", "."], "Is a directory"),
        (["replay", "/dev/zero"], "at most 16 MiB"),
    ],
)
def test_bad_usage_is_explained(invoke, words, message):
    result = invoke(*words)
    assert (result.exit_code, message in result.stderr) == (2, True)


@needs_atheris
@needs_sandbox
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.yaml", "--build=python"], "missing.yaml"),
        (["rm", "--parser=absent:make"], "No module named 'absent'"),
        (["rm", "--parser=json:laods", "--", "-fork=1"], 'Did you mean "loads"?'),
    ],
)
def test_a_target_that_cannot_be_opened_is_explained(invoke, words, message):
    result = invoke("run", *words)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_run_says_that_atheris_is_missing(invoke, monkeypatch):
    monkeypatch.setitem(sys.modules, "atheris", None)
    result = invoke("run", "rm")
    assert (result.exit_code, "needs the atheris package" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("data", "words", "output"),
    [
        (b"-f\0a b\0\xff", [], "x: -f 'a b' $'\\xff'\nnot checked"),
        (b"-f\0a b", ["--target=rm"], "x: rm -f 'a b'\npasses"),
        (b"", ["--target=rm"], "x: rm\npasses"),
    ],
)
def test_any_artifact_replays(invoke, data, words, output):
    Path("x").write_bytes(data)
    result = invoke("replay", "x", *words)
    assert (result.exit_code, result.stdout.startswith(output)) == (0, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_format_1_record_opens(invoke, encoding):
    Path("crash-1").write_bytes(b"-f\0")
    Path("crash-1.json").write_text(json.dumps(RECORD, indent=1), encoding, newline="\r\n")
    [result] = json.loads(invoke("replay", "--json", "crash-1", "crash-1.json").stdout)
    assert (result["argv"], result["fails"], result["message"]) == (["-f"], False, "passes now")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"format": ', "crash-1.json:2: this is not JSON"),
        ("[]", "not a finding's record"),
        (json.dumps(RECORD | {"format": 2}), "needs a later release"),
        (json.dumps(RECORD | {"target": {"gramar": "rm"}}), 'Did you mean "grammar"?'),
        (json.dumps(RECORD | {"target": {"grammar": 3}}), "grammar can't be 3"),
        (json.dumps({"format": 1}), "has no 'target'"),
    ],
)
def test_a_damaged_record_is_explained(invoke, text, message):
    Path("crash-1").write_bytes(b"")
    Path("crash-1.json").write_text(text)
    result = invoke("replay", "crash-1")
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path, monkeypatch):
    def fill_disk(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    file = tmp_path / "file"
    file.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    with pytest.raises(OSError, match=r"No space left.*file"):
        write_atomically(file, b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_report_goes_into_a_pipe_once_and_does_not_replace_it(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with pytest.raises(UserError), Reports(pipe, None).noting_errors():
            raise UserError("no such target")
        text = reader.read().decode()
    assert (pipe.is_fifo(), text.count("<testsuites"), "no such target" in text) == (True, 1, True)


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("cli.main", "rich yaml toolgrammar atheris"),
        ("cli.replay cli.gate cli.promote triage.serving", "atheris"),
        (
            "engine.worker engine.fuzzing targets.opening targets.kinds.program"
            " targets.pipeline oracles.promises.promises oracles.form execute.python.program",
            "argparse click yaml",
        ),
    ],
)
def test_imports_stay_lean(modules, unwanted):
    imports = ", ".join(f"argvfuzz.{name}" for name in modules.split())
    if "fuzzing" in modules:
        pytest.importorskip("atheris")
    code = f"import sys, {imports}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(loaded) & set(unwanted.split())


@needs_sandbox
def test_an_artifact_without_a_record_takes_the_options_of_run(project):
    words = project.plant('assert not fields.get("quiet")')
    project.write("artifact", "put\0-q\0key\0")
    assert project.run("replay", "artifact", "--target", words[0]).returncode == 0
    assert "AssertionError" in project.run("replay", "artifact", "--target", *words).stdout
    assert "still fails" in project.run("promote", "artifact", "--target", *words).stdout
    alone = project.run("replay", "artifact", *words[1:])
    assert (alone.returncode, "--target" in alone.stderr) == (2, True)
