"""Reads the commands of cleo and Fire programs."""

import contextlib
import inspect
from collections.abc import Mapping
from typing import Any

from argvfuzz.mutation.argv.vocabulary import Operand, Option, Takes
from argvfuzz.syntax.declared import Declared, switch
from argvfuzz.syntax.guessing import guess, one_of

_DEEPEST = 3
_MOST_MEMBERS = 100


def read_cleo(application: Any) -> Declared:
    declared = _cleo_definition(application.definition)
    shared = {option.flags for option in declared.options}
    loader = application._command_loader
    for name in dict.fromkeys([*application._commands, *(loader.names if loader else ())]):
        *groups, last = name.split()
        level = declared
        for word in groups:
            level = level.commands.setdefault(word, Declared())
        own = level.commands.setdefault(last, Declared())
        with contextlib.suppress(Exception):  # Running the command reports what is wrong.
            found = _cleo_definition(application.get(name).definition)
            own.options = [option for option in found.options if option.flags not in shared]
            own.operands = found.operands
    return declared


def _cleo_definition(definition: Any) -> Declared:
    declared = Declared()
    for it in definition.options:
        letters = (it.shortcut or "").split("|")
        flags = (f"--{it.name}", *(f"-{letter}" for letter in letters if len(letter) == 1))
        said = it.description or ""
        takes = Takes.VALUE if it.requires_value() else Takes.MAYBE_NEXT
        values = guess(it.name, said, "", it.default)
        declared.options.append(
            switch(flags, said) if it.is_flag() else Option(flags, takes, values)
        )
    for it in (it for it in definition.arguments if it.name not in ("command", "subcommand")):
        values = guess(it.name, it.description or "", "", it.default)
        declared.operands.append(
            Operand(values, int(it.is_required()), None if it.is_list() else 1)
        )
    return declared


def read_fire(component: Any, depth: int = 0) -> Declared:
    """Fire makes commands of members, and flags of parameters."""
    if inspect.isroutine(component):
        return _fire_parameters(component, positional=True)
    declared = _fire_parameters(component, False) if inspect.isclass(component) else Declared()
    if isinstance(component, Mapping):
        members = dict(component)
    else:
        members = {name: inspect.getattr_static(component, name, None) for name in dir(component)}
    public = [name for name in members if isinstance(name, str) and not name.startswith("_")]
    for name in public if depth < _DEEPEST else ():
        member = members[name]
        member = getattr(member, "__func__", member)
        if _is_command(member, component) and len(declared.commands) < _MOST_MEMBERS:
            declared.commands[name] = read_fire(member, depth + 1)
    return declared


def _is_command(member: Any, owner: Any) -> bool:
    """Not data, and not what a module has only imported."""
    module = getattr(member, "__module__", type(member).__module__)
    home = owner.get("__name__") if isinstance(owner, Mapping) else None
    home = owner.__name__ if inspect.ismodule(owner) else home
    if inspect.ismodule(member) or home not in (None, module):
        return False
    return isinstance(member, Mapping | property) or callable(member) or module != "builtins"


def _fire_parameters(function: Any, positional: bool) -> Declared:
    declared = Declared()
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return declared
    for it in (it for it in parameters if it.name not in ("self", "cls")):
        required = it.default is it.empty
        hint = "" if it.annotation in (it.empty, str) else getattr(it.annotation, "__name__", "")
        values = guess(it.name, "", hint, it.default)
        if isinstance(it.default, bool):  # Without its value, the flag would take the next word.
            values = one_of((not it.default, it.default))
        if it.kind is it.VAR_POSITIONAL:
            declared.operands.append(Operand(values, 0, None))
        elif required and positional and it.kind not in (it.KEYWORD_ONLY, it.VAR_KEYWORD):
            declared.operands.append(Operand(values))
        elif it.kind is not it.VAR_KEYWORD:
            flags = (f"--{it.name}",)
            declared.options.append(Option(flags, Takes.VALUE, values, required=required))
    return declared
