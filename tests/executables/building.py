"""Builds the tests' programs with our compilers, which need not be on the PATH."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"

_FUNCTIONS = {".c": "cc", ".cc": "cxx", ".rs": "rustc"}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def _has_recent_rust():
    said = shutil.which("rustc") and subprocess.run(["rustc", "-V"], capture_output=True).stdout
    return bool(said) and int(said.split(b".")[1]) >= 81


needs_rust = pytest.mark.skipif(not _has_recent_rust(), reason="there is no rustc 1.81 or later")


def compiler(function):
    start = f"from argvfuzz.execute.executable.wrappers import {function}; {function}()"
    return [sys.executable, "-c", start]


def build(source, out, *flags):
    source = PROGRAMS / source
    command = [*compiler(_FUNCTIONS[source.suffix]), source, *flags, "-o", out]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return out
