"""The settings in an input's configuration files, each of which can be taken out alone."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from argvfuzz.inputs.input import Input, bytes_of

# As YAML, TOML and INI write one. A key with a dot or a slash is a file or a pattern.
_KEY = re.compile(rb"""([ \t]*)["']?([A-Za-z][\w-]+)["']?[ \t]*[:=]""")
_SECTION = re.compile(rb"\[[\w\[\"']")
_CONFIGURING = re.compile(r"(?i)conf|cfg|settings|rc(_?file)?$|toml$|ini$")
_SUFFIXES = (".toml", ".cfg", ".ini", ".conf", "rc")


class ConfigurationEntry(NamedTuple):
    key: str
    depth: int  # Its indentation.
    rest: bytes  # The file without it, and without what is nested in it.


def configurations(given: Input, values: dict[str, str]) -> dict[str, str]:
    """Each configuration file, with what brings it in: its name, a variable or an option.

    `values` has the option that each word of the line is the value of.
    """
    words = "\0".join(word for argv in (*given.before, given.argv) for word in argv)
    sought = (it for it in given.files if it.startswith((".", "~")) or it.endswith(_SUFFIXES))
    naming = {value: f"${name}" for name, value in given.env.items()} | values
    named = {name: naming[name] for name in given.files if name in naming}
    found = {name: name for name in sought if name not in words}
    return found | {name: by for name, by in named.items() if _CONFIGURING.search(by)}


def inline_settings(values: dict[str, str]) -> dict[str, str]:
    """Each option whose value is a configuration with one setting, and the key of that."""
    keys = {by: _KEY.findall(bytes_of(it)) for it, by in values.items() if _CONFIGURING.search(by)}
    return {by: found[0][1].decode() for by, found in keys.items() if len(found) == 1}


def entries(data: bytes) -> Iterator[ConfigurationEntry]:
    lines = data.splitlines(keepends=True)
    for at, line in enumerate(lines):
        if key := _KEY.match(line):
            depth = len(key[1])
            later = itertools.dropwhile(lambda it: _continues(it, depth), lines[at + 1 :])  # noqa: B023
            yield ConfigurationEntry(key[2].decode(), depth, b"".join([*lines[:at], *later]))


def _continues(line: bytes, depth: int) -> bool:
    key = _KEY.match(line)
    return len(key[1]) > depth if key else not _SECTION.match(line)
