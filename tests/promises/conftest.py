import contextlib
from pathlib import Path

import pytest

from argvfuzz.execute import sandbox
from argvfuzz.inputs.input import Input
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker

PLANTED = str(Path(__file__).parents[2] / "bench" / "promises_planted")


@pytest.fixture
def judge(tmp_path):
    """Gives a function from a line and its files to the failures that a replay shows."""
    if reason := sandbox.unavailable():
        pytest.skip(reason)
    with contextlib.ExitStack() as stack:

        def judge(**settings):
            checker = stack.enter_context(
                Checker(Spec(path=(PLANTED,), folder=str(tmp_path), **settings))
            )
            return lambda line, stdin=None, **files: checker.failures(
                Input(line.split(), files, stdin)
            )

        yield judge
