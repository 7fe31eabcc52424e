"""Runs in the sandbox: a callable's signature, types and exceptions, as plain values.

A shape is a list: a kind of value, and then its details.
"""

import builtins
import collections.abc as abc
import dis
import enum
import inspect
import io
import os
import re
import sys
import types
import typing
from contextlib import suppress
from typing import Any

_SCALARS = (bool, int, float, str, bytes, bytearray, memoryview)
_DEEPEST = 3
_BY_NAME = {
    "str": r"str|AnyStr|Text",
    "bytes": r"bytes|\w*Buffer",
    "int": "int",
    "bool": "bool",
    "float": "float",
    "binary-file": r".*(IO|Read)\w*\[bytes\]|.*BinaryIO",
    "text-file": r".*(IO|Read)\w*\[str\]|.*TextIO",
}


def describe(name: str, function: Any, owner: Any) -> dict[str, Any]:
    module = sys.modules[name.partition(":")[0]]
    attribute = name.replace(":", ".").rpartition(".")[2]
    static = inspect.getattr_static(owner, attribute, None)
    on_instance = isinstance(owner, type) and (
        inspect.isfunction(static) or isinstance(static, types.MethodDescriptorType)
    )
    parameters = _parameters(function, 0)
    documentation = inspect.getdoc(function) or ""
    if isinstance(function, type) and inspect.isfunction(constructor := function.__init__):  # type: ignore[misc]
        documentation += f"\n\n{constructor.__doc__ or ''}"
    home = sys.modules.get(getattr(function, "__module__", None) or "", module)
    inner = inspect.unwrap(function)
    return {
        "signature": _signature(attribute, function),
        "parameters": parameters[1:] if on_instance and parameters else parameters,
        "constructor": (_parameters(owner, 0) or []) if on_instance else None,
        "documentation": documentation.strip(),
        "exceptions": _exceptions(module, home),
        "asynchronous": inspect.iscoroutinefunction(inner) or inspect.isasyncgenfunction(inner),
        "lazy": _is_lazy(inner),
        "late_imports": _late_imports(inner, module.__name__.partition(".")[0]),
        "file": getattr(module, "__file__", None),
        "neighbours": {
            each: _signature(each, value)
            for holder in (module, owner)
            for each, value in list(getattr(holder, "__dict__", {}).items())
            if callable(value) and not each.startswith("_")
        },
        "types": _definitions(function, home),
    }


def _signature(name: str, function: Any) -> str:
    keyword = "class" if isinstance(function, type) else "def"
    try:
        return f"{keyword} {name}{inspect.signature(function)}"
    except (TypeError, ValueError):
        return f"{keyword} {name}(...)"


def _hints(function: Any) -> dict[str, Any]:
    """Each annotation on its own, since one that exists only for type checkers spoils the lot."""
    home = sys.modules.get(getattr(function, "__module__", None) or "")
    namespace = getattr(inspect.unwrap(function), "__globals__", None) or vars(home or builtins)
    hints = {}
    with suppress(TypeError, ValueError):
        signature = inspect.signature(function)
        hints = {name: each.annotation for name, each in signature.parameters.items()}
        hints["return"] = signature.return_annotation
    for name, hint in hints.items():
        with suppress(Exception):
            holder = types.SimpleNamespace(__annotations__={name: hint})
            hints[name] = typing.get_type_hints(holder, {**vars(typing), **namespace})[name]
    return hints


def _parameters(function: Any, depth: int) -> list[dict[str, Any]] | None:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    hints = _hints(function)
    return [
        {
            "name": each.name,
            "kind": each.kind.name,
            "required": each.default is each.empty,
            "shape": _shape(hints[each.name], depth),
            "default": None if each.default is each.empty else _shape(type(each.default), _DEEPEST),
        }
        for each in parameters
    ]


