"""Tells apart targets that have one name, such as `debug/tool` and `release/tool`."""

import os
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_LONGEST_HINT = 24  # A folder's name has at most 255 bytes.


class Origin(NamedTuple):
    """A file or folder of a target, of which the target's name says only the last part."""

    path: str
    # Where one would look for that name, in order. The first that exists has the name to itself.
    usual: Sequence[str]

    @property
    def is_usual(self) -> bool:
        ours = os.path.realpath(self.path)
        for place in self.usual:
            if os.path.realpath(place) == ours:
                return True
            if os.path.exists(place):
                break
        return False

    def seen_from(self, folder: str) -> str:
        """Its path, in a form that stays the same however deep a checkout lies."""
        parts = os.path.relpath(self.path, folder).split(os.sep)
        return os.path.join(*parts[max(0, parts.count(os.pardir) - 1) :])


def suffix_for(origins: Iterable[Origin], folder: str) -> list[str]:
    """What to add to a name: the folder for people to read, and a hash of the whole path."""
    paths = [it.seen_from(folder) for it in origins if not it.is_usual]
    if not paths:
        return []
    hint = os.path.basename(os.path.dirname(paths[0])).strip(".")[:_LONGEST_HINT]
    return [*filter(None, [hint]), f"{zlib.crc32(os.fsencode(os.pathsep.join(paths))):08x}"]


def python_origin(code: str, path: Sequence[str], folder: str) -> list[Origin]:
    """Of a `module:attribute` or console script; none if it is installed and not on `path`."""
    top = code.partition(":")[0].partition(".")[0]
    names = (top, f"{top}.py") if ":" in code else (os.path.join("bin", code),)

    def found_in(*folders: str) -> list[str]:
        places = (os.path.join(it, name) for it in folders for name in names)
        return [it for it in places if os.path.exists(it)]

    # A folder without __init__.py is imported only if nothing else has the name.
    found = sorted(found_in(*path, *[folder] * (":" in code)), key=_is_bare_folder)
    usual = sorted(found_in(folder, os.path.join(folder, "src")), key=_is_bare_folder)
    return [Origin(it, usual) for it in found[:1]]


def grammar_places(name: str, folder: str) -> list[str]:
    """Where a project keeps the grammar of this name."""
    return [
        os.path.join(folder, inner, name + kind + suffix)
        for inner in ("", "grammars")
        for kind in (".grammar", "")
        for suffix in (".yaml", ".yml", ".toml")
    ]


def _is_bare_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.exists(os.path.join(path, "__init__.py"))
