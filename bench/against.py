"""`--against`: regressions between two releases, busybox beside GNU's tools, and the cost."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from argvfuzz.execute import sandbox
from bench._cache import explain, installed

Case = dict[str, Any]
Finding = dict[str, Any]

SECONDS = 60
LEAST_SHARE = 0.8  # Of the regressions.
LEAST_RATE = 0.4  # Of a plain run's inputs a second.
MOST_GROUPS = 15
# For each tool, the options of each known cause, as GNU's help names them.
CAUSES = {
    "sort": [{"--stable", "--unique"}, {"--version-sort"}, {"--unique", "--numeric-sort"}],
    "cut": [{"--only-delimited"}],
    "uniq": [{"--zero-terminated"}],
    "head": [set()],
    "wc": [set()],
}


def fuzz(words: list[str], seed: int, seconds: float) -> dict[str, Any]:
    line = [sys.executable, "-P", "-m", "argvfuzz", "run", *words, "--json"]
    with tempfile.TemporaryDirectory() as folder:
        line += [f"--time={seconds}", f"--seed={seed}"]
        done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def new_findings(run: dict[str, Any]) -> list[Finding]:
    return [it for it in run["findings"] if it["confirmed"] and not it["preexisting"]]


def shows(case: Case, finding: Finding) -> bool:
    """Whether a finding has what the case's input needs, and differs as the case says.

    The table names the finding, since only its diff can tell that it is the same regression.
    """
    flags = [word for word in case["argv"] if word.startswith("--")]
    settings = [name for name in case.get("files", ()) if name.startswith(".")]
    if finding["check"] != "difference" or not all(it in finding["place"] for it in flags):
        return False
    words = " ".join([*finding["argv"], *finding.get("files", {}).values()])
    key_words = {word for name in settings for word in case["files"][name].split() if ":" in word}
    if settings and not any(word.strip(":") in words for word in key_words - {"extends:"}):
        return False
    (ours, theirs), bad, good = finding["outcomes"], case["expect"], case["good_expect"]
    if bad.get("status") != good.get("status"):
        return (bool(ours["status"]), bool(theirs["status"])) == (
            bad["status"] > 0,
            good["status"] > 0,
        )
    if any(key.startswith("file:") for key in good):
        return ours["files"] != theirs["files"]
    return "a number differs" in finding["place"] or bool(flags)


def rate(run: dict[str, Any]) -> float:
    """Inputs that are passed over cost nothing, and so don't count."""
    return (run["runs"] - run["lines"].get("skipped", 0)) / run["seconds"]


def measure(
    table: Table,
    name: str,
    words: list[str],
    other: str,
    options: argparse.Namespace,
    wanted: list[Callable[[Finding], bool]],
) -> tuple[int, int, float]:
    """Adds a row. Returns how many of the wanted were found, the groups, and the rate's ratio."""
    run = fuzz([*words, f"--against={other}"], options.seed, options.seconds)
    findings = new_findings(run)
    found = [next(filter(it, findings), None) for it in wanted]
    groups = len({it["group"] for it in findings})
    ratio = (
        1.0 if options.no_rates else rate(run) / rate(fuzz(words, options.seed, options.seconds))
    )
    places = "\n".join(it["place"] if it else "missed" for it in found)
    table.add_row(name, places, str(groups), "-" if options.no_rates else f"{ratio:.0%}")
    for finding in findings if options.show else ():
        print(name, ascii(finding["argv"]), finding["place"], finding["diff"] or "", sep="\n  ")
    return sum(map(bool, found)), groups, ratio


def regressions(file: Path, options: argparse.Namespace) -> bool:
    cases = [it for it in json.loads(file.read_text("utf-8-sig")) if it["kind"] == "regression"]
    cases = [case for case in cases if not options.case or case["id"] in options.case]
    table, rows = Table("Regression", "Finding", "Groups", "Rate", title=str(file)), []
    for case in cases:
        words = [case["prog"], f"--path={installed(case['requires'])[0]}"]
        wanted = [lambda finding, case=case: shows(case, finding)]
        rows.append(measure(table, case["id"], words, installed(case["good"])[0], options, wanted))
    Console().print(table if rows else "")
    enough = sum(found for found, _, _ in rows) >= LEAST_SHARE * len(rows)
    return enough and all(ratio >= LEAST_RATE for _, _, ratio in rows)


def has_cause(finding: Finding, flags: set[str]) -> bool:
    conditions = finding["place"].rpartition(": ")[0].split()
    ours, theirs = finding["outcomes"] or ({}, {})
    prints = finding["check"] == "difference" and not ours["status"] and not theirs["status"]
    return prints and flags <= {*conditions}


def implementations(busybox: str, options: argparse.Namespace) -> bool:
    table, met = Table("Tool", "Findings", "Groups", "Rate", title="GNU against busybox"), True
    with tempfile.TemporaryDirectory() as folder:
        for tool in (it for it in CAUSES if not options.case or it in options.case):
            os.symlink(busybox, link := os.path.join(folder, tool))
            wanted = [lambda it, flags=flags: has_cause(it, flags) for flags in CAUSES[tool]]
            words = [shutil.which(tool) or tool]
            found, groups, ratio = measure(table, tool, words, link, options, wanted)
            met &= found == len(wanted) and groups <= MOST_GROUPS and ratio >= LEAST_RATE
    Console().print(table if table.rows else "")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    shared = [Path("../shared/cli-bugs/behaviour.json")]
    parser.add_argument("files", nargs="*", type=Path, default=shared, help="of cases")
    parser.add_argument("--full", action="store_true", help="the same: each case has a minute")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=SECONDS, help="for each run")
    parser.add_argument("--case", action="append", help="run only the case or tool of this name")
    parser.add_argument("--no-rates", action="store_true", help="leave out the plain runs")
    parser.add_argument("--show", action="store_true", help="print every finding")
    options = parser.parse_args()
    if obstacle := sandbox.unavailable():
        print(f"Skipped: {obstacle}.")
        return 0
    met = []
    for file in options.files:
        if not file.is_file():
            print(f"Skipped: there is no {file}.")
            continue
        try:
            met.append(regressions(file, options))
        except subprocess.CalledProcessError as error:
            print(f"Skipped: pip can't install a case's programs.\n{explain(error)}")
    if busybox := shutil.which("busybox"):
        met.append(implementations(busybox, options))
    else:
        print("Skipped: busybox is not installed.")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
