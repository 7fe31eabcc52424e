"""The command lines and documents among the constants of a test file in Python."""

import ast
import re
import shlex
import textwrap
from collections.abc import Iterator

from argvfuzz.checkout.formats import format_of_snippet, python_tree
from argvfuzz.checkout.lines import Calls
from argvfuzz.checkout.material import COMPUTED, Document, Example, Source, carried, is_inside
from argvfuzz.inputs.input import Input

_RUNNER = re.compile(r"(?i)main|invoke|run|cli|parse_args|call|exec|command|cmd|check_output")
_FLAG = re.compile(r"--?[A-Za-z][\w-]*(=.*)?")
_FILE_NAME = re.compile(r"[\w./-]*\.[A-Za-z][\w-]*")
_WRITERS = ("write", "write_text", "write_bytes")
_WRAPPERS = ("dedent", "cleandoc", "strip", "lstrip", "encode", "str", "fspath", "Path")
_SHORTEST_LINES, _SHORTEST_LINE = 12, 60  # Of a document; shorter texts are names and messages.
_MOST_WORDS = 30


def read_tests(text: str, name: str, calls: Calls) -> Iterator[Example | Document]:
    tree = python_tree(text)
    shared: dict[str, ast.expr] = {}
    for statement in tree.body if tree else ():
        for part in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
            test = _Test(calls, name.rpartition("/")[0], shared)
            try:
                test.visit(part)
            except RecursionError:
                continue
            shared = shared if isinstance(part, ast.FunctionDef) else test.values
            yield from test.found()


