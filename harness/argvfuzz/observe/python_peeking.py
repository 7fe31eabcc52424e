"""The value of an expression in a running frame, as far as that can be had with no side effect."""

import ast
import builtins
import configparser
import operator
import os
import re
from collections.abc import Callable, Mapping
from pathlib import PosixPath, PurePosixPath
from types import MappingProxyType
from typing import Any
from xml.etree.ElementTree import Element

UNKNOWN: Any = object()
SEQUENCES = (list, tuple, set, frozenset)
SCALARS = (str, bytes, int, float, bool, type(None))
INI_PARSERS = (configparser.ConfigParser, configparser.RawConfigParser)

_LARGEST_OPERAND = 1 << 64
_MOST_ITEMS = 200  # Of a container that a function goes through.
_TEXT_METHODS = re.compile(
    r"[lr]?strip|lower|upper|casefold|r?split|splitlines|r?partition|\w+swith|is[a-z]+|count"
    r"|r?find|index|remove\w+|replace|(en|de)code"
)
_INI_METHODS = re.compile(r"get(int|float|boolean)?|has_\w+|sections|options")
# The methods that change nothing, by the exact class, since a subclass may have its own.
_METHODS: dict[type, re.Pattern[str]] = {
    str: _TEXT_METHODS,
    bytes: _TEXT_METHODS,
    dict: re.compile("get|keys|values|items"),
    re.Match: re.compile(r"group\w*"),
    re.Pattern: re.compile("(full)?match|search"),
    Element: re.compile(r"get|find\w*"),
    configparser.SectionProxy: _INI_METHODS,
    **dict.fromkeys(INI_PARSERS, _INI_METHODS),
}
_PROPERTIES: dict[type, tuple[str, ...]] = {
    Element: ("tag", "text", "tail", "attrib"),
    **dict.fromkeys((PosixPath, PurePosixPath), ("name", "stem", "suffix")),
}
_FUNCTIONS: tuple[object, ...] = (
    len,
    int,
    float,
    str,
    bool,
    abs,
    ord,
    list,
    tuple,
    set,
    sorted,
    sum,
    min,
    max,
    os.path.splitext,
    os.path.basename,
    re.match,
    re.fullmatch,
    re.search,
)
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, among: item in among,
    ast.NotIn: lambda item, among: item not in among,
}


class Peek:
    """Only the interpreter's and the standard library's code runs, and only on plain data."""

    def __init__(
        self, names: Mapping[str, Any], module: Mapping[str, Any], results: Mapping[str, Any]
    ) -> None:
        """`results` has what the program's own functions have just returned, by their names."""
        self._names, self._module = names, module
        self._results = results
        self._values: dict[ast.AST, Any] = {}

    def __call__(self, node: ast.AST | None) -> Any:
        if node is None:
            return None
        if node not in self._values:
            try:
                self._values[node] = self._evaluate(node)
            except Exception:  # The program is about to raise the same, or never gets this far.
                self._values[node] = UNKNOWN
        return self._values[node]

    def binding(self, name: str, value: object) -> "Peek":
        return Peek({**self._names, name: value}, self._module, self._results)

    def _evaluate(self, node: ast.AST) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                scope = self._names if name in self._names else self._module
                return scope[name] if name in scope else getattr(builtins, name)
            case ast.NamedExpr(ast.Name(name), value):
                self._names = {**self._names, name: self(value)}
                return self(value)
            case ast.Attribute(owner, name):
                return self._results.get(name, attribute(self(owner), name))
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return tuple(map(self, items))
            case ast.Dict(keys, values):
                return {_plain(self(k)): self(v) for k, v in zip(keys, values, strict=True)}
            case ast.Slice(lower, upper, step):
                return slice(*(_plain(self(it)) for it in (lower, upper, step)))
            case ast.Subscript(owner, key):
                return _container(self(owner))[_plain(self(key))]
            case ast.UnaryOp(sign, operand):
                return _OPERATORS[type(sign)](_container(self(operand)))
            case ast.BinOp(left, sign, right):
                return _calculate(sign, _plain(self(left)), _plain(self(right)))
            case ast.Compare(left, signs, rights):
                sides = [_container(self(it)) for it in (left, *rights)]
                pairs = zip(signs, sides, sides[1:], strict=False)
                return all(_compare(*pair) for pair in pairs)
            case ast.BoolOp(sign, operands):
                stops = (it for it in operands if self.truth(it) is not isinstance(sign, ast.And))
                return self(next(stops, operands[-1]))
            case ast.Call():
                return self._call(node)
        return UNKNOWN

    def truth(self, node: ast.AST) -> bool | None:
        value = self(node)
        if type(value) in (*SCALARS, *SEQUENCES, dict, re.Match):
            return bool(value)
        return None

    def _call(self, node: ast.Call) -> Any:
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        function = self(node.func)
        owner = self(node.func.value) if isinstance(node.func, ast.Attribute) else UNKNOWN
        if function is os.getenv:
            owner, name = os.environ, "get"
        owner = as_table(owner)
        if function is type and len(node.args) == 1 and self(node.args[0]) is not UNKNOWN:
            return type(self(node.args[0]))
        if function is isinstance:
            value, kinds = map(self, node.args)
            return isinstance(value, kinds) if type(value) in (*SCALARS, list, dict) else UNKNOWN
        if type(owner) in _METHODS and _METHODS[type(owner)].fullmatch(name):
            function = getattr(owner, name)
        elif not any(function is it for it in _FUNCTIONS):
            return self._results.get(name, UNKNOWN)
        check = _container if function is len or name == "get" else _plain
        keywords = {str(it.arg): _plain(self(it.value)) for it in node.keywords}
        return function(*(check(self(it)) for it in node.args), **keywords)


