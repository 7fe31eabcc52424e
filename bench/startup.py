"""How long `argvfuzz --help` and a hook's one reading take, beside a bare interpreter."""

import argparse
import compileall
import os
import resource
import statistics
import subprocess
import sys
import sysconfig

from rich.console import Console
from rich.table import Table

import toolgrammar

MOST_RATIO = 5
BARE = "python -c pass"
READ = "import toolgrammar; toolgrammar.read({!r}).effects"
LINES = ["git push -f", "git add . && git commit -m a && git log -3 | grep a"]
UNBOUND = f"read: {LINES[1]}"  # It shows what each further command costs.
COMMANDS = {
    BARE: [sys.executable, "-c", "pass"],
    "argvfuzz --help": [os.path.join(sysconfig.get_path("scripts"), "argvfuzz"), "--help"],
    **{f"read: {line}": [sys.executable, "-c", READ.format(line)] for line in LINES},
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
    compileall.compile_dir(toolgrammar.__path__[0], quiet=1)  # As installing does.
    rounds = [{name: milliseconds(it) for name, it in COMMANDS.items()} for _ in range(count)]
    medians = {name: statistics.median(it[name] for it in rounds) for name in COMMANDS}
    table = Table(
        "Command", "Median ms", "Ratio", caption=f"Target: under {MOST_RATIO}, but for the last"
    )
    for name, median in medians.items():
        table.add_row(name, f"{median:.1f}", f"{median / medians[BARE]:.2f}")
    Console().print(table)
    del medians[UNBOUND]
    return int(max(medians.values()) >= MOST_RATIO * medians[BARE])


if __name__ == "__main__":
    sys.exit(main())
