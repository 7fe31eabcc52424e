from pathlib import Path

import pytest

from argvfuzz.execute import sandbox
from argvfuzz.inputs.input import Input
from argvfuzz.targets.spec import Spec

PLANTED = str(Path(__file__).parents[2] / "bench" / "promises_planted")


@pytest.fixture
def judge(tmp_path, checker_of):
    """Gives a function from a line and its files to the failures that a replay shows."""
    if reason := sandbox.unavailable():
        pytest.skip(reason)

    def judge(**settings):
        checker = checker_of(Spec(path=(PLANTED,), folder=str(tmp_path), **settings))
        return lambda line, stdin=None, **files: checker.failures(Input(line.split(), files, stdin))

    return judge
