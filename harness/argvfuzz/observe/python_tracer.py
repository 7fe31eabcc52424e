"""Fills a `Trace` from a Python program's frames.

Each statement that handles the marker shows, in its literals and variables, what the program would
rather have been given.
"""

import configparser
import contextlib
import enum
import functools
import itertools
import keyword
import linecache
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePath
from types import (
    BuiltinFunctionType,
    CodeType,
    FrameType,
    FunctionType,
    MappingProxyType,
    ModuleType,
)
from typing import Any, NamedTuple, cast

from argvfuzz.inputs.matching import matching
from argvfuzz.observe.python_peeking import SEQUENCES, UNKNOWN, attribute, attributes
from argvfuzz.observe.sources import is_parser, is_program
from argvfuzz.observe.trace import MOST_WORDS, NUMBER_MARKER, WORD_MARKER, Sighting, Trace

# The functions that are given a command line.
_PARSING = re.compile(
    r"parse_(known_)?(intermixed_)?args|make_context|(gnu_)?getopt|docopt|_Fire|_run"
)
_LITERAL = re.compile(r"""[rbuf]{0,2}(?:"([^"\\\n]*)"|'([^'\\\n]*)')|#.*""")
_CHAIN = re.compile(r"(?<![\w.])[A-Za-z_][\w.]*")
_LOOKUP = re.compile(r"[=!]=|[<>]| in |\w\[|\.(get|pop|index|\w+with)\(|attr\(|^\s*(match|case) ")
_FRUITLESS_CALLS = 3
_FRUITLESS_VISITS = 4
_MOST_CALLS = _MOST_VISITS = 2000
_MOST_HELD = 20
_PLAIN = frozenset((type(None), str, int, dict, *SEQUENCES))
# No value of these types holds the marker.
_INERT = frozenset((type(None), bool, type, FunctionType, BuiltinFunctionType, ModuleType))
_MAPPINGS = (dict, MappingProxyType)
_WATCHED_FILES = frozenset((configparser.__file__, re.__file__))
# These compare a word with their format's syntax, which says nothing of the program.
_LOADERS = re.compile(r"/(yaml|ruamel|toml|tomli|tomlkit|simplejson)/")


class Statement(NamedTuple):
    text: str
    literals: tuple[str, ...]
    numbers: tuple[str, ...]
    chains: tuple[tuple[str, ...], ...]  # Such as ("args", "format").


class _Function:
    """What is watched of one function."""

    def __init__(self, file: str) -> None:
        self.is_parsing = self.is_library = False
        self.examine: Callable[[Statement, FrameType], bool] | None = None
        self.calls = 0  # Since it last handled the marker.
        self._file = file
        self._visits: dict[int, int] = {}  # Of each line.
        self._fruitful: set[int] = set()  # The lines that have handled the marker.

    def on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line" and self.examine:
            line = frame.f_lineno
            self._visits[line] = visits = self._visits.get(line, 0) + 1
            if visits > _MOST_VISITS:
                frame.f_trace_lines = False
            elif (
                visits <= _FRUITLESS_VISITS
                or line in self._fruitful
                or self.calls > _FRUITLESS_CALLS
            ):
                try:
                    statement = _statement(self._file, line)
                    if statement.chains and self.examine(statement, frame):
                        self.calls = 0
                        self._fruitful.add(line)
                except Exception:  # A proxy may raise at the merest look.
                    pass
        return self.on_line


_IGNORED = _Function("")


