"""A stage is one file, and reaches every kind of target."""

import os
import shutil
import zlib
from pathlib import Path

import pytest

import argvfuzz
from tests.project import needs_atheris, needs_sandbox

PROGRAM = """
    import sys, zlib
    def main():
        assert zlib.crc32(ascii(sys.argv[1:]).encode()) != {checksum}
"""
TARGETS = {
    "a Python program": ["tool:main"],
    "an executable": ["./tool"],
    "a real tool": ["cat.grammar", "--installed"],
    "a policy": ["rm.grammar", "--policy=rule:allow", "--forbid=delete_file"],
    "a policy of strings": ["rm.grammar", "--policy=rule:allow", "--shell", "--forbid=delete_file"],
}


@pytest.fixture(scope="module")
def with_toy(tmp_path_factory):
    """The variables with which argvfuzz has the toy stage."""
    folder = tmp_path_factory.mktemp("copy")
    package = shutil.copytree(Path(argvfuzz.__file__).parent, folder / "argvfuzz")
    shutil.copy(Path(__file__).with_name("toy_stage.py"), package / "search/stages/toy.py")
    return os.environ | {"PYTHONPATH": str(folder)}


@needs_atheris
@needs_sandbox
@pytest.mark.parametrize("kind", TARGETS)
def test_a_stage_that_is_added_in_one_file_runs_on(kind, project, with_toy):
    project.write("tool.py", "import sys\ndef main():\n    print(sys.argv)")
    project.write("tool", '#!/bin/sh\necho "$@"\n').chmod(0o755)
    project.write("rule.py", "def allow(line):\n    return 'rm' not in line")
    run = project.fuzz(*TARGETS[kind], "--runs=150", env=with_toy)
    (toy,) = (stage for stage in run["stages"] if stage["name"] == "shibboleth")
    assert toy["inputs"] == 2
    assert len(run["stages"]) > 2


@needs_atheris
@needs_sandbox
def test_a_finding_is_credited_to_its_stage_and_gone_without_it(project, with_toy):
    project.write("tool.py", PROGRAM.format(checksum=zlib.crc32(b"['xylophone', 'after-False']")))
    without = with_toy | {"ARGVFUZZ_WITHOUT": "shibboleth"}
    assert not project.fuzz("tool:main", "--runs=100", env=without)["findings"]

    run = project.fuzz("tool:main", "--runs=100", env=with_toy)
    assert [it["name"] for it in run["stages"] if it["findings"]] == ["shibboleth"]
    assert project.run("report", env=with_toy).returncode == 0
    assert "<td>shibboleth</td>" in (project.folder / "argvfuzz-report.html").read_text()
