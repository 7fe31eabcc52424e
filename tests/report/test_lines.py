"""Line coverage, from a replay in a confined process."""

import sys

import pytest

from argvfuzz.errors import UserError
from argvfuzz.inputs.codec import encode
from argvfuzz.report.lines import measure
from argvfuzz.targets.spec import Spec
from tests.project import needs_atheris, needs_sandbox

pytestmark = needs_sandbox

PROGRAM = """\
import sys

def main():
    if "a" in sys.argv:
        print("a")
    if "b" in sys.argv:
        print("b")
"""


def inputs(project, *lines):
    paths = [project.folder / f"input-{index}" for index in range(len(lines))]
    for path, line in zip(paths, lines, strict=True):
        path.write_bytes(encode(line.split()))
    return paths


def missed(coverage):
    return {it.name: [it.text[line - 1].strip() for line in it.missed] for it in coverage.files}


def test_it_counts_a_programs_package_with_the_modules_that_never_loaded(project):
    project.write("src/tool/__init__.py", PROGRAM)
    project.write("src/tool/unused.py", "x = 1")
    project.write("src/tool/tests/test_tool.py", "y = 1")
    spec = Spec(program="tool:main", path=(str(project.folder / "src"),))
    coverage = measure(spec, inputs(project, "", "a"), 100)
    assert missed(coverage) == {"tool/__init__.py": ['print("b")'], "tool/unused.py": ["x = 1"]}
    assert (coverage.replayed, coverage.fatal) == (2, 0)


def test_it_goes_on_after_a_crash_and_a_hang(project):
    project.plant("""
        if "crash" in args:
            ctypes.string_at(0)
        while "hang" in args:
            pass
        if "first" in args:
            print("first")
        if "last" in args:
            print("last")
    """)
    folder = project.folder
    grammar = str(folder / "vault.grammar.yaml")
    spec = Spec(grammar=grammar, parser="parser:make", folder=str(folder), timeout=1.5)
    coverage = measure(spec, inputs(project, "first", "crash", "hang", "last"), 100)
    assert (coverage.replayed, coverage.fatal) == (2, 2)
    assert sorted(missed(coverage)["parser.py"]) == ["ctypes.string_at(0)", "pass"]


def test_the_replay_is_confined_even_if_the_run_was_not(project):
    mark = project.folder / "mark"
    project.write("tool.py", f"import sys\ndef main():\n    open({str(mark)!r}, 'w')\n")
    spec = Spec(program="tool:main", folder=str(project.folder), sandbox=False)
    assert missed(measure(spec, inputs(project, "a"), 100)) == {"tool.py": []}
    assert not mark.exists()


def test_an_import_that_never_ends_is_given_up(project):
    project.write("policy.py", "while True: pass")
    spec = Spec(grammar="rm", policy="policy:allows", folder=str(project.folder))
    with pytest.raises(UserError, match="did not finish loading"):
        measure(spec, inputs(project, "a"), 0.5)


@needs_atheris
def test_a_run_is_reported_with_its_lines_until_its_target_is_gone(project):
    source = project.write("policy.py", "def allows(argv):\n    return True\n")
    project.fuzz("nice", "--policy=policy:allows", "--runs=50")
    page = project.folder / "argvfuzz-report.html"
    assert project.run("report").returncode == 0
    assert "2 of 2 statements ran" in page.read_text()
    source.unlink()
    assert project.run("report").returncode == 0
    assert "policy:allows can't be imported" in page.read_text()


def test_a_program_in_site_packages_is_measured(project):
    site = "venv/lib/python{}.{}/site-packages".format(*sys.version_info)
    project.write("venv/pyvenv.cfg", "home = /usr/bin")
    project.write(f"{site}/tool/__init__.py", PROGRAM)
    spec = Spec(program="tool:main", path=(str(project.folder / site),))
    assert missed(measure(spec, inputs(project, "a"), 100)) == {"tool/__init__.py": ['print("b")']}


def test_a_package_that_is_installed_beside_argvfuzz_is_measured(project):
    coverage = measure(Spec(program="pygments.cmdline:main"), inputs(project, "-V"), 100)
    [file] = [it for it in coverage.files if it.name == "pygments/cmdline.py"]
    assert file.reached > len(file.at_import) > 0
