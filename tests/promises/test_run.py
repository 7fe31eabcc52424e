"""From the search to the gate."""

import pytest

from argvfuzz.errors import UserError
from argvfuzz.execute.limits import Limits
from argvfuzz.inputs.input import Input
from argvfuzz.targets.reseeded import Reseeded
from argvfuzz.targets.spec import Spec
from tests.project import needs_atheris, needs_sandbox


def test_a_promise_that_does_not_exist_is_refused(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.argvfuzz]\nignore = ["vary"]\n')
    with pytest.raises(UserError, match="ignore has 'vary', which is none of dry-run-writes"):
        Spec(program="a:b", folder=str(tmp_path)).kind.with_project_settings()


TOOL = """
import argparse, os
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--dry-run", action="store_true")
    parser.add_argument("--loud", action="store_true")
    parser.add_argument("--forgotten", action="store_true")
    parser.add_argument("file")
    options, _ = parser.parse_known_args()
    if os.path.isfile(options.file) and (options.loud or not options.dry_run):
        open(options.file, "w").close()
"""


@needs_atheris
@needs_sandbox
def test_a_run_finds_a_broken_promise_and_remarks_on_idle_flags(project):
    project.write("tool.py", TOOL)
    result = project.fuzz("tool:main", "--runs=1200", "--jobs=1", "--ignore=varies")
    (finding,) = result["findings"]
    assert (finding["check"], finding["confirmed"]) == ("dry-run-writes", True)
    assert len(finding["argv"]) == 3
    remarks = " ".join(result["remarks"])
    assert "silently accepts a flag" in remarks
    assert "with and without --forgotten in" in remarks
    assert not project.fuzz("tool:main", "--runs=1", "--ignore=dry-run-writes")["findings"]


ORDERED = """
import argparse
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("word")
    word = parser.parse_args().word
    print(*(set if word == "unsorted" else sorted)(["one", "two", "three", "four", "five", word]))
"""


@needs_sandbox
def test_a_program_is_kept_loaded_with_another_hash_seed(tmp_path):
    (tmp_path / "tool.py").write_text(ORDERED + "    import os; print(os.getcwd())")
    kept = Reseeded(Spec(program="tool:main", folder=str(tmp_path)), str(tmp_path))
    one, other = (kept(Input(["unsorted"]), Limits(30, 30, 512), it).output for it in (1, 2))
    assert one != other
    assert sorted(one.split()) == sorted(other.split())
    assert one.endswith(f"{tmp_path}/world/work\n")
