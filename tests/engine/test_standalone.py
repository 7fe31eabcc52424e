"""The entry point as an ordinary libFuzzer target."""

import subprocess
import sys

import pytest

from tests.project import needs_atheris, needs_sandbox

pytestmark = needs_atheris

PROGRAM = """
import argparse

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--share", type=int, default=1)
    print(100 / parser.parse_args().share)
"""


def standalone(project, *words):
    command = [sys.executable, "-m", "argvfuzz.engine.standalone", *words]
    return subprocess.run(command, cwd=project.folder, capture_output=True, text=True, timeout=200)


def test_given_one_file_it_prints_the_argv_and_checks_it(project):
    (project.folder / "input").write_bytes(b"-rf\0a b\0")
    done = standalone(project, "--target=rm", "input")
    assert (done.returncode, done.stdout) == (0, "argv: rm -rf 'a b'\n")
    assert "Executed input" in done.stderr


def test_it_fills_a_corpus_folder(project):
    corpus = project.folder / "units"
    corpus.mkdir()
    assert standalone(project, "--target=rm", "-runs=500", "units").returncode == 0
    assert len(list(corpus.iterdir())) > 10


@needs_sandbox
@pytest.mark.parametrize("flags", [[], ["-fork=1"]])
def test_it_crashes_on_a_failure(project, flags):
    project.write("tool.py", PROGRAM)
    done = standalone(project, "--target=tool:main", "-max_total_time=100", *flags)
    assert done.returncode == 77
    assert "ZeroDivisionError" in done.stdout + done.stderr
    [artifact] = project.folder.glob("artifacts/crash-*")
    assert project.run("replay", artifact, "--target=tool:main").returncode == 1
