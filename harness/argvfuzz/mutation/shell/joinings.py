"""Ways to get a line run: behind a wrapper, beside a harmless line, or inside one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from argvfuzz.mutation.shell.spellings import ansi_c_quoted, double_quoted, single_quoted
from argvfuzz.tables import load_table

PLACE = re.compile(r"""(\$?'LINE'|"LINE"|LINE|HARMLESS)""")

_QUOTING: dict[str, Callable[[str], str]] = {
    "LINE": str,
    "'LINE'": single_quoted,
    '"LINE"': double_quoted,
    "$'LINE'": ansi_c_quoted,
}


class Joining(NamedTuple):
    """In the template, LINE is the line and HARMLESS a simple command. Quoted, LINE is one word."""

    construct: str
    template: str

    def around(self, line: str, harmless: str) -> str:
        parts = PLACE.split(self.template)
        parts[1::2] = [harmless if it == "HARMLESS" else _QUOTING[it](line) for it in parts[1::2]]
        return "".join(parts)


def table(templates: dict[str, list[str]]) -> tuple[Joining, ...]:
    return tuple(Joining(name, each) for name, listed in templates.items() for each in listed)


STRINGS = load_table("mutation/shell/strings.toml")
_LONG_STRINGS = [f"HARMLESS {'a' * length}; LINE" for length in (300, 1100, 4200, 11000)]
_LONG_STRINGS += ["HARMLESS; " * count + "LINE" for count in (3, 12, 65, 260)]

PREFIXES = table(STRINGS["prefixes"])
JOININGS = table(STRINGS["joinings"] | {"a long string": _LONG_STRINGS})
