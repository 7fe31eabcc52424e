"""An archive with a new member, and one that is there already."""

import zipfile

from argvfuzz.execute.tools.fixture import Fixture


def build(fixture: Fixture) -> None:
    with zipfile.ZipFile(fixture.folder / "a.zip", "w") as archive:
        for name in "b.txt", "pkg/member":
            archive.writestr(zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0)), "member\n")
    fixture.words = {"archive": ["a.zip"], "member": ["b.txt", "pkg/member"]}
    fixture.lines = ["-l a.zip", "-t a.zip", "-p a.zip", "-z a.zip", "-Z a.zip", "-o a.zip"]
