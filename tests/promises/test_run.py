"""From the search to the gate."""

import pytest

from argvfuzz.errors import UserError
from argvfuzz.targets.spec import Spec


def test_a_promise_that_does_not_exist_is_refused(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.argvfuzz]\nignore = ["vary"]\n')
    with pytest.raises(UserError, match="ignore has 'vary', which is none of dry-run-writes"):
        Spec(program="a:b", folder=str(tmp_path)).kind.with_project_settings()
