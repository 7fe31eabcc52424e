"""What a fresh clone must hold, and what installers ask of the package."""

import re
import subprocess
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYOUT = (
    "pyproject.toml",
    "Makefile",
    "harness",
    "parser",
    "grammars",
    "corpus",
    "crashes",
    "scripts",
)


@pytest.mark.parametrize("name", LAYOUT)
def test_a_clone_has_the_required_layout(name):
    assert (ROOT / name).exists()
    if (ROOT / ".git").exists():  # Git keeps no folder without a tracked file.
        assert subprocess.check_output(["git", "ls-files", name], cwd=ROOT)


def test_uv_takes_the_name_of_each_entry_point():
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    assert [name for name in scripts if not re.fullmatch(r"[\w.-]+", name)] == []


def test_the_cxx_command_finds_its_entry_point_through_a_link(tmp_path):
    (folder := tmp_path / "a venv").mkdir()
    script = (ROOT / "scripts/argvfuzz-c++").read_text()
    for name, text in {"argvfuzz-c++": script, "argvfuzz-cxx": '#!/bin/sh\necho "$2"'}.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    (tmp_path / "link").symlink_to(folder / "argvfuzz-c++")
    assert subprocess.check_output([tmp_path / "link", "-o", "a  b"]) == b"a  b\n"
