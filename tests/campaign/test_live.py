"""The view that a terminal gets."""

import contextlib
import os
import pty
import re
import subprocess

import pytest

from tests.project import COMMAND, needs_atheris

COLOUR = re.compile(r"\x1b\[(\d+;)*3\dm")


def in_terminal(project, *words, **environment):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "CI": "", "NO_COLOR": ""} | environment
    environment = {name: value for name, value in environment.items() if value}
    output = b""
    with subprocess.Popen([*COMMAND, *words], cwd=project.folder, stderr=theirs, env=environment):
        os.close(theirs)
        # Linux ends a terminal's output with an error.
        with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
            while chunk := terminal.read(4096):
                output += chunk
    return output.decode()


@needs_atheris
@pytest.mark.parametrize("environment", [{}, {"NO_COLOR": "1", "COLUMNS": "24"}])
def test_the_view_shows_every_figure(project, environment):
    screen = in_terminal(project, "run", "rm", "--build=python", "--time=1", **environment)
    for label in ("time left", "inputs", "code", "grammar", "last new", "findings"):
        assert label in screen
    assert bool(COLOUR.search(screen)) == (not environment)
    assert screen.rfind("\x1b[?25h") > screen.rfind("\x1b[?25l"), "the cursor is left hidden"
