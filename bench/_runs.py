"""What the benchmarks of whole runs share."""

import argparse
import json
import subprocess
import sys
import tempfile

ARGVFUZZ = [sys.executable, "-m", "argvfuzz"]


def is_full(description: str | None) -> bool:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--full", action="store_true", help="use the full budget")
    return parser.parse_args().full


def fuzz(*words: str) -> dict:
    """The JSON of a run from an empty working corpus."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*ARGVFUZZ, "run", "--json", "--seed=1", f"--dir={folder}", *words]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"argvfuzz run {' '.join(words)} ended with {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout)


def rate(result: dict) -> float:
    return result["runs"] / result["seconds"]
