"""Notes the files and variables that Python code in this process asks for."""

import functools
import os
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from argvfuzz.observe.access import EVERY_VARIABLE, Access, name_of
from argvfuzz.observe.audit import listen
from argvfuzz.observe.blocks import is_plumbing
from argvfuzz.observe.sources import is_harness, is_program

_MOST_NOTED = 300
# These raise no audit event.
_PROBES = ("stat", "lstat", "access")
_SUPPORTS = ("fd", "dir_fd", "follow_symlinks", "effective_ids")
_MAPPING_MODULES = ("os", "collections.abc", "_collections_abc")
_READ, _PROBED, _LISTED, _EXECUTED = range(4)


class AccessLog:
    """Make it before the program is imported, which may bind the functions that it replaces."""

    def __init__(self, work: str, home: str) -> None:
        self._work, self._home = work, home
        self._root = os.path.commonpath((work, home))
        self._paths: dict[tuple[int, str], bool] | None = None  # Whether each was there.
        self._variables: dict[str, None] = {}
        for name in _PROBES:
            plain = getattr(os, name)
            setattr(os, name, _Probe(plain, self._note))
            for functions in (getattr(os, f"supports_{it}") for it in _SUPPORTS):
                functions.update([getattr(os, name)] if plain in functions else [])
        self._watch_events()
        self._watch_variables()

    def start(self) -> None:
        self._paths, self._variables = {}, {}

    def finish(self, stdin: bool) -> Access:
        paths, self._paths = self._paths or {}, None
        found: list[dict[str, None]] = [{}, {}, {}, {}]
        for (use, path), there in paths.items():
            name = name_of(path, self._work, self._home)
            if name and use != (_PROBED if there else _EXECUTED):
                found[use if there else _PROBED][name] = None
        read, sought, listed, executed = map(tuple, found)
        return Access(read, sought, listed, executed, tuple(self._variables), stdin)

    def _note(self, use: int, path: object) -> None:
        paths = self._paths
        if paths is None or len(paths) > _MOST_NOTED or type(path) is int:
            return
        try:
            text = os.fsdecode(path or os.curdir)  # type: ignore[arg-type]
            if (use, text) not in paths and (text[0] != os.sep or text.startswith(self._root)):
                paths[use, text] = _exists(text, os.F_OK)
        except (TypeError, ValueError):  # The call itself says what is wrong.
            pass

    def _watch_events(self) -> None:
        uses = {"open": _READ, "sqlite3.connect": _READ, "exec": _EXECUTED}
        uses |= dict.fromkeys(("os.scandir", "os.listdir"), _LISTED)

        def hear(event: str, arguments: tuple[Any, ...]) -> None:
            if not (event == "open" and arguments[2] & os.O_WRONLY):
                what = arguments[0]
                self._note(uses[event], what.co_filename if type(what) is CodeType else what)

        listen(uses, hear)

    def _watch_variables(self) -> None:
        note, value_of = self._note_variable, type(os.environ).__getitem__

        class _Environ(type(os.environ)):  # type: ignore[misc]
            def __getitem__(self, name: str) -> Any:
                try:
                    return value_of(self, name)
                except KeyError:  # Going through them all reads those that are set.
                    note(name)
                    raise

            def __iter__(self) -> Any:
                note(EVERY_VARIABLE)
                return super().__iter__()

        os.environ.__class__ = _Environ

    def _note_variable(self, name: object) -> None:
        if self._paths is None or type(name) is not str or len(self._variables) > _MOST_NOTED:
            return
        frame = sys._getframe(2)
        while frame.f_back and frame.f_globals.get("__name__") in _MAPPING_MODULES:
            frame = frame.f_back
        if _is_own(frame.f_code.co_filename, str(frame.f_globals.get("__name__"))):
            self._variables[name] = None


class _Probe:
    """No function, which would become a method of a class that holds it."""

    def __init__(self, plain: Callable[..., Any], note: Callable[[int, object], None]) -> None:
        functools.update_wrapper(self, plain)
        self._plain, self._note = plain, note

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if arguments and keywords.get("dir_fd") is None:
            self._note(_PROBED, arguments[0])
        return self._plain(*arguments, **keywords)


_exists = os.access


@functools.cache
def _is_own(filename: str, module: str) -> bool:
    """Compiled code has no frames, so what it reads seems to be read by its caller."""
    if is_harness(filename):
        return filename.endswith("calling.py")
    return is_program(filename) and not is_plumbing(module)