def _shape(hint: Any, depth: int) -> list[Any] | None:
    hint = getattr(hint, "__supertype__", getattr(hint, "__value__", hint))
    if isinstance(hint, typing.TypeVar):
        hint = hint.__bound__ or next(iter(hint.__constraints__), None)
    if isinstance(hint, str):
        parts = [part.strip() for part in hint.split("|")]
        named = ([k] for part in parts for k, text in _BY_NAME.items() if re.fullmatch(text, part))
        return next(named, None)
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin is typing.Literal:
        plain = [each for each in arguments if each is None or type(each) in _SCALARS]
        return ["choice", [repr(each) for each in plain]] if plain else None
    inner = [_shape(each, depth + 1) for each in arguments if each is not ...]
    if origin in (typing.Union, types.UnionType):
        known = [shape for shape in inner if shape]
        if ["path"] in known and ["binary-file"] not in known and ["text-file"] not in known:
            return ["path"]
        return min(known, key=lambda shape: shape[0] not in ("str", "bytes"), default=None)
    if not isinstance(origin, type) or origin in (inspect.Parameter.empty, Any, object):
        return None
    return _class_shape(origin, arguments, inner, depth)


def _class_shape(
    kind: type, arguments: tuple[Any, ...], inner: list[Any], depth: int
) -> list[Any] | None:
    if kind in _SCALARS:
        return [kind.__name__]
    if issubclass(kind, enum.Enum):
        return ["enum", _reference(kind)] if _reference(kind) and list(kind) else None
    if issubclass(kind, os.PathLike):
        return ["path"]
    if issubclass(kind, (typing.IO, io.IOBase)):
        is_text = issubclass(kind, (typing.TextIO, io.TextIOBase)) or str in arguments
        return ["text-file" if is_text else "binary-file"]
    if kind is abc.Callable:  # type: ignore[comparison-overlap]
        return ["callable"]
    if kind is tuple and arguments and ... not in arguments:
        return ["record", *(shape or ["str"] for shape in inner)]
    items = [shape or ["str"] for shape in [*inner, None, None]]
    if kind.__module__ in ("builtins", "collections.abc"):
        if issubclass(dict, kind) and issubclass(kind, abc.Mapping):
            return ["dict", *items[:2]]
        for container in (list, tuple, set, frozenset):
            if issubclass(container, kind):
                return [container.__name__, items[0]]
        return ["iter", items[0]] if kind is abc.Iterator else None
    parameters = _parameters(kind, depth + 1) if depth < _DEEPEST else None
    if parameters is None or inspect.isabstract(kind) or not _reference(kind):
        return None
    return (
        None if getattr(kind, "_is_protocol", False) else ["object", _reference(kind), parameters]
    )


def _reference(kind: type) -> str | None:
    """`module:name`, if that leads back to the class."""
    found: Any = sys.modules.get(kind.__module__)
    for part in kind.__qualname__.split("."):
        found = getattr(found, part, None)
    return f"{kind.__module__}:{kind.__qualname__}" if found is kind else None


def _exceptions(module: types.ModuleType, home: types.ModuleType) -> dict[str, str]:
    """The exception classes that a docstring could mean, by the name that it would use."""
    package = module.__name__.partition(".")[0]
    siblings = [each for name, each in sys.modules.items() if name.partition(".")[0] == package]
    found = {}
    for each in (builtins, *siblings, home, module):
        for name, value in list(getattr(each, "__dict__", {}).items()):
            members = {name: value}
            if isinstance(value, types.ModuleType) and each is home:
                members = {f"{name}.{key}": member for key, member in vars(value).items()}
            for said, member in members.items():
                if isinstance(member, type) and issubclass(member, Exception):
                    holder = f"{each.__name__}:{said}"
                    found[said] = (
                        holder if each is module and said == name else _reference(member) or holder
                    )
    return found


def _late_imports(function: Any, package: str) -> list[str]:
    """The package's modules that are imported only when the function runs."""
    code = getattr(function, "__code__", None)
    names = [op.argval for op in dis.Bytecode(code) if op.opname == "IMPORT_NAME"] if code else []
    return [name for name in names if name.startswith(f"{package}.")]


def _is_lazy(function: Any) -> bool:
    returned = _hints(function).get("return")
    iterates = (typing.get_origin(returned) or returned) in (abc.Iterator, abc.Generator)
    return iterates or inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)


def _definitions(function: Any, home: types.ModuleType) -> list[str]:
    """The library's own classes among the annotations."""
    hints = [part for hint in _hints(function).values() for part in (hint, *typing.get_args(hint))]
    package = home.__name__.partition(".")[0]
    return [
        f"class {kind.__name__}(Enum): {', '.join(kind.__members__)}"
        if issubclass(kind, enum.Enum)
        else _signature(kind.__name__, kind)
        for kind in hints
        if isinstance(kind, type) and kind.__module__.partition(".")[0] == package
    ]
