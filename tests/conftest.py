import pytest

from tests.project import Project


@pytest.fixture
def project(tmp_path):
    """An empty project whose path needs quoting."""
    folder = tmp_path / "my project"
    folder.mkdir()
    return Project(folder)
