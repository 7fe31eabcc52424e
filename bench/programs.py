"""Time to find reported bugs in real programs, beside plain Atheris and Hypothesis."""

import argparse
import contextlib
import hashlib
import json
import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from argvfuzz.execute import sandbox

Case = dict[str, Any]

PEER = Path(__file__).parent / "programs_peers" / "peer.py"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "argvfuzz" / "bench"
TOOLS = ("argvfuzz", "atheris", "hypothesis")
LEAST_SHARE = 7 / 8
GRACE = 30  # Seconds for starting, and for confirming the last finding.
QUIET = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def installed(pins: list[str]) -> list[str]:
    """The import path that holds these releases."""
    if not pins:
        return []
    folder = CACHE / hashlib.sha256(repr((sorted(pins), sys.version)).encode()).hexdigest()[:16]
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as staging:
            pip = [sys.executable, "-m", "pip", "install", "--target", f"{staging}/site", *pins]
            subprocess.run(pip, check=True, capture_output=True, text=True)
            os.rename(f"{staging}/site", folder)
    return [str(folder)]


def has_found(case: Case, folder: str) -> bool:
    """Whether a finding with the case's exception and frame has been confirmed."""
    for file in Path(folder).glob("crashes/*/*.json"):
        with contextlib.suppress(FileNotFoundError):
            record = json.loads(file.read_text())
            same = all(record["failure"][key] == case[key] for key in ("exception", "frame"))
            if same and record["confirmed"]:
                return True
    return False


def by_argvfuzz(case: Case, path: list[str], seed: int, seconds: int, folder: str) -> float:
    line = [sys.executable, "-m", "argvfuzz", "run", case["target"], f"--time={seconds}"]
    line += [f"--seed={seed}", *(f"--path={entry}" for entry in path)]
    started = time.monotonic()
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.DEVNULL, **QUIET) as run:
        while run.poll() is None and not has_found(case, folder):
            time.sleep(0.1)
        took = time.monotonic() - started
        run.send_signal(signal.SIGINT)
    return took if has_found(case, folder) else math.inf


def by_peer(peer: str, case: Case, path: list[str], seed: int, seconds: int, folder: str) -> float:
    line = [sys.executable, str(PEER), peer, json.dumps(case), str(seed), str(seconds), folder]
    try:
        run = subprocess.run(line + path, stdout=subprocess.PIPE, timeout=seconds + GRACE, **QUIET)
    except subprocess.TimeoutExpired:
        return math.inf
    return float(run.stdout or math.inf)


def time_to_bug(tool: str, case: Case, path: list[str], seed: int, seconds: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        if tool == "argvfuzz":
            return by_argvfuzz(case, path, seed, seconds, folder)
        return by_peer(tool, case, path, seed, seconds, folder)


def cell(times: list[float]) -> str:
    median = statistics.median(times)
    found = f" ({sum(map(math.isfinite, times))}/{len(times)})" if len(times) > 1 else ""
    return (f"{median:.1f}" if math.isfinite(median) else "missed") + found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, default="../shared/cli-bugs/bugs.json")
    parser.add_argument("--full", action="store_true", help="three seeds, and 30 s for each peer")
    parser.add_argument("--seeds", type=int, help="how many runs of each tool on each case")
    parser.add_argument("--tool", action="append", choices=TOOLS, help="run only this one")
    options = parser.parse_args()
    obstacle = sandbox.unavailable() if options.cases.is_file() else f"there is no {options.cases}"
    if obstacle:
        print(f"Skipped: {obstacle}.")
        return 0
    cases: list[Case] = json.loads(options.cases.read_text(encoding="utf-8-sig"))
    apps = options.cases.resolve().parent / "apps"
    try:
        paths = [installed(case["requires"]) + [str(apps)] * apps.is_dir() for case in cases]
    except subprocess.CalledProcessError as error:
        print(f"Skipped: pip can't install a case's programs.\n{error.stderr}")
        return 0
    seeds = range(1, (options.seeds or (3 if options.full else 1)) + 1)
    budgets = {t: 30 if options.full or t == "argvfuzz" else 10 for t in options.tool or TOOLS}
    headings = [f"{tool}, {seconds} s" for tool, seconds in budgets.items()]
    table = Table("Bug", *headings, title="Median seconds to the bug")
    found = dict.fromkeys(budgets, 0)
    for case, path in zip(cases, paths, strict=True):
        row = []
        for tool, seconds in budgets.items():
            times = [time_to_bug(tool, case, path, seed, seconds) for seed in seeds]
            found[tool] += math.isfinite(statistics.median(times))
            row.append(cell(times))
        table.add_row(case["id"], *row)
    table.add_row("found", *(f"{count} of {len(cases)}" for count in found.values()))
    Console().print(table)
    return int(found.get("argvfuzz", len(cases)) < LEAST_SHARE * len(cases))


if __name__ == "__main__":
    sys.exit(main())
