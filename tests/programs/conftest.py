import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from argvfuzz.execute import sandbox
from argvfuzz.inputs.input import Input
from argvfuzz.targets.spec import Spec


@pytest.fixture
def write(tmp_path):
    """Writes the module `tool`, and gives its spec."""
    if reason := sandbox.unavailable():
        pytest.skip(reason)

    def write(source, target="tool:main", **settings):
        (tmp_path / "tool.py").write_text(textwrap.dedent(source))
        named = (
            {"program_file": str(tmp_path / target)} if target == "tool.py" else {"program": target}
        )
        return Spec(**named, folder=str(tmp_path), **settings)

    return write


@pytest.fixture
def replayer(write, checker_of):
    """Gives a function from words to the program's failure, if any. One process runs them all."""

    def replayer(source, target="tool:main", **settings):
        checker = checker_of(write(source, target, **settings))
        return lambda *argv: next(iter(checker.failures(Input(list(argv)), timeout=60)), None)

    return replayer


@pytest.fixture
def explore(write, tmp_path):
    """Runs a program on the target's own suggestions, and gives a report."""
    pytest.importorskip("atheris")

    def explore(source, target="tool:main", runs=1500, findings=1, lines=([],), **settings):
        spec = json.dumps(write(source, target, **settings).as_json("/"))
        (tmp_path / "scratch").mkdir()
        script = Path(__file__).with_name("exploring.py")
        line = [sys.executable, "-P", script, spec, tmp_path / "scratch", str(runs), str(findings)]
        return json.loads(
            subprocess.check_output([*line, json.dumps(lines)], stdin=subprocess.DEVNULL)
        )

    return explore
