"""The target `toolgrammar:read`: its checks pass on the reader, and trip on planted faults."""

import importlib
import re
import shutil
import sys
import types

import pytest

import toolgrammar
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.shell.mutator import mutate
from argvfuzz.observe.instruments import Instruments
from argvfuzz.rng import Rng
from argvfuzz.targets.shell import ShellTarget
from bench.shell_planted.faults import FAULTS, PACKAGE
from tests.project import needs_atheris
from toolgrammar.grammar import Programs

PROGRAMS = Programs()


def target(bash, read=toolgrammar.read):
    made = ShellTarget(read, Instruments(), "")
    vars(made)["_bash"] = bash
    return made


def planted(fault, monkeypatch):
    for name in ("words", "braces", "redirections", "syntax", "commands"):
        module = types.ModuleType(f"toolgrammar.shell.{name}")
        source = (PACKAGE / "shell" / f"{name}.py").read_text()
        exec(fault.source() if name == fault.module else source, vars(module))
        monkeypatch.setitem(sys.modules, module.__name__, module)
    commands = importlib.import_module("toolgrammar.shell.commands")
    return lambda text: commands.Commands(PROGRAMS.reader).read(text)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_a_planted_fault_trips_its_check(bash, fault, monkeypatch):
    given = Input([], script=fault.witness)
    assert target(bash).failures(given) == []
    failures = target(bash, planted(fault, monkeypatch)).failures(given)
    assert fault.check in {failure.check for failure in failures}


@pytest.mark.parametrize(
    ("place", "spoil"),
    [
        ("place", lambda script: toolgrammar.read("#" * 99 + "\n)")),
        ("complete", lambda script: script._replace(complete=True)),
        ("writes", lambda script: script._replace(writes=("a",))),
    ],
)
def test_a_reading_that_contradicts_itself_is_a_failure(place, spoil):
    spoiled = target(None, lambda text: spoil(toolgrammar.read(text)))
    assert spoiled.sample(Input([], script="rm *"), 1).place == place


@pytest.mark.parametrize(
    "script",
    [
        "rm \"$(grep a <<'A'\n)\nA)\"; git push -f",
        "grep a <<-A; grep b <<'B'\n\ta\n\tA\n$(x)\nB\ngit push -f",
        "rm {a,b}/{c,'d,'} {,e} {'',f} @{u}..a@{1} {{.a}} {a}x,{b,c} ''~ a~ a] $'\\x2d\\146'",
        "git status # \\\n! time -p git push -f 2>&1 >&- |& rm a",
    ],
)
def test_bash_agrees_on_its_oddest_rules(bash, script):
    assert isinstance(toolgrammar.read(script), toolgrammar.Script)
    assert target(bash).failures(Input([], script=script)) == []


def test_mutants_are_read_as_bash_runs_them(bash):
    rng, sound, given = Rng(1), target(bash), Input([])
    read = 0
    for salt in range(500):
        mutant = mutate(given, given, rng)
        assert sound.sample(mutant, salt * 8 + 8) is None, mutant
        if isinstance(toolgrammar.read(mutant.script), toolgrammar.Script):
            given, read = mutant, read + 1
    assert read > 75


@needs_atheris
@pytest.mark.usefixtures("bash")
def test_a_finding_is_shrunk_replayed_promoted_and_gated(project, monkeypatch):
    fault = next(fault for fault in FAULTS if fault.name == "a variable prefix is dropped")
    fault.plant(project.folder / "lib")
    monkeypatch.setenv("PYTHONPATH", str(project.folder / "lib"))
    words = ["toolgrammar:read", "--build=python", "--fail-fast", "--time=200"]
    (finding,) = project.fuzz(*words)["findings"]
    assert (finding["check"], finding["confirmed"]) == ("unread-variable", True)
    assert re.fullmatch(r"\w=( \S+){1,2}", finding["script"])
    replayed = project.run("replay", finding["file"])
    assert (replayed.returncode, finding["script"] in replayed.stdout) == (1, True)
    assert project.run("promote", finding["file"]).returncode in (0, 1)
    assert project.run("gate", "corpus").returncode == 1
    shutil.copy(PACKAGE / "shell" / "commands.py", project.folder / "lib/toolgrammar/shell")
    assert project.run("gate", "corpus").returncode == 0
