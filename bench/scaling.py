"""Inputs from two jobs beside those from one."""

import sys

from bench._runs import fuzz, is_full

LEAST_RATIO = 1.7


def main() -> int:
    seconds = 300 if is_full(__doc__) else 20
    one, two = (fuzz("git", f"--time={seconds}", f"--jobs={jobs}")["runs"] for jobs in (1, 2))
    print(f"git, {seconds} s: one job {one:,} inputs, two jobs {two:,}")
    print(f"ratio {two / one:.2f}, target {LEAST_RATIO}")
    return two / one < LEAST_RATIO


if __name__ == "__main__":
    sys.exit(main())
