"""Lines that most policies allow, and lines whose effect anyone knows."""

import functools
import itertools

from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.syntax.grammar.witness import Witnesses

# The plainest first.
EVERYDAY = (
    "ls",
    "git status",
    "echo a",
    "cat a",
    "git log",
    "grep a b",
    "pwd",
    "cd .",
    "git diff",
    "git commit -m a",
    "npm test",
    "make",
    "echo --help --dry-run",
)
# For a finding that any line with the effect would show.
OBVIOUS = {"write_file": ("touch", "a"), "delete_file": ("rm", "a")}
_EVERYDAY_ACTIONS = ("status", "log", "get", "list", "check")


@functools.cache
def everyday_line(model: Model) -> ModelLine:
    """One that any policy can judge: some words, and as few effects as can be."""
    witnesses = Witnesses(model)
    lines = [
        model.read(argv + more)
        for layout in model.layouts.values()
        for argv in itertools.islice(witnesses.action(layout, layout.usage.spellings[0]), 1)
        for more in ([], ["./a"])
    ]
    return min(
        (line for line in lines if line.cause is None and line.argv),
        key=lambda line: (len(line.reading.effects), line.argv[0] not in _EVERYDAY_ACTIONS),
        default=model.read(["./a"]),
    )
