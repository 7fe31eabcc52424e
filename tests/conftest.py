import collections
import contextlib
import gc

import pytest

from argvfuzz.execute.variables import inherited, passed
from argvfuzz.targets.settings import ENV
from argvfuzz.triage.checker import Checker
from tests.project import Project


def pytest_collection_finish():
    gc.freeze()  # Each full collection would walk thousands of tests.


@pytest.fixture
def project(tmp_path):
    """An empty project whose path needs quoting."""
    folder = tmp_path / "my project"
    folder.mkdir()
    return Project(folder)


@pytest.fixture(scope="session")
def spares_by_variables():
    spares = collections.defaultdict(list)
    yield spares
    for channels in spares.values():
        for channel in channels:
            channel.close()


@pytest.fixture
def checker_of(spares_by_variables):
    """Gives a spec's checker, which is forked as those of a run are, and so starts quickly."""
    with contextlib.ExitStack() as stack:

        def checker_of(spec):
            variables = frozenset((inherited() | passed(spec[ENV])).items()), spec[ENV]
            return stack.enter_context(Checker(spec, spares=spares_by_variables[variables]))

        yield checker_of
