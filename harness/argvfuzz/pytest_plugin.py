"""A pytest plugin that makes each case of a corpus file a test item.

Every pytest run loads this module, so it imports nothing until it meets such a file.
"""

from pathlib import Path

import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.lower().endswith((".corpus.yaml", ".corpus.yml", ".corpus.toml")):
        return None
    from argvfuzz.gate.items import CorpusFile

    return CorpusFile.from_parent(parent, path=file_path)
