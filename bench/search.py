"""Code reached and faults found on programs of every kind, beside an earlier argvfuzz."""

import argparse
import dataclasses
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from rich.console import Console

from argvfuzz.execute import sandbox
from bench import _cache
from bench.search_cases.kinds import KINDS, METER, Case, Version, all_cases
from bench.search_cases.running import Result, Side, measure
from bench.search_cases.tables import HALVES, tables

NOW = "now"
WIDTH = 120  # Of the tables, which are unreadable when they are folded.

Run = tuple[Case, Side, int]  # With its seed.


class Results:
    """Those of this comparison. With a file, a run that is stored there is not made again."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._file: Path | None = options.results
        stored = json.loads(self._file.read_text()) if self._file and self._file.exists() else []
        self._all = [Result(**it) for it in stored]
        self.errors = 0

    def of(self, runs: list[Run]) -> list[Result]:
        keys = {(case.name, side.name, seed, self._options.seconds) for case, side, seed in runs}
        return [it for it in self._all if (it.case, it.side, it.seed, it.seconds) in keys]

    def forget(self, runs: list[Run]) -> None:
        stale = self.of(runs)
        self._all = [it for it in self._all if it not in stale]

    def complete(self, runs: list[Run]) -> None:
        """Make the runs that are missing. Neighbours in the list run side by side."""
        missing = [run for run in runs if not self.of([run])]
        executor = ThreadPoolExecutor(self._options.jobs)
        try:
            futures = [executor.submit(measure, *run, self._options.seconds) for run in missing]
            for count, future in enumerate(as_completed(futures), 1):
                try:
                    self._add(future.result(), f"{count}/{len(futures)}")
                except subprocess.CalledProcessError as error:
                    self.errors += 1
                    print(_cache.explain(error), file=sys.stderr)
        finally:
            executor.shutdown(cancel_futures=True)

    def _add(self, result: Result, progress: str) -> None:
        self._all.append(result)
        if self._file:
            self._file.write_text(json.dumps(list(map(dataclasses.asdict, self._all)), indent=1))
        shown = result.half == "tuning" or self._options.details
        what = f"{result.case}, {result.side}" if shown else f"unseen, {result.side}"
        figures = f": {result.reached} reached, {len(result.faults)} faults" * shown
        print(f"{progress} {what}, seed {result.seed}{figures}", file=sys.stderr)


def current(without: str) -> Side:
    return Side(f"without {without}" if without else NOW, Version.current(), without)


def ablations(results: Results, runs: list[Run], wanted: list[str]) -> list[Run]:
    """Each run again without each stage that had inputs in a run on its case."""
    stages: dict[str, set[str]] = {case.name: set() for case, _, _ in runs}
    for result in results.of(runs):
        stages[result.case] |= {it["name"] for it in result.stages if it["inputs"]}
    if not any(stages.values()):
        sys.exit("There is nothing to leave out: no run's JSON names a stage under `stages`.")
    return [
        (case, current(",".join(filter(None, (side.without, stage)))), seed)
        for stage in wanted or sorted(set().union(*stages.values()))
        for case, side, seed in runs
        if stage in stages[case.name]
    ]


def chosen_cases(options: argparse.Namespace) -> list[Case]:
    cases = []
    for case in all_cases():
        named = not options.cases or {case.name, case.kind} & set(options.cases)
        if named and options.half in (None, case.half):
            if obstacle := case.obstacle():
                print(f"Skipped {case.name}: {obstacle}.")
            else:
                cases.append(case)
    return cases


def compare(options: argparse.Namespace) -> int:
    cases = chosen_cases(options)
    sides = [current(options.without)]
    if not options.ablate:
        version = Version.at(options.before)
        sides.insert(0, Side(version.source.name, version))
    # A confined process can't store bytecode, and would compile our modules each time it starts.
    _cache.call(sys.executable, "-m", "compileall", "-q", "parser", "harness", cwd=_cache.ROOT)
    for case in cases:
        for side in sides:
            case.prepare(side.version)
    if options.prepare:
        return 0
    runs = [(case, side, seed) for seed in options.seeds for case in cases for side in sides]
    results = Results(options)
    side_wanted = {"before": sides[:1], NOW: sides[-1:], "none": [], None: sides}[options.side]
    due = [run for run in runs if run[1] in side_wanted]
    if not options.resume:
        results.forget([run for run in due if run[1] == sides[-1]])
    results.complete(due)
    if options.ablate:
        more = ablations(results, runs, options.stage)
        if side_wanted:
            results.forget([] if options.resume else more)
            results.complete(more)
        runs += more
    console = Console(width=WIDTH)
    detailed = HALVES if options.details else () if options.ablate else ("tuning",)
    for table in tables(results.of(runs), sides[0].name, detailed):
        console.print(table, "")
    return int(results.errors > 0)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", metavar="KIND_OR_NAME", help=f"only these; kinds: {', '.join(KINDS)}")
    add("--half", choices=HALVES, help="only this half")
    add("--full", action="store_true", help="three seeds and 30 s, not one and 10 s")
    add("--seeds", type=lambda text: list(map(int, text.split(","))), metavar="N[,N]")
    add("--seconds", type=float, help="of fuzzing in each run")
    add("--jobs", type=int, default=2, help="runs side by side (default: 2)")
    add("--before", default=METER, metavar="REVISION", help=f"to compare with (default: {METER})")
    add("--side", choices=["before", NOW, "none"], help="run only this side")
    add("--results", type=Path, metavar="FILE", help="store the runs, and reuse the earlier side's")
    add("--resume", action="store_true", help="reuse the current code's stored runs too")
    add("--without", default="", metavar="STAGE[,STAGE]", help="leave out of the current code")
    add("--ablate", action="store_true", help="compare with each stage left out in turn")
    add("--stage", action="append", default=[], help="with --ablate, only this stage")
    add("--details", action="store_true", help="a row for every case, the unseen ones too")
    add("--prepare", action="store_true", help="only install and build")
    options = parser.parse_args()
    if unknown := set(options.cases) - {*KINDS, *(case.name for case in all_cases())}:
        parser.error(f"there is no kind or case called {', '.join(sorted(unknown))}")
    options.seeds = options.seeds or ([1, 2, 3] if options.full else [1])
    options.seconds = options.seconds or (30 if options.full else 10)
    return options


def main() -> int:
    options = parse_options()
    if obstacle := sandbox.unavailable() or sandbox.unsupervised():
        print(f"Skipped: {obstacle}.")
        return 0
    try:
        return compare(options)
    except subprocess.CalledProcessError as error:
        sys.exit(_cache.explain(error))


if __name__ == "__main__":
    sys.exit(main())
