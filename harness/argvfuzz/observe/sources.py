"""Whose code a file holds."""

import functools
import os
import re

from argvfuzz.observe.failure import is_ours

STANDARD_PARSERS = ("argparse", "optparse", "getopt")

_STANDARD = os.path.dirname(os.__file__) + os.sep
_adopted: list[str] = []
_PARSER_FILE = re.compile(r"/(argparse|optparse|getopt|docopt)\.py$|/(click|typer|docopt)/")
# The parts of the fuzzer that stand between a program and the interpreter.
_HARNESS = re.compile(r"/(execute|observe)/|/(crash|kinds/program|pipeline|instrument)\.py$")


def adopt(package: str) -> None:
    """Count a part of the standard library as the program, since it is the target."""
    _adopted.extend((f"{_STANDARD}{package}.py", f"{_STANDARD}{package}{os.sep}"))


def is_standard(filename: str) -> bool:
    return filename.startswith(_STANDARD) and "-packages" + os.sep not in filename


@functools.cache
def is_harness(filename: str) -> bool:
    """Narrower than `is_ours`, so that argvfuzz can be its own target."""
    return is_ours(filename) and bool(_HARNESS.search(filename))


@functools.cache
def is_parser(filename: str) -> bool:
    return bool(_PARSER_FILE.search(filename))


def is_own(filename: str, package: str | None) -> bool:
    """Whether a file is the program's, and not an installed library's."""
    installed = filename.rpartition(f"-packages{os.sep}")
    top = installed[2].partition(os.sep)[0].removesuffix(".py")
    return is_program(filename) and (not installed[1] or package in (None, top))


@functools.cache
def is_program(filename: str) -> bool:
    """Whether a file is the program's or a library's, not the interpreter's or the fuzzer's."""
    standard = is_standard(filename) and not filename.startswith(tuple(_adopted))
    # Code with no absolute path came from the command line, as a string or a sample file.
    given = not os.path.isabs(filename) or "/world/work/" in filename
    return not (standard or given or is_harness(filename))
