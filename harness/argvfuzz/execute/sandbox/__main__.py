"""Runs a command confined, for the scripts and the lines that argvfuzz gives to its user."""

import os
import sys

from argvfuzz.execute.sandbox import Rules, command, unavailable

_USAGE = "Usage: python -m argvfuzz.execute.sandbox FOLDER [READABLE...] -- COMMAND..."


def main(words: list[str]) -> None:
    """The command starts in FOLDER, and can write nowhere else."""
    if "--" not in words[1:-1]:
        sys.exit(_USAGE)
    if reason := unavailable():
        print(f"Not run: this may do harm outside the sandbox, and {reason}.", file=sys.stderr)
        sys.exit(126)
    at = words.index("--")
    folder, *readable = map(os.path.abspath, words[:at])
    os.makedirs(folder, exist_ok=True)
    line = command(words[at + 1 :], Rules(folder, code=tuple(readable)))
    os.chdir(folder)
    os.execve(line[0], line, {**os.environ, "HOME": folder, "TMPDIR": folder})


if __name__ == "__main__":
    main(sys.argv[1:])
