"""Makes a process import the modules of a native build in place of their sources."""

import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location

VARIABLE = "ARGVFUZZ_NATIVE_BUILD"
# The code under test, which gives coverage on either build. Loading a grammar is not fuzzed.
ARGV_MODULES = tuple(
    f"toolgrammar.{name}"
    for name in ["effects", "patterns", "reader", "record", "scanner", "scopes", "slots"]
)
SCRIPT_MODULES = ("toolgrammar.awk_script", "toolgrammar.sed_script")
READING_MODULES = (*ARGV_MODULES, *SCRIPT_MODULES)
SHELL_MODULES = tuple(
    f"toolgrammar.shell.{name}"
    for name in [
        "braces",
        "builtins",
        "commands",
        "cursor",
        "redirections",
        "state",
        "syntax",
        "words",
    ]
)


class _BuildFinder:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        library = os.path.join(self._folder, f"{name}.so")
        return spec_from_file_location(name, library) if os.path.exists(library) else None


def active() -> bool:
    return VARIABLE in os.environ


def activate() -> None:
    """Use the build that the environment names, if any. Call this before importing its modules."""
    if active():
        os.environ.pop("LD_PRELOAD", None)  # Programs that this process starts need no libFuzzer.
        sys.meta_path.insert(0, _BuildFinder(os.environ[VARIABLE]))
