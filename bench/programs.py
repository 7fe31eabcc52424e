"""Time to find reported bugs in real programs, beside plain Atheris and Hypothesis."""

import argparse
import contextlib
import json
import math
import re
import shutil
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
from bench._cache import explain, installed, source_distribution

Case = dict[str, Any]

PEER = Path(__file__).parent / "programs_peers" / "peer.py"
TOOLS = ("argvfuzz", "atheris", "hypothesis")
# Each file of cases, with argvfuzz's seconds for one and the share that it must find.
SUITES = {"bugs.json": (30, 1.0), "deeper.json": (60, 7 / 8)}
GRACE = 30  # Seconds for starting, and for confirming the last finding.
QUIET = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def is_the_bug(case: Case, failure: dict[str, Any]) -> bool:
    if "check" in case:
        return failure["check"] == case["check"]
    if case["exception"] == "hang":
        file, _, function = case["frame"].partition(":")
        on_stack = re.search(rf'{file}", line \d+, in {function}\n', failure.get("traceback") or "")
        return failure["check"] == "timeout" and bool(on_stack)
    same = all(failure.get(key) == case[key] for key in ("exception", "frame"))
    return same and case.get("message", "") in failure["message"]


def has_found(case: Case, folder: str) -> bool:
    """Whether a finding that is the case's bug has been confirmed."""
    for file in Path(folder).glob("crashes/*/*.json"):
        with contextlib.suppress(FileNotFoundError):
            record = json.loads(file.read_text())
            if record["confirmed"] and is_the_bug(case, record["failure"]):
                return True
    return False


def by_argvfuzz(case: Case, path: list[str], seed: int, seconds: int, folder: str) -> float:
    # With -P, a project's own modules can't stand in for those that argvfuzz imports.
    line = [sys.executable, "-P", "-m", "argvfuzz", "run", case["target"], f"--time={seconds}"]
    line += [f"--seed={seed}", *(f"--path={entry}" for entry in path)]
    started = time.monotonic()
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.DEVNULL, **QUIET) as run:
        while run.poll() is None and not has_found(case, folder):
            time.sleep(0.1)
        took = time.monotonic() - started
        found = has_found(case, folder)
        run.send_signal(signal.SIGINT)
    return took if found else math.inf


def by_peer(peer: str, case: Case, path: list[str], seed: int, seconds: int, folder: str) -> float:
    line = [sys.executable, str(PEER), peer, json.dumps(case), str(seed), str(seconds), folder]
    try:
        run = subprocess.run(line + path, stdout=subprocess.PIPE, timeout=seconds + GRACE, **QUIET)
    except subprocess.TimeoutExpired:
        return math.inf
    return float(run.stdout or math.inf)


def time_to_bug(tool: str, case: Case, path: list[str], seed: int, seconds: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        if "project" in case:
            shutil.copytree(source_distribution(case["project"]), folder, dirs_exist_ok=True)
        if tool == "argvfuzz":
            return by_argvfuzz(case, path, seed, seconds, folder)
        return by_peer(tool, case, path, seed, seconds, folder)


def cell(times: list[float]) -> str:
    median = statistics.median(times)
    found = f" ({sum(map(math.isfinite, times))}/{len(times)})" if len(times) > 1 else ""
    return (f"{median:.1f}" if math.isfinite(median) else "missed") + found


def run_suite(file: Path, options: argparse.Namespace) -> bool:
    """Prints its table, and says whether argvfuzz found enough."""
    cases: list[Case] = json.loads(file.read_text(encoding="utf-8-sig"))
    cases = [case for case in cases if not options.case or case["id"] in options.case]
    apps = file.resolve().parent / "apps"
    paths = [installed(case["requires"]) + [str(apps)] * apps.is_dir() for case in cases]
    seeds = range(1, (options.seeds or (3 if options.full else 1)) + 1)
    # The peers make only command lines, and these bugs need more.
    deep = any("needs" in case for case in cases)
    seconds, least_share = SUITES["deeper.json" if deep else "bugs.json"]
    tools = options.tool or TOOLS[: 1 if deep else None]
    budgets = {tool: seconds if options.full or tool == "argvfuzz" else 10 for tool in tools}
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
    if cases:
        Console().print(table)
    return found.get("argvfuzz", len(cases)) >= least_share * len(cases)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    shared = [Path("../shared/cli-bugs", name) for name in SUITES]
    parser.add_argument("files", nargs="*", type=Path, default=shared, help="of cases")
    parser.add_argument("--full", action="store_true", help="three seeds, and 30 s for each peer")
    parser.add_argument("--seeds", type=int, help="how many runs of each tool on each case")
    parser.add_argument("--tool", action="append", choices=TOOLS, help="run only this one")
    parser.add_argument("--case", action="append", help="run only the case with this id")
    options = parser.parse_args()
    missing = [f"there is no {file}" for file in options.files if not file.is_file()]
    if obstacle := next(iter(missing), sandbox.unavailable()):
        print(f"Skipped: {obstacle}.")
        return 0
    try:
        return int(False in [run_suite(file, options) for file in options.files])
    except subprocess.CalledProcessError as error:
        print(f"Skipped: pip can't install a case's programs.\n{explain(error)}")
        return 0


if __name__ == "__main__":
    sys.exit(main())
