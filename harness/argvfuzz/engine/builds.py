"""Chooses between the plain-Python and the native build, and says what a process needs for it."""

import importlib.util
import os
import platform
import sys
import sysconfig
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from argvfuzz import compiled
from argvfuzz.engine import native
from argvfuzz.engine.compilers import find_compiler
from argvfuzz.errors import UserError
from argvfuzz.targets.spec import Spec

# Python frees little at exit, and allocation stacks would double the cost of each input.
_ASAN_OPTIONS = "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=64:handle_abort=1"
_NO_ASAN = "AddressSanitizer needs clang and its runtime"
_NO_COMPILER = "there is neither clang nor the ziglang package"


@dataclass(frozen=True)
class Build:
    folder: Path | None = None  # None: plain Python, with Atheris's bytecode coverage.
    compiler: str = ""
    asan: bool = False

    @property
    def kind(self) -> str:
        return "python" if self.folder is None else "native"

    @property
    def name(self) -> str:
        """As a finding's record has it."""
        return "asan" if self.asan else self.kind

    def __str__(self) -> str:
        tools = f"mypyc, {self.compiler}" + (", AddressSanitizer" if self.asan else "")
        return "python" if self.folder is None else f"native ({tools})"

    def environment(self) -> dict[str, str]:
        if self.folder is None:
            return {}
        # A preloaded libFuzzer binds its custom mutators as it loads, and silently does without
        # those that Atheris would load later. So they are preloaded with it.
        suffix = sysconfig.get_config_var("EXT_SUFFIX")
        runtime = f"{'asan' if self.asan else 'ubsan'}_with_fuzzer.so"
        # LD_PRELOAD splits at spaces, so it gets bare names, and their folders go elsewhere.
        atheris = atheris_folder()
        folders = [os.environ.get("LD_LIBRARY_PATH"), str(atheris.parent), str(atheris)]
        environment = {
            compiled.VARIABLE: str(self.folder),
            "LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders)),
            "LD_PRELOAD": f"{runtime} custom_mutator{suffix} custom_crossover{suffix}",
        }
        if self.asan:
            # Python's own allocator would hide its objects' bounds from the sanitizer.
            environment |= {"ASAN_OPTIONS": _ASAN_OPTIONS, "PYTHONMALLOC": "malloc"}
        return environment


def choose(
    spec: Spec,
    wanted: str,
    asan: bool,
    notice: Callable[[str], None],
    cancel: threading.Event | None = None,
) -> Build:
    """`wanted` is "native", "python", or "auto" for the best that this machine allows."""
    atheris_folder()
    if wanted == "python" or (wanted == "auto" and not spec.kind.compiled and not asan):
        if asan:
            notice(f"Running without AddressSanitizer: it checks the native build, not {wanted}.")
        return Build()
    try:
        return _native(spec, asan, wanted == "auto", notice, cancel or threading.Event())
    except UserError as error:
        if wanted == "native":
            raise
        notice(f"Settling for the slower python build: {error}")
        return Build()


def environment_of(spec: Spec, name: str) -> dict[str, str]:
    """That of the build that a record or a case names. Plain Python needs no Atheris."""
    if name == "python":
        return {}
    return choose(spec, "native", name == "asan", lambda notice: None).environment()


def _native(
    spec: Spec, asan: bool, lenient: bool, notice: Callable[[str], None], cancel: threading.Event
) -> Build:
    compiler = find_compiler(asan)
    if asan and compiler is None and lenient and (compiler := find_compiler(asan=False)):
        notice(f"Running without AddressSanitizer: {_NO_ASAN}.")
        asan = False
    missing = native.missing_tools()
    if compiler is None or missing:
        cause = missing or (_NO_ASAN if asan and not lenient else _NO_COMPILER)
        raise UserError(f"the native build can't be made: {cause}.")
    announcement = f"Compiling the native build with {compiler.name}; later runs reuse it."
    folder = native.build(compiler, asan, spec.path, lambda: notice(announcement), cancel)
    return Build(folder, compiler.name, asan)


def atheris_folder() -> Path:
    """Atheris's package, found without importing it."""
    found = importlib.util.find_spec("atheris")
    if found is None or found.origin is None:
        raise UserError(
            "Fuzzing needs the atheris package, which is not installed. It has wheels for Linux"
            f" x86-64 only (this is {sys.platform} {platform.machine()}, Python"
            f" {platform.python_version()}); elsewhere, build it from source with clang."
        )
    return Path(found.origin).parent
