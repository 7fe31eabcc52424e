"""Random words from the help, judged by the same oracle; and the tool in a plain loop."""

import functools
import os
import random
import re
import shlex
import subprocess
import time
from collections.abc import Iterator

from argvfuzz.execute.limits import Limits
from argvfuzz.execute.sandbox import Report
from argvfuzz.execute.tools.tool import InstalledTool
from argvfuzz.inputs.input import Input
from argvfuzz.model.model import Model
from argvfuzz.oracles.effects.missing_effects import MissingEffects


def random_words(tool: InstalledTool, seconds: float) -> Iterator[tuple[list[str], str]]:
    """The line and the cause of each finding."""
    model, rng, program = Model(tool.grammar), random.Random(1), tool.grammar.program
    oracle = MissingEffects(model, tool.fixture(), 5, once=True)
    aside = functools.partial(tool.run_aside, limits=Limits(5))
    commands = [usage.spellings[0] for usage in model.schema.actions]
    helps: dict[tuple[str, ...], list[str]] = {}
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        command = rng.choice(commands)
        if command not in helps:
            text = tool.ask(*command, "-h" if command else "--help")
            helps[command] = ["--", *re.findall(r"(?<![\w-])--?\w[\w-]*", text)]
        pools = helps[command], tool.fixture().names
        given = Input([*command, *(rng.choice(rng.choice(pools)) for _ in range(rng.randrange(6)))])
        for failure in oracle(given, tool.run(given, Limits(1)), aside):
            yield [program, *failure.argv], failure.place


def plain_rate(argv: list[str], folder: str, seconds: float) -> float:
    """How often a second a harmless line of ours can be started, with no sandbox and no reset."""
    count, start = 0, time.monotonic()
    while time.monotonic() - start < seconds:
        subprocess.run(argv, cwd=folder, capture_output=True, env={"PATH": os.defpath}, check=True)
        count += 1
    return count / (time.monotonic() - start)


def share_on_everyday_lines(tool: InstalledTool) -> float:
    """The time that the fixture's own lines take when just started, over that of observing them.

    Only the second pays for the sandbox, the observers and the resets.
    """
    fixture = tool.fixture()
    workspace, plain, observed = tool.workspace, 0.0, 0.0
    for words in map(shlex.split, fixture.lines):
        start = time.monotonic()
        if tool.run(Input(words), Limits(2)).effects is None:
            continue
        workspace.reset()
        middle = time.monotonic()
        options = {"cwd": fixture.folder, "env": fixture.env, "input": fixture.stdin}
        subprocess.run([tool.grammar.program, *words], capture_output=True, **options)
        plain, observed = plain + time.monotonic() - middle, observed + middle - start
        workspace.changes(Report(complete=False))
        workspace.reset()
    return plain / observed
