"""What the gate's isolation adds to each input, beside a direct call and a fork for each input."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from itertools import islice

from rich.console import Console
from rich.table import Table

from argvfuzz import Gate, Plan

ENTRY = b'{"retries": 3, "hosts": ["alpha", "beta"], "verbose": false}'
MOST_MICROSECONDS = 100
ROUNDS = 3


def direct(count: int) -> None:
    for mutant in islice(Plan(seed=1).mutants(ENTRY), count):
        len(mutant)


def gated(count: int) -> None:
    gate = Gate("bench", seed=1, iterations=count - 1, timeout=10)
    gate.add(ENTRY)
    gate.run(len).assert_clean()


def forked(count: int) -> None:
    for mutant in islice(Plan(seed=1).mutants(ENTRY), count):
        if not (pid := os.fork()):
            len(mutant)
            os._exit(0)
        os.waitpid(pid, 0)


def microseconds(way: Callable[[int], None], count: int) -> float:
    """Wall time for one input, as waiting for the child is part of the cost. The best round."""
    rounds = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        way(count)
        rounds.append(time.perf_counter() - started)
    return min(rounds) / count * 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="run ten times as many inputs")
    count = 200_000 if parser.parse_args().full else 20_000
    times = {
        "direct call": microseconds(direct, count),
        "Gate.run": microseconds(gated, count),
        "a fork for each input": microseconds(forked, count // 100),
    }
    added = {way: spent - times["direct call"] for way, spent in times.items()}
    table = Table("Way", "µs an input, with its mutation", "µs of isolation")
    for way, spent in times.items():
        table.add_row(way, f"{spent:.1f}", f"{added[way]:.1f}")
    Console().print(table)
    met = added["Gate.run"] < MOST_MICROSECONDS
    print(f"Isolation under {MOST_MICROSECONDS} µs an input: {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
