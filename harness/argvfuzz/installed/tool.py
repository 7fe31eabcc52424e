"""An installed program, and the confined processes that ask it about itself."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from subprocess import STDOUT

from argvfuzz.execute import sandbox
from argvfuzz.execute.child import run
from argvfuzz.execute.variables import inherited

TIME_LIMIT = 20.0
_STYLING = re.compile(r"\x1b\[[0-9;]*m|.\x08")
_SETTINGS = {
    "LC_ALL": "C",
    "LANGUAGE": "C",
    "NO_COLOR": "1",
    "TERM": "dumb",
    "COLUMNS": "200",
    "PAGER": "cat",
    "MANPAGER": "cat",
    # A user's alias must not stand in for a command.
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


@dataclass(frozen=True)
class Tool:
    name: str
    path: Path
    scratch: Path

    def ask(self, *words: str) -> str:
        """What the tool prints for these words, on either stream; nothing if it does not end."""
        return _output([self.name, *words], self.scratch)

    def manual(self, command: tuple[str, ...]) -> str:
        """The manual page of the tool or of a subcommand, if one is installed."""
        page = "-".join([self.name, *command[:1]])
        return _output(["man", "-S", "1:8", "--", page], self.scratch)

    def holds(self, text: str) -> bool:
        """Whether the program's file has this text in it, as it has a hidden flag's name."""
        return os.fsencode(text) in self._image

    @cached_property
    def _image(self) -> bytes:
        return self.path.read_bytes() if os.access(self.path, os.R_OK) else b""


def _output(argv: list[str], scratch: Path) -> str:
    path = os.pathsep.join(map(os.path.abspath, os.get_exec_path()))  # The folder changes.
    command = sandbox.command(argv, sandbox.Rules(str(scratch)))
    environment = inherited() | _SETTINGS | {"PATH": path, "TMPDIR": str(scratch)}
    ended = run(command, environment, scratch, stderr=STDOUT, seconds=TIME_LIMIT)
    return "" if ended.status is None else _STYLING.sub("", ended.out.decode(errors="replace"))
