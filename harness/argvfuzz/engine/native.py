"""Compiles the parser, with coverage, and the loop around it; and caches the result."""

import hashlib
import importlib.metadata
import importlib.util
import json
import shutil
import sys
import sysconfig
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from argvfuzz.compiled import ARGV_MODULES, READING_MODULES, SCRIPT_MODULES, SHELL_MODULES
from argvfuzz.engine.cache import cached
from argvfuzz.engine.compilers import ASAN, COVERAGE, Compiler, Workshop
from argvfuzz.execute.processes import python_module

_TRACED_MODULES = (*READING_MODULES, *SHELL_MODULES)
# Compiled for speed alone. They feed no coverage.
_LOOP_PACKAGES = {
    "toolgrammar": "grammar reading schema tables",
    "argvfuzz": "rng",
    "argvfuzz.inputs": "codec input spelling",
    "argvfuzz.mutation": "values",
    "argvfuzz.mutation.argv": (
        "mutator outline palettes routes strategies vocabulary words wrapped writer"
    ),
    "argvfuzz.syntax.grammar": "goals witness",
    "argvfuzz.model": "cursor line model reading respelling rewrites scope scripts wildcard",
    "argvfuzz.oracles.parser": "checks invariants probes",
    "argvfuzz.targets": "fused",
    "argvfuzz.engine": "loop",
}
_LOOP_MODULES = tuple(
    f"{package}.{name}" for package, names in _LOOP_PACKAGES.items() for name in names.split()
)
# libFuzzer scans the counters of every loaded library after each input, and most grammars never
# load the second one.
_LIBRARIES = {
    "argvfuzz_native": (*ARGV_MODULES, *_LOOP_MODULES),
    "argvfuzz_languages": (*SCRIPT_MODULES, *SHELL_MODULES),
}
# mypyc copies these modules' constants into the C.
_INLINED_MODULES = ("argvfuzz.engine.shared_stats",)
# Most of mypyc's branches count references or look for large integers. libFuzzer pays for each
# edge that an input takes, so these are kept out of line, where they are no edges of the parser.
_UNCOUNTED_BRANCHES = """\
#include <Python.h>
#include <CPy.h>
#define UNCOUNTED static __attribute__((noinline, unused, no_sanitize("coverage")))
UNCOUNTED void drop(PyObject *object) { Py_XDECREF(object); }
UNCOUNTED CPyTagged add(CPyTagged a, CPyTagged b) { return CPyTagged_Add(a, b); }
UNCOUNTED CPyTagged subtract(CPyTagged a, CPyTagged b) { return CPyTagged_Subtract(a, b); }
#undef Py_DECREF
#undef Py_XDECREF
#define Py_DECREF(object) drop((PyObject *)(object))
#define Py_XDECREF Py_DECREF
#define CPyTagged_Add add
#define CPyTagged_Subtract subtract
#define CPyTagged_INCREF CPyTagged_IncRef
#define CPyTagged_DECREF CPyTagged_DecRef
"""
# Nor is what mypyc adds to the parser's functions: wrappers, allocation and module set-up.
_UNCOUNTED_FUNCTIONS = (
    "CPyPy_* CPyInit* CPyExec* *__top_level__ *_setup *_clear *_dealloc *_traverse"
)


def missing_tools() -> str | None:
    """What the build lacks besides a compiler."""
    if not (importlib.util.find_spec("mypyc") and importlib.util.find_spec("setuptools")):
        return 'mypyc is not installed (it comes with the "native" extra)'
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        return "Python's C headers are not installed"
    return None


def build(
    compiler: Compiler,
    asan: bool,
    path: Sequence[str],
    announce: Callable[[], None],
    cancel: threading.Event,
) -> Path:
    """The folder of the build for today's sources. `announce` is called if it has to be made."""
    packages = _packages(path)

    def make(work: Path) -> Path:
        announce()
        return _make(Workshop(compiler, work, cancel), packages, asan)

    return cached(_fingerprint(packages, compiler, asan), make, cancel)


def _packages(path: Sequence[str]) -> dict[str, Path]:
    """Where a worker finds each package: `--path` may hold another toolgrammar."""
    found = PathFinder.find_spec("toolgrammar", list(path))
    parser = found if found and found.origin else importlib.util.find_spec("toolgrammar")
    assert parser is not None
    return {
        "toolgrammar": Path(parser.origin or "").parent,
        "argvfuzz": Path(__file__).parents[1],
    }


def _source(module: str) -> str:
    return module.replace(".", "/") + ".py"


def _fingerprint(packages: dict[str, Path], compiler: Compiler, asan: bool) -> str:
    versions = (sys.version, importlib.metadata.version("mypy"))
    digest = hashlib.sha256(repr(versions).encode())
    for module in (
        *_TRACED_MODULES,
        *_LOOP_MODULES,
        *_INLINED_MODULES,
        __name__,
        Workshop.__module__,
    ):
        package, _, rest = module.partition(".")
        digest.update(module.encode() + (packages[package] / _source(rest)).read_bytes())
    return f"{compiler.name}{'-asan' if asan else ''}-{digest.hexdigest()[:16]}"


def _translate(workshop: Workshop, library: str) -> Any:
    sources = map(_source, _LIBRARIES[library])
    workshop.run([*python_module("argvfuzz.engine.translation"), library, *sources])
    return json.loads((workshop.folder / f"{library}.json").read_text())


def _make(workshop: Workshop, packages: dict[str, Path], asan: bool) -> Path:
    work = workshop.folder
    for name, folder in packages.items():
        shutil.copytree(folder, work / name, ignore=shutil.ignore_patterns("__pycache__"))
    with ThreadPoolExecutor() as pool:
        extensions = [
            it for made in pool.map(partial(_translate, workshop), _LIBRARIES) for it in made
        ]
    traced = tuple(f"__native_{module.replace('.', '___')}.c" for module in _TRACED_MODULES)
    (work / "uncounted.h").write_text(_UNCOUNTED_BRANCHES)
    (work / "uncounted.txt").write_text(
        "".join(f"fun:{it}\n" for it in _UNCOUNTED_FUNCTIONS.split())
    )
    uncounted = ["-include", "uncounted.h", "-fsanitize-coverage-ignorelist=uncounted.txt"]
    instrumented = [*COVERAGE, *(ASAN if asan else ()), *uncounted]
    for extension in extensions:
        flags = [*extension["flags"], "-g0"]
        sources = {it: flags + instrumented for it in extension["sources"] if it.endswith(traced)}
        # In one file, the loop's small functions and those of mypyc's library can be inlined.
        others = [it for it in extension["sources"] if it not in sources]
        whole = f"{extension['name']}.c"
        (work / whole).write_text("".join(f'#include "{it}"\n' for it in others))
        sources[whole] = flags
        workshop.compile_extension(extension["name"], sources)
    return work / "native"
