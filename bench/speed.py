"""Inputs a second on the native build, every oracle on, beside an empty Atheris callback."""

import re
import subprocess
import sys

from rich.console import Console
from rich.table import Table

from bench._runs import fuzz, is_full, rate

GRAMMARS = ("git", "cargo", "curl", "tar", "find", "env")
LEAST_SHARE = 0.05

EMPTY_CALLBACK = """
import atheris, sys
atheris.Setup(sys.argv, atheris.instrument_func(lambda data: None))
atheris.Fuzz()
"""


def empty_rate() -> float:
    command = [sys.executable, "-c", EMPTY_CALLBACK, "-max_total_time=3"]
    log = subprocess.run(command, capture_output=True, text=True).stderr
    runs, seconds = re.findall(r"Done (\d+) runs in (\d+) second", log)[0]
    return int(runs) / int(seconds)


def main() -> int:
    full = is_full(__doc__)
    table = Table("grammar", "build", "inputs a second", "empty callback", "share")
    missed = False
    rows = [(name, "native") for name in GRAMMARS[: None if full else 3]] + [("git", "python")]
    for grammar, build in rows:
        ours = rate(fuzz(grammar, f"--build={build}", f"--time={30 if full else 15}"))
        peer = empty_rate()
        missed |= build == "native" and ours / peer < LEAST_SHARE
        table.add_row(grammar, build, f"{ours:,.0f}", f"{peer:,.0f}", f"{ours / peer:.1%}")
    Console().print(table, f"Target for the native build: {LEAST_SHARE:.0%}")
    return missed


if __name__ == "__main__":
    sys.exit(main())
