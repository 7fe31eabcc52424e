"""Runs in the sandbox, as a script: describes `module:function` as JSON.

It imports nothing of argvfuzz, and as little else as it can before the target.
"""

import sys
from typing import Any


def identity(function: Any) -> str:
    """The same for a function however it is reached, and different for any imitation."""
    if isinstance(function, type):
        return f"class {function.__module__} {function.__qualname__}"
    function = getattr(function, "__func__", function)
    code = getattr(function, "__code__", None)
    place = f"{code.co_filename}:{code.co_firstlineno}" if code else "built-in"
    name = getattr(function, "__qualname__", type(function).__qualname__)
    return f"{place} {getattr(function, '__module__', None)} {name}"


def code_of(function: Any) -> list[Any]:
    """The Python code that a call runs first; none for a built-in."""
    import inspect

    parts = [function.__new__, function.__init__] if isinstance(function, type) else [function]  # type: ignore[misc]
    parts += [type(function).__call__]
    return [part.__code__ for part in map(inspect.unwrap, parts) if hasattr(part, "__code__")]


def resolve(name: str) -> tuple[Any, Any]:
    """The function, and the module or class that holds it."""
    import importlib

    module, _, path = name.partition(":")
    owner, function = None, importlib.import_module(module)
    for attribute in path.split("."):
        owner = function
        if not hasattr(owner, attribute):
            raise LookupError(attribute, [each for each in dir(owner) if each[:2] != "__"])
        function = getattr(owner, attribute)
    return function, owner


def main(name: str, output: str) -> None:
    import atheris  # noqa: F401

    # Atheris can't instrument, on import, a module that it has itself imported.
    preloaded = set(sys.modules)
    try:
        function, owner = resolve(name)
    except BaseException as error:
        missing = type(error) is LookupError and len(error.args) == 2
        facts = (
            {"missing": error.args} if missing else {"error": f"{type(error).__name__}: {error}"}
        )
    else:
        import runpy

        describe = runpy.run_path(__file__.replace("reflection.py", "description.py"))["describe"]
        facts = {"error": "it is not callable"}
        if callable(function):
            facts = describe(name, function, owner)
            facts["identity"] = identity(function)
            package = name.partition(":")[0].partition(".")[0]
            own = sorted(each for each in preloaded if each.partition(".")[0] == package)
            facts["preloaded"] = own if code_of(function) else []
    import json

    with open(output, "w", encoding="utf-8") as file:
        json.dump(facts, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
