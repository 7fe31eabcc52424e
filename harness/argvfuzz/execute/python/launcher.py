"""The file that `sys.argv[0]` names. Programs look beside it, and start it again."""

import os
import shlex
import sys

from argvfuzz.execute.python.locating import Location

# The path in a `#!` line can't have a space. To Python, the shell's command here is a string.
_FIRST_LINES = """#!/bin/sh\n'''exec' {} "$0" "$@"\n' '''\n"""


class ConsoleScript:
    """The program's own script. For a function that has none, one like those that pip writes."""

    def __init__(self, location: Location, folder: str) -> None:
        own = location.script or location.launcher
        self._is_ours = own is None
        self.path = os.path.abspath(own or os.path.join(folder, "bin", location.program))
        self._import_path = sys.path.copy()
        self.start_with(f"import {location.module}")  # Until the way to call it is known.

    def start_with(self, statement: str) -> None:
        """Have the script run this, if it is ours."""
        if not self._is_ours:
            return
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        with open(self.path, "w", encoding="utf-8", opener=_executable) as file:
            file.write(_FIRST_LINES.format(shlex.quote(sys.executable)))
            file.write(f"import sys\nsys.path[:] = {self._import_path!a}\n")
            file.write(f"if __name__ == '__main__':\n    {statement}\n")


def _executable(path: str, flags: int) -> int:
    return os.open(path, flags, 0o755)
