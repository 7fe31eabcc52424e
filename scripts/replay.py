"""Print a libFuzzer artifact as an argv, and whether it still fails."""

import sys

from argvfuzz.cli.main import main

if __name__ == "__main__":
    main(["replay", *sys.argv[1:]], prog_name="argvfuzz")