class PythonTracer:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._marker = trace.marker
        self._functions: dict[tuple[str, int, str], _Function] = {}

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        """`id` and a frame's `f_code` raise audit events, so they are used sparingly."""
        code = frame.f_code
        key = code.co_filename, code.co_firstlineno, code.co_name
        if (function := self._functions.get(key)) is None:
            function = self._functions[key] = self._meet(code)
        if function is _IGNORED:
            return None
        if function.is_parsing:
            self._sight(frame)
        if function.is_library:
            with contextlib.suppress(Exception):
                self._examine_library_call(frame.f_locals)
        if function.examine is None:
            return None
        function.calls += 1
        if function.calls <= _FRUITLESS_CALLS:
            return function.on_line
        for value in frame.f_locals.values() if function.calls < _MOST_CALLS else ():
            if (type(value) is str or type(value) is dict) and self._marker in value:
                return function.on_line
        return None

    def _meet(self, code: CodeType) -> "_Function":
        file, has_marker = code.co_filename, self._marker is not None
        function = _Function(file)
        function.is_parsing = _is_parsing(code.co_name, file)
        function.is_library = has_marker and file in _WATCHED_FILES
        if is_traced(file):
            self._trace.codes.append(code)
            if has_marker and code.co_name != "<module>":
                function.examine = self._examine
        return (
            function if function.is_parsing or function.is_library or function.examine else _IGNORED
        )

    def _examine_library_call(self, names: Mapping[str, Any]) -> None:
        if "pattern" in names and self._is_marked(names.get("string")):
            self._note_pattern(names["pattern"])
        section = names.get("section", names.get("key"))
        if isinstance(section, str) and isinstance(names.get("self"), configparser.RawConfigParser):
            sections = names["self"]._sections
            if any(self._marker in each for each in sections.values()):
                self._trace.keyed = True
                option = [names["option"]] if isinstance(names.get("option"), str) else []
                self._trace.sections.setdefault(section, {}).update(dict.fromkeys(option))

    def _note_pattern(self, pattern: str | re.Pattern[str]) -> None:
        known = (pattern,) if isinstance(pattern, str) else (pattern.pattern, pattern.flags)
        if isinstance(known[0], str) and len(self._trace.matches) < MOST_WORDS:
            self._trace.matches |= dict.fromkeys(
                it for it in matching(*known) if WORD_MARKER not in it
            )

    def _sight(self, frame: FrameType) -> None:
        names = dict(frame.f_locals)
        given = next((names[n] for n in ("args", "argv") if n in names), None)
        words = [str(word) for word in given] if isinstance(given, list | tuple) else None
        self._trace.sightings.append(Sighting(frame.f_code.co_name, names, words))

    def _examine(self, statement: Statement, frame: FrameType) -> bool:
        """Says whether the statement handles the marker."""
        local, module = frame.f_locals, frame.f_globals
        values = [_resolve(chain, local, module) for chain in statement.chains]
        marked = [v for v in values if type(v) not in _INERT and self._holds(v, statement)]
        if not marked:
            return False
        self._trace.statements[statement.text] = None
        keyed = any(self._keyed_table(value) is not None for value in marked)
        self._trace.keyed |= keyed
        others = [value for value in values if not any(value is each for each in marked)]
        for value in others:
            if isinstance(value, re.Pattern):
                self._note_pattern(value)
        if keyed or _LOOKUP.search(statement.text):
            self._trace.add_words(
                statement.numbers if self._marker == NUMBER_MARKER else statement.literals
            )
        else:
            others = [value for value in others if isinstance(value, enum.EnumMeta)]
        for value in others:
            self._trace.add_words(_offered(value, statement))
        return True

    def _keyed_table(self, value: object) -> object:
        """The dictionary in which the marker is a key: the value, or one that it wraps."""
        if type(value) in _PLAIN or isinstance(value, dict):
            return (
                value
                if isinstance(value, dict) and dict.__contains__(value, self._marker)
                else None
            )
        own = attributes(value)
        wrapped = own.values() if Mapping in type(value).__mro__ else ()
        return next((it for it in (own, *wrapped) if type(it) is dict and self._marker in it), None)

    def _holds(self, value: object, statement: Statement) -> bool:
        if isinstance(value, dict):
            named = (dict.get(value, literal) for literal in statement.literals)
            return dict.__contains__(value, self._marker) or any(map(self._is_marked, named))
        if type(value) in SEQUENCES or value is sys.argv:
            items = cast(Iterable[object], value)
            return any(map(self._is_marked, itertools.islice(items, _MOST_HELD)))
        return self._is_marked(value) or self._keyed_table(value) is not None

    def _is_marked(self, value: object) -> bool:
        if self._marker == NUMBER_MARKER:
            return type(value) in (int, float, str) and value in (int(NUMBER_MARKER), NUMBER_MARKER)
        text = str(value) if isinstance(value, PurePath) else value
        return isinstance(text, str) and len(text) < 200 and WORD_MARKER in text.lower()


@functools.cache
def _is_parsing(function: str, filename: str) -> bool:
    is_cleos = filename.endswith("cleo/application.py")
    return bool(_PARSING.fullmatch(function)) and (function != "_run" or is_cleos)


@functools.cache
def is_traced(filename: str) -> bool:
    return is_program(filename) and not is_parser(filename) and not _LOADERS.search(filename)


@functools.cache
def _statement(filename: str, number: int) -> Statement:
    lines = linecache.getlines(filename)[number - 1 : number + 40]
    text = ""
    for line in lines:
        text += line
        if sum(map(text.count, "([{")) <= sum(map(text.count, ")]}")):
            break
    if text.lstrip().startswith("match "):
        text += "".join(line for line in lines if line.lstrip().startswith("case "))
    literals = tuple(a or b for a, b in _LITERAL.findall(text) if a or b)
    bare = _LITERAL.sub("", text)
    numbers = [int(digits) for digits in re.findall(r"(?<![\w.])-?\d{1,12}\b", bare)]
    near = tuple(str(number + step) for number in numbers for step in (0, 1, -1))
    # A formatted string has variables inside it.
    names = _CHAIN.findall(" ".join([bare, *re.findall(r"\{([\w.]+)", text)]))
    chains = tuple(tuple(n.split(".")) for n in dict.fromkeys(names) if not keyword.iskeyword(n))
    return Statement(text, literals, near, chains)


def _resolve(chain: tuple[str, ...], local: Mapping[str, Any], module: Mapping[str, Any]) -> object:
    """The value of the longest part of a dotted name that can be had without running any code."""
    value = local[chain[0]] if chain[0] in local else module.get(chain[0])
    for name in chain[1:]:
        if type(value) in _PLAIN:
            break
        found = attribute(value, name)
        if found is UNKNOWN or found is None or hasattr(type(found), "__get__"):
            break
        value = found
    return value


def _offered(value: Any, statement: Statement) -> Iterable[object]:
    """The words that a look-up in this value would find."""
    if isinstance(value, enum.EnumMeta):
        members: Mapping[str, Any] = value.__members__
        return [*members, *(member.value for member in members.values())]
    if isinstance(value, _MAPPINGS):
        return list(itertools.islice(value, MOST_WORDS))
    if isinstance(value, set | frozenset):
        return sorted(item for item in value if isinstance(item, str))
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, str | int) or value is None:
        return (value,)
    if "attr(" not in statement.text:
        return ()
    prefixes = [re.split("[%{]", literal)[0] for literal in statement.literals] or [""]
    names = [*attributes(value), *attributes(type(value))]
    found = [name[len(p) :] for name in names for p in prefixes if name.startswith(p)]
    return [name for name in found if not name.startswith("_")]
