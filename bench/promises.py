"""Time to find broken promises, real and planted; and what the checks say of well-kept programs."""

import argparse
import json
import math
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.table import Table

from argvfuzz.execute import sandbox
from argvfuzz.inputs.quoting import argv_line, printable
from argvfuzz.observe.failure import (
    BAD_OUTPUT,
    DATA_LOSS,
    DRY_RUN_WRITES,
    PROMISES,
    SPELLING,
    UNSTABLE,
    VARIES,
)
from bench._cache import explain, installed
from bench.programs import QUIET, Case, by_argvfuzz, cell

PLANTED_FOLDER = str(Path(__file__).parent / "promises_planted")
PLANTED = {
    "prune": DRY_RUN_WRITES,
    "recode": DATA_LOSS,
    "tally": BAD_OUTPUT,
    "clip": SPELLING,
    "tidy": UNSTABLE,
    "words": VARIES,
}
# The check for each `kind` or `also` of a file of cases.
CHECKS = {it: it for it in PROMISES} | {
    "input-destroyed": DATA_LOSS,
    "unstable-formatter": UNSTABLE,
}
WELL_KEPT = {
    "bandit==1.8.6": "bandit",
    "black==24.10.0": "black",
    "cpplint==2.0.2": "cpplint",
    "html2text==2025.4.15": "html2text",
    "mdformat==1.0.0": "mdformat",
    "pyupgrade==3.22.0": "pyupgrade",
    "scriv==1.8.2": "scriv",
    "sqlparse==0.6.1": "sqlformat",
    "ssort==0.17.0": "ssort",
    "toml-sort==0.26.0": "toml-sort",
    "vulture==2.17": "vulture",
    "xmldiff==3.0": "xmldiff",
}
EXECUTABLES = ("cp", "grep", "gzip", "ls", "mv", "rm", "sed", "sort")
SECONDS, SURVEY_SECONDS = 60, 10


def real_cases(file: Path) -> list[Case]:
    cases = json.loads(file.read_text(encoding="utf-8-sig"))
    checks = (it.get("check") or CHECKS.get(it.get("also") or it["kind"]) for it in cases)
    return [it | {"check": check} for it, check in zip(cases, checks, strict=True) if check]


def planted_cases() -> list[Case]:
    return [{"id": name, "target": f"{name}:main", "check": it} for name, it in PLANTED.items()]


def run_suite(cases: list[Case], least_share: float, options: argparse.Namespace) -> bool:
    """Prints its table, and says whether enough were found."""
    cases = [it for it in cases if not options.case or it["id"] in options.case]
    table, found = Table("Case", "Check", "Seconds", title="Time to the broken promise"), 0
    for case in cases:
        path = installed(case["requires"]) if "requires" in case else [PLANTED_FOLDER]
        times = []
        for seed in range(1, 4 if options.full else 2):
            with tempfile.TemporaryDirectory() as folder:
                times.append(by_argvfuzz(case, path, seed, SECONDS, folder))
        found += 2 * sum(map(math.isfinite, times)) > len(times)
        table.add_row(case["id"], case["check"], cell(times))
    if cases:
        Console().print(table)
    return found >= least_share * len(cases)


def broken_promises(target: str, path: list[str]) -> list[Case]:
    line = [sys.executable, "-P", "-m", "argvfuzz", "run", target, f"--time={SURVEY_SECONDS}"]
    line += ["--seed=1", "--json", *(f"--path={entry}" for entry in path)]
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run(line, cwd=folder, stdout=subprocess.PIPE, **QUIET)
    return [it for it in json.loads(run.stdout)["findings"] if it["check"] in PROMISES]


def survey(published: bool) -> bool:
    """Lists findings for a reader to judge. Says whether the sound planted programs have none."""
    sound = {f"{name}:sound": [PLANTED_FOLDER] for name in PLANTED}
    targets = dict(sound)
    if published:
        targets |= {name: installed([pin], complete=False) for pin, name in WELL_KEPT.items()}
        targets |= {path: [] for path in filter(None, map(shutil.which, EXECUTABLES))}
    findings = {target: broken_promises(target, path) for target, path in targets.items()}
    for target, found in findings.items():
        for it in found:
            print(printable(f"{it['check']}: {it['message']}\n  {argv_line(target, it['argv'])}"))
    print(f"{sum(map(len, findings.values()))} findings in {len(targets)} programs.")
    return not any(findings[target] for target in sound)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    shared = [Path("../shared/cli-bugs/behaviour.json")]
    parser.add_argument("files", nargs="*", type=Path, default=shared, help="of cases")
    parser.add_argument("--full", action="store_true", help="three seeds, and 20 real programs")
    parser.add_argument("--case", action="append", help="run only the case with this id")
    options = parser.parse_args()
    if obstacle := sandbox.unavailable():
        print(f"Skipped: {obstacle}.")
        return 0
    passed = [run_suite(planted_cases(), 5 / 6, options)]
    try:
        for file in options.files:
            if file.is_file():
                passed.append(run_suite(real_cases(file), 3 / 4, options))
            else:
                print(f"Skipped: there is no {file}.")
        passed += [] if options.case else [survey(options.full)]
    except subprocess.CalledProcessError as error:
        print(f"Skipped: pip can't install a case's programs.\n{explain(error)}")
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
