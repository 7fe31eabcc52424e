"""Inputs a second on Python programs and policies, beside release 0.1.0 from git's history."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.table import Table

from bench._cache import unpack_revision
from bench._runs import ARGVFUZZ, is_full, rate

RELEASE = "f646282"
LEAST_SHARE = 0.8

SOURCES = {
    "plain.py": """
import argparse
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--width", type=int, default=8)
    parser.add_argument("--case", choices=["upper", "lower"], default="lower")
    parser.add_argument("-q", "--quiet", action="store_true")
    parser.add_argument("words", nargs="*")
    options = parser.parse_args()
    for word in [] if options.quiet else options.words:
        print(getattr(word, options.case)()[: options.width])
""",
    "saving.py": """
import click, pathlib
@click.command()
@click.option("--tag", multiple=True)
@click.option("--dry-run", is_flag=True)
@click.argument("words", nargs=-1)
def main(tag, dry_run, words):
    click.echo(ascii(words))
    if not dry_run:
        pathlib.Path("notes.txt").write_text(ascii([tag, words]))
""",
    "rules.py": """
import json, sys
def allow(argv):
    return "push" not in argv and not any("push" in word or "send" in word for word in argv)
if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(allow(json.loads(line))), flush=True)
""",
}
TARGETS = {
    "an argparse program": ["plain:main"],
    "a click program that writes a file": ["saving:main"],
    "json.tool": ["json.tool:main"],
    "--policy": ["git", "--policy=rules:allow", "--forbid=force_push"],
    "--policy-command": [
        "git",
        f"--policy-command={sys.executable} rules.py",
        "--forbid=force_push",
    ],
}


def measure(words: list[str], seconds: int, seed: int, environment: dict[str, str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for name, source in SOURCES.items():
            Path(folder, name).write_text(source)
        command = [*ARGVFUZZ, "run", *words, "--json", f"--time={seconds}", f"--seed={seed}"]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(f"argvfuzz run {' '.join(words)} ended with {done.returncode}:\n{done.stderr}")
    return rate(json.loads(done.stdout))


def main() -> int:
    seconds, seeds = (20, (1, 2, 3)) if is_full(__doc__) else (6, (1,))
    table, missed = Table("target", "inputs a second", "0.1.0", "share", "target"), False
    with tempfile.TemporaryDirectory() as old:
        unpack_revision(RELEASE, old)
        theirs = {**os.environ, "PYTHONPATH": f"{old}/harness{os.pathsep}{old}/parser"}
        for name, words in TARGETS.items():
            ours, peer = (
                sum(measure(words, seconds, seed, environment) for seed in seeds) / len(seeds)
                for environment in (dict(os.environ), theirs)
            )
            missed |= ours < LEAST_SHARE * peer
            figures = f"{ours:,.0f}", f"{peer:,.0f}", f"{ours / peer:.0%}", f"{LEAST_SHARE:.0%}"
            table.add_row(name, *figures)
    Console().print(table)
    return missed


if __name__ == "__main__":
    sys.exit(main())
