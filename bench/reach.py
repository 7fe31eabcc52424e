"""Grammar coverage of each bundled grammar within 30 seconds."""

import sys

from rich.console import Console
from rich.table import Table

from bench._runs import fuzz, is_full
from toolgrammar.library import bundled_names


def main() -> int:
    names = bundled_names() if is_full(__doc__) else ["git", "find", "env"]
    table = Table("grammar", "seconds", "reached", "goals", "first unreached")
    missed = False
    for name in names:
        for seconds in (2, 8, 30):
            coverage = fuzz(name, f"--time={seconds}")["coverage"]["grammar"]
            if not coverage["unreached"]:
                break
        missed |= bool(coverage["unreached"])
        figures = (seconds, coverage["covered"], coverage["total"])
        table.add_row(name, *map(str, figures), "; ".join(coverage["unreached"][:3]))
    Console().print(table)
    return missed


if __name__ == "__main__":
    sys.exit(main())
