"""How long `argvfuzz --help` takes, beside an interpreter that does nothing."""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import sysconfig

from rich.console import Console
from rich.table import Table

MOST_RATIO = 5
BARE, HELP = "python -c pass", "argvfuzz --help"
COMMANDS = {
    BARE: [sys.executable, "-c", "pass"],
    HELP: [os.path.join(sysconfig.get_path("scripts"), "argvfuzz"), "--help"],
}


def milliseconds(command: list[str]) -> float:
    """Of processor time, which a busy machine changes little."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="200 starts of each, not 20")
    count = 200 if parser.parse_args().full else 20
    rounds = [{name: milliseconds(it) for name, it in COMMANDS.items()} for _ in range(count)]
    medians = {name: statistics.median(it[name] for it in rounds) for name in COMMANDS}
    table = Table("Command", "Median ms", "Ratio", caption=f"Target: a ratio under {MOST_RATIO}")
    for name, median in medians.items():
        table.add_row(name, f"{median:.1f}", f"{median / medians[BARE]:.2f}")
    Console().print(table)
    return int(medians[HELP] >= MOST_RATIO * medians[BARE])


if __name__ == "__main__":
    sys.exit(main())
