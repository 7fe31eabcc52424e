"""Distinct crashes and inputs a second in Debian's C programs, beside AFL++."""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from argvfuzz.execute import sandbox
from argvfuzz.inputs.codec import decode, encode
from argvfuzz.inputs.input import Input
from argvfuzz.syntax import helptext
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from bench._cache import CACHE, confined, debian_source, explain
from bench._runs import ARGVFUZZ

Case = dict[str, Any]

CASES = Path(__file__).parents[2] / "shared" / "native-programs.json"
SHIMS = Path(__file__).parent / "executables_afl"
# argvfuzz was tuned on the first set, and not on the second.
SETS = {"first": CASES, "second": SHIMS / "more-programs.json"}
TOOLS = ("argvfuzz", "afl")
WAYS = ("argvfuzz", "afl-file", "afl-argv")  # To build a program.
LEAST_CRASHES = 3  # As a ratio to AFL++'s.
CRASHES = ("sanitizer", "signal")
AFL_SETTINGS = ("NO_UI", "NO_AFFINITY", "SKIP_CPUFREQ", "I_DONT_CARE_ABOUT_MISSING_CRASHES")


class Result(NamedTuple):
    crashes: set[str]
    rate: float


def built(case: Case, way: str) -> Path:
    """The program. A tree that is already built is only linked again."""
    folder = CACHE / way / case["package"]
    program, command = folder / case["program"], case["build"]
    if program.exists():
        program.unlink()
        command = command.rpartition("&& ")[2]
    else:
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(debian_source(case["package"]), folder, symlinks=True)
    compiler = folder / "afl-cc"
    if way != "argvfuzz":
        shim = f"-Wl,--wrap=main -Xlinker {CACHE / 'argv.o'}" * (way == "afl-argv")
        compiler.write_text(f'#!/bin/sh\nexec afl-clang-fast "$@" {shim}\n')
        compiler.chmod(0o755)
    settings = {"AFL_USE_ASAN": "1", "AFL_QUIET": "1", "ASAN_OPTIONS": "detect_leaks=0"}
    settings["CC"] = "argvfuzz-cc" if way == "argvfuzz" else str(compiler)
    confined(["sh", "-c", command], folder, **settings)
    return program


def with_samples(case: Case, folder: Path) -> Path:
    folder.mkdir()
    for name, path in case["samples"].items():
        shutil.copy(debian_source(case["package"]) / path, folder / name)
    return folder


def name_of(failure: dict[str, Any]) -> str:
    function = (failure["frame"] or "?").partition(":")[2]
    return f"{failure['exception'].removeprefix('SIG')} in {function}"


