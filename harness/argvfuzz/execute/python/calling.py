"""The ways in which a program's entry point may want its arguments."""

import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, SupportsIndex

from argvfuzz.errors import UserError

_ARGV_NAME = re.compile(r"argv|args$|arguments|arg_?list|cmd_?line|command_?line|^words$|^params$")
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_MARKS: dict[int, str] = {
    inspect.Parameter.VAR_POSITIONAL: "*",
    inspect.Parameter.POSITIONAL_ONLY: "",
}
# Other parameters that entry points require, by their names.
_SUPPLIES: dict[str, tuple[str, Callable[[], object]]] = {
    r"^prog|name$": ("sys.argv[0]", lambda: sys.argv[0]),
    r"^(std)?in(put|file)?$": ("sys.stdin", lambda: sys.stdin),
    r"^(std)?out(put|file)?$|^stream$": ("sys.stdout", lambda: sys.stdout),
    r"^(std)?err(or)?$": ("sys.stderr", lambda: sys.stderr),
    r"^env": ("os.environ", lambda: os.environ),
}


class WatchedArgv(list[str]):
    """A `sys.argv` that knows whether more than the program's name was read."""

    read = False
    glanced = False  # It was counted or compared.

    def __len__(self) -> int:
        self.glanced = True
        return super().__len__()

    def __eq__(self, other: object) -> bool:
        self.glanced = True
        return super().__eq__(other)

    def count(self, word: str) -> int:
        self.glanced = True
        return super().count(word)

    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        self.read |= index != 0
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[str]:
        self.read = True
        return super().__iter__()

    def __contains__(self, word: object) -> bool:
        self.read = True
        return super().__contains__(word)

    def pop(self, index: SupportsIndex = -1) -> str:
        self.read = True
        return super().pop(index)

    def copy(self) -> list[str]:
        return list(self)

    def has_upset(self, error: BaseException) -> bool:
        """Whether the error may come from code that wants a list itself, as YAML's dumper does."""
        held = list(error.args)
        for frame, _ in list(traceback.walk_tb(error.__traceback__))[-1:]:
            held += frame.f_locals.values() if frame.f_code.co_flags & inspect.CO_OPTIMIZED else ()
        texts = [it for it in error.args if type(it) is str]
        named = any(type(self).__name__ in it or "unmarshallable" in it for it in texts)
        return named or any(it is self for it in held)


@dataclass(frozen=True)
class Convention:
    """Besides any argument, the words are always in `sys.argv`."""

    parameter: str | None = None  # The one that takes the words.
    named: bool = False  # The program's name comes before them.


def conventions(entry: object, name: str, program: str) -> list[Convention]:
    """The conventions that suit the entry point's signature, likeliest first."""
    if _is_parser(entry) or _is_command(entry):
        return [Convention()]
    if not callable(entry):
        kind = type(entry).__name__
        raise UserError(f"{name} is not a function, command or parser, but of type {kind}.")
    parameters = _parameters(entry)
    unknown = [p for p in parameters if _is_required(p) and _supply(p.name) is None]
    likely = [p for p in parameters if _ARGV_NAME.search(p.name) or "[str]" in str(p.annotation)]
    likely = [p for p in likely if "Optional[str]" not in str(p.annotation)]
    if len(unknown) > 1:
        needs = ", ".join(parameter.name for parameter in unknown)
        raise UserError(f"{name} can't be called with a command line alone: it needs {needs}.")
    taker = next(iter(unknown or likely), None)
    if taker is None or taker.kind is taker.VAR_KEYWORD:
        return [Convention()]
    if isinstance(taker.default, list | tuple) and list(taker.default) in ([], [program]):
        return [Convention(taker.name, named=len(taker.default) == 1)]
    named = _is_named_in_source(entry)
    ways = [Convention(taker.name, each) for each in (False, True) if named in (each, None)]
    return ways if unknown else [Convention(), *ways]


def call(entry: Any, convention: Convention, program: str, argv: list[str]) -> object:
    """Call the entry point, unless it is a parser or an application. `follow_up` comes next."""
    if _is_parser(entry) or _is_command(entry):
        return entry
    words = [program, *argv] if convention.named else argv.copy()
    positional: list[object] = []
    keywords: dict[str, object] = {}
    for parameter, supply in _passed(entry, convention):
        value = words if supply is None else supply[1]()
        if parameter.kind is parameter.VAR_POSITIONAL:
            positional += words
        elif parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(value)
        else:
            keywords[parameter.name] = value
    return entry(*positional, **keywords)


def call_source(entry: Any, name: str, convention: Convention) -> str:
    """What `call` does, as an expression."""
    if _is_parser(entry) or _is_command(entry):
        return name
    words = "sys.argv" if convention.named else "sys.argv[1:]"
    arguments = []
    for parameter, supply in _passed(entry, convention):
        mark = _MARKS.get(parameter.kind, f"{parameter.name}=")
        arguments.append(mark + (words if supply is None else supply[0]))
    return f"{name}({', '.join(arguments)})"


def follow_up(result: Any, program: str) -> tuple[str, Callable[[], object]]:
    """Runs the parser, application or coroutine that a call has made; as source, and as a call."""
    if inspect.iscoroutine(result):
        import asyncio

        return "asyncio.run({})", lambda: asyncio.run(result)
    if _is_command(result):
        return "{}()", lambda: result(sys.argv[1:], prog_name=program)
    if _is_parser(result):
        return "{}.parse_args()", lambda: result.parse_args(sys.argv[1:])
    return "{}", lambda: result


def _passed(
    function: Any, convention: Convention
) -> Iterator[tuple[inspect.Parameter, tuple[str, Callable[[], object]] | None]]:
    """The parameters that get something: their supply, or else the words."""
    for parameter in _parameters(function):
        supply = _supply(parameter.name) if _is_required(parameter) else None
        if parameter.name == convention.parameter or supply is not None:
            yield parameter, supply


def _parameters(function: Any) -> list[inspect.Parameter]:
    """Those of the outermost wrapper, unless it only passes its arguments on."""
    try:
        outer = list(inspect.signature(function, follow_wrapped=False).parameters.values())
        if outer and all(parameter.kind in _VARIADIC for parameter in outer):
            inner = list(inspect.signature(function).parameters.values())
            # A decorator may fill in the parameters that it hides.
            if all(_ARGV_NAME.search(p.name) for p in inner if _is_required(p)):
                return inner
    except (TypeError, ValueError):
        return []
    return outer


def _is_required(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind not in _VARIADIC


def _supply(name: str) -> tuple[str, Callable[[], object]] | None:
    return next((supply for key, supply in _SUPPLIES.items() if re.search(key, name)), None)


def _is_named_in_source(function: Any) -> bool | None:
    """What the function's own module passes it, if it passes `sys.argv` in either form."""
    try:
        source = inspect.getsource(sys.modules[function.__module__])
        found = re.search(rf"\b{function.__name__}\((?:\w+=)?sys\.argv(\[1:\])?\)", source)
    except (AttributeError, KeyError, OSError, TypeError):
        return None
    return None if found is None else found[1] is None


def _is_parser(entry: object) -> bool:
    return not callable(entry) and hasattr(entry, "parse_args")


def _is_command(entry: object) -> bool:
    """A command of click or an application of Typer, in whichever copy of those libraries."""
    marks = ("make_context", "registered_commands")
    return not isinstance(entry, type) and any(hasattr(entry, mark) for mark in marks)
