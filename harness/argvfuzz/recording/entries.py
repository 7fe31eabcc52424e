"""Where a Python program can be entered, as `inside/hooks.py` needs it. Nothing is run to tell."""

import ast
import re
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from argvfuzz.execute.python.locating import Location, source_of

_MAIN = "__main__"


def entries_of(location: Location) -> dict[str, Any]:
    script = str(Path(location.script).resolve()) if location.script else None
    script_module = Path(script).stem if script and location.module == _MAIN else None
    module = script_module or location.module
    source = script or source_of(module)
    package_main = f"{location.package}.{_MAIN}"
    own = [(module, location.attribute)] if location.attribute else _started_by(module, source)
    # Tests often call the `main` behind an entry point that only passes sys.argv to it.
    sources = {module: source}
    for home, name in own:  # It grows as it is read.
        behind = _mains_behind(home, sources.setdefault(home, source_of(home)), [name])
        own += [it for it in dict.fromkeys(behind) if it not in own]
    functions: dict[str, list[str]] = {}
    for home, name in own:
        functions.setdefault(home, []).append(name)
    # A package with several programs has a `__main__` for one of them at most.
    starts_it = set(own) & set(_started_by(package_main, source_of(package_main)))
    mains = {module: source} | ({package_main: source_of(package_main)} if starts_it else {})
    return {
        "name": location.program,
        "package": module.partition(".")[0],
        "script": script,
        "script_module": script_module,
        "functions": functions,
        "take_name": [name for home, name in own if _takes_name(sources[home], name)],
        "main_modules": [*mains],  # The tests' environment may have its own copy of their files.
        "main_files": [str(Path(it).resolve()) for it in mains.values() if it],
    }


def _started_by(module: str, source: str | None) -> list[tuple[str, str]]:
    """What a file calls last when it is run, each by its module and name."""
    tree = _parse(source)
    guards = [it for it in tree.body if isinstance(it, ast.If) and _MAIN in ast.unparse(it.test)]
    last = [guard.body[-1] for guard in guards] or tree.body[-1:]
    known = _callables(module, source, tree)
    called = [known[name] for statement in last for name in _calls(statement) if name in known]
    return called[:1]


def _mains_behind(module: str, source: str | None, names: list[str]) -> Iterator[tuple[str, str]]:
    tree = _parse(source)
    known = _callables(module, source, tree)
    for function in tree.body:
        if isinstance(function, ast.FunctionDef) and function.name in names:
            called = (known[name] for name in _calls(function) if name in known)
            yield from (it for it in called if it[1].strip("_") in ("main", "cli", "app"))
    yield from (known[name] for name in names if name in known)  # Where it is defined.


def _takes_name(source: str | None, name: str) -> bool:
    """Whether a function's list begins with the program's name, as all of sys.argv does."""
    tree = _parse(source)
    own = [it for it in tree.body if isinstance(it, ast.FunctionDef) and it.name == name]
    for function in own:
        text = ast.unparse(function)
        skips_it = any(f"{it.arg}[1" in text.replace("sys.argv", "") for it in function.args.args)
        gets_all = re.search(r"sys\.argv(?!\[)", text) or f"{name}(sys.argv)" in ast.unparse(tree)
        return skips_it and bool(gets_all) and "sys.argv[1:]" not in text
    return False


def _calls(node: ast.AST) -> list[str]:
    """The outermost come first."""
    return [ast.unparse(it.func) for it in ast.walk(node) if isinstance(it, ast.Call)]


def _callables(module: str, source: str | None, tree: ast.Module) -> dict[str, tuple[str, str]]:
    """The module and name of what a file may call, by how it spells that."""
    is_package = bool(source and source.endswith("__init__.py"))
    package = module if is_package else module.rpartition(".")[0]
    imported: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (package or not node.level):
            home = resolve_name("." * node.level + (node.module or ""), package)
            imported |= {it.asname or it.name: f"{home}.{it.name}" for it in node.names}
        elif isinstance(node, ast.Import):
            imported |= {it.asname or it.name: it.name for it in node.names}
    known: dict[str, tuple[str, str]] = {}
    for name, whole in imported.items():
        if whole.partition(".")[0] not in (*sys.stdlib_module_names, "click", "typer"):
            spelt = [name, *(it for it in _calls(tree) if it.rpartition(".")[0] == name)]
            known |= {it: (whole + it[len(name) :]).rpartition(".")[::2] for it in spelt}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            known[node.name] = module, node.name
        elif isinstance(node, ast.Assign):
            known |= {it.id: (module, it.id) for it in node.targets if isinstance(it, ast.Name)}
    return known


def _parse(source: str | None) -> ast.Module:
    try:
        return ast.parse(Path(source).read_bytes() if source else "")
    except (SyntaxError, ValueError):  # The tests may have a newer Python.
        return ast.parse("")