class _Test(ast.NodeVisitor):
    """One function. Its lines get the files that it writes."""

    def __init__(self, calls: Calls, folder: str, values: dict[str, ast.expr]) -> None:
        self.values = dict(values)  # By variable.
        self._calls, self._folder = calls, folder
        self._examples: list[Example] = []
        self._texts: dict[bytes, None] = {}
        self._files: dict[str, bytes] = {}

    def found(self) -> Iterator[Example | Document]:
        for example in self._examples:
            yield example._replace(given=example.given.replace(files=carried(self._files)))
        for name, data in self._files.items():
            self._texts.pop(data, None)
            yield Document.named(name, data, Source.CONSTANT)
        for data in self._texts:
            yield Document(data, format_of_snippet(data), int(Source.CONSTANT))

    def visit_Expr(self, node: ast.Expr) -> None:
        if not isinstance(node.value, ast.Constant):  # A docstring is no document.
            self.visit(node.value)

    def visit_Name(self, node: ast.Name) -> None:
        """Most nodes are names, and there is nothing in them."""

    def visit_JoinedStr(self, node: ast.JoinedStr) -> None:
        self._note(node)

    def visit_Constant(self, node: ast.Constant) -> None:
        self._note(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        self._bind(node.targets[0], node.value)

    def visit_withitem(self, node: ast.withitem) -> None:
        self.visit(opened := node.context_expr)
        if isinstance(opened, ast.Call) and _name_of(opened) == "open" and opened.args:
            self._bind(node.optional_vars, opened.args[0])

    def visit_Dict(self, node: ast.Dict) -> None:
        for key, value in zip(node.keys, node.values, strict=True):
            self._note_file(key, value)
        self.generic_visit(node)

    def visit_List(self, node: ast.List | ast.Tuple) -> None:
        self._note_line(node.elts)
        self.generic_visit(node)

    visit_Tuple = visit_List

    def visit_Call(self, node: ast.Call) -> None:
        name = _name_of(node)
        if name in _WRITERS and isinstance(node.func, ast.Attribute) and len(node.args) == 1:
            self._note_file(node.func.value, node.args[0])
        elif _RUNNER.search(name):
            self._note_call(node)
        elif len(node.args) == 2 and re.search("write|create|make|file", name):
            self._note_file(*node.args)
        self.generic_visit(node)

    def _bind(self, target: ast.expr | None, value: ast.expr) -> None:
        if isinstance(target, ast.Name):
            is_list = isinstance(value, ast.List | ast.Tuple)
            text = None if is_list else self._text(value)
            self.values[target.id] = value if is_list else ast.Constant(text)

    def _note(self, node: ast.expr) -> None:
        value = node.value if isinstance(node, ast.Constant) else self._text(node)
        if isinstance(value, str | bytes) and len(value) >= _SHORTEST_LINES:
            data = value if isinstance(value, bytes) else _contents(value)
            if b"\n" in data or len(data) >= _SHORTEST_LINE:
                self._texts[data] = None
            elif isinstance(value, str):
                self._examples += self._calls.in_line(value, self._folder) if " -" in value else ()

    def _note_file(self, path: ast.expr | None, contents: ast.expr) -> None:
        name = self._text(path) or ""
        text = self._text(contents) if _FILE_NAME.fullmatch(name) and is_inside(name) else None
        if text is not None:
            self._files[name] = _contents(text)

    def _note_call(self, call: ast.Call) -> None:
        """Its words are a list, one text or the arguments themselves."""
        named = {it.arg: it.value for it in call.keywords}
        stdin = self._text(named.get("input") or named.get("stdin"))
        given = [*call.args, *(named[it] for it in ("args", "argv") if it in named)]
        given = [self.values.get(it.id, it) if isinstance(it, ast.Name) else it for it in given]
        lists = [it.elts for it in given if isinstance(it, ast.List | ast.Tuple)]
        words = lists[0] if lists else given
        texts = [text for text in map(self._text, given) if text]
        line = texts[0] if len(texts) == 1 and not lists else ""
        if " " in line and "\n" not in line:
            try:
                words = [ast.Constant(word) for word in shlex.split(line)]
            except ValueError:
                return
        elif not lists and given and self._text(given[0]) is None:
            words = given[1:]  # The first is the program, or a fixture.
        self._note_line(words, stdin, self._variables(named.get("env")), is_called=True)

    def _note_line(
        self,
        items: list[ast.expr],
        stdin: str | None = None,
        env: dict[str, str] | None = None,
        is_called: bool = False,
    ) -> None:
        texts = [self._text(it) for it in items[:_MOST_WORDS] if not isinstance(it, ast.Starred)]
        if not any(texts) and (stdin is None or texts):
            return
        if any(it and ("\0" in it or "\n" in it) for it in texts):
            return
        words = [COMPUTED if it is None else it for it in texts]
        argv = self._calls.arguments(words[1:] if texts[:1] == [None] else words)
        if is_called or any(map(_FLAG.fullmatch, words)):
            data = None if stdin is None else _contents(stdin)
            given = Input(words if argv is None else argv, {}, data, env or {})
            self._examples.append(Example(given, self._folder, is_guess=argv is None))

    def _variables(self, node: ast.expr | None) -> dict[str, str]:
        pairs = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
        texts = {self._text(key) or "": self._text(value) or "" for key, value in pairs}
        return {key: it for key, it in texts.items() if key.isidentifier() and "\0" not in it}

    def _text(self, node: ast.expr | None) -> str | None:
        """Its value if that is plain to see. Of a path, it is the part below the first folder."""
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id=name) if isinstance(value := self.values.get(name), ast.Constant):
                return self._text(value)
            case ast.JoinedStr(values=parts):
                inner = (it.value if isinstance(it, ast.FormattedValue) else it for it in parts)
                return "".join(self._text(it) or "a" for it in inner)
            case ast.BinOp(op=ast.Div(), left=left, right=right):
                return self._path([left, right])
            case ast.Call(func=function, args=args) if _name_of(node) in _WRAPPERS:
                inner_text = self._text(args[0]) if args and _name_of(node) != "encode" else None
                owner = function.value if isinstance(function, ast.Attribute) else None
                return self._text(owner) or inner_text
            case ast.Call(args=[*_, ast.Constant()] as args) if "join" in _name_of(node):
                return self._path(args)
        return None

    def _path(self, parts: list[ast.expr]) -> str | None:
        texts = [self._text(part) for part in parts]
        return texts[-1] and "/".join(filter(None, texts))


def _name_of(call: ast.Call) -> str:
    function = call.func
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _contents(text: str) -> bytes:
    is_indented = text.startswith(("\n ", " ")) and "\n" in text
    return (textwrap.dedent(text).lstrip("\n") if is_indented else text).encode(errors="replace")
