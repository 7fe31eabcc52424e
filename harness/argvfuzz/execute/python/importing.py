"""Imports the user's code, named as `module:attribute`."""

import functools
import importlib
import os
import sys
from typing import NoReturn

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.execute.python.locating import Location
from argvfuzz.execute.python.modules import give_way
from argvfuzz.observe.failure import is_ours
from argvfuzz.observe.identity import raised
from argvfuzz.observe.instruments import Instruments

# These only load grammars. The reference parser's coverage would say nothing of the user's.
_UNTRACED = frozenset({"yaml", "toolgrammar", *sys.stdlib_module_names})


def import_attribute(name: str, instruments: Instruments) -> object:
    """The named object. Its module, and what that imports, feed coverage."""
    module_name, _, attribute = name.partition(":")
    if not module_name or not attribute:
        raise UserError(f'"{name}" is not of the form module:function.')
    _catch_hard_exits()
    give_way(Location(name, module_name).root)
    instruments.trace_imports(lambda module, path: is_traced(module, path, module_name))
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        cause = raised(error)
        where = "" if "importlib" in (cause.frame or "") else f" (in {cause.frame})"
        hint = " Is its folder missing from --path?" if isinstance(error, ImportError) else ""
        raise UserError(f"{name} can't be imported: {cause.message}{where}.{hint}") from error
    try:
        return functools.reduce(getattr, attribute.split("."), module)
    except AttributeError as error:
        near = did_you_mean(attribute, dir(module))
        raise UserError(f'{name}: {module_name} has no "{attribute}".{near}') from error


def traced_files(name: str, earlier: set[str]) -> list[str]:
    """The source files of the named module, and of the user's others that were not `earlier`."""
    named = name.partition(":")[0]
    modules = dict.fromkeys([named, *(module for module in sys.modules if module not in earlier)])
    paths = {module: getattr(sys.modules.get(module), "__file__", None) or "" for module in modules}
    return [
        it for module, it in paths.items() if it.endswith(".py") and is_traced(module, it, named)
    ]


@functools.cache
def _catch_hard_exits() -> None:
    """`os._exit` would end a worker without a trace. As `SystemExit`, it is a finding."""
    process, really_exit = os.getpid(), os._exit

    def exit_(status: int) -> NoReturn:
        if os.getpid() != process:
            really_exit(status)
        raise SystemExit(status)

    os._exit = exit_


def is_traced(module: str, path: str, named: str) -> bool:
    return module == named or not (module.partition(".")[0] in _UNTRACED or is_ours(path))
