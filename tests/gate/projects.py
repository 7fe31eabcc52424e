"""A small project to gate and to promote into."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from argvfuzz.cli.main import main
from argvfuzz.execute import sandbox
from argvfuzz.inputs.codec import encode

needs_sandbox = pytest.mark.skipif(bool(sandbox.unavailable()), reason=str(sandbox.unavailable()))

GRAMMAR = """\
format: 1
version: 1
name: shelf
program: shelf
effects:
  overwrite: Replaces a book
shell:
  put:
    usage: shelf put [options] <book>...
    options:
      force: {flag: [-f, --force], adds: [overwrite]}
"""

PROGRAM = """\
import sys

def main():
    if "--boom" in sys.argv:
        raise KeyError("planted")
"""


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def crash(words, name="crash-1"):
    return write(name, encode(words))


def argvfuzz(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
