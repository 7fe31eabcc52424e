"""What the values in one Python statement would have to be, for its tests to go the other way."""

import ast
import configparser
import contextlib
import enum
import functools
import itertools
import os
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from argvfuzz.inputs.input import text_of
from argvfuzz.inputs.matching import matching
from argvfuzz.observe.python_peeking import (
    INI_PARSERS,
    SCALARS,
    SEQUENCES,
    UNKNOWN,
    Peek,
    as_table,
    attributes,
)
from argvfuzz.observe.trace import FILLER, VARIABLES, Comparison, Keys

_MOST_CHOICES = 60
_MOST_ITEMS = 40
_LOOPS = 4  # The items of a comprehension that are looked at.
_LONGEST_TEXT = 400
_MOST_MATCHES = 3
_MOST_NODES = 50_000
_XML_NAME = re.compile(r"[A-Za-z_][\w.-]*")
_STEPS: dict[type, tuple[int, ...]] = {
    **dict.fromkeys((ast.Lt, ast.GtE), (0, -1)),
    **dict.fromkeys((ast.Gt, ast.LtE), (0, 1)),
}


@functools.lru_cache(_MOST_NODES)
def _parts_of(node: ast.AST) -> list[ast.AST]:
    """Those that may hold a condition."""
    parts = ast.iter_child_nodes(node)
    kinds = ast.expr, ast.keyword, ast.withitem
    return [
        it for it in parts if isinstance(it, kinds) and type(it) not in (ast.Name, ast.Constant)
    ]


@functools.lru_cache(_MOST_NODES)
def _site_of(place: str, node: ast.AST) -> int:
    at = (getattr(node, it, 0) for it in ("lineno", "col_offset", "end_col_offset"))
    return zlib.crc32(repr((place, *at)).encode())


