"""A worker's resident memory through a run, beside its own after the first fifth."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rich.console import Console
from rich.table import Table

from argvfuzz.engine.compilers import find_compiler
from bench._runs import ARGVFUZZ, fuzz, is_full

MOST_GROWTH = 1.15


def worker_megabytes(supervisor: int) -> float | None:
    try:
        [worker] = Path(f"/proc/{supervisor}/task/{supervisor}/children").read_text().split()
        status = Path(f"/proc/{worker}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024
    except (OSError, ValueError, IndexError):
        return None


def samples(seconds: int, *options: str) -> list[float]:
    """One a second, from when the worker is well under way."""
    fuzz("git", "--runs=1", *options)
    taken = []
    with tempfile.TemporaryDirectory() as folder:
        command = [*ARGVFUZZ, "run", "git", f"--time={seconds + 10}", f"--dir={folder}", *options]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            for _ in range(seconds):
                time.sleep(1)
                taken.append(worker_megabytes(run.pid))
            run.terminate()
    return [sample for sample in taken[seconds // 5 :] if sample]


def main() -> int:
    seconds = 600 if is_full(__doc__) else 40
    builds = {"native": (200, ["--build=native"])}
    if find_compiler(asan=True):
        builds["native with ASan"] = (600, ["--build=native", "--asan"])
    table = Table("build", f"MB at {seconds // 5} s", f"MB at {seconds} s", "peak", "limit")
    missed = False
    for name, (limit, options) in builds.items():
        taken = samples(seconds, *options)
        missed |= max(taken) >= limit or taken[-1] > taken[0] * MOST_GROWTH
        table.add_row(name, *(f"{mb:.0f}" for mb in (taken[0], taken[-1], max(taken), limit)))
    Console().print(table)
    return missed


if __name__ == "__main__":
    sys.exit(main())
