"""Remembers what many programs look up on each call, and what no command line changes.

Only a fuzzing process takes these shortcuts. A finding is confirmed without them.
"""

import functools
import gettext
import sys
from collections.abc import Callable
from importlib import metadata
from typing import Any

from argvfuzz.execute.python.state import raw_environment

_LANGUAGE = (b"LANGUAGE", b"LC_ALL", b"LC_MESSAGES", b"LANG")
_MOST_REMEMBERED = 256
_find = gettext.find


def _find_catalog(
    domain: str, localedir: Any = None, languages: Any = None, all: Any = False
) -> Any:
    """Parsers search for a translation of each message, which is a third of a quick input."""
    if localedir is not None or languages is not None:
        return _find(domain, localedir, languages, all)
    return _system_catalog(domain, all, *map(raw_environment().get, _LANGUAGE))


@functools.lru_cache(_MOST_REMEMBERED)
def _system_catalog(domain: str, all: Any, *language: bytes | None) -> Any:
    return _find(domain, None, None, all)


def _by_import_path(look_up: Callable[..., Any]) -> Callable[..., Any]:
    """To find its plug-ins or its version, a program reads files of every installed package."""

    @functools.lru_cache(_MOST_REMEMBERED)
    def remembered(path: tuple[str, ...], /, *words: str, **named: str) -> Any:
        return look_up(*words, **named)

    def shortcut(*words: Any, **named: Any) -> Any:
        if all(type(it) is str for it in (*sys.path, *words, *named.values())):
            return remembered(tuple(sys.path), *words, **named)
        return look_up(*words, **named)

    return shortcut


# Each is a module, the name of its function, and what stands in for that.
SHORTCUTS: list[tuple[Any, str, Any]] = [
    (gettext, "find", _find_catalog),
    (metadata, "entry_points", _by_import_path(metadata.entry_points)),
    (metadata, "version", _by_import_path(metadata.version)),
]
