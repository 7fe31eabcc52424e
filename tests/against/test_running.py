"""A compared run from the command line, and what can be done with its findings."""

import json

from tests.against.programs import commit_all
from tests.project import needs_atheris, needs_sandbox

pytestmark = [needs_atheris, needs_sandbox]

TOOL = """\
import argparse

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--double", action="store_true")
    parser.add_argument("--share", action="store_true")
    options = parser.parse_args()
    if options.share:
        1 // 0
    if options.double is None:
        print("never")
    print(2 if options.double else 1)
"""


def test_a_pull_request(project):
    project.write("tool.py", TOOL)
    commit_all(project.folder)
    project.write("tool.py", TOOL.replace("2 if", "3 if").replace("never", "not ever"))
    run = ["run", "tool:main", "--against=HEAD", "--runs=40", "--seed=1", "--json"]
    project.write("pyproject.toml", '[tool.argvfuzz]\nignore = ["varies"]\n')  # It is slow.

    done = project.run(*run, "--junit=out.xml")
    result = json.loads(done.stdout)
    new, old = result["findings"]
    assert done.returncode == 1
    assert (new["check"], new["argv"], new["preexisting"]) == ("difference", ["--double"], False)
    assert [it["output"] for it in new["outcomes"]] == ["3\n", "2\n"]
    assert (old["exception"], old["preexisting"]) == ("ZeroDivisionError", True)
    assert result["remarks"] == ["Changed lines that never ran, 1 of 2: tool.py:11."]
    assert "-2\n  +3\n" in (project.folder / "out.xml").read_text()

    commit_all(project.folder)  # The record keeps the commit, and not the name HEAD.
    assert project.run("promote", new["file"]).returncode == 0
    gate = project.run("gate")
    assert (gate.returncode, "--double" in gate.stdout) == (1, True)

    assert project.run("accept", new["file"]).returncode == 0
    done = project.run(*run[:2], "--against=HEAD~1", "--runs=5", "--json")
    assert (done.returncode, len(json.loads(done.stdout)["findings"])) == (0, 2)
