"""Inputs a second on identical inputs, beside AFL++: each program's given line, on its sample."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from argvfuzz.inputs.input import Input
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.opening import open_target
from bench._cache import CACHE, ROOT, debian_source, explain
from bench.executables import Case, afl_fuzz, built, chosen_cases, on_file, prepare, with_samples

LEAST_RATE = 0.9  # As a ratio to AFL++'s.
ROUNDS = 2
# argvfuzz runs no input twice, so both count their inputs in white space after the sample.
COUNTER = 20
AS_SPACE = bytes.maketrans(b"01", b" \n")


def sample_of(case: Case) -> tuple[str, bytes]:
    ((name, path),) = case["samples"].items()
    return name, (debian_source(case["package"]) / path).read_bytes()


def by_argvfuzz(program: Path, case: Case, seconds: float) -> float:
    """A worker's loop without its mutations, in a process of its own, which it confines."""
    with tempfile.TemporaryDirectory() as scratch:
        job = json.dumps([str(program), case, seconds, scratch])
        command = [sys.executable, "-m", "bench.executables_rate", f"--worker={job}"]
        return float(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def work(program: str, case: Case, seconds: float, scratch: str) -> None:
    name, data = sample_of(case)
    line = [name if word == "@@" else word for word in case["fixed"]]
    instruments = Instruments()
    instruments.fuzzing = True
    target = open_target(resolve(program), instruments, scratch)
    began = time.monotonic()
    for count in itertools.count():
        text = data + f"{count:0{COUNTER}b}".encode().translate(AS_SPACE)
        target.sample(Input(line, {name: text}) if name in line else Input(line, stdin=text), 0)
        if (spent := time.monotonic() - began) > seconds:
            print(sum(instruments.endings) / spent, flush=True)
            os._exit(0)


def by_afl(program: Path, case: Case, seconds: int) -> float:
    name, data = sample_of(case)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (seeds := folder / "seeds").mkdir()
        (out := folder / "out").mkdir()
        (seeds / name).write_bytes(data + b" " * COUNTER)
        same = {"CUSTOM_MUTATOR_LIBRARY": str(CACHE / "same.so"), "CUSTOM_MUTATOR_ONLY": "1"}
        words = [f"-V{seconds}", *on_file(program, case)]
        work = with_samples(case, folder / "work")
        return afl_fuzz(words, work, seeds, out, DISABLE_TRIM="1", **same)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="10 s a round, not 2 s")
    parser.add_argument("--worker", type=json.loads, help=argparse.SUPPRESS)
    parser.add_argument("packages", nargs="*")
    asked = parser.parse_args()
    if asked.worker:
        return work(*asked.worker)
    if not prepare():
        return None
    seconds, ratios = 10 if asked.full else 2, []
    for case in chosen_cases("first", asked.packages):
        programs = built(case, "argvfuzz"), built(case, "afl-file")
        rounds = [
            (by_argvfuzz(programs[0], case, seconds), by_afl(programs[1], case, seconds))
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(max, zip(*rounds, strict=True))
        ratios.append(ours / theirs)
        print(f"{case['package']}: {ours:,.0f} a second, AFL++ {theirs:,.0f}: {ratios[-1]:.0%}")
    print(f"Geometric mean: {(mean := statistics.geometric_mean(ratios)):.0%} of AFL++'s rate")
    if asked.full and mean < LEAST_RATE:
        sys.exit("A target is missed.")
    return None


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(explain(error))