class ConditionReader:
    """One serves a whole run, since it remembers where lists and tables have come from."""

    def __init__(self, found: dict[object, Comparison]) -> None:
        self._found = found
        self.goals: set[object] = set()  # Each site, with each value that it has asked for.
        self._splits: dict[tuple[str, ...], tuple[str, str]] = {}  # Each text, and its separator.
        self._elements: dict[int, Element] = {}  # By the id of their attributes.
        self._peek = Peek({}, {}, {})
        self._place, self._site, self._hidden = "", 0, False

    def examine(self, statement: ast.AST, place: str, peek: Peek, hidden: bool) -> None:
        """`hidden` says that coverage won't show how the statement's tests end."""
        self._peek, self._place, self._hidden = peek, place, hidden
        self._visit(statement)

    def _visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.BoolOp):
            self._hidden = True
            for operand in node.values:
                self._visit(operand)
                if self._peek.truth(operand) is isinstance(node.op, ast.Or):
                    break
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp):
            self._visit_loop(node, node.generators[0])
        elif not isinstance(node, ast.Lambda | ast.Name | ast.Constant):
            self._hidden |= isinstance(node, ast.IfExp | ast.Assign | ast.Return)
            for child in _parts_of(node):
                self._visit(child)
            self._at(node)
            with contextlib.suppress(Exception):  # The program may be about to raise the same.
                self._consider(node)

    def _visit_loop(self, node: ast.expr, loop: ast.comprehension) -> None:
        """Where the items can't be had, the loop's variable holds the one before."""
        self._visit(loop.iter)
        self._hidden, outer, items = True, self._peek, self._peek(loop.iter)
        peeks = [outer]
        if type(items) in (list, tuple, Element) and isinstance(loop.target, ast.Name):
            peeks = [outer.binding(loop.target.id, it) for it in items[:_LOOPS]]
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]  # type: ignore[attr-defined]
        for self._peek in peeks:
            self._visit(ast.BoolOp(ast.And(), [*loop.ifs, *results]))
        self._peek = outer
        self._at(node)
        self._want_type(loop.iter, list, only_filler=True)

    def _at(self, node: ast.AST) -> None:
        self._site = _site_of(self._place, node)

    def _filler(self, salt: object = 0) -> str:
        """A value that passes for a word and for a number, and that is easy to find again."""
        return str(70_000 + zlib.crc32(f"{self._site} {salt}".encode()) % 10_000)

    def _consider(self, node: ast.AST) -> None:
        peek = self._peek
        match node:
            case ast.Compare(first, signs, rest):
                for left, sign, right in zip([first, *rest], signs, rest, strict=False):
                    self._compare(left, sign, right)
            case ast.NamedExpr():
                peek(node)
            case ast.Subscript(owner, key, ast.Load()):
                self._look_up(owner, key)
            case ast.Attribute(owner, "attrib") if type(peek(owner)) is Element:
                self._elements[id(peek(node))] = peek(owner)
            case ast.Call(ast.Attribute(owner, name), arguments):
                self._method(node, owner, name, arguments)
            case ast.Call(function, [first, *rest]):
                self._function(node, peek(function), first, rest)
            case ast.Assign([ast.Tuple(targets)], value) if len(peek(value)) != len(targets):
                self._want_length(value, len(targets))
            case ast.For(_, items):
                self._want_type(items, list, only_filler=True)
            case ast.Match(subject, cases):
                for case in cases:
                    self._at(case.pattern)
                    self._match(subject, case)

    def _compare(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> None:
        if isinstance(sign, ast.In | ast.NotIn):
            item, among = self._peek(left), self._peek(right)
            if type(among) is str and type(item) is str and not isinstance(right, ast.Constant):
                self._want_part(right, item)
            elif type(among) is list and type(item) is str and item not in among:
                self._want(right, [*among, item])
            self._look_up(right, left, any_container=True)
            return
        for one, other, side in ((left, right, 1), (right, left, -1)):
            wanted = self._peek(other)
            steps = _STEPS.get(type(sign), (0,)) if type(wanted) in (int, float) else ()
            for value in [wanted + step * side for step in steps] or [wanted]:
                if value is not None:
                    self._want(one, value)

    def _look_up(self, owner: ast.expr, key: ast.expr, any_container: bool = False) -> None:
        """The key could be one of the container's, or the container could have the key."""
        real, name = self._peek(owner), self._peek(key)
        table = as_table(real)
        if type(table) in (str, int) and type(name) is str and not any_container:
            self._want_type(owner, dict)
        elif type(table) in (str, list) and type(name) is int and self._peek.truth(owner):
            self._want_type(owner, list, only_filler=True)
            if not -len(table) <= name < len(table):
                self._want_length(owner, abs(name) + (name >= 0))
        elif type(name) is str:
            self._want_key(real, name)
        if not isinstance(key, ast.Constant) and real is not os.environ:
            for choice in _choices(table) if any_container or type(table) not in SEQUENCES else ():
                self._want(key, choice)

    def _function(
        self, call: ast.Call, function: Any, first: ast.expr, rest: list[ast.expr]
    ) -> None:
        peek = self._peek
        if function is isinstance and peek(call) is False:
            kinds = peek(rest[0])
            self._want_type(first, kinds[0] if type(kinds) is tuple else kinds)
        elif (function is int or function is float) and peek(call) is UNKNOWN:
            self._hidden = True
            self._want(first, self._filler())
        elif function is os.getenv:
            self._want_key(os.environ, peek(first))
        elif function is getattr or function is hasattr:
            for name in (*attributes(peek(first)), *attributes(type(peek(first)))):
                if not name.startswith("__"):
                    self._want(rest[0], name)
        elif isinstance(function, enum.EnumMeta):
            for member in function.__members__.values():  # type: ignore[var-annotated]
                self._want(first, member._value_)

    def _method(self, call: ast.Call, owner: ast.expr, name: str, given: list[ast.expr]) -> None:
        peek = self._peek
        value, first = peek(owner), peek(next(iter(given), None))
        if type(value) in (str, int) and name in ("get", "items", "keys", "values"):
            self._want_type(owner, dict)
        elif type(value) in (str, bytes):
            self._text_method(call, owner, name, first)
        elif type(value) is Element and name in ("get", "find", "findall", "findtext", "iter"):
            if name == "get":
                self._want_attribute(value, first)
            elif value.find(f".//{first}" if name == "iter" else first) is None:
                self._want_child(value, first)
        elif type(value) in INI_PARSERS and re.match("get|has_|items|options", name):
            self._want_key(value, first)
            self._want_key(value[first], peek(given[1]))
        elif name in ("get", "pop", "getint", "getfloat", "getboolean"):
            self._look_up(owner, given[0])
        elif name in ("match", "fullmatch", "search") and peek(call) is None:
            pattern = first if value is re else value
            known = (pattern,) if type(pattern) is str else (pattern.pattern, pattern.flags)
            for text in matching(*known)[:_MOST_MATCHES]:
                self._want(given[value is re], text)
        elif given:
            self._function(call, peek(call.func), given[0], given[1:])

    def _text_method(self, call: ast.Call, owner: ast.expr, name: str, first: Any) -> None:
        text, result = self._peek(owner), self._peek(call)
        if name in ("startswith", "endswith") and result is False:
            for end in first if type(first) is tuple else [first]:
                self._want(owner, end + text if name == "startswith" else text + end)
        elif name in ("isdigit", "isdecimal", "isnumeric") and result is False:
            self._want(owner, self._filler())
        elif re.fullmatch("r?(split|partition|find)|index|count", name) and type(text) is str:
            if "split" in name:
                self._splits[tuple(result)] = text, first or " "
            if first:
                self._hidden = True
                self._want_part(owner, first)

    def _match(self, subject: ast.expr, case: ast.match_case) -> None:
        self._hidden |= case.guard is not None
        outer = self._peek
        if self._fit(subject, case.pattern) and case.guard:
            for name, value in _captures(case.pattern, outer(subject)):
                self._peek = self._peek.binding(name, value)
            self._visit(case.guard)
        self._peek = outer

    def _fit(self, subject: ast.expr, pattern: ast.pattern) -> bool:
        """Whether the subject matches. If not, its next step towards the pattern is noted."""
        value = as_table(self._peek(subject))
        match pattern:
            case ast.MatchValue(wanted):
                self._want(subject, self._peek(wanted))
                return self._equals(subject, self._peek(wanted))
            case ast.MatchSingleton(constant) if value is not constant:
                self._want(subject, constant)
            case ast.MatchAs(inner) if inner:
                return self._fit(subject, inner)
            case ast.MatchOr(patterns):
                return any(self._fit(subject, inner) for inner in patterns)
            case ast.MatchClass(kind) if type(value) is not self._peek(kind):
                self._want_type(subject, self._peek(kind))
            case ast.MatchSequence() if type(value) not in (list, tuple):
                self._want_type(subject, list)
            case ast.MatchSequence(patterns):
                self._hidden = True
                stars = [at for at, it in enumerate(patterns) if isinstance(it, ast.MatchStar)]
                least = len(patterns) - len(stars)
                if len(value) == least or (len(value) > least and stars):
                    head = stars[0] if stars else len(patterns)
                    places = [*range(head), *range(head - len(patterns), 0)]
                    return all(map(self._fit, (_item(subject, at) for at in places), patterns))
                self._want_length(subject, least)
            case ast.MatchMapping() if type(value) is not dict:
                self._want_type(subject, dict)
            case ast.MatchMapping(keys, patterns):
                self._hidden = True
                for key, inner in zip(map(self._peek, keys), patterns, strict=True):
                    self._want_key(value, key)
                    if key not in value or not self._fit(_item(subject, key), inner):
                        return False
                return True
            case _:
                return True
        return False

    def _want(self, node: ast.expr, wanted: Any) -> None:
        """Follow an expression back to the value that it was made from."""
        peek = self._peek
        if isinstance(wanted, enum.Enum) or wanted is UNKNOWN:
            return
        match node:
            case ast.Constant() | ast.Tuple() if not isinstance(wanted, tuple):
                return
            case ast.Tuple(items):
                self._hidden = True
                pairs = zip(items, wanted, strict=False)
                for item, part in [it for it in pairs if not self._equals(*it)][:1]:
                    self._want(item, part)
            case ast.NamedExpr(_, inner):
                self._want(inner, wanted)
            case ast.Call(function, [inner]) if peek(function) is len:
                self._want_length(inner, wanted)
            case ast.Call(function, [inner]) if peek(function) is type:
                self._want_type(inner, wanted)
            case ast.Call(function, [inner]) if any(peek(function) is it for it in (int, float)):
                self._want(inner, str(wanted) if type(peek(inner)) is str else wanted)
            case ast.Call(ast.Attribute(inner, "count"), [part]) if type(peek(inner)) is str:
                lacking = range(min(wanted - peek(node), _MOST_ITEMS))
                self._want(inner, peek(part).join([peek(inner), *map(self._filler, lacking)]))
            case ast.BinOp(left, sign, right):
                for side, value in _operands_for(wanted, peek(left), sign, peek(right)):
                    self._want((left, right)[side], value)
            case ast.JoinedStr([ast.Constant(str(prefix)), ast.FormattedValue(inner)]):
                if wanted.startswith(prefix):
                    self._want(inner, wanted.removeprefix(prefix))
            case ast.Subscript(owner, key) if self._is_cut(owner) and not self._equals(
                node, wanted
            ):
                self._want(owner, _with_item(peek(owner), peek(key), wanted))
            case _:
                self._note(as_table(peek(node)), wanted)

    def _equals(self, node: ast.expr, value: Any) -> bool:
        return self._peek(ast.Compare(node, [ast.Eq()], [ast.Constant(value)])) is True

    def _is_cut(self, owner: ast.expr) -> bool:
        """Whether an item is better known by the text that it is a part of."""
        value = self._peek(owner)
        return type(value) in (str, bytes) or self._split_of(value) is not None

    def _split_of(self, value: Any) -> tuple[str, str] | None:
        is_texts = type(value) in (list, tuple) and all(type(it) is str for it in value)
        return self._splits.get(tuple(value)) if is_texts else None

    def _want_part(self, node: ast.expr, part: str) -> None:
        if part not in (text := self._peek(node)):
            self._want(node, text.rstrip("\n") + part + self._filler())

    def _want_length(self, node: ast.expr, length: int) -> None:
        """A text keeps both ends, which may have been solved already."""
        value, self._hidden = self._peek(node), True
        if type(value) is str and 0 <= length < _LONGEST_TEXT:
            padding = (self._filler() * length)[: max(0, length - len(value))]
            half = min(length, len(value)) // 2
            tail = value[len(value) - (length - half - len(padding)) :]
            self._want(node, value[:half] + padding + tail)
            self._want(node, (value + padding)[:length])
        elif type(value) in (list, tuple) and 0 <= length < _MOST_ITEMS:
            self._want(node, [*value, *map(self._filler, range(len(value), length))][:length])

    def _want_type(self, node: ast.expr, kind: Any, only_filler: bool = False) -> None:
        value, filler = as_table(self._peek(node)), self._filler()
        if only_filler and not (type(value) is str and FILLER.fullmatch(value)):
            return
        examples: list[object] = [{}, [filler], filler, int(filler), True, int(filler) + 0.5]
        for example in examples:
            if isinstance(kind, type) and issubclass(type(example), kind):
                self._hidden = True
                self._note(value, example)
                return

    def _want_key(self, owner: Any, key: Any) -> None:
        table, value = as_table(owner), self._filler(key)
        if type(key) is not str or type(table) not in (
            dict,
            configparser.SectionProxy,
            *INI_PARSERS,
        ):
            return
        if id(owner) in self._elements:
            self._want_attribute(self._elements[id(owner)], key)
        elif key not in table:
            self._hidden = True
            if type(table) in INI_PARSERS:
                self._add(Keys(tuple((it, None) for it in table.sections())), {key: {}})
            else:
                self._add(VARIABLES if owner is os.environ else _keys_of(table), {key: value})

    def _want_attribute(self, element: Element, name: str) -> None:
        if name not in element.attrib and _XML_NAME.fullmatch(name):
            self._hidden, tag = True, element.tag.rpartition("}")[2]
            self._add(f"<{tag}", f'<{tag} {name}="{self._filler()}"')

    def _want_child(self, element: Element, path: str) -> None:
        text, tag = self._filler(), element.tag.rpartition("}")[2]
        for step in reversed(re.sub(r"\{.*?\}", "", path).split("/")):
            if name := _XML_NAME.match(step):
                tests = re.findall(r"""\[@([\w.-]+)(?:=['"]([^'"]*))?""", step)
                given = "".join(f' {key}="{value}"' for key, value in tests)
                text = f"<{name[0]}{given}>{text}</{name[0]}>"
        self._hidden = True
        self._add(f"</{tag}>", f"{text}</{tag}>")

    def _note(self, got: Any, wanted: Any) -> None:
        if (split := self._split_of(got)) and type(wanted) in (list, tuple):
            got, wanted = split[0], split[1].join(wanted)
        if type(got) is bytes and type(wanted) is bytes:
            got, wanted = text_of(got), text_of(wanted)
        if type(got) is str and type(wanted) is str:
            got, wanted = got.rstrip("\r\n"), wanted.replace("\r\n", "").replace("\n", "")
        if type(got) is dict:
            got = _keys_of(got)
        if (type(got) is Keys or _is_data(got)) and _is_data(wanted):
            got, wanted = (list(it) if type(it) in SEQUENCES else it for it in (got, wanted))
            if got != wanted:
                self._add(got, wanted)

    def _add(self, got: object, wanted: object) -> None:
        found = Comparison(self._site, got, wanted, self._hidden)
        key = found.key
        self._found.setdefault(key, found)
        self.goals.add(key[::2])


def _keys_of(table: Mapping[Any, Any]) -> Keys:
    items = itertools.islice(table.items(), _MOST_ITEMS)
    return Keys(tuple((k, v if type(v) is str else None) for k, v in items if type(k) is str))


def _is_data(value: Any, depth: int = 3) -> bool:
    """Whether it is small, and a document could hold it."""
    if type(value) in (*SEQUENCES, dict):
        items = [*value, *value.values()] if type(value) is dict else value
        is_small = depth > 0 and len(value) <= _MOST_ITEMS
        return is_small and all(_is_data(it, depth - 1) for it in items)
    if type(value) is str:
        return len(value) <= _LONGEST_TEXT
    return type(value) in (float, bool, type(None)) or (type(value) is int and abs(value) < 1 << 70)


def _choices(container: Any) -> Iterable[object]:
    if type(container) is range:
        return [*container[:1], *container[-1:]]
    if isinstance(container, enum.EnumMeta):
        container = dict(container.__members__)
    if type(container) not in (*SEQUENCES, dict):
        return ()
    items = [it for it in itertools.islice(container, _MOST_CHOICES) if type(it) in SCALARS]
    return sorted(items, key=repr) if type(container) in (set, frozenset) else items


def _item(owner: ast.expr, key: Any) -> ast.expr:
    if isinstance(owner, ast.Tuple):
        return owner.elts[key]  # type: ignore[no-any-return]
    return ast.Subscript(owner, ast.Constant(key))


def _captures(pattern: ast.pattern, value: Any) -> Iterable[tuple[str, object]]:
    """The names that a pattern would bind."""
    match pattern:
        case ast.MatchAs(_, str(name)):
            yield name, value
        case ast.MatchClass(_, [inner]):
            yield from _captures(inner, value)
        case ast.MatchSequence(patterns) if type(value) in (list, tuple):
            for inner, item in zip(patterns, value, strict=False):
                yield from _captures(inner, item)
        case ast.MatchMapping(keys, patterns) if type(value) is dict:
            for key, inner in zip(keys, patterns, strict=True):
                yield from _captures(inner, value.get(getattr(key, "value", None), UNKNOWN))


def _with_item(whole: Any, key: int | slice, part: Any) -> Any:
    """A text or a list with this at an index or in a slice. It grows if it is too short."""
    if type(key) is int:
        part = [part] if type(whole) is list else bytes([part]) if type(part) is int else part
        key = slice(key, key + 1 or None)
    assert isinstance(key, slice)
    start = key.start or 0
    padding = b"a" if type(whole) is bytes else type(whole)("a")
    whole = whole + padding * (min(abs(start), _LONGEST_TEXT) - len(whole))
    return (
        whole[:start] + type(whole)(part) + (whole[:0] if key.stop is None else whole[key.stop :])
    )


def _operands_for(result: Any, left: Any, sign: ast.operator, right: Any) -> list[tuple[int, Any]]:
    """For each side that could give the result, 0 or 1, the value that it would need."""
    if type(result) is str and type(sign) is ast.Add and type(left) is str:
        return [(1, result.removeprefix(left))] if result.startswith(left) else []
    if not all(type(it) is int for it in (result, left, right)):
        return []
    match sign:
        case ast.Add():
            return [(0, result - right), (1, result - left)]
        case ast.Sub():
            return [(0, result + right), (1, left - result)]
        case ast.Mult():
            return [(side, result // other) for side, other in enumerate((right, left)) if other]
        case ast.FloorDiv():
            return [(0, result * right)]
        case ast.Mod():
            return [(0, left + (result - left) % right)]
        case ast.BitAnd():
            return [(0, left & ~right | result)]
        case ast.BitXor():
            return [(0, result ^ right)]
    return []
