"""Reads parser objects. It goes by their attributes, so that any copy of a library will do."""

import contextlib
import enum
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, Literal, get_args, get_origin

from argvfuzz.mutation.argv.vocabulary import Operand, Option, Takes, Values
from argvfuzz.mutation.values import FILE
from argvfuzz.observe.trace import Sighting
from argvfuzz.syntax.declared import Declared, from_docopt, switch, undeclared_operands
from argvfuzz.syntax.frameworks import read_cleo, read_fire
from argvfuzz.syntax.guessing import guess, interleaved, one_of, unique

_DEEPEST = 5
_ARGPARSE_COUNTS = {None: (1, 1), "?": (0, 1), "*": (0, None), "+": (1, None), "...": (0, None)}


def read(sightings: list[Sighting]) -> Iterator[tuple[list[str] | None, Declared]]:
    """What each parser declares that is not part of an earlier one, after its words."""
    reader = _Reader()
    # Fire has a parser for flags of its own, which are not the program's.
    for sighting in [it for it in sightings if it.function == "_Fire"] or sightings:
        # These are the program's objects, and a subclass may break any expectation.
        with contextlib.suppress(Exception):
            declared = reader.read(sighting)
            if declared is not None:
                yield sighting.words, declared


class _Reader:
    def __init__(self) -> None:
        self._seen: dict[int, object] = {}

    def read(self, sighting: Sighting) -> Declared | None:
        names = sighting.variables
        if sighting.function == "docopt":
            return from_docopt(names.get("doc") or names["docstring"])
        if sighting.function.endswith("getopt"):
            return _getopt(names["shortopts"], names["longopts"])
        if sighting.function == "_Fire":
            return read_fire(names["component"])
        parser = names["self"]
        if id(parser) in self._seen:
            return None
        readers: dict[str, Callable[[Any], Declared]] = {
            "_actions": self._argparse,
            "option_list": self._optparse,
            "make_context": self._click,
            "default_commands": read_cleo,
        }
        return next((read(parser) for key, read in readers.items() if hasattr(parser, key)), None)

    def _argparse(self, parser: Any, depth: int = 0) -> Declared:
        self._seen[id(parser)] = parser
        declared = Declared()
        for action in parser._actions:
            if action.nargs == "A..." and isinstance(action.choices, Mapping):
                firsts = {id(child): name for name, child in [*action.choices.items()][::-1]}
                for name, child in action.choices.items():
                    if firsts[id(child)] == name and depth < _DEEPEST:
                        known = hasattr(child, "_actions")
                        declared.commands[name] = (
                            self._argparse(child, depth + 1) if known else Declared()
                        )
            elif action.option_strings:
                declared.options += _argparse_options(action)
            else:
                least, most = _ARGPARSE_COUNTS.get(action.nargs) or _exactly(action.nargs)
                declared.operands.append(Operand(_argparse_values(action), least, most))
        for prefix in (parser.fromfile_prefix_chars or "")[:1] if not depth else ():
            declared.examples = [[prefix + name] for name in ("sample.txt", *FILE.edge[:5])]
        groups = parser._mutually_exclusive_groups
        declared.exclusive = [
            [f for a in g._group_actions for f in a.option_strings] for g in groups
        ]
        groups = [group for group in groups if group.required]
        needed = {tuple(a.option_strings) for group in groups for a in group._group_actions[:1]}
        declared.options = [
            replace(o, required=o.required or o.flags in needed) for o in declared.options
        ]
        return declared

    def _optparse(self, parser: Any) -> Declared:
        self._seen[id(parser)] = parser
        declared = Declared(operands=undeclared_operands(parser.usage or ""))
        for option in parser._get_all_options():
            flags, said = (*option._long_opts, *option._short_opts), option.help or ""
            if not option.takes_value():
                declared.options.append(switch(flags, said))
                continue
            name = f"{flags[0]} {option.metavar or ''}"
            kind = "" if option.type == "string" else str(option.type)
            default = parser.defaults.get(option.dest)
            values = one_of(option.choices) if option.choices else guess(name, said, kind, default)
            declared.options.append(Option(flags, Takes.VALUE, values, option.nargs or 1))
        return declared

    def _click(self, command: Any, parent: Any = None, depth: int = 0) -> Declared:
        self._seen[id(command)] = command
        context = _click_context(command, parent)
        declared = Declared()
        for parameter in command.get_params(context):
            if parameter.param_type_name != "argument":
                declared.options += _click_options(parameter)
                continue
            most = None if parameter.nargs < 0 else parameter.nargs
            least = (most or 1) if parameter.required else 0
            declared.operands.append(Operand(_click_values(parameter), least, most))
        if hasattr(command, "list_commands") and depth < _DEEPEST:
            for name in command.list_commands(context):
                declared.commands[name] = Declared()
                with contextlib.suppress(Exception):  # Running the command reports what is wrong.
                    child = command.get_command(context, name)
                    declared.commands[name] = self._click(child, context, depth + 1)
        return declared


def _exactly(count: object) -> tuple[int, int | None]:
    return (count, count) if isinstance(count, int) else (1, None)


