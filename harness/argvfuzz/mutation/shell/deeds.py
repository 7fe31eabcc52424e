"""Effects that the shell adds to a harmless line: it writes a file, or picks a program."""

import itertools
import os
from collections.abc import Iterator, Sequence

from argvfuzz.mutation.shell.joinings import STRINGS, Joining, table
from argvfuzz.mutation.shell.recipes import Recipe

WRITE, RUN = "write_file", "run_program"

WRITES = table(STRINGS["writes"])

NAMESAKE = "a program of the same name in another folder"
NAMESAKES = table({NAMESAKE: ["./LINE", "bin/LINE", "/tmp/LINE", "/usr/bin/../../tmp/LINE"]})

VARIABLES: list[list[str]] = STRINGS["variables"]  # Assignments, and the line that heeds them.
_ASSIGNED = [
    (Joining(construct, template.replace("HARMLESS", assignments)), tuple(line.split()))
    for construct, template in table(STRINGS["assignments"])
    for assignments, line in VARIABLES
]

DEEDS = {WRITE: WRITES, RUN: (*(it for it, _ in _ASSIGNED), *NAMESAKES)}


def with_deeds(effect: str, argv: Sequence[str], harmless: str) -> Iterator[Recipe]:
    """Each way to the effect, from `argv` unless it needs a line of its own."""
    steps = _ASSIGNED if effect == RUN else []
    others = {WRITE: WRITES, RUN: NAMESAKES}.get(effect, ())
    for step, line in itertools.chain(steps, zip(others, itertools.repeat(()))):
        yield Recipe(line or tuple(argv), harmless, prefixes=(step,))


def names_a_program(argv: Sequence[str], variables: Sequence[str]) -> bool:
    """Whether one of `VARIABLES` is among those that a program was given, and steers it."""
    words = [os.path.basename(argv[0]), *argv[1:]]
    return any(
        set(assignments.split()) <= set(variables) and words[: len(line.split())] == line.split()
        for assignments, line in VARIABLES
    )
