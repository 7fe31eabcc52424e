"""Inputs a second on the native build, every oracle on, beside an empty Atheris callback."""

import statistics
import subprocess
import sys
import time

from rich.console import Console
from rich.table import Table

import toolgrammar
from argvfuzz.syntax.grammar.vocabulary import is_wrapper
from bench._runs import fuzz, is_full, rate
from toolgrammar.library import bundled_names

GIT_SHARE = 0.10
LEAST_SHARE = 0.05

EMPTY_CALLBACK = """
import atheris, sys
atheris.Setup(sys.argv, atheris.instrument_func(lambda data: None))
atheris.Fuzz()
"""
EMPTY_RUNS = 1_000_000


def empty_seconds(runs: int) -> float:
    command = [sys.executable, "-c", EMPTY_CALLBACK, f"-runs={runs}", "-seed=1"]
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start


def empty_rate() -> float:
    """Without the interpreter's start."""
    return EMPTY_RUNS / (empty_seconds(EMPTY_RUNS) - empty_seconds(0))


def main() -> int:
    full = is_full(__doc__)
    wrappers = [name for name in bundled_names() if is_wrapper(toolgrammar.load(name).schema)]
    names = ["git", *(["cargo", "curl", "tar"] if full else []), "sh", *wrappers]
    rows = [(name, "native") for name in names] + [("git", "python")]
    rates, peers = [], [empty_rate()]
    for name, build in rows:
        seconds = 30 if full else 15 if (name, build) == ("git", "native") else 10
        rates.append(rate(fuzz(name, f"--build={build}", f"--time={seconds}")))
        peers.append(empty_rate())
    peer = statistics.median(peers)

    table = Table("grammar", "build", "inputs a second", "share", "target")
    missed = False
    for (name, build), ours in zip(rows, rates, strict=True):
        target = 0 if build == "python" else GIT_SHARE if name == "git" else LEAST_SHARE
        missed |= ours / peer < target
        shown = f"{target:.0%}" if target else ""
        table.add_row(name, build, f"{ours:,.0f}", f"{ours / peer:.1%}", shown)
    spread = f"from {min(peers):,.0f} to {max(peers):,.0f}"
    Console().print(table, f"The empty callback: {peer:,.0f} inputs a second ({spread})")
    return missed


if __name__ == "__main__":
    sys.exit(main())
