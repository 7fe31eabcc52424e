"""The seconds that each verb takes, on a small and on a large generated case."""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.table import Table

from argvfuzz.execute import sandbox


class Size(NamedTuple):
    commands: int  # Of the grammar, each with ten options.
    words: int  # Of a line.
    cases: int  # Of a corpus file, and calls in a test suite.
    faults: int  # Of the program.
    records: int  # Of a JSON document.
    tool: str
    function: str


SMALL = Size(3, 3, 3, 1, 1, "basename", "html:unescape")
LARGE = Size(1000, 20_000, 5000, 30, 10_000, "tar", "argparse:ArgumentParser.parse_args")

PROGRAM = """import argparse
def main(argv=None):
    parser = argparse.ArgumentParser()
    for number in range({faults}):
        parser.add_argument(f"--fault{{number}}", action="store_true")
    parser.add_argument("name", nargs="?")
    options = parser.parse_args(argv)
"""
PLAN = """from argvfuzz import Plan
plan = Plan(seed=1)
plan.scope("count", json_key="count", mutate=["boundary_number"])
"""


def write_project(folder: Path, size: Size) -> None:
    grammar = ["format: 2", "version: 1", "name: big", "program: big", "shell:"]
    for number in range(size.commands):
        grammar += [
            f"  c{number}:",
            f"    usage: big c{number} [options] <files>...",
            "    operands: {files: {like: '+*'}}",
            "    options:",
        ]
        grammar += [f"      o{it}: {{flag: --o{number}x{it}}}" for it in range(10)]
    cases = (
        f"  - {{argv: [big, c1, f{it}], action: c1, fields: {{files: [f{it}]}}}}"
        for it in range(size.cases)
    )
    faults = (f"    if options.fault{it}: raise KeyError({it})\n" for it in range(size.faults))
    records = [{"name": f"n{it}", "tags": [it, None]} for it in range(size.records)]
    files = {
        "big.grammar.yaml": "\n".join(grammar) + "\n",
        "big.corpus.yaml": "\n".join(["case:", *cases]) + "\n",
        "tool.py": PROGRAM.format(faults=size.faults) + "".join(faults),
        "suite.py": f"import tool\nfor it in range({size.cases}): tool.main([f'n{{it}}'])\n",
        "plan.py": PLAN,
        "sample.json": json.dumps({"records": records, "count": 3}),
    }
    for name, text in files.items():
        (folder / name).write_text(text)


def steps(folder: Path, size: Size) -> Iterator[tuple[str, str]]:
    """Later ones use the findings of earlier ones."""
    yield "parse", "--grammar big.grammar.yaml -- big c1" + " file" * size.words
    yield "check", "big.grammar.yaml"
    yield "run, a grammar", "big.grammar.yaml --runs 1000 --seed 1 --build python"
    yield "gate, a grammar", "big.corpus.yaml"
    yield "export", "big.grammar.yaml --out exported"
    yield "run, a program", "tool:main --runs 500 --seed 1"
    found = [str(it.with_suffix("")) for it in sorted(folder.glob("crashes/tool*/*.json"))]
    yield "replay", shlex.join(found)
    yield "gate, findings", "crashes"
    yield "report", ""
    yield "promote", shlex.join(found[:1])
    yield "accept", shlex.join(found)
    yield "run, again", "tool:main --runs 500 --seed 1"
    yield "record", f"tool:main -- {shlex.quote(sys.executable)} suite.py"
    yield "mutate", "plan.py sample.json --count 100"
    yield "draft", f"{size.tool} --time 2"
    yield "driver", f"{size.function} --validate-seconds 1"


def seconds_for(size: Size) -> dict[str, str]:
    taken = {}
    with tempfile.TemporaryDirectory() as name:
        write_project(folder := Path(name), size)
        for step, words in steps(folder, size):
            argv = [sys.executable, "-m", "argvfuzz", step.partition(",")[0], *shlex.split(words)]
            began = time.monotonic()
            done = subprocess.run(argv, cwd=folder, capture_output=True, text=True)
            taken[step] = f"{time.monotonic() - began:.2f}"
            if done.returncode > 1:
                sys.exit(f"{step}: {done.stderr}{done.stdout[-1000:]}")
    return taken


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="the same")
    parser.parse_args()
    if obstacle := sandbox.unavailable():
        print(f"Skipped: {obstacle}.")
        return 0
    small, large = seconds_for(SMALL), seconds_for(LARGE)
    table = Table("verb", "small", "large", title="Seconds")
    for step in small:
        table.add_row(step, small[step], large[step])
    Console().print(table)
    return 0


if __name__ == "__main__":
    sys.exit(main())
