"""Which modules are imported anew when a program gets a fresh start."""

import functools
import glob
import os
import sys
from collections import defaultdict
from importlib.machinery import PathFinder, SourceFileLoader
from types import CodeType, FunctionType, ModuleType

from argvfuzz.observe.blocks import is_plumbing
from argvfuzz.observe.sources import is_parser, is_program, is_standard

_SMALL_LIBRARY = 12  # Modules.


class Modules:
    """Make it before the program is imported."""

    def __init__(self, package: str, script: str | None) -> None:
        self._package = package
        self._script = script
        self._foreign = set(sys.modules)
        self._libraries: dict[frozenset[str], set[str]] = {}
        self._code: dict[str, CodeType | None] = {}  # Of the modules that have been unloaded.
        self._keep_code()

    def unload(self) -> dict[str, ModuleType]:
        gone = {name: sys.modules.pop(name) for name in self.own()}
        for file in (str(vars(it).get("__file__")) for it in gone.values()):
            if is_program(file) and "/world/" not in file:  # What is there depends on the input.
                self._code.setdefault(file, None)
        return gone

    def _keep_code(self) -> None:
        """No `.pyc` is written, so each import of a checkout would compile it all again."""
        plain, kept = SourceFileLoader.get_code, self._code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            code = kept.get(loader.path) or plain(loader, name)
            if loader.path in kept:
                kept[loader.path] = code
            return code

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def own(self) -> list[str]:
        """The target's package, what lies beside it in a project's folder, and small libraries."""
        files = {
            name: str(vars(module).get("__file__"))
            for name, module in list(sys.modules.items())
            if name not in self._foreign and type(module) is ModuleType
        }
        project = _project_folder(files.get(self._package) or self._script or "")
        own = [
            name
            for name, file in files.items()
            if _top(name) == self._package
            or (project and file.startswith(project) and "-packages" not in file)
            if not file.endswith(".so")  # An extension module can't be loaded twice.
        ]
        others = frozenset(files.keys() - own)
        if others not in self._libraries:
            self._libraries = {others: self._small_libraries({it: files[it] for it in others})}
        return [*own, *self._libraries[others]]

    def _small_libraries(self, files: dict[str, str]) -> set[str]:
        """A program may register itself with a library as it is imported, which works only once.

        So those go too that are cheap to load, and that no module which stays has a hold on.
        """
        members: dict[str, list[str]] = defaultdict(list)
        for name in (name for name in files if _top(name) not in sys.stdlib_module_names):
            members[_top(name)].append(name)
        going = {
            top
            for top, names in members.items()
            if top in files and top != self._package and not is_plumbing(top)
            if len(names) <= _SMALL_LIBRARY
            if all(files[it].endswith(".py") and not is_parser(files[it]) for it in names)
        }
        staying = [top for top in members if top not in going]
        while staying and going:
            held = going & {it for name in members[staying.pop()] for it in _used_by(name)}
            going -= held
            staying += held
        return {name for top in going for name in members[top]}


def give_way(root: str) -> None:
    """Let this folder's code import its own `queue.py`, though the standard one is loaded."""
    for name in sys.stdlib_module_names & sys.modules.keys():
        file = str(getattr(getattr(sys.modules[name], "__spec__", None), "origin", ""))
        own = PathFinder.find_spec(name, [root]) if file.endswith(".py") else None
        if own and own.origin and _project_folder(own.origin):
            for each in [it for it in sys.modules if _top(it) == name]:
                del sys.modules[each]


def _used_by(module: str) -> set[str]:
    """The packages from which a module's globals come."""
    used = set()
    for value in list(vars(sys.modules[module]).values()):
        kind = type(value)
        if kind is ModuleType:
            used.add(str(vars(value).get("__name__")))
        else:
            used.add(str((value if issubclass(kind, type | FunctionType) else kind).__module__))
    return set(map(_top, used))


def _top(module: str) -> str:
    return module.partition(".")[0]


@functools.cache
def _project_folder(file: str) -> str | None:
    """The folder from which a top-level module comes, unless libraries are installed there."""
    folder = os.path.dirname(file.removesuffix("/__init__.py"))
    shared = not folder or is_standard(file) or glob.glob("*.dist-info", root_dir=folder)
    return None if shared else folder + os.sep
