"""Macros that stand for a function or an integer, as the real preprocessor expands them."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from argvfuzz.drivers import confined
from argvfuzz.drivers.c.api import Api, Constant, Function
from argvfuzz.drivers.c.toolchain import Toolchain

_NUMBER = r"(-?(?:0[xX][\da-fA-F]+|\d+))[uUlL]*"
_INTEGER = re.compile(rf"{_NUMBER}(?:<<(\d\d?)[uUlL]*)?")


@dataclass(frozen=True)
class Macro:
    name: str
    parameters: tuple[str, ...] | None
    body: str
    file: str
    line: int

    @classmethod
    def of(cls, text: str, file: str, line: int) -> "Macro":
        parts = re.match(r"([\w$]*)(\([^)]*\))?(.*)", text, re.DOTALL)
        assert parts is not None
        parameters = tuple(re.findall(r"\w+|\.\.\.", parts[2])) if parts[2] else None
        return cls(parts[1], parameters, parts[3], file, line)

    @property
    def use(self) -> str:
        if self.parameters is None:
            return self.name
        return f"{self.name}({', '.join(f'argument_{n}' for n in range(len(self.parameters)))})"


def add(api: Api, macros: list[Macro], toolchain: Toolchain, scratch: Path) -> None:
    usable = [
        macro
        for macro in macros
        if macro.body.strip() and macro.body.count("(") == macro.body.count(")")
    ]
    lines = [f"#include {name}" for name in api.includes]
    lines += [f"@{number}@ {macro.use} @" for number, macro in enumerate(usable)]
    (scratch / "macros.c").write_text("\n".join(lines), encoding="utf-8")
    command = [toolchain.clang, "-E", "-P", "-w", *toolchain.preprocessor, "macros.c"]
    _, output = confined.run(command, scratch)
    for number, expansion in re.findall(r"^@(\d+)@ (.*) @$", output, re.MULTILINE):
        macro = usable[int(number)]
        if function := _function(api, macro, expansion.strip()):
            api.functions[macro.name] = function
        elif macro.parameters is None and (value := _integer(expansion)) is not None:
            api.constants.append(Constant(macro.name, value, macro.file, macro.line))


def _integer(expansion: str) -> int | None:
    uncast = re.sub(r"\(\s*[A-Za-z_][\w ]*\)(?=\s*[-(\d])", "", expansion)
    number = _INTEGER.fullmatch(re.sub(r"[()\s]", "", uncast))
    if number is None:
        return None
    octal = re.fullmatch(r"-?0[0-7]+", number[1])
    base = 8 if octal else 16 if "x" in number[1].lower() else 10
    return int(number[1], base) << int(number[2] or 0)


def _function(api: Api, macro: Macro, expansion: str) -> Function | None:
    """The macro's own signature, if all it does is to name or call one function."""
    call = re.fullmatch(r"[(\s]*(\w+)\s*(?:\((.*))?", expansion)
    real = api.functions.get(call[1]) if call else None
    if not call or not real or real.name == macro.name:
        return None
    alias = replace(real, name=macro.name, expands_to=real.expands_to or real.name)
    if macro.parameters is None:
        return None if call[2] else alias
    # A parameter that is passed on as it is, or only cast, has the type of the one that gets it.
    passed = [re.sub(r"\([\w\s]+\*+\s*\)|[()\s]", "", each) for each in _arguments(call[2] or "")]
    types = dict(zip(passed, real.parameters, strict=False))
    parameters = [types.get(f"argument_{n}") for n in range(len(macro.parameters))]
    if None in parameters:
        return None
    return replace(alias, parameters=tuple(filter(None, parameters)), variadic=False)


def _arguments(text: str) -> list[str]:
    arguments, depth = [""], 0
    for char in text:
        depth += {"(": 1, ")": -1}.get(char, 0)
        if depth < 0:
            break
        if char == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += char
    return arguments
