"""Hears what a program does to files: what its imports make, and where it should not go on."""

import errno
import os
import sys
from typing import Any

from argvfuzz.execute.python.exits import importer
from argvfuzz.execute.python.watchdog import Stop
from argvfuzz.execute.workspace import Workspace
from argvfuzz.observe.audit import CHANGES, WRITING, listen

_MOST_FOLDERS_OUTSIDE = 300


class FileEvents:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.tried = False  # Whether the last input has tried to change a file.
        self._pid = os.getpid()
        self._active = False
        self._listed = 0
        self._made: dict[str, str] = {}
        listen(("open", *CHANGES), self._on_change)
        listen(("os.scandir", "os.listdir"), self._on_listing)
        listen(("os.exec",), self._on_exec)

    def start(self) -> None:
        self._active, self._listed, self.tried = True, 0, False

    def finish(self) -> dict[str, str]:
        """The paths that imports have changed, each with its module."""
        made, self._made, self._active = self._made, {}, False
        return made

    def _on_change(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._active:
            return
        path = arguments[CHANGES.get(event, 0)]
        if path == "/dev/tty":
            raise OSError(errno.ENXIO, os.strerror(errno.ENXIO), path)
        if path != os.devnull and (event != "open" or arguments[2] & WRITING):
            self.tried = True
            if isinstance(path, str | bytes | os.PathLike) and (module := importer()):
                self._made[os.path.abspath(os.fsdecode(path))] = module

    def _on_listing(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Given `/`, a program that walks the whole disk is doing its job, not hanging."""
        path = arguments[0]
        if not self._active or not isinstance(path, str) or not path.startswith(("/", "..")):
            return
        # A program may well go through all of its own code, to find its plug-ins.
        expected = (self._workspace.root, *(it for it in sys.path if type(it) is str and it[1:]))
        self._listed += not path.startswith(expected)
        if self._listed > _MOST_FOLDERS_OUTSIDE:
            raise Stop

    def _on_exec(self, event: str, arguments: tuple[Any, ...]) -> None:
        """The program ends here, and the fuzzer must not."""
        if self._active and os.getpid() == self._pid and os.access(arguments[0], os.X_OK):
            raise Stop
