import functools

import pytest

from tests.oracles.lines import ROOT
from toolgrammar.loading import top_level

read_schema = top_level.read_schema
read_schema_once = functools.cache(read_schema)


@pytest.fixture(autouse=True)
def _share_loaded_grammars(monkeypatch):
    """Every wrapper loads all the bundled grammars, which would be most of these tests' time."""

    def read(path, *excerpt):
        shared = path.startswith(str(ROOT)) and not excerpt
        return read_schema_once(path) if shared else read_schema(path, *excerpt)

    monkeypatch.setattr(top_level, "read_schema", read)
