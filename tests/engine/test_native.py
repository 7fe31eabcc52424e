"""The compiled, instrumented build."""

import shlex
import threading

import pytest

from argvfuzz.campaign import campaign
from argvfuzz.campaign.settings import Settings
from argvfuzz.engine import builds, native
from argvfuzz.engine.compilers import ASAN, COVERAGE, Workshop, find_compiler
from argvfuzz.errors import UserError
from argvfuzz.targets.spec import Spec
from tests.project import needs_atheris, needs_sandbox

pytestmark = needs_atheris

FAULTY = """
#include <Python.h>

static PyObject *store(PyObject *self, PyObject *count) {
    volatile char *slots = malloc(3);
    for (long i = 0; i < PyLong_AsLong(count); i++) slots[i] = 1;
    free((void *)slots);
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {{"store", store, METH_O, NULL}, {NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "faulty", NULL, -1, methods};
PyMODINIT_FUNC PyInit_faulty(void) { return PyModule_Create(&module); }
"""


def compiler_or_skip(asan):
    compiler = find_compiler(asan)
    if compiler is None or native.missing_tools():
        pytest.skip(native.missing_tools() or "no compiler here can make this build")
    return compiler


def test_the_native_build_fuzzes_in_fork_mode_and_is_cached(project, monkeypatch):
    compiler = shlex.join(compiler_or_skip(asan=False).command)
    # Optimizing would take most of this test's time. Without it, zig adds a sanitizer of its own.
    script = f'#!/bin/sh\nexec {compiler} "$@" -O0 -fno-sanitize=undefined\n'
    project.write("bin/clang", script).chmod(0o755)
    monkeypatch.setenv("PATH", str(project.folder / "bin"), prepend=":")
    monkeypatch.setenv("XDG_CACHE_HOME", str(project.folder / "cache"))
    result = project.fuzz("find", "--build=native", "--runs=20000", "--", "-fork=1")
    assert (result["build"], result["findings"]) == ("native", [])
    again = project.run("run", "find", "--runs=2000")
    assert "build: native (mypyc" in again.stderr
    assert "Compiling" not in again.stderr
    log = (project.folder / ".argvfuzz/find/libfuzzer.log").read_text()
    assert "inline 8-bit counters" in log
    assert "Custom-" in log
    assert "CustomCrossOver-" in log
    assert max(int(line.split()[3]) for line in log.splitlines() if " cov: " in line) > 300


@needs_sandbox
def test_asan_reports_an_overflow_in_an_extension(project, monkeypatch):
    compiler = compiler_or_skip(asan=True)
    project.write("faulty.c", FAULTY)
    workshop = Workshop(compiler, project.folder, threading.Event())
    workshop.compile_extension("faulty", {"faulty.c": [*COVERAGE, *ASAN]})
    build = builds.Build(project.folder / "native", compiler.name, asan=True)
    project.plant("""
        # Otherwise a kernel with more random bits may put Python into the sanitizer's heap.
        if "ASAN_OPTIONS" in os.environ and "/ld-" in os.readlink("/proc/self/exe"):
            __import__("faulty").store(len(fields.get("items", ())))
    """)
    grammar = str(project.folder / "vault.grammar.yaml")
    spec = Spec(grammar=grammar, parser="parser:make", folder=str(project.folder), timeout=30)
    monkeypatch.setattr(campaign, "choose", lambda *_: build)
    monkeypatch.setattr("argvfuzz.triage.confirming.SHRINK_SECONDS", 0)
    settings = Settings((spec,), project.folder, seconds=100, seed=1, fail_fast=True)
    finished = campaign.Campaign(settings, lambda event: None, threading.Event()).run()
    record = finished.standings[0].findings[0].record
    assert record.failure.message == "AddressSanitizer: heap-buffer-overflow"
    assert (record.confirmed, record.build) == (True, "asan")


def test_a_native_build_without_edges_has_tested_nothing(project, monkeypatch):
    (project.folder / "native").mkdir()
    build = builds.Build(project.folder / "native", "clang", asan=False)
    monkeypatch.setattr(campaign, "choose", lambda *_: build)
    settings = Settings((Spec(grammar="rm"),), project.folder, runs=200, seed=1)
    finished = campaign.Campaign(settings, lambda event: None, threading.Event()).run()
    assert "its native build reports no edges" in finished.standings[0].untested


def test_a_signal_cuts_a_build_short(project, monkeypatch):
    compiler_or_skip(asan=False)
    cache = project.folder / "cache"
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    with project.start("run", "rm") as run:
        assert run.stderr.readline().startswith("Compiling")
        run.terminate()
        assert "Interrupted: 0 findings" in run.communicate(timeout=20)[0]
    assert not list(cache.glob("argvfuzz/builds/*/"))


def test_without_a_compiler_auto_settles_and_says_so(monkeypatch):
    monkeypatch.setattr(builds, "find_compiler", lambda asan: None)
    notices = []
    assert builds.choose(Spec(grammar="git"), "auto", True, notices.append).kind == "python"
    assert notices[0].startswith("Settling for the slower python build")
    with pytest.raises(UserError, match="can't be made"):
        builds.choose(Spec(grammar="git"), "native", False, notices.append)
