"""Planted faults found by argvfuzz, by Atheris with a dictionary, and by Hypothesis."""

import argparse
import importlib.util
import math
import statistics
import sys
from dataclasses import dataclass, replace

from rich.console import Console
from rich.table import Table

from argvfuzz.execute import sandbox
from bench.faults_planted import faults
from bench.faults_planted.fuzzers import campaign, seconds_to_find

TARGETS = {"first": 0.95, "second": 0.9, "third": 0.9, "fourth": 0.9, "bundled": 0.8}
FUZZERS = ("argvfuzz", "atheris", "hypothesis")


@dataclass(frozen=True)
class Budget:
    every: int  # Every nth fault of a set is planted.
    seeds: int
    seconds: float
    peer_seconds: float


SHORT = Budget(every=10, seeds=1, seconds=10, peer_seconds=2)
FULL = Budget(every=1, seeds=2, seconds=10, peer_seconds=10)


def measure(fuzzer: str, name: str, budget: Budget) -> list[float]:
    """The seconds of each run; a miss takes for ever."""
    limit = budget.seconds if fuzzer == "argvfuzz" else budget.peer_seconds
    times = []
    for seed in range(1, budget.seeds + 1):
        for fault in faults.load(name)[:: budget.every]:
            seconds = seconds_to_find(fuzzer, fault, seed, limit)
            outcome = "missed" if seconds is None else f"{seconds:.2f} s"
            print(f"{fuzzer} {name} {fault.name}, seed {seed}: {outcome}", file=sys.stderr)
            times.append(math.inf if seconds is None else seconds)
    return times


def false_findings(budget: Budget) -> int:
    flags = (f"--time={budget.seconds / math.sqrt(budget.every)}", "--seed=1")
    return sum(len(campaign([], grammar, *flags)["findings"]) for grammar in ("depot", "git"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="every fault, 10 s, two seeds")
    parser.add_argument("--seeds", type=int, help="how many runs of each fuzzer on each fault")
    parser.add_argument("--set", action="append", choices=TARGETS, dest="sets")
    parser.add_argument("--fuzzer", action="append", choices=FUZZERS, dest="fuzzers")
    arguments = parser.parse_args()
    lacking = [name for name in FUZZERS[1:] if importlib.util.find_spec(name) is None]
    if obstacle := f"{lacking[0]} is not installed" if lacking else sandbox.unavailable():
        print(f"Skipped: {obstacle}.")
        return 0
    budget = FULL if arguments.full else SHORT
    budget = replace(budget, seeds=arguments.seeds or budget.seeds)

    table = Table("Set", "Fuzzer", "Seconds", "Found", "Median time", "Target")
    met = True
    for name in arguments.sets or TARGETS:
        usual = FUZZERS if name == "first" else FUZZERS[:1]
        # The peers need a sound twin to compare with, and toolgrammar has none.
        for fuzzer in usual if name == "bundled" else arguments.fuzzers or usual:
            times = measure(fuzzer, name, budget)
            found, median = sum(map(math.isfinite, times)), statistics.median(times)
            ours = fuzzer == "argvfuzz"
            met &= not ours or found >= TARGETS[name] * len(times)
            table.add_row(
                name,
                fuzzer,
                f"{budget.seconds if ours else budget.peer_seconds:g}",
                f"{found} of {len(times)} ({found / len(times):.0%})",
                f"{median:.2f} s" if math.isfinite(median) else "missed",
                f"{TARGETS[name]:.0%}" if ours else "",
            )
    Console().print(table)
    false = false_findings(budget)
    print(f"Findings on the sound parser: {false} (target 0)")
    return 0 if met and not false else 1


if __name__ == "__main__":
    sys.exit(main())