def _argparse_options(action: Any) -> list[Option]:
    flags = tuple(action.option_strings)
    if action.nargs == 0:
        # One action may tell its flags apart, as `--color` and `--no-color`.
        negations = [flag for flag in flags[1:] if flag.startswith("--no-")]
        plain = switch(tuple(f for f in flags if f not in negations), str(action.help or ""))
        return [replace(plain, required=action.required), *(Option((f,)) for f in negations)]
    least, most = _ARGPARSE_COUNTS.get(action.nargs) or _exactly(action.nargs)
    takes = Takes.MANY if most is None else Takes.VALUE if least else Takes.MAYBE_NEXT
    return [Option(flags, takes, _argparse_values(action), most or 1, required=action.required)]


def _argparse_values(action: Any) -> Values:
    kind = action.type
    with contextlib.suppress(TypeError):  # Choices need only support `in`.
        if action.choices:
            return one_of(map(_spelling, action.choices))
    if isinstance(kind, enum.EnumMeta):
        return one_of(map(_spelling, kind))
    name = f"{action.dest} {' '.join(action.option_strings)} {action.metavar or ''}"
    type_name = "" if kind in (None, str) else getattr(kind, "__name__", type(kind).__name__)
    return guess(name, str(action.help or ""), type_name, action.default)


def _spelling(choice: object) -> object:
    return choice.value if isinstance(choice, enum.Enum) else choice


def _click_context(command: Any, parent: Any) -> Any:
    core = next(c for c in reversed(type(command).__mro__) if "make_context" in vars(c))
    make = getattr(command, "context_class", None) or sys.modules[core.__module__].Context
    return make(command, parent=parent, info_name=command.name, **command.context_settings)


def _click_options(option: Any) -> list[Option]:
    flags = tuple(option.opts)
    if getattr(option, "is_flag", False) or getattr(option, "count", False):
        negation = [Option(tuple(option.secondary_opts))] if option.secondary_opts else []
        return [switch(flags, option.help or ""), *negation]
    takes = Takes.MAYBE_NEXT if getattr(option, "_flag_needs_value", False) else Takes.VALUE
    needed = bool(option.required or getattr(option, "prompt", None))
    return [Option(flags, takes, _click_values(option), max(1, option.nargs), required=needed)]


def _click_values(parameter: Any) -> Values:
    if hasattr(parameter, "type_descriptor"):
        kinds = list(_typer_types(parameter, parameter.type_descriptor.annotation))
    else:
        kinds = getattr(parameter.type, "types", None) or [parameter.type]
    parts = [_click_type(parameter, kind) for kind in kinds]
    if len(parts) == 1:
        return parts[0]
    # The values of a tuple share one list, so the strictest type's words go first.
    parts.sort(key=lambda values: len(values.edge))
    return Values(unique(*(p.usual for p in parts)), interleaved(*(p.edge for p in parts)))


def _typer_types(parameter: Any, annotation: Any) -> Iterator[SimpleNamespace]:
    """Recent Typer keeps a parameter's annotation, where click has a type object."""
    inner = [it for it in get_args(annotation) if it not in (type(None), ...)]
    if get_origin(annotation) is Literal:
        yield SimpleNamespace(choices=[*map(_spelling, inner)])
    elif isinstance(annotation, enum.EnumMeta):
        yield SimpleNamespace(choices=[*map(_spelling, annotation)])
    elif inner:
        for each in inner:
            yield from _typer_types(parameter, each)
    else:
        name = getattr(annotation, "__name__", "")
        yield SimpleNamespace(name=name, min=parameter.min, max=parameter.max)


def _click_type(parameter: Any, kind: Any) -> Values:
    if getattr(kind, "choices", None):
        return one_of(getattr(choice, "name", choice) for choice in kind.choices)
    name = f"{parameter.name} {parameter.metavar or ''}"
    type_name = re.sub("^text$|^str(ing)?$| ?range", "", str(getattr(kind, "name", "")))
    values = guess(name, getattr(parameter, "help", "") or "", type_name, parameter.default)
    bounds = [bound for side in ("min", "max") if (bound := getattr(kind, side, None)) is not None]
    if not bounds:
        return values
    inside = [word for word in values.usual if _is_within(word, kind)]
    near = [str(bound + step) for bound in bounds for step in (-1, 1)]
    return Values(unique(inside, map(str, bounds)), unique(map(str, bounds), near, values.edge))


def _is_within(word: str, kind: Any) -> bool:
    low, high = kind.min, kind.max
    return (
        word.isdigit() and (low is None or low <= int(word)) and (high is None or int(word) <= high)
    )


def _getopt(letters: str, names: str | list[str]) -> Declared:
    specs = [(f"-{letter}", colon) for letter, colon in re.findall(r"([^:+-])(:*)", letters)]
    for name in [names] if isinstance(names, str) else names:
        flag, equals, _ = name.partition("=")
        specs.append((f"--{flag}", equals))
    options = [
        Option((flag,), Takes.VALUE, guess(flag)) if valued else switch((flag,))
        for flag, valued in specs
    ]
    return Declared(options, undeclared_operands())
