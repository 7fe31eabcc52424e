"""Programs that need files: the lines reached, the rate beside a plain loop, and memory."""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from rich.console import Console
from rich.table import Table

from argvfuzz.execute import sandbox
from argvfuzz.report.lines import measure
from argvfuzz.targets.spec import Spec
from bench.programs import QUIET, installed

LOOP = Path(__file__).parent / "programs_peers" / "loop.py"
PROGRAMS = {
    "alembic": ("alembic.config:main", "alembic==1.20.1"),
    "mkdocs": ("mkdocs.__main__:cli", "mkdocs==1.6.1"),
    "pybabel": ("babel.messages.frontend:main", "babel==2.19.0"),
    "sqlite-utils": ("sqlite_utils.cli:cli", "sqlite-utils==4.4"),
}
LEAST_GAIN = 1.5
LEAST_RATE = 0.5
MOST_GROWTH = 1.15


def run_line(python: str, name: str, seconds: int) -> list[str]:
    target, pin = PROGRAMS[name]
    paths = [f"--path={entry}" for entry in installed([pin])]
    return [python, "-m", "argvfuzz", "run", target, f"--time={seconds}", "--seed=1", *paths]


def lines_beyond_import(python: str, name: str, seconds: int) -> int:
    """Those of the program's own package that the working corpus reaches."""
    target, pin = PROGRAMS[name]
    with tempfile.TemporaryDirectory() as folder:
        line = run_line(python, name, seconds)
        subprocess.run(line, cwd=folder, stdout=subprocess.DEVNULL, check=False, **QUIET)
        spec = Spec(program=target, path=tuple(installed([pin])), folder=folder)
        corpus = sorted(Path(folder).glob(".argvfuzz/*/corpus/*"))
        help_line = Path(folder, "help")
        help_line.write_bytes(b"--help\0")
        return measure(spec, corpus, 120).reached - measure(spec, [help_line]).reached


def reach(options: argparse.Namespace) -> bool:
    seconds = options.seconds or (60 if options.full else 20)
    pythons = {"now": sys.executable} | ({"before": options.before} if options.before else {})
    table = Table("program", *pythons, title=f"Lines beyond the import and --help, in {seconds} s")
    met = True
    for name in options.program or PROGRAMS:
        now, *before = (lines_beyond_import(python, name, seconds) for python in pythons.values())
        met &= all(now >= count * LEAST_GAIN for count in before)
        table.add_row(name, *map(str, (now, *before)))
    Console().print(table)
    return met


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
                rates.append(json.loads(subprocess.check_output(line + installed([pin]), **QUIET)))
        met &= rates[0] >= rates[1] * LEAST_RATE
        table.add_row(name, *(f"{it:.0f}" for it in rates), f"{rates[0] / rates[1]:.2f}")
    Console().print(table)
    return met


def memory(options: argparse.Namespace) -> bool:
    seconds = options.seconds or (600 if options.full else 60)
    name = (options.program or ["sqlite-utils"])[0]
    taken = []
    with tempfile.TemporaryDirectory() as folder:
        line = run_line(sys.executable, name, seconds + 10)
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
    parts = {part.__name__: part for part in (reach, rate, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="use the full budget")
    parser.add_argument("--seconds", type=int, help="use this budget")
    parser.add_argument("--part", action="append", choices=parts, help="measure only this")
    parser.add_argument("--program", action="append", choices=PROGRAMS, help="only of this")
    parser.add_argument("--before", metavar="PYTHON", help="one that has an earlier argvfuzz")
    options = parser.parse_args()
    if obstacle := sandbox.unavailable():
        print(f"Skipped: {obstacle}.")
        return 0
    try:
        for _, pin in PROGRAMS.values():
            installed([pin])
    except subprocess.CalledProcessError as error:
        print(f"Skipped: pip can't install the programs.\n{error.stderr}")
        return 0
    return int(False in [parts[name](options) for name in options.part or parts])


if __name__ == "__main__":
    sys.exit(main())
