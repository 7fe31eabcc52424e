"""Programs that need files: the rate beside a plain loop, and memory."""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from rich.console import Console
from rich.table import Table

from argvfuzz.execute import sandbox
from bench._cache import explain, installed
from bench.programs import QUIET

LOOP = Path(__file__).parent / "programs_peers" / "loop.py"
ONE_LINE = LOOP.with_name("one_line.py")
PROGRAMS = {
    "alembic": ("alembic.config:main", "alembic==1.20.1"),
    "mkdocs": ("mkdocs.__main__:cli", "mkdocs==1.6.1"),
    "pybabel": ("babel.messages.frontend:main", "babel==2.19.0"),
    "sqlite-utils": ("sqlite_utils.cli:cli", "sqlite-utils==4.4"),
}
# Each with an ordinary line.
LINES = {
    "autopep8==1.5.1": "autopep8:main a.py",
    "bandit==1.8.6": "bandit.cli.main:main a.py",
    "docformatter==1.6.3": "docformatter.__main__:main a.py",
    "gcovr==5.1": "gcovr.__main__:main",
    "jrnl==4.0": "jrnl.main:run --list",
    "pygments==2.18.0": "pygments.cmdline:main a.py",
    "sqlparse==0.5.3": "sqlparse.cli:main a.py",
    "tox==4.27.0": "tox.run:run list",
    "vulture==2.14": "vulture.core:main a.py",
    "yamllint==1.35.0": "yamllint.cli:run a.py",
}
LEAST_LINE_RATE = 0.6  # The median.
LEAST_RATE = 0.5
MOST_GROWTH = 1.15


def run_line(name: str, seconds: int) -> list[str]:
    target, pin = PROGRAMS[name]
    paths = [f"--path={entry}" for entry in installed([pin], complete=False)]
    return [
        sys.executable,
        "-m",
        "argvfuzz",
        "run",
        target,
        f"--time={seconds}",
        "--seed=1",
        *paths,
    ]


def rate(options: argparse.Namespace) -> bool:
    seconds = options.seconds or (30 if options.full else 8)
    table = Table("program", "fuzzing", "plain loop", "ratio", title="Inputs a second")
    met = True
    for name in options.program or PROGRAMS:
        target, pin = PROGRAMS[name]
        rates = []
        with tempfile.TemporaryDirectory() as folder:
            for mode in ("fuzz", "loop"):
                line = [sys.executable, "-P", LOOP, mode, target, str(seconds), folder]
                rates.append(
                    json.loads(
                        subprocess.check_output(line + installed([pin], complete=False), **QUIET)
                    )
                )
        met &= rates[0] >= rates[1] * LEAST_RATE
        table.add_row(name, *(f"{it:.0f}" for it in rates), f"{rates[0] / rates[1]:.2f}")
    Console().print(table)
    return met


def one_line(options: argparse.Namespace) -> bool:
    seconds = options.seconds or (3 if options.full else 0.6)
    ways, ratios = ("plain", "fork", "executor"), []
    table = Table("program", *ways, "plain / executor", title="Milliseconds for one line")
    for pin, words in LINES.items():
        target, *argv = words.split()
        path, times = os.pathsep.join(installed([pin], complete=False)), []
        for way in ways:
            with tempfile.TemporaryDirectory() as folder:
                command = [sys.executable, "-P", ONE_LINE, way, target, str(seconds), folder, path]
                times.append(float(subprocess.check_output([*command, *argv], **QUIET)))
        ratios.append(times[0] / times[2])
        table.add_row(pin, *(f"{it:.2f}" for it in (*times, ratios[-1])))
    Console().print(table)
    return statistics.median(ratios) >= LEAST_LINE_RATE


def memory(options: argparse.Namespace) -> bool:
    seconds = options.seconds or (600 if options.full else 60)
    name = (options.program or ["sqlite-utils"])[0]
    taken = []
    with tempfile.TemporaryDirectory() as folder:
        line = run_line(name, seconds + 10)
        with psutil.Popen(line, cwd=folder, stdout=subprocess.DEVNULL, **QUIET) as run:
            for _ in range(seconds):
                time.sleep(1)
                with contextlib.suppress(psutil.Error, ValueError):
                    workers = (it for it in run.children(True) if "-max_len" in str(it.cmdline()))
                    taken.append(max(it.memory_info().rss for it in workers) >> 20)
            run.terminate()
    half, end = taken[len(taken) // 2], taken[-1]
    table = Table("program", "at a fifth", "at half", "at the end", "peak")
    table.title = f"A worker's megabytes, over {seconds} s"
    table.add_row(name, *map(str, (taken[len(taken) // 5], half, end, max(taken))))
    Console().print(table)
    return end <= half * MOST_GROWTH


def main() -> int:
    parts = {part.__name__: part for part in (rate, one_line, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="use the full budget")
    parser.add_argument("--seconds", type=int, help="use this budget")
    parser.add_argument("--part", action="append", choices=parts, help="measure only this")
    parser.add_argument("--program", action="append", choices=PROGRAMS, help="only of this")
    options = parser.parse_args()
    if obstacle := sandbox.unavailable():
        print(f"Skipped: {obstacle}.")
        return 0
    try:
        for _, pin in PROGRAMS.values():
            installed([pin], complete=False)
    except subprocess.CalledProcessError as error:
        print(f"Skipped: pip can't install the programs.\n{explain(error)}")
        return 0
    return int(False in [parts[name](options) for name in options.part or parts])


if __name__ == "__main__":
    sys.exit(main())
