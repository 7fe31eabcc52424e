"""What the value of `--against` stands for."""

import os
import sys
from pathlib import Path

import pytest

from argvfuzz.errors import UserError
from argvfuzz.observe.changed_lines import ChangedLines
from argvfuzz.oracles.against.remarks import Topic, remark, summary
from argvfuzz.targets.against.naming import other_of
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.settings import AGAINST
from argvfuzz.targets.spec import Spec
from tests.against.programs import commit_all, git


def everything_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_revision_is_unpacked_elsewhere_with_what_the_build_has_made(project):
    project.write("lib/tool/__init__.py", "old")
    project.write(".gitattributes", "lib export-ignore\n")
    project.write(".gitignore", "_version.py\n")
    os.symlink("__init__.py", project.folder / "lib/tool/link.py")
    commit = commit_all(project.folder)
    git(project.folder, "mv", "lib", "src")
    project.write("lib/tool/_version.py", "built")
    project.write("lib/tool/other.py", "new")
    before = everything_in(project.folder)

    spec = resolve("tool:main", Spec(against="HEAD", path=("src",)))
    package = Path(other_of(spec).spec.path[0], "tool")

    assert Spec.from_json(spec.as_json(str(project.folder)), "/elsewhere")[AGAINST] == commit
    files = {path.name: path.read_text() for path in package.iterdir()}
    assert files == {"__init__.py": "old", "link.py": "old", "_version.py": "built"}
    assert everything_in(project.folder) == before


def test_an_environment_s_script_has_none_of_the_project_s_path(project):
    project.write("env/pyvenv.cfg", "")
    script = project.write("env/bin/tool.py", f"#!{sys.executable}\n")
    project.write("tool.py", "")
    other = other_of(resolve("tool.py", Spec(against="env", path=(".",)))).spec
    assert (other.kind.script, other.path, other.folder) == (str(script), (), str(script.parent))


def test_the_project_can_name_it_and_the_command_line_wins(project):
    project.write("pyproject.toml", '[tool.argvfuzz]\nagainst = "old"\n')
    for name in "old/tool.py", "older/tool.py":
        project.write(name, "")
    assert resolve("tool:main")[AGAINST] == str(project.folder / "old")
    assert resolve("tool:main", Spec(against="older"))[AGAINST] == str(project.folder / "older")
    assert AGAINST not in resolve("git")


@pytest.mark.parametrize(
    ("target", "other", "message"),
    [
        ("git", "empty", "can't do so for the grammar git"),
        ("tool:main", "nowhere", "is no file, folder or git revision"),
        ("tool:main", "empty", "empty has no tool to import"),
        ("tool:main", "notes.txt", "is not executable"),
        ("/bin/true", "HEAD", "a git revision only for a Python program"),
    ],
)
def test_what_can_t_be_compared_is_refused(project, target, other, message):
    for name in "tool.py", "notes.txt", "empty/.keep":
        project.write(name, "")
    commit_all(project.folder)
    with pytest.raises(UserError, match=message):
        other_of(resolve(target, Spec(against=other)))


def test_only_statements_in_functions_count_as_changed(project):
    project.write(
        "old/tool.py", "A = 1\ndef f(a):\n    'Old.'\n    b = (a,a)\n    g()\n    return b\n"
    )
    new = "A = 2\ndef f(a):\n    'New.'\n    b = a, a  # Why.\n    return b\ndef g():\n    pass\n"
    folders = [(str(project.folder), str(project.folder / "old"))]
    changed = ChangedLines(folders, "tool")
    assert changed.lines_of(str(project.write("tool.py", new))) == {5, 7}


def test_the_summary_joins_what_the_workers_have_seen():
    remarks = [
        remark(Topic.CHANGED, [f"/p/a.py:{line}" for line in (1, 2, 3, 7, 9)]),
        remark(Topic.ONLY_OURS, ["-b"]),
        remark(Topic.RAN, ["/p/a.py:7"]),
        remark(Topic.ONLY_OURS, ["-a", "-b"]),
        "Another remark.",
    ]
    assert list(summary(remarks, "/p")) == [
        "Another remark.",
        "Only this program has -a and -b.",
        "Changed lines that never ran, 4 of 5: a.py:1-3 and a.py:9.",
    ]


def test_a_hook_s_variables_do_not_lead_to_another_repository(project, monkeypatch, tmp_path):
    project.write("tool.py", "")
    commit = commit_all(project.folder)
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert resolve("tool:main", Spec(against="HEAD"))[AGAINST] == commit
