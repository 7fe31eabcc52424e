"""Each way to name a Python program."""

import sys
import venv

import pytest

from argvfuzz.errors import UserError
from argvfuzz.inputs.input import Input
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from tests.project import needs_sandbox

pytestmark = needs_sandbox

PARSE = """
import argparse
def parse():
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", type=int)
    return parser.parse_args()
def divide(options):
    print(1 / options.parts)
"""
GUARDED = """
import argparse
def main(options):
    print(1 / options.parts)
if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", type=int)
    main(parser.parse_args())
"""
SHADOWING = """
import csv, email, queue
assert not hasattr(csv, "reader") and not hasattr(queue, "Queue")
def main():
    email.divide(email.parse())
if __name__ == "__main__":
    main()
"""
VERSION = "python{}.{}".format(*sys.version_info)


@pytest.fixture(autouse=True)
def here(project, monkeypatch):
    monkeypatch.chdir(project.folder)


def assert_divides(word):
    with Checker(resolve(word, Spec())) as checker:
        endings = [checker.failures(Input([parts]), 60) for parts in "0101"]
    assert [[it.exception for it in each] for each in endings] == [["ZeroDivisionError"], []] * 2


@pytest.mark.parametrize(
    ("word", "files"),
    [
        ("tool.py", {"tool.py": GUARDED}),
        ("tool:main", {"tool.py": GUARDED}),
        ("-m tool", {"tool.py": GUARDED}),
        ("./tool", {"tool": f"#!/usr/bin/env python3{PARSE}divide(parse())"}),
        ("bin/x.py", {"bin/x.py": "import near", "bin/near.py": f"{PARSE}divide(parse())"}),
        *(
            (word, {"tool.py": SHADOWING, "email.py": PARSE, "queue.py": "", "csv/__init__.py": ""})
            for word in ("tool.py", "tool:main")
        ),
        (
            "-m pack",
            {"pack/__init__.py": PARSE, "pack/__main__.py": "from . import *\ndivide(parse())"},
        ),
    ],
)
def test_a_program_runs_as_its_users_start_it(project, word, files):
    for name, text in files.items():
        project.write(name, text)
    assert_divides(word)


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """Another virtual environment with the console script `far`, linked as pipx does."""
    root = tmp_path / "pipx/venvs/far"
    venv.create(root, symlinks=True)
    library = root / "lib" / VERSION / "site-packages"
    (library / "far_away.py").write_text(f"{PARSE}def main():\n    divide(parse())")
    (library / "far-1.dist-info").mkdir()
    (library / "far-1.dist-info/METADATA").write_text("Name: far\nVersion: 1\n")
    entry = "[console_scripts]\nfar = far_away:main\n"
    (library / "far-1.dist-info/entry_points.txt").write_text(entry)
    (root / "bin/far").write_text(f"#!/bin/sh\n'''exec' \"{root}/bin/python\" \"$0\" \"$@\"\n' '''")
    (root / "bin/far").chmod(0o755)
    (tmp_path / "links").mkdir()
    (tmp_path / "links/far").symlink_to(root / "bin/far")
    monkeypatch.setenv("PATH", str(tmp_path / "links"), prepend=":")
    return root


def test_a_console_script_of_another_environment_is_called_in_this_one(elsewhere):
    assert_divides("far")
    assert_divides(str(elsewhere / "bin/far"))


def test_another_version_of_python_is_told_what_to_do(elsewhere):
    (elsewhere / "lib" / VERSION).rename(elsewhere / "lib/python3.99")
    with pytest.raises(UserError, match=r"(?s)on Python 3\.99.*pipx inject far.*-m argvfuzz run"):
        assert_divides("far")


@pytest.mark.parametrize(
    ("word", "cause"),
    [("absent.py", "no such file"), ("-m absent", "no such module"), ("-m email", "no __main__")],
)
def test_what_cannot_be_found_is_explained(word, cause):
    with pytest.raises(UserError, match=cause):
        assert_divides(word)
