"""The half of `make fuzz` that runs the installed tools.

    fuzz_installed.py SECONDS JOBS GRAMMAR...

With SECONDS 0 it only says, by printing a word or not, whether any tool can be run here.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.tools.guard import NEVER_RUN
from argvfuzz.execute.tools.tool import installed_tool

FIRST = ("git", "sed", "tar", "find", "env", "awk", "curl")  # For a run that has no time for all.
SECONDS_A_TOOL = 2.5


def runnable(names: list[str]) -> Iterator[str]:
    def rank(name: str) -> int:
        stem = name.removesuffix(".grammar")
        return FIRST.index(stem) if stem in FIRST else len(FIRST)

    for name in sorted(names, key=rank) if not sandbox.unsupervised() else ():
        try:
            grammar = toolgrammar.load(name.removesuffix(".grammar"))
        except toolgrammar.GrammarError:
            continue  # It is another kind of target, or the other half reports it.
        usable = shutil.which(grammar.program) and grammar.program not in NEVER_RUN
        if usable and (rank(name) < len(FIRST) or len(names) == 1 or is_plain(grammar)):
            yield name


def is_plain(grammar: toolgrammar.Grammar) -> bool:
    """Whether the tool starts, and is no launcher that goes online before it reads its line."""
    try:
        with installed_tool(grammar) as tool:
            seen = tool.run_own("--help")
    except UserError:
        return False
    if "network" not in (seen.effects or ()) and seen.status not in (126, 127):
        return True
    print(f"{grammar.program} is left out: it goes online or fails for --help.", file=sys.stderr)
    return False


def main(time: str, jobs: str, *names: str) -> int:
    seconds, found = float(time), runnable(list(names))
    if not seconds:
        print(next(found, ""))
        return 0
    most = max(1, int(seconds / 2 / SECONDS_A_TOOL) + 1)
    first, *others = [name for _, name in zip(range(most), found, strict=False)]
    # The first is by far the largest, and its searches go deep only in one long turn.
    groups = [[first], others] if others else [[first]]
    statuses = []
    for group in groups:
        words = [
            "run",
            *group,
            "--installed",
            f"--time={seconds / len(groups):g}",
            f"--jobs={jobs}",
        ]
        print("argvfuzz", *words, flush=True)
        with subprocess.Popen([sys.executable, "-m", "argvfuzz", *words]) as run:
            try:
                statuses.append(run.wait())
            except KeyboardInterrupt:  # The run has had it too, and sums up.
                return max([*statuses, run.wait()])
    return max(statuses)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
