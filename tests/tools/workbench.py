"""What the tests with real tools share."""

import functools
import shlex
import shutil
import subprocess

import pytest

import toolgrammar


def needs_gnu(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
        if b"GNU" not in subprocess.run([program, "--version"], capture_output=True).stdout:
            pytest.skip(f"{program} is not GNU's")


_grammar = functools.cache(toolgrammar.load)


def reading_of(line):
    program, *words = shlex.split(line)
    return _grammar(program).parse(words)
