"""Exports, run as they are. scripts/check_clusterfuzz.py freezes them."""

import configparser
import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml

from argvfuzz.export.inputs import dictionary
from argvfuzz.inputs.codec import decode
from argvfuzz.targets.spec import Spec
from tests.project import needs_atheris, needs_sandbox

PROGRAM = """
import argparse

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--share", type=int, default=1)
    print(100 / parser.parse_args().share)
"""
POLICY = """
import sys

for line in sys.stdin:
    print("true", flush=True)
"""


def export(project, out, *words):
    done = project.run("export", *words, "--out", out)
    assert done.returncode == 0, done.stderr
    return project.folder / out


def fuzz(out, *flags):
    [script] = out.glob("*_fuzzer.py")
    command = [sys.executable, script, *flags]
    one_stream = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, cwd=out.parent, text=True, timeout=200, **one_stream)
    return done.returncode, done.stdout


def seeds(out):
    with zipfile.ZipFile(next(out.glob("*_seed_corpus.zip"))) as archive:
        return [decode(archive.read(name)) for name in archive.namelist()]


def assert_portable(out, project):
    for file in filter(lambda path: path.is_file(), out.rglob("*")):
        for path in (project.folder.parent, sys.prefix):
            assert str(path).encode() not in file.read_bytes(), file


def test_a_grammar_gets_all_that_clusterfuzzlite_needs(project):
    out = export(project, ".clusterfuzzlite", "rm", "--timeout=7.5")
    assert_portable(out, project)
    options = configparser.ConfigParser()
    options.read(out / "rm_fuzzer.options")
    assert options["libfuzzer"]["timeout"] == "8"
    assert '"--recursive"' in (out / "rm_fuzzer.dict").read_text().split()
    assert len(seeds(out)) > 10
    assert yaml.safe_load((out / "project.yaml").read_text())["language"] == "python"
    steps = yaml.safe_load((out / "cflite_pr.yml").read_text())["jobs"]["fuzz"]["steps"]
    assert [step["with"]["language"] for step in steps] == ["python", "python"]
    assert '".clusterfuzzlite/build.sh"' in (out / "Dockerfile").read_text()
    assert "LLVMFuzzerTestOneInput" in (out / "build.sh").read_text()
    assert "argvfuzz" not in (out / "rm_fuzzer.requirements.txt").read_text()
    with zipfile.ZipFile(next(out.glob("argvfuzz-*.whl"))) as wheel:
        needed = {"toolgrammar/grammars/rm.grammar.yaml", "argvfuzz/engine/standalone.py"}
        assert needed <= set(wheel.namelist())

    before = {file: file.read_bytes() for file in out.glob("rm_*")}
    project.write(".clusterfuzzlite/build.sh", "mine")
    done = project.run("export", "rm", "--timeout=7.5", "--out", out)
    assert "Kept your changes" in done.stdout
    assert {file: file.read_bytes() for file in out.glob("rm_*")} == before


@needs_atheris
@needs_sandbox
def test_a_parser_in_the_project_is_used_in_place_wherever_the_project_goes(project):
    words = project.plant('assert not (fields.get("quiet") and fields.get("replace"))')
    project.write(
        "vault.corpus.yaml",
        "case:\n- argv: [vault, list]\n- argv: [vault, put, -qr]\n",
    )
    out = export(project, "fuzz/out", *words)
    assert_portable(out, project)
    assert seeds(out) == [[], ["list"]]
    assert not (out / "sources").exists()
    moved = project.folder.rename(project.folder.with_name("moved")) / "fuzz/out"
    status, log = fuzz(moved, "-max_total_time=100", f"-dict={next(moved.glob('*.dict'))}")
    assert status == 77
    frames = re.findall(r"^  File .*, in (.*)$", log, re.MULTILINE)
    statement = "assert_not_fields_get_quiet_and_fields_get_replace_"
    assert frames[-1][9:] == f"_exception_AssertionError_in_parser_py_parse_{statement}"
    assert "parse" in frames


@needs_atheris
@needs_sandbox
def test_an_export_outside_the_project_carries_the_program(project):
    project.write("src/tool.py", PROGRAM)
    project.write("src/.env", "SECRET=1")
    project.write("unrelated.py", "")
    out = export(project, project.folder.with_name("out"), "tool:main", "--path=src")
    assert_portable(out, project)
    assert [path.name for path in out.glob("sources/**/*.*")] == ["tool.py"]
    assert '"--share"' in (out / "tool_main_fuzzer.dict").read_text().split()
    shutil.rmtree(project.folder)
    status, log = fuzz(out, "-max_total_time=100", "-exact_artifact_path=out/crash")
    assert (status, "ZeroDivisionError" in log) == (77, True)
    assert fuzz(out, "out/crash")[0] == 77


@needs_atheris
@needs_sandbox
def test_a_policy_command_loses_the_paths_of_this_machine(project):
    command = shlex.join([sys.executable, str(project.write("policy.py", POLICY))])
    out = export(project, "out", "nice", "--policy-command", command)
    assert_portable(out, project)
    assert "Done 20 runs" in fuzz(out, "-runs=20")[1]


@needs_sandbox
def test_a_target_that_does_not_load_is_not_exported(project):
    done = project.run("export", "absent:main", "--out=out")
    assert (done.returncode, "can't be imported" in done.stderr) == (2, True)
    assert not (project.folder / "out").exists()


@needs_atheris
@pytest.mark.parametrize(("words", "says"), [([], "True"), (["--sandbox=if-possible"], "False")])
def test_only_a_bot_runs_unconfined_where_it_must(words, says, capsys, monkeypatch):
    from argvfuzz.engine import standalone

    monkeypatch.setattr("argvfuzz.execute.sandbox.unavailable", lambda: "no Landlock")
    monkeypatch.setattr(standalone, "_relaunch", lambda spec, *rest: print(spec.sandbox))
    standalone.main(f"--exported={json.dumps({'program': 'tool:main'})}", *words)
    out, err = capsys.readouterr()
    assert (out.strip(), "unconfined: no Landlock" in err) == (says, bool(words))


def test_a_dictionary_has_only_entries_that_libfuzzer_takes():
    words = ['a"\\', "é\n", "", "x" * 65, "\ud800", "/home/me/project/file"]
    entries = dictionary(Spec(program="tool:main", folder="/home/me/project"), words)
    assert entries.split() == [b'"--"', rb'"a\x22\x5c"', rb'"\xc3\xa9\x0a"']