def by_argvfuzz(program: Path, case: Case, seconds: int, seed: int, folder: Path) -> Result:
    samples = with_samples(case, folder / "samples")
    words = [str(program), f"--samples={samples}", f"--time={seconds}", f"--seed={seed}", "--json"]
    done = subprocess.run([*ARGVFUZZ, "run", *words], cwd=folder, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    result = json.loads(done.stdout)
    crashes = [it for it in result["findings"] if it["check"] in CRASHES and it["confirmed"]]
    return Result(set(map(name_of, crashes)), result["runs"] / result["seconds"])


def afl_fuzz(words: list[str], work: Path, seeds: Path, out: Path, **more: str) -> float:
    """Returns its inputs a second."""
    settings = {f"AFL_{key}": it for key, it in (dict.fromkeys(AFL_SETTINGS, "1") | more).items()}
    command = ["afl-fuzz", "-i", str(seeds), "-o", str(out), *words]
    confined(command, work, out, seeds, LD_PRELOAD=str(CACHE / "memory.so"), **settings)
    stats = dict(re.findall(r"(\w+) +: (.*)", (out / "default" / "fuzzer_stats").read_text()))
    return float(stats["execs_per_sec"])


def on_file(program: Path, case: Case) -> list[str]:
    """AFL++'s file gets the sample's suffix, without which figlet would never open it."""
    (name,) = case["samples"]
    return [f"-e{Path(name).suffix[1:]}", "--", str(program), *case["fixed"]]


def by_afl(program: Path, case: Case, seconds: int, seed: int, folder: Path) -> Result:
    """Half of the time on the argv, and half on a file. Our build names each crash."""
    (name,) = case["samples"]
    samples = with_samples(case, folder / "samples")
    line = [name if word == "@@" else word for word in case["fixed"]]
    inputs, rates = [], []
    for half in "argv", "file":
        seeds, out = folder / f"{half}-seeds", folder / f"{half}-out"
        work = with_samples(case, folder / f"{half}-work")
        seeds.mkdir()
        out.mkdir()
        command = [f"-V{seconds // 2}", f"-s{seed}"]
        if half == "argv":
            (seeds / "line").write_bytes(encode(line or ["a"]))
            (out / "words").write_text(dictionary(program, case, work))
            command += ["-x", str(out / "words"), "--", str(built(case, "afl-argv"))]
        else:
            shutil.copy(samples / name, seeds)
            command += on_file(built(case, "afl-file"), case)
        rates.append(afl_fuzz(command, work, seeds, out))
        for crash in sorted((out / "default" / "crashes").glob("id*")):
            data = crash.read_bytes()
            in_file = Input(line, {name: data}) if name in line else Input(line, stdin=data)
            inputs.append(Input(decode(data)) if half == "argv" else in_file)
    with Checker(resolve(str(program), Spec(samples=(str(samples),)))) as checker:
        failures = [it.as_json() for given in inputs for it in checker.failures(given)]
    return Result(
        {name_of(it) for it in failures if it["check"] in CRASHES}, statistics.mean(rates)
    )


def dictionary(program: Path, case: Case, folder: Path) -> str:
    text = confined(["sh", "-c", '"$0" "$1" || true', str(program), case["help"]], folder)
    found = helptext.read(text)
    flags = {flag for option in found.options for flag in option.flags} | found.mentions
    words = [f"{it}\\x00" for it in sorted(flags) if re.fullmatch(r"[\w+?-]+", it, re.ASCII)]
    return "".join(f'"{word}"\n' for word in (*words, *case["samples"], "\\x00"))


def prepare() -> bool:
    """Build what AFL++ needs beside it. Says whether the benchmark can run here."""
    tools = ("afl-fuzz", "apt-get", "autoreconf", "clang")
    missing = [it for it in tools if not shutil.which(it)]
    if missing or not SETS["first"].exists() or sandbox.unavailable():
        print(f"Skipped: it needs {', '.join(missing) or sandbox.unavailable() or SETS['first']}.")
        return False
    CACHE.mkdir(parents=True, exist_ok=True)
    for flag, name in ("-c", "argv.o"), ("-shared", "memory.so"), ("-shared", "same.so"):
        shim = SHIMS / Path(name).with_suffix(".c")
        subprocess.run(["clang", "-O2", "-fPIC", flag, shim, "-o", CACHE / name], check=True)
    return True


def chosen_cases(name: str, packages: list[str]) -> list[Case]:
    cases = json.loads(SETS[name].read_text())
    return [it for it in cases if not packages or it["package"] in packages]


def compare(cases: list[Case], tools: Sequence[str], seconds: int, seed: int) -> bool:
    """Says whether the targets are met."""
    results: dict[str, list[Result]] = {tool: [] for tool in tools}
    missed = []
    for case in cases:
        program = built(case, "argvfuzz")
        for tool, earlier in results.items():
            with tempfile.TemporaryDirectory() as folder:
                run = by_argvfuzz if tool == "argvfuzz" else by_afl
                earlier.append(result := run(program, case, seconds, seed, Path(folder)))
            crashes = "".join(f"\n    {crash}" for crash in sorted(result.crashes))
            print(f"{case['package']}, {tool}: {result.rate:,.0f} a second{crashes}", flush=True)
        known = {crash for half in case.get("afl_found_in_60_s", {}).values() for crash in half}
        if "argvfuzz" in results:
            known.update(*(each[-1].crashes for each in results.values()))
            missed += [f"{case['package']}: {it}" for it in known - results["argvfuzz"][-1].crashes]
    print(f"Found only by AFL++, now or earlier: {'; '.join(sorted(missed)) or 'nothing'}")
    if len(results) < len(TOOLS):
        return not missed
    ours, theirs = (sum(len(it.crashes) for it in results[tool]) for tool in TOOLS)
    print(f"Distinct crashes in {seconds} s each: {ours} against {theirs}")
    return not missed and ours >= LEAST_CRASHES * theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="two minutes a program, not 20 s")
    parser.add_argument("--seconds", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tool", choices=TOOLS, action="append")
    parser.add_argument("--set", choices=SETS, action="append")
    parser.add_argument("--build", action="store_true", help="only build the programs")
    parser.add_argument("packages", nargs="*")
    asked = parser.parse_args()
    if not prepare():
        return
    seconds, met = asked.seconds or (120 if asked.full else 20), True
    for name in asked.set or SETS:
        cases = chosen_cases(name, asked.packages)
        if asked.build:
            print(*(built(case, way) for case in cases for way in WAYS), sep="\n")
        elif cases:
            print(f"The {name} set")
            met &= compare(cases, asked.tool or TOOLS, seconds, asked.seed)
    if asked.full and not met:
        sys.exit("A target is missed.")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(explain(error))
