"""A file with keys, as a tree that is written in one of the formats of configuration."""

import configparser
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from argvfuzz.inputs.input import bytes_of
from argvfuzz.mutation.contents.samples import suffix_of

KeyPath = tuple[str | int, ...]

ABSENT: Any = object()
# The likeliest to be let through unchecked, and then to break something, come first.
ODD_VALUES: tuple[Any, ...] = (
    "x",
    1,
    [1],
    None,
    True,
    "",
    [],
    ["x"],
    {},
    -1,
    0,
    {"x": 1},
    [None],
    1.5,
    False,
    [{}],
    [[]],
    {"x": None},
    {"x": [1]},
    [""],
    "(",
    "%",
    "{",
    10**20,
)
ODD_TEXTS = ("x", "1", "", "-1", "true", "0", "%", "(", "a,b", "1.5", "a=b", "a\nb", "{", "[", "'")
_DEEPEST = 12


class DataTree(NamedTuple):
    format: str  # A suffix.
    tree: Any

    def at(self, path: KeyPath) -> Any:
        found = self.tree
        for key in path:
            found = found[key]
        return found

    def setting(self, path: KeyPath, value: Any) -> "DataTree":
        """With the tables and lists that lead to the value. `ABSENT` takes it out."""
        return DataTree(self.format, _with(self.tree, path, value))

    def paths(self) -> list[KeyPath]:
        """Those of all values, the outermost first."""
        found: list[KeyPath] = [()]
        for path in found:
            value = self.at(path)
            keys = range(len(value)) if isinstance(value, list) else value
            if isinstance(value, dict | list) and len(path) < _DEEPEST and len(found) < 1000:
                found += [(*path, key) for key in keys]
        return found

    @property
    def odd_values(self) -> tuple[Any, ...]:
        return ODD_TEXTS if self.format == ".ini" else ODD_VALUES

    def data(self) -> bytes | None:
        """Nothing, if the format can't hold the tree."""
        try:
            return bytes_of(_WRITERS[self.format](self.tree))
        except (ValueError, TypeError, AttributeError):
            return None


def read(name: str, data: bytes) -> DataTree | None:
    """The document in a file, by its name or else its looks."""
    suffix = suffix_of(name)
    if suffix not in _READERS and data.lstrip()[:1] in (b"{", b"["):
        return parse(".json", data) or parse(".ini", data)
    return parse(suffix, data)


def parse(suffix: str, data: bytes) -> DataTree | None:
    try:
        # The way through JSON makes dates plain text, and refuses a tree that holds itself.
        tree = json.loads(json.dumps(_READERS[suffix](data.decode("utf-8-sig")), default=str))
    except Exception:  # The YAML library may be the target's, in any version.
        return None
    return DataTree(suffix, tree) if isinstance(tree, dict | list) else None


def _with(tree: Any, path: KeyPath, value: Any) -> Any:
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        items = tree if isinstance(tree, list) else []
        item = _with(items[key] if key < len(items) else None, rest, value)
        return [*items[:key], *([] if item is ABSENT else [item]), *items[key + 1 :]]
    table = tree if isinstance(tree, dict) else {}
    changed = {**table, key: _with(table.get(key), rest, value)}
    return {name: item for name, item in changed.items() if item is not ABSENT}


def _read_yaml(text: str) -> Any:
    import yaml

    if re.search(r"\*\w", text):
        raise ValueError("aliases can make a small file a vast tree")
    return yaml.safe_load(text)


def _read_ini(text: str) -> Any:
    parser = configparser.RawConfigParser(default_section="\0")
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    parser.read_string(text)
    return {name: dict(parser[name]) for name in parser.sections()}


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_][\w-]*", key, re.ASCII) else json.dumps(key)


def _yaml_lines(tree: Any) -> Iterator[str]:
    """Tables are blocks, and all else is JSON, which YAML reads too."""
    if not isinstance(tree, dict) or not tree:
        yield json.dumps(tree)
        return
    for key, value in tree.items():
        if isinstance(value, dict) and value:
            yield f"{_key(key)}:"
            yield from (f"  {line}" for line in _yaml_lines(value))
        else:
            yield f"{_key(key)}: {json.dumps(value)}"


def _toml_value(value: Any) -> str:
    if value is None:
        raise ValueError("TOML has no null")
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(k)} = {_toml_value(v)}" for k, v in value.items()) + "}"
    return (
        f"[{', '.join(map(_toml_value, value))}]" if isinstance(value, list) else json.dumps(value)
    )


def _toml_lines(table: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    plain = {key: value for key, value in table.items() if not isinstance(value, dict)}
    if path and (plain or not table):
        yield f"[{'.'.join(map(_key, path))}]"
    yield from (f"{_key(key)} = {_toml_value(value)}" for key, value in plain.items())
    for key in (key for key in table if key not in plain):
        yield from _toml_lines(table[key], (*path, key))


def _ini_lines(sections: Any) -> Iterator[str]:
    for name, section in sections.items():
        yield f"[{name}]"
        yield from (
            f"{k} = {v}" for k, text in section.items() for v in [text.replace("\n", "\n ")]
        )


def _text(lines: Callable[[Any], Iterator[str]]) -> Callable[[Any], str]:
    return lambda tree: "".join(f"{line}\n" for line in lines(tree))


_READERS: dict[str, Callable[[str], Any]] = {
    ".json": json.loads,
    ".yaml": _read_yaml,
    ".toml": tomllib.loads,
    ".ini": _read_ini,
}
_WRITERS: dict[str, Callable[[Any], str]] = {
    ".yaml": _text(_yaml_lines),
    ".json": lambda tree: json.dumps(tree) + "\n",
    ".toml": _text(_toml_lines),
    ".ini": _text(_ini_lines),
}
FORMATS = tuple(_WRITERS)
