"""What a workspace says has changed, and that it comes back."""

import contextlib
import os
import random
import shutil
from pathlib import Path

import pytest

from argvfuzz.execute.samples import FILES, Samples
from argvfuzz.execute.sandbox import Note, Report
from argvfuzz.execute.workspace import Workspace
from argvfuzz.inputs.input import Input
from argvfuzz.observe.changes import ChangeKind, Expired
from tests.execute.listing import listing

UNWATCHED = Report(complete=False)


def told(changes):
    return {path: (it.kind, it.before, it.after) for path, it in changes.items()}


def touching(*paths):
    return Report(tuple(Note("write", "openat", str(path), False) for path in paths))


@pytest.fixture
def workspace(tmp_path):
    made = Workspace(str(tmp_path), Samples(), keeps_open=True)
    made.reset()
    return made


def test_changes_are_those_of_the_last_command_alone(workspace):
    workspace.reset(Input([], {"given": b"1", "~/.rc": b"2"}))
    work = Path(workspace.work)
    (work / "given").write_bytes(b"3")
    (work / "../home/.rc").unlink()
    (work / "new").write_bytes(b"4")
    first = workspace.changes(UNWATCHED)
    assert workspace.resume()
    (work / "new").write_bytes(b"5")
    second = workspace.changes(touching(work / "new", work / "given"))
    assert told(first) == {
        "../home/.rc": (ChangeKind.REMOVED, b"2", None),
        "given": (ChangeKind.CHANGED, b"1", b"3"),
        "new": (ChangeKind.MADE, None, b"4"),
    }
    assert told(second) == {"new": (ChangeKind.CHANGED, b"4", b"5")}


def test_contents_outlast_a_reset_only_if_loaded(workspace):
    def written():
        Path(workspace.work, "new").write_bytes(b"1")
        return workspace.changes(UNWATCHED)

    loaded = written().load()
    workspace.reset()
    unread = written()
    workspace.reset()
    assert loaded["new"].after == b"1"
    with pytest.raises(Expired):
        told(unread)


def test_a_link_in_place_of_a_folder_is_not_followed(workspace, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "inner.txt").write_text("mine")
    shutil.rmtree(folder := Path(workspace.work, "folder"))
    folder.symlink_to(outside)
    workspace.changes(touching(folder / "inner.txt", folder, outside / "inner.txt"))
    workspace.reset(Input([], {"folder/new": b""}))
    assert {name: data for name, (_, data) in listing(outside).items()} == {"inner.txt": b"mine"}
    assert (folder / "inner.txt").read_bytes() == FILES["folder/inner.txt"]


def test_two_workspaces_take_turns_at_one_path(tmp_path):
    sides = [Workspace(str(tmp_path), Samples(), shared=True) for _ in range(2)]
    found, changes = [], []
    for number, side in enumerate(sides * 2):
        side.reset(Input([], {"given": b"1"}))
        found.append((listing(side.root), os.stat(f"{side.work}/sample.txt").st_mtime))
        for name in "given", "sample.txt", f"new{number}":
            Path(side.work, name).write_text(str(number))
        changes.append(side.changes(UNWATCHED))
    assert all(it == found[0] for it in found)
    assert [it["sample.txt"].after for it in changes] == [b"0", b"1", b"2", b"3"]


@pytest.mark.parametrize("watched", [True, False])
def test_any_damage_is_told_and_undone(workspace, tmp_path, watched):
    rng = random.Random(1)
    names = ["a", "a/b", "a/b/c", "folder", "folder/inner.py", "sample.txt", "sample.txt/x", "~/a"]
    deeds = [
        lambda path, other: path.write_bytes(rng.randbytes(1)),
        lambda path, other: path.mkdir(),
        lambda path, other: path.unlink(),
        lambda path, other: shutil.rmtree(path),
        lambda path, other: path.rename(other),
        lambda path, other: path.symlink_to("absent/x"),
        lambda path, other: path.chmod(0o700),
    ]
    for turn in range(80):
        given = Input([], {name: rng.randbytes(1) for name in rng.sample(names, rng.randrange(3))})
        (parent := tmp_path / str(turn)).mkdir()
        (fresh := Workspace(str(parent), Samples())).reset(given)
        workspace.reset(given)
        assert listing(workspace.root) == listing(fresh.root)
        before, touched = listing(workspace.work), []
        for _ in range(6):
            paths = [Path(workspace.work, name) for name in rng.sample(names, 2)]
            with contextlib.suppress(OSError):
                rng.choice(deeds)(*paths)
                touched += paths
        changes = workspace.changes(touching(*touched) if watched else UNWATCHED)
        after = listing(workspace.work)
        assert changes.keys() >= {name for name, _ in before.items() ^ after.items()}
        assert set(changes.removed()) == before.keys() - after.keys()
