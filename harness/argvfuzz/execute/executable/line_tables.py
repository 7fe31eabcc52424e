"""Where the code of each line of source begins, from a file's debugging information."""

import os
import re
import shutil
from collections.abc import Iterator

from argvfuzz.errors import UserError
from argvfuzz.execute import child
from argvfuzz.execute.executable.symbolizer import LONGEST_ANSWER, Symbolizer
from argvfuzz.observe.stack_texts import Address
from argvfuzz.observe.stacks import is_own

SourceLine = tuple[str, int]  # A source file's path, and a number.

_PATIENCE = 120.0
# A line's number, or a dash where a run of code ends; the address; and x if a statement begins.
_ROW = re.compile(rb"(?m) (\d+|-) +(0x[0-9a-f]+|0)(?: +\d+)?( +x)? *$")
_LOWEST_CODE = 0x100  # The linker moves what it has discarded to address 0.


def statements_in(module: str) -> dict[Address, set[SourceLine]]:
    """Those of the program's own source. Code that was inlined is its callers' too."""
    addresses = [(module, offset) for offset in dict.fromkeys(_starts(module))]
    symbolize = Symbolizer()
    symbolize(addresses)  # One look-up serves all.
    lines = {
        address: {(it.file, it.line) for it in symbolize([address]) if it.line and is_own(it)}
        for address in addresses
    }
    return {address: found for address, found in lines.items() if found}


def _starts(module: str) -> Iterator[int]:
    if (readelf := shutil.which("readelf")) is None:
        raise UserError("it needs readelf. On Debian or Ubuntu: apt install binutils")
    command = [readelf, "--wide", "--debug-dump=decodedline", module]
    variables = {"PATH": os.defpath}
    table = child.run(command, variables, seconds=_PATIENCE, most_output=LONGEST_ANSWER).out
    first = None
    for line, text, is_statement in _ROW.findall(table):
        address = int(text, 16)
        first = address if first is None else first
        if line == b"-":
            first = None
        elif is_statement and first >= _LOWEST_CODE:
            yield address
