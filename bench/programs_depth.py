"""Published Python programs: the rate beside a plain loop over one ordinary line, and memory."""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import psutil
from rich.console import Console
from rich.table import Table

from argvfuzz.execute import sandbox
from bench._cache import explain, installed
from bench.programs import QUIET

ONE_LINE = Path(__file__).parent / "programs_peers" / "one_line.py"
HALVES = tomllib.loads(ONE_LINE.with_name("lines.toml").read_text())
PROGRAMS = HALVES["unseen"] | HALVES["tuning"]
LEAST_MEDIAN, LEAST_RATE = 0.6, 0.15
MOST_GROWTH = 1.15
PLAIN_SECONDS = 1


def path_of(name: str) -> list[str]:
    return installed(PROGRAMS[name]["pins"], complete=False)


def run_line(name: str, seconds: int) -> list[str]:
    target = PROGRAMS[name]["line"].split()[0]
    words = [f"--time={seconds}", "--seed=1", "--json", *(f"--path={it}" for it in path_of(name))]
    return [sys.executable, "-m", "argvfuzz", "run", target, *words]


def milliseconds(name: str, way: str, seconds: float) -> float:
    """Of the program's ordinary line."""
    target, *argv = PROGRAMS[name]["line"].split()
    with tempfile.TemporaryDirectory() as folder:
        words = [way, target, str(seconds), folder, os.pathsep.join(path_of(name)), *argv]
        return float(subprocess.check_output([sys.executable, "-P", ONE_LINE, *words], **QUIET))


def rate(options: argparse.Namespace) -> bool:
    """The blocks show whether a higher rate has come from shallower lines."""
    seconds, ratios = options.seconds or (60 if options.full else 10), []
    table = Table("program", "plain loop", "whole run", "ratio", "blocks", "findings")
    table.title = f"Accepted lines a second, in {seconds} s"
    for name in options.program:
        plain = 1000 / milliseconds(name, "plain", PLAIN_SECONDS)
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(
                run_line(name, seconds), cwd=folder, stdout=subprocess.PIPE, **QUIET
            )
        run = json.loads(done.stdout)
        whole = run["lines"]["accepted"] / run["seconds"]
        ratios.append(whole / plain)
        reached = run["depth"]["blocks"], len(run["findings"])
        table.add_row(name, f"{plain:.0f}", f"{whole:.0f}", f"{ratios[-1]:.2f}", *map(str, reached))
    table.add_row("median", "", "", f"{statistics.median(ratios):.2f}")
    Console().print(table)
    return statistics.median(ratios) >= LEAST_MEDIAN and min(ratios) >= LEAST_RATE


def one_line(options: argparse.Namespace) -> bool:
    seconds = options.seconds or (3 if options.full else 0.6)
    ways, ratios = ("plain", "fork", "executor"), []
    table = Table("program", *ways, "plain / executor", title="Milliseconds for one line")
    for name in options.program:
        times = [milliseconds(name, way, seconds) for way in ways]
        ratios.append(times[0] / times[2])
        table.add_row(name, *(f"{it:.2f}" for it in (*times, ratios[-1])))
    Console().print(table)
    return statistics.median(ratios) >= LEAST_MEDIAN


def memory(options: argparse.Namespace) -> bool:
    seconds = options.seconds or (600 if options.full else 60)
    name = options.program[0]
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
    parser.add_argument("--half", choices=HALVES, help="only of these programs")
    options = parser.parse_args()
    options.program = options.program or [*HALVES.get(options.half, PROGRAMS)]
    if obstacle := sandbox.unavailable():
        print(f"Skipped: {obstacle}.")
        return 0
    try:
        for name in options.program:
            path_of(name)
    except subprocess.CalledProcessError as error:
        print(f"Skipped: pip can't install the programs.\n{explain(error)}")
        return 0
    return int(False in [parts[name](options) for name in options.part or parts])


if __name__ == "__main__":
    sys.exit(main())
