"""A kind of target is one file."""

import os
import shutil
from pathlib import Path

import argvfuzz
from tests.project import needs_atheris, needs_sandbox


@needs_atheris
@needs_sandbox
def test_every_verb_works_on_a_kind_that_is_added_in_one_file(project, tmp_path):
    package = shutil.copytree(Path(argvfuzz.__file__).parent, tmp_path / "copy/argvfuzz")
    shutil.copy(Path(__file__).with_name("toy_kind.py"), package / "targets/kinds/counter.py")
    env = os.environ | {"PYTHONPATH": str(package.parent)}
    project.write("small.counter", "1")

    run = project.fuzz("small.counter", "--step=--more", "--fail-fast", "--time=60", env=env)
    (finding,) = run["findings"]
    assert (finding["check"], finding["argv"]) == ("overflow", ["--more", "--more"])
    replay = project.run("replay", finding["file"], env=env)
    assert "still fails: overflow in counter" in replay.stdout
    assert project.run("promote", finding["file"], env=env).returncode == 0
    corpus = (project.folder / "corpus/counter.corpus.yaml").read_text()
    assert "counter: small.counter\n  step: --more" in corpus
    assert project.run("gate", env=env).returncode == 1
    assert project.run("report", env=env).returncode == 0
    assert "counter --more --more" in (project.folder / "argvfuzz-report.html").read_text()

    project.write("small.counter", "2")
    assert project.run("gate", env=env).returncode == 0
