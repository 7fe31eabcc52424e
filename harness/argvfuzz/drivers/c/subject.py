"""A C function as the subject of a driver."""

import difflib
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from argvfuzz.drivers import confined
from argvfuzz.drivers.c import header, template
from argvfuzz.drivers.c.api import Type
from argvfuzz.drivers.c.lifecycle import Lifecycle
from argvfuzz.drivers.c.toolchain import Toolchain
from argvfuzz.drivers.c.validator import CValidator
from argvfuzz.drivers.subject import Drafts, DriverLanguage
from argvfuzz.drivers.verdict import Verdict
from argvfuzz.errors import UserError
from argvfuzz.inputs.quoting import shell_line

_LONGEST_DEFINITION, _LONGEST_COMMENT = 2500, 6000


class CSubject:
    language = DriverLanguage(
        "C",
        ".c",
        "//",
        (".c", ".h", ".cc", ".cpp", ".cxx"),
        "LLVMFuzzerTestOneInput",
        "A driver defines int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size), and no "
        "main. It is built as C by clang with libFuzzer and AddressSanitizer. It passes the input "
        "to the function, frees all that it allocates, never exits, and returns 0.",
    )

    def __init__(self, name: str, toolchain: Toolchain, scratch: Path) -> None:
        self.name = self.called = name
        self._toolchain, self._scratch = toolchain, scratch
        self._api = header.read(toolchain, scratch)
        if name not in self._api.functions:
            known = {each.lower(): each for each in self._api.functions}
            near = [f'"{known[each]}"' for each in difflib.get_close_matches(name.lower(), known)]
            hint = f" Did you mean {' or '.join(near)}?" if near else ""
            headers = ", ".join(each[1:-1] for each in toolchain.headers)
            raise UserError(f'{headers} declares no function "{name}".{hint}')
        self._function = self._api.functions[name]

    def declaration(self) -> str:
        api, function = self._api, self._function
        types = [function.result, *(each.type for each in function.parameters)]
        names = dict.fromkeys(name for each in types for name in self._names(each, depth=1))
        texts = list(dict.fromkeys(api.definitions[n] for n in names if n in api.definitions))
        texts = [text for text in texts if not any(text[:-1] in t and text != t for t in texts)]
        related = Lifecycle(api, function).related()
        return "\n".join(
            [
                *(f"#include {name}" for name in api.includes),
                *(text[:_LONGEST_DEFINITION] for text in texts),
                str(function),
                *(["// Its objects are made and released by:"] if related else []),
                *map(str, related),
            ]
        )

    def _names(self, type_: Type, depth: int) -> Iterator[str]:
        """The types that a type needs, before the type itself."""
        parts = [each.type for each in type_.parameters] + [type_.target] * bool(type_.target)
        for part in filter(None, parts):
            yield from self._names(part, depth)
        for member in self._api.records.get(type_.key, ())[:12] if depth else ():
            yield from self._names(member.type, depth - 1)
        yield from (type_.key, *reversed(type_.aliases))

    def documentation(self) -> str:
        return self._function.comment[:_LONGEST_COMMENT]

    def declarations(self, names: Iterable[str]) -> dict[str, str]:
        """An invented name is answered with the real one that is nearest."""
        functions = self._api.functions
        found = []
        for name in names:
            if name in functions:
                found.append(name)
            elif name not in self._api.names and len(name) > 5:
                found += difflib.get_close_matches(name, functions, n=1, cutoff=0.75)
        return {name: str(functions[name]) for name in found}

    def drafts(self, documents: str) -> Drafts:
        return template.drafts(self._api, self._function, documents)

    def commands(self, driver: Path, in_sandbox: bool = False) -> tuple[str | None, str]:
        program = os.path.join(".", driver.with_suffix(""))
        run = confined.line(driver, [program], {}) if in_sandbox else shell_line([program])
        return shell_line(self._toolchain.command(driver)), run

    def prepare(self) -> None:
        _ = self._validator

    def validate(self, source: str, seconds: float) -> Verdict:
        return self._validator.validate(source, seconds)

    @cached_property
    def _validator(self) -> CValidator:
        return CValidator(self._api, self._function, self._toolchain, self._scratch)
