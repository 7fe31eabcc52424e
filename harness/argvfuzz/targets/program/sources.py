"""Whose code a file holds."""

import functools
import os
import re

from argvfuzz.targets.failure import is_ours

STANDARD_PARSERS = ("argparse", "optparse", "getopt")

_STANDARD = os.path.dirname(os.__file__) + os.sep
_PARSER_FILE = re.compile(r"/(argparse|optparse|getopt|docopt)\.py$|/(click|typer|docopt)/")
# The parts of the fuzzer that stand between a program and the interpreter.
_HARNESS = re.compile(r"/targets/program/|/engine/instrument\.py$")


@functools.cache
def is_harness(filename: str) -> bool:
    """Narrower than `is_ours`, so that argvfuzz can be its own target."""
    return is_ours(filename) and bool(_HARNESS.search(filename))


@functools.cache
def is_parser(filename: str) -> bool:
    return bool(_PARSER_FILE.search(filename))


@functools.cache
def is_program(filename: str) -> bool:
    """Whether a file is the program's or a library's, not the interpreter's or the fuzzer's."""
    standard = filename.startswith(_STANDARD) and "-packages" + os.sep not in filename
    # Code with no absolute path came from the command line, as a string or a sample file.
    given = not os.path.isabs(filename) or "/world/work/" in filename
    return not (standard or given or is_harness(filename))
