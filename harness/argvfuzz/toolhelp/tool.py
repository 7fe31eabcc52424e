"""An installed program, and the confined processes that ask it about itself."""

import os
import re
from collections import deque
from functools import cached_property
from pathlib import Path

from argvfuzz.execute import sandbox
from argvfuzz.execute.child import OUTPUT_LIMIT
from argvfuzz.execute.variables import inherited

TIME_LIMIT = 20.0
_STYLING = re.compile(r"\x1b\[[0-9;]*m|.\x08")
_GETOPT_STRING = re.compile(rb"(?<=\0)[-+]?[\w:?]{5,120}(?=\0)")
_FEWEST_LETTERS = 5  # Fewer may be in any string by chance.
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


class Tool:
    def __init__(self, name: str, path: Path, scratch: Path) -> None:
        self.name, self.path, self.scratch = name, path, scratch
        self._idle: deque[sandbox.Launcher] = deque()  # Threads ask at once, each in its own.

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def ask(self, *words: str) -> str:
        """What the tool prints for these words, on either stream; nothing if it does not end."""
        return self._output([self.name, *words])

    def manual(self, command: tuple[str, ...]) -> str:
        """The manual page of the tool or of a subcommand, if one is installed."""
        page = "-".join([self.name, *command[:1]])
        return self._output(["man", "-S", "1:8", "--", page])

    def holds(self, text: str) -> bool:
        """Whether the program's file has this text in it, as it has a hidden flag's name."""
        return os.fsencode(text) in self._image

    def letters_beside(self, listed: set[str]) -> set[str]:
        """The short flags of the program's string for getopt, which is known by having `listed`."""
        if len(listed) < _FEWEST_LETTERS:
            return set()
        strings = (it.decode() for it in _GETOPT_STRING.findall(self._image))
        found = ({f"-{letter}" for letter in it} for it in strings if ":" in it)
        return next((flags for flags in found if flags >= listed), set())

    @cached_property
    def _image(self) -> bytes:
        return self.path.read_bytes() if os.access(self.path, os.R_OK) else b""

    def _output(self, argv: list[str]) -> str:
        path = os.pathsep.join(map(os.path.abspath, os.get_exec_path()))  # The folder changes.
        scratch = str(self.scratch)
        environment = inherited() | _SETTINGS | {"PATH": path, "TMPDIR": scratch}
        try:
            launcher = self._idle.pop()
        except IndexError:
            code = sandbox.code_of([self.name])
            launcher = sandbox.Launcher(sandbox.Rules(scratch, code=code))
        try:
            ran = launcher.run(
                argv, environment, scratch, seconds=TIME_LIMIT, most_output=OUTPUT_LIMIT
            )
        except OSError as error:
            return f"Can't start {argv[0]}: {error.strerror}."
        finally:
            self._idle.append(launcher)
        said = (ran.out + ran.err).decode(errors="replace")
        return "" if ran.status is None else _STYLING.sub("", said)
