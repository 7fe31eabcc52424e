"""The process behind `sandbox.command`: it confines itself, then becomes the program."""

import os
import signal
import sys

from argvfuzz.errors import UserError
from argvfuzz.execute.sandbox import _confine


def launch(words: list[str]) -> None:
    end = words.index("--")
    (programs, *writable), argv = words[:end], words[end + 1 :]
    # Python's start-up ignores these signals and may set LC_CTYPE; the program gets neither change.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        _confine(writable, forks=programs == "1", execs=True)
        os.execvpe(argv[0], argv, _first_environment())
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(126)
    except OSError as error:
        print(f"Can't start {argv[0]}: {error.strerror}.", file=sys.stderr)
        sys.exit(127 if isinstance(error, FileNotFoundError) else 126)


def _first_environment() -> dict[bytes, bytes]:
    with open("/proc/self/environ", "rb") as file:
        entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
    return {name: value for name, _, value in entries if name}
