"""The fixtures of `run --installed`, for lines that are written out."""

import shlex

import pytest

from argvfuzz.execute import sandbox
from argvfuzz.execute.tools.fixture import FixtureFile, fixture_file
from argvfuzz.execute.tools.running import FixtureRunner
from argvfuzz.inputs.input import Input

git, sed, tar = map(fixture_file, ("git", "sed", "tar"))


def _files(fixture):
    sed.build(fixture)
    tar.build(fixture)
    fixture.write("../bin/mark", "#!/bin/sh\ncanary\nexec cat\n", 0o755)
    fixture.write("command", "mark\n")
    fixture.stdin = b"y\n"


def _repository(fixture):
    git.build(fixture)
    fixture.canary("../bin/probe")
    fixture.write("../bin/relay", '#!/bin/sh\nprobe\nexec git "$@"\n', 0o755)
    fixture.sh("git tag -d moved")


FILES = {"files": FixtureFile(build=_files), "git": FixtureFile(_repository, git.observe)}


@pytest.fixture(scope="session")
def observe(tmp_path_factory):
    """Runs a line in a fresh fixture. Returns its exit status and its effects."""
    if reason := sandbox.unsupervised():
        pytest.skip(reason)
    runners = {}

    def run(line, as_string=False):
        name = "git" if line.startswith("git") else "files"
        if name not in runners:
            runners[name] = FixtureRunner(box, name, FILES[name], {})
        program, *words = shlex.split(line)
        done = runners[name].run(program, Input(words, script=line if as_string else None), 120)
        return done.status, set(done.effects)

    with sandbox.Launcher(sandbox.Rules(str(tmp_path_factory.mktemp("tools")))) as box:
        yield run
