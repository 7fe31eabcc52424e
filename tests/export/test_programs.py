"""Exports of targets that start a program. scripts/check_clusterfuzz.py builds and drives them."""

import difflib
import itertools
import json
import shutil
import subprocess

import pytest

from argvfuzz.engine import standalone
from argvfuzz.errors import UserError
from argvfuzz.export import against, programs
from argvfuzz.export.bundle import Bundle
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec
from tests.executables.building import needs
from tests.export.test_export import assert_portable, export, fuzz, seeds
from tests.project import needs_atheris, needs_sandbox

SLOW = """\
    #!/bin/sh
    case "$1" in
      slow) i=0; while [ $i -lt 60000 ]; do i=$((i + 1)); done ;;
      crash) kill -SEGV $$ ;;
    esac
    """


@needs_atheris
@needs_sandbox
def test_an_executable_is_exported_with_its_build_and_the_time_out_of_its_run(project):
    project.write("tool", SLOW).chmod(0o755)
    project.write("stale.o", "")
    words = ["./tool", "--timeout=60", "--build-command=make CC=$CC"]
    out = export(project, project.folder.with_name("out"), *words)
    assert_portable(out, project)
    assert "\nmake CC=$CC\n" in (out / "tool_fuzzer.build.sh").read_text()
    assert [path.name for path in out.glob("sources/*/*/*/*")] == ["tool"]
    assert any(seeds(out))  # libFuzzer merges no empty input.
    for script in out.glob("*.sh"):
        subprocess.run(["bash", "-n", script], check=True)
    (corpus := out / "corpus").mkdir()
    (corpus / "slow").write_bytes(b"slow\0")
    (corpus / "crash").write_bytes(b"crash\0" + b"later\0" * 9)
    status, log = fuzz(out, "-runs=0", "-timeout=1", str(corpus))
    assert (status, "FailureFound: signal: argv: tool crash" in log) == (77, True), log


@pytest.mark.parametrize(
    ("target", "command", "reason"),
    [
        ("./tool", None, "Give the command that builds it"),
        ("./tool", "make -C {folder}/src", "which no other machine has"),
        ("/bin/true", "make", "not in the current folder"),
        ("rm", "make", "is for an executable"),
    ],
)
def test_what_no_bot_could_build_is_refused(project, monkeypatch, target, command, reason):
    project.write("tool", SLOW).chmod(0o755)
    monkeypatch.chdir(project.folder)
    spec = resolve(target, Spec(folder=str(project.folder)))
    with pytest.raises(UserError, match=reason):
        programs.check(spec, command and command.format(folder=project.folder))


@needs("dpkg-query")
def test_an_installed_tool_comes_from_its_package_or_is_copied(project, tmp_path, monkeypatch):
    spec = resolve("tee", Spec(installed=True))
    bundle = Bundle(project.folder, project.folder / "out", "tee")
    package = {"TOOL": "tee", "PACKAGE": "coreutils"}
    assert programs.steps(spec, None, bundle) == ("package.sh", package)
    (own := tmp_path / "elsewhere/tee").parent.mkdir()
    own.write_text("#!/bin/sh\n")
    own.chmod(0o755)
    monkeypatch.setenv("PATH", str(own.parent), prepend=":")
    assert programs.steps(spec, None, bundle)[1]["COPY"] == "./out/sources/tee/1/tee"
    own.write_text("#!/usr/bin/env node\n")
    with pytest.raises(UserError, match="neither its interpreter"):
        programs.check(spec, None)


@pytest.mark.parametrize("target", [{"executable": "tool"}, {"grammar": "tee", "installed": True}])
@pytest.mark.parametrize("word", ["--sandbox=if-possible", "--no-sandbox"])
def test_no_bot_starts_a_program_unconfined(target, word, monkeypatch):
    monkeypatch.setattr("argvfuzz.execute.sandbox.unavailable", lambda: "no Landlock")
    with pytest.raises(UserError, match="runs only in the sandbox"):
        standalone.main(f"--exported={json.dumps(target)}", word)


def test_like_findings_get_unlike_frames():
    places = [f"heap-buffer-overflow in tool.c:read_{it}" for it in "abcdef"]
    stacks = [standalone.frame_names(("sanitizer", place)) for place in places]
    for one, other in itertools.combinations(stacks, 2):
        ratios = [difflib.SequenceMatcher(None, *it).ratio() for it in zip(one, other, strict=True)]
        assert not set(one) & set(other)
        assert sum(ratios) / len(ratios) < 0.8


SHOUT = "import sys\n\ndef main():\n    print([%s for word in sys.argv[1:]])\n"


@needs_atheris
@needs_sandbox
def test_another_version_goes_with_the_export(project):
    project.write("shout.py", SHOUT % "word.upper()")
    old = project.folder.with_name("old")
    old.mkdir()
    (old / "shout.py").write_text(SHOUT % "word")
    out = export(project, "out", "shout:main", f"--against={old}")
    assert_portable(out, project)
    shutil.rmtree(old)
    project.write("input", "hush\0")
    status, log = fuzz(out, "input")
    assert (status, "FailureFound: difference" in log) == (77, True), log


def test_another_executable_has_to_be_built_by_the_same_command(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    for name in "new", "old":
        shutil.copy("/bin/true", name)
    spec = against.exportable(resolve("./new", Spec(against="old")))
    bundle = Bundle(project.folder, project.folder / "out", "new")
    assert programs.steps(spec, "make", bundle)[1]["PROGRAMS"] == "new old"
    with pytest.raises(UserError, match="a bot can't build /bin/true"):
        against.exportable(resolve("./new", Spec(against="/bin/true")))
