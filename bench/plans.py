"""Planted faults found with and without a plan, and mutants a second against a process each."""

import argparse
import importlib.util
import multiprocessing
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from types import FunctionType, ModuleType

from rich.console import Console
from rich.table import Table

from argvfuzz import Plan
from bench.plans_consumers import frames, orders

BYTE_MUTATORS = [
    f"byte_{name}" for name in ("flip", "swap", "insert", "drop", "repeat", "increment")
]
LEAST_RATIO = 100
# The cheapest way for a process to make one mutant in Python: no site packages and no imports.
FLIP = "import sys; d = bytearray(sys.stdin.buffer.read()); d[0] ^= 1; sys.stdout.buffer.write(d)"


def fault_in(consumer: ModuleType, data: bytes) -> str | None:
    try:
        consumer.consume(data)
    except frames.Fault as fault:
        return str(fault)
    except (ValueError, RecursionError):
        pass
    return None


def blind(consumer: ModuleType, plan: Plan, seconds: float) -> int:
    """The faults that mutants of the sample find in this much CPU time."""
    found: set[str | None] = {None}
    mutants = plan.mutants(consumer.SAMPLE)
    deadline = time.process_time() + seconds
    while time.process_time() < deadline and len(found) <= consumer.FAULTS:
        found.update(fault_in(consumer, mutant) for mutant in islice(mutants, 200))
    return len(found) - 1


def guided(consumer: ModuleType, plan: Plan | None, seconds: float) -> int:
    """The same under Atheris, which never returns and so gets a process of its own."""
    context = multiprocessing.get_context("fork")
    count = context.RawValue("i", 0)

    def fuzz(folder: str) -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        import atheris

        for function in vars(consumer).values():
            if isinstance(function, FunctionType):
                atheris.instrument_func(function)
        found: set[str | None] = {None}
        deadline = time.process_time() + seconds

        def one(data: bytes) -> None:
            found.add(fault_in(consumer, data))
            count.value = len(found) - 1
            if count.value == consumer.FAULTS or time.process_time() > deadline:
                os._exit(0)

        mutator = {"custom_mutator": plan.custom_mutator} if plan else {}
        atheris.Setup(["plans", "-seed=1", f"-artifact_prefix={folder}/", folder], one, **mutator)
        atheris.Fuzz()

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sample").write_bytes(consumer.SAMPLE)
        process = context.Process(target=fuzz, args=(folder,))
        process.start()
        process.join()
    if process.exitcode:
        sys.exit(f"Atheris ended with status {process.exitcode}.")
    return int(count.value)


def faults(seconds: float) -> bool:
    table = Table("Consumer", "Driver", "No plan", "Plan", title=f"Faults found in {seconds:g} s")
    met = True
    for name, consumer in (("length and CRC-32", frames), ("JSON", orders)):
        rows = {"mutants": [blind(consumer, plan, seconds) for plan in (Plan(1), consumer.plan(1))]}
        if importlib.util.find_spec("atheris"):
            rows["Atheris"] = [guided(consumer, plan, seconds) for plan in (None, consumer.plan(1))]
        for driver, (without, planned) in rows.items():
            table.add_row(name, driver, *(f"{n} of {consumer.FAULTS}" for n in (without, planned)))
            met &= planned > without or planned == consumer.FAULTS
    Console().print(table)
    return met


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def rate(make: Callable[[], object], batch: int, seconds: float) -> float:
    """Mutants a second of CPU time, that of child processes included."""
    start, calls = cpu_time(), 0
    while (spent := cpu_time() - start) < seconds:
        make()
        calls += 1
    return calls * batch / spent


def plan_rate(mutants: Iterator[bytes], seconds: float) -> float:
    return rate(lambda: list(islice(mutants, 1000)), 1000, seconds)


def process_rate(command: list[str], seconds: float) -> float:
    def start() -> object:
        return subprocess.run(command, input=orders.SAMPLE, stdout=subprocess.PIPE, check=True)

    return rate(start, 1, seconds)


def speed(seconds: float) -> bool:
    peers = {"Python process": process_rate([sys.executable, "-IS", "-c", FLIP], seconds)}
    if cat := shutil.which("cat"):
        peers["cat, which mutates nothing"] = process_rate([cat], seconds)
    table = Table("Mutator", "Mutants a second", *(f"Times {peer}" for peer in peers))
    for peer, per_second in peers.items():
        table.add_row(peer, f"{per_second:,.0f}")
    met = True
    for pattern in ("once", "many", "burst"):
        plan = Plan(1, pattern).scope("input", mutate=BYTE_MUTATORS)
        per_second = plan_rate(plan.mutants(orders.SAMPLE), seconds)
        ratios = [per_second / peer for peer in peers.values()]
        table.add_row(f"byte_*, {pattern}", f"{per_second:,.0f}", *(f"{r:,.0f}" for r in ratios))
        met &= ratios[0] >= LEAST_RATIO
    Console().print(table)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="10 seconds for each run, not 2")
    full = parser.parse_args().full
    targets = {
        "a plan finds more faults": faults(10 if full else 2),
        f"{LEAST_RATIO} times a Python process for each mutant": speed(1 if full else 0.3),
    }
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
