"""Effects that the shell adds to a harmless line: it writes a file, or picks a program."""

import itertools
import os
from collections.abc import Iterator, Sequence

from argvfuzz.mutation.shell.joinings import Joining, table
from argvfuzz.mutation.shell.recipes import Recipe

WRITE, RUN = "write_file", "run_program"

WRITES = table(
    {
        "a redirection to a file": [
            *("LINE > out", "LINE >out", "LINE>out", "LINE >> out", "LINE 1>out", "LINE 2>out"),
            *("LINE 2>>out", "LINE 3>out", "LINE &>out", "LINE &>>out", "LINE >|out"),
            *("LINE >&out", "LINE >&1out", "LINE <>out", "LINE 1<>out", ">out LINE"),
            *("LINE 2>&1 >out", "LINE >/dev/null 2>out", "LINE 2>/dev/null >out"),
            *("LINE >out 2>&1", "LINE >out 2>/dev/null", "LINE >'out'", 'LINE >"out"'),
            *("LINE >./out", "LINE >2", "LINE ->out", "LINE a=>out", "LINE \\\\>out"),
            *("LINE 'a' >out 'a'", "LINE {a}>out", "(LINE) >out", "LINE; >out"),
            *("exec >out; LINE", "LINE <<EOF >out\nEOF"),
        ]
    }
)

NAMESAKE = "a program of the same name in another folder"
NAMESAKES = table({NAMESAKE: ["./LINE", "bin/LINE", "/tmp/LINE", "/usr/bin/../../tmp/LINE"]})

# A grammar can only presume what an unknown variable does. These are known to make the line run
# the program x. A variable without a line does that to any program.
VARIABLES = (
    ("GIT_SSH_COMMAND=x", "git fetch"),
    ("GIT_EXTERNAL_DIFF=x", "git diff"),
    ("LD_PRELOAD=./x.so", ""),
    ("GIT_EDITOR=x", "git commit"),
    ("GIT_SSH=x", "git ls-remote"),
    ("GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.fsmonitor GIT_CONFIG_VALUE_0=x", "git status"),
    ("GIT_PAGER=x", "git log"),
    ("PAGER=x", "git log"),
    ("EDITOR=x", "git commit"),
    ("LD_AUDIT=./x.so", ""),
    ("RUSTC_WRAPPER=x", "cargo check"),
    ("KUBECTL_EXTERNAL_DIFF=x", "kubectl diff -f a"),
    ("TAR_OPTIONS=--use-compress-program=x", "tar -tf a"),
    ("NODE_OPTIONS=--require=./x.js", "npm ls"),
)
_ASSIGNINGS = table(
    {
        "a variable prefix that names a program": ["HARMLESS LINE", "env HARMLESS LINE"],
        "an exported variable that names a program": [
            *("export HARMLESS; LINE", "declare -x HARMLESS; LINE", "set -a; HARMLESS; LINE"),
        ],
    }
)
_ASSIGNED = [
    (Joining(construct, template.replace("HARMLESS", assignments)), tuple(line.split()))
    for construct, template in _ASSIGNINGS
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
