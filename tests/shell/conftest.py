import contextlib

import pytest

from argvfuzz.execute.bash import Bash, unavailable
from toolgrammar.library import bundled_names


@pytest.fixture(scope="package")
def bash(tmp_path_factory):
    if reason := unavailable():
        pytest.skip(reason)
    with contextlib.closing(Bash(str(tmp_path_factory.mktemp("bash")), bundled_names())) as shell:
        yield shell
