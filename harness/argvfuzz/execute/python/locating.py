"""From a target's name to the code that starts it."""

import functools
import importlib
import os
import sys
import sysconfig
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from types import ModuleType

from argvfuzz.errors import UserError, did_you_mean

_SCRIPT_MODULE = "__main__"


@dataclass(frozen=True)
class Location:
    program: str  # The first word of its command lines.
    module: str
    attribute: str = ""
    script: str | None = None  # A file that does its work as it is run.

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    def load(self) -> object:
        """Import the module and give the attribute. A script is run, and gives nothing."""
        if self.script is not None:
            return self._run_script(self.script)
        module = importlib.import_module(self.module)
        try:
            return functools.reduce(getattr, self.attribute.split("."), module)
        except AttributeError:
            near = did_you_mean(self.attribute, dir(module))
            raise Missing(f'{self.module} has no "{self.attribute}".{near}') from None

    @staticmethod
    def _run_script(path: str) -> None:
        loader = SourceFileLoader(_SCRIPT_MODULE, path)
        module = ModuleType(_SCRIPT_MODULE)
        module.__file__ = path
        ours, sys.modules[_SCRIPT_MODULE] = sys.modules[_SCRIPT_MODULE], module
        try:
            loader.exec_module(module)
        finally:
            sys.modules[_SCRIPT_MODULE] = ours


class Missing(UserError):
    """The module lacks the attribute."""


def locate(name: str) -> Location:
    if ":" in name:
        module, _, attribute = name.partition(":")
        if not all(part.isidentifier() for part in attribute.split(".")) or not module:
            raise UserError(f'"{name}" is not of the form module:function.')
        if module.endswith(".py") or os.sep in module:
            stem = os.path.basename(module).removesuffix(".py")
            raise UserError(f"{name} names a file. Write {stem}:{attribute}, and use --path.")
        return Location(module.partition(".")[0], module, attribute)
    from importlib import metadata

    scripts = metadata.entry_points(group="console_scripts")
    for entry in scripts.select(name=name):
        return Location(name, entry.module, entry.attr)
    folders = [*(os.path.join(entry, "bin") for entry in sys.path), sysconfig.get_path("scripts")]
    for path in (os.path.join(folder, name) for folder in folders):
        if _is_python_script(path):
            return Location(name, _SCRIPT_MODULE, script=path)
    raise UserError(
        f'"{name}" is not a grammar, an installed console script or module:function.'
        + did_you_mean(name, scripts.names)
    )


def _is_python_script(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            first = file.readline(500)
    except OSError:
        return False
    return first.startswith(b"#!") and b"python" in first
