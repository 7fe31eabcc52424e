"""How soon fuzzing finds faults that are planted in the shell reader, on the python build."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.table import Table

from bench._runs import ARGVFUZZ, is_full
from bench.shell_planted.faults import FAULTS, Fault

LEAST_SHARE = 0.9
SECONDS = 20


def fuzz(fault: Fault) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        fault.plant(Path(folder))
        options = [f"--path={folder}", f"--dir={folder}", f"--time={SECONDS}", "--build=python"]
        command = [*ARGVFUZZ, "run", "toolgrammar:read", "--json", "--seed=1", "--fail-fast"]
        return json.loads(subprocess.run([*command, *options], capture_output=True).stdout)


def main() -> int:
    faults = FAULTS if is_full(__doc__) else FAULTS[::4]
    table = Table("Fault", "Seconds", "Check", "Shrunk to", box=None)
    found = 0
    for fault in faults:
        result = fuzz(fault)
        first = next(iter(result["findings"]), {"check": "missed", "script": ""})
        found += bool(result["findings"])
        table.add_row(fault.name, f"{result['seconds']:.1f}", first["check"], repr(first["script"]))
    Console(width=120, markup=False).print(table)
    print(f"Found {found} of {len(faults)} in {SECONDS} s each. Target: {LEAST_SHARE:.0%}.")
    return int(found < LEAST_SHARE * len(faults))


if __name__ == "__main__":
    sys.exit(main())
