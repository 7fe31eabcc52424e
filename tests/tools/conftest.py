"""The fixtures of `run --installed`, for lines that are written out."""

import shlex

import pytest

from argvfuzz.execute import sandbox
from argvfuzz.execute.tools.fixture import Recipe
from argvfuzz.execute.tools.fixtures import git, sed, tar
from argvfuzz.execute.tools.scene import Scene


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


RECIPES = {"files": Recipe(build=_files), "git": Recipe("git", _repository, git.observe)}


@pytest.fixture(scope="session")
def observe(tmp_path_factory):
    """Runs a line in a fresh fixture. Returns its exit status and its effects."""
    if reason := sandbox.unsupervised():
        pytest.skip(reason)
    scenes = {}

    def run(line):
        name = "git" if line.startswith("git") else "files"
        if name not in scenes:
            scenes[name] = Scene(box, name, RECIPES[name], {})
        done = scenes[name].run(shlex.split(line), 120)
        return done.status, set(done.effects)

    with sandbox.Launcher(sandbox.Rules(str(tmp_path_factory.mktemp("tools")))) as box:
        yield run