def attribute(owner: object, name: str) -> Any:
    """Unless it takes code to get it."""
    if name in _PROPERTIES.get(type(owner), ()):
        return getattr(owner, name)
    if name in (own := attributes(owner)):
        found = own[name]
        return UNKNOWN if type(found) in (property, classmethod, staticmethod) else found
    kinds = (owner if issubclass(type(owner), type) else type(owner)).__mro__  # type: ignore[attr-defined]
    found = next((vars(kind)[name] for kind in kinds if name in vars(kind)), UNKNOWN)
    if type(found).__name__ in ("member_descriptor", "_tuplegetter"):  # Slots and named tuples.
        return found.__get__(owner)
    return UNKNOWN if hasattr(type(found), "__get__") else found


def attributes(owner: object) -> Mapping[str, Any]:
    try:
        found: Mapping[str, Any] = object.__getattribute__(owner, "__dict__")
    except (AttributeError, TypeError):
        return {}
    return found


def as_table(value: Any) -> Any:
    """A plain dictionary for a mapping, whose look-ups may have effects. Else the value itself."""
    if value is os.environ:
        return {os.fsdecode(k): os.fsdecode(v) for k, v in attributes(value)["_data"].items()}
    if type(value) is not dict and issubclass(type(value), dict):
        return dict(dict.items(value))
    return value


def _plain(value: Any) -> Any:
    """Raises unless nothing that is done with the value can run the program's code."""
    is_flat = type(value) in (*SEQUENCES, dict) and len(value) <= _MOST_ITEMS
    if all(type(it) in (*SCALARS, slice, re.RegexFlag) for it in (value if is_flat else [value])):
        return value
    raise TypeError


def _container(value: Any) -> Any:
    """The same for what takes its length, or one of its items."""
    value = as_table(value)
    kinds = (*SEQUENCES, dict, MappingProxyType, range, type, re.Match, Element, *INI_PARSERS)
    return value if type(value) in (*kinds, configparser.SectionProxy) else _plain(value)


def _compare(sign: ast.cmpop, left: Any, right: Any) -> Any:
    if not isinstance(sign, ast.Is | ast.IsNot):
        is_table = isinstance(sign, ast.In | ast.NotIn) and type(right) not in (list, tuple)
        left, right = _plain(left), right if is_table else _plain(right)
    return _OPERATORS[type(sign)](left, right)


def _calculate(sign: ast.operator, left: Any, right: Any) -> Any:
    numbers = all(type(it) in (int, float) and abs(it) < _LARGEST_OPERAND for it in (left, right))
    return _OPERATORS[type(sign)](left, right) if numbers or type(sign) is ast.Add else UNKNOWN
