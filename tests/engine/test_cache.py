"""The cache of builds."""

import os
import tempfile
import threading

import pytest

from argvfuzz.engine.cache import cached


@pytest.fixture
def made(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return []


def build(made):
    def make(work):
        made.append(work)
        (work / "out").mkdir()
        (work / "out/a.so").write_text("code")
        return work / "out"

    return cached("build", make, threading.Event())


@pytest.mark.parametrize("damage", [os.unlink, lambda file: file.write_text("c0de")])
def test_a_build_is_reused_until_it_is_damaged(made, damage):
    assert build(made) == build(made)
    damage(build(made) / "a.so")
    assert (build(made) / "a.so").read_text() == "code"
    assert len(made) == 2


def test_what_a_killed_build_left_and_old_builds_are_removed(made):
    root = build(made).parent
    (made[0] / "half").mkdir(parents=True)
    (root / "old").mkdir()
    os.utime(root / "old", (0, 0))
    assert list(root.iterdir()) != [build(made)] == list(root.iterdir())


def test_a_home_that_cannot_be_written_stops_no_build(made, tmp_path):
    (tmp_path / "cache").write_text("a file, where not even root can make a folder")
    assert (build(made) / "a.so").exists()
