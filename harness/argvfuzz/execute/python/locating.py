"""From a target's name to the code that starts it."""

import ast
import functools
import importlib
import os
import re
import shutil
import site
import sys
import sysconfig
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.execute.python.interpreters import interpreter_of, is_python_script

_MAIN = "__main__"
_PARSING = re.compile(r"\b(parse_(known_|intermixed_)*args|(gnu_)?getopt|docopt)\(")


@dataclass(frozen=True)
class Location:
    program: str  # The first word of its command lines.
    module: str
    attribute: str = ""
    script: str | None = None  # The file to run as `__main__`, in place of calling an attribute.
    launcher: str | None = None  # The installed script that calls the attribute.

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @functools.cached_property
    def root(self) -> str:
        """The folder from which its package is imported."""
        source = os.path.abspath(self.script or source_of(self.module) or self.module)
        depth = 1 + self.module.count(".") + source.endswith("__init__.py")
        return os.path.normpath(os.path.join(source, *[os.pardir] * depth))

    def load(self) -> object:
        """Import the module, and give what starts the program."""
        if self.script is not None:
            self._execute("__imported__")
        return self.load_to_run()

    def load_to_run(self) -> object:
        """Like `load`, but for a single run, so a script need not be imported first."""
        if self.script is not None:
            return lambda: self._execute(_MAIN)
        module = importlib.import_module(self.module)
        try:
            return functools.reduce(getattr, self.attribute.split("."), module)
        except AttributeError:
            near = did_you_mean(self.attribute, dir(module))
            raise Missing(f'{self.module} has no "{self.attribute}".{near}') from None

    def _execute(self, name: str) -> None:
        if parent := self.module.rpartition(".")[0]:
            importlib.import_module(parent)
        loader = SourceFileLoader(self.module, self.script or "")
        module = module_from_spec(ModuleSpec(self.module, loader))
        module.__name__, module.__file__ = name, self.script
        if self.module == _MAIN:  # As for any script. A new worker process then runs the file.
            module.__spec__ = None
        ours, sys.modules[name] = sys.modules[_MAIN], module
        sys.modules["__mp_main__"] = module  # Its name in such a worker, and in what that returns.
        try:
            exec(loader.get_code(self.module) or "", vars(module))
        finally:
            sys.modules[_MAIN] = ours


class Missing(UserError):
    """The module lacks the attribute."""


def locate(name: str) -> Location:
    """A `module:attribute`, or a console script here or on the PATH."""
    if ":" in name:
        return _locate_attribute(name)
    if location := _entry_point(name, installed_script(name, sys.path)):
        return location
    if path := installed_script(name, sys.path):
        return Location(name, _MAIN, script=path)
    if (found := shutil.which(name)) and is_python_script(found):
        return locate_script(found)
    raise UserError(f'"{name}" is not an installed console script or module:function.')


def installed_script(name: str, import_path: list[str]) -> str | None:
    """A Python script beside this interpreter's own, or where `pip install --target` puts one."""
    folders = [*(os.path.join(it, "bin") for it in import_path), sysconfig.get_path("scripts")]
    return next(filter(is_python_script, (os.path.join(it, name) for it in folders)), None)


def locate_script(path: str) -> Location:
    """Also puts on the import path what the script's own interpreter would have there."""
    name, folder = os.path.basename(path), os.path.dirname(os.path.realpath(path))
    if not os.path.isfile(path):
        raise UserError(f"{path}: there is no such file.")
    if interpreter := interpreter_of(path):
        interpreter.require_ours(path)
        ours = sys.path[:]
        for library in interpreter.libraries:
            site.addsitedir(library)
        if interpreter.pinned:  # Its versions of libraries win over those that argvfuzz has.
            first = min(map(ours.index, {*ours} & {*site.getsitepackages()}), default=len(ours))
            sys.path[:] = [*ours[:first], *sys.path[len(ours) :], *ours[first:]]
    if os.path.basename(folder) == "bin" and (location := _entry_point(name, path)):
        return location
    sys.path.insert(0, folder)
    return Location(name, _MAIN, script=path)


def locate_module(name: str) -> Location:
    """As `python -m` does."""
    for module in (f"{name}.{_MAIN}", name):
        source = source_of(module)
        if source and not source.endswith("__init__.py"):
            return Location(name, module, script=source)
    if source_of(name):
        raise UserError(f"-m {name}: this package has no __main__.py. Name module:function.")
    raise UserError(f"-m {name}: there is no such module. Is its folder missing from --path?")


def _locate_attribute(name: str) -> Location:
    module, _, attribute = name.partition(":")
    if not all(part.isidentifier() for part in attribute.split(".")) or not module:
        raise UserError(f'"{name}" is not of the form module:function.')
    if module.endswith(".py") or os.sep in module:
        stem = os.path.basename(module).removesuffix(".py")
        raise UserError(f"{name} names a file. Write {module}, or {stem}:{attribute} with --path.")
    source = source_of(module)
    script = source if source and _parses_under_guard(source, attribute) else None
    return Location(module.partition(".")[0], module, attribute, script)


def _entry_point(name: str, launcher: str | None) -> Location | None:
    from importlib import metadata

    entries = metadata.entry_points(group="console_scripts", name=name)
    return next((Location(name, it.module, it.attr, None, launcher) for it in entries), None)


def source_of(module: str) -> str | None:
    """A module's file, found without importing its packages, which must wait for coverage."""
    spec, folders = None, None
    for part in module.split("."):
        if folders is None:
            specs = (finder.find_spec(part, None) for finder in sys.meta_path if part)
            spec = next(filter(None, specs), None)
        else:
            spec = PathFinder.find_spec(part, folders)
        folders = list(spec.submodule_search_locations or ()) if spec else []
    return spec.origin if spec and spec.origin and spec.origin.endswith(".py") else None


def _parses_under_guard(path: str, attribute: str) -> bool:
    """Whether `if __name__ == "__main__"` parses the line, and then calls the function."""
    try:
        with open(path, "rb") as file:
            statements = ast.parse(file.read()).body
    except (SyntaxError, ValueError):
        return False  # The import says what is wrong.
    guards = (it for it in statements if isinstance(it, ast.If) and _MAIN in ast.unparse(it.test))
    blocks = (ast.unparse(guard) for guard in guards)
    return any(_PARSING.search(it) and re.search(rf"\b{attribute}\((?!\)\.)", it) for it in blocks)
