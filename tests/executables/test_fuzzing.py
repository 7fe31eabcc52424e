import json
import shutil

from tests.executables.building import build, needs, needs_rust
from tests.project import needs_atheris, needs_sandbox

pytestmark = [needs_atheris, needs_sandbox]


def until_found(project, program, count, text="replay: "):
    """The findings of a run that is interrupted once so many of its lines have the text."""
    with project.start("run", program, "--json", "--seed=1", "--time=100") as run:
        told = []
        while sum(text in line for line in told) < count and (line := run.stderr.readline()):
            told.append(line)
        run.terminate()
        return told[0], json.loads(run.communicate()[0])["findings"]


@needs("clang")
def test_faults_behind_a_value_a_file_and_a_variable_from_finding_to_fix(project):
    program = build("crate.c", project.folder / "crate")
    banner, findings = until_found(project, "./crate", 3)
    assert banner == f"Fuzzing the program {program}, with coverage\n"
    assert {(it["check"], it["exception"]) for it in findings} == {
        ("sanitizer", "heap-buffer-overflow")
    }
    found = {it["frame"]: it for it in findings}
    assert found["crate.c:set_layout"]["argv"][0].endswith("=herringbone")
    assert found["crate.c:set_width"]["env"] == {"CRATE_WIDTH": "48213"}
    assert list(found["crate.c:unpack"]["files"].values()) == ["CRT\udc89\udcee\udcff\udcc0 "]

    crash = found["crate.c:unpack"]["file"]
    assert project.run("promote", crash).returncode == 0
    build("crate.c", program, "-O1", "-fno-inline")
    assert project.run("gate").returncode == 1
    build("crate.c", program, "-DMENDED")
    assert project.run("gate").returncode == 0
    shutil.rmtree(project.folder / "crashes")
    assert project.fuzz("./crate", "--runs=300")["findings"] == []


@needs_rust
def test_a_word_that_rust_compares(project):
    build("tally.rs", project.folder / "tally", "-O")
    _, findings = until_found(project, "./tally", 1, "tally --order")
    assert {it["frame"]: it["argv"] for it in findings}["tally.rs:pick"] == ["--order", "backwards"]


def test_a_program_on_the_path_runs_without_coverage_and_only_in_the_sandbox(project, monkeypatch):
    script = """\
        #!/bin/sh
        [ "$1" = "-?" ] && printf 'Options:\\n  --mode=fast|safe  How\\n  -q  Quietly\\n'
        case "$*" in *mode?safe*) kill -SEGV $$; esac
        """
    program = project.write("bin/odd-tool", script)
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=":")
    banner, (finding,) = until_found(project, "odd-tool", 1)
    assert banner.startswith(f"Fuzzing the program {program}, without coverage")
    assert (finding["check"], finding["exception"]) == ("signal", "SIGSEGV")
    for words, reason in (
        (["run", "odd-tool", "--no-sandbox"], "only in the sandbox"),
        (["export", "odd-tool", "--out=out"], "can't be exported"),
    ):
        done = project.run(*words)
        assert (done.returncode, reason in done.stderr) == (2, True)
