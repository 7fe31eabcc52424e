"""The process behind `command` and `Launcher`. It confines itself, then starts programs."""

import json
import os
import signal
import socket
import sys
from collections.abc import Sequence

from argvfuzz.errors import UserError
from argvfuzz.execute.processes import out_of_reach
from argvfuzz.execute.sandbox import link
from argvfuzz.execute.sandbox.access import AllowedPaths
from argvfuzz.execute.sandbox.confinement import enter
from argvfuzz.execute.sandbox.rules import Rules
from argvfuzz.execute.sandbox.spawning import IGNORED_BY_PYTHON, reap, spawn


def main(job: str, settings: str, *words: str) -> None:
    rules, access = json.loads(settings)
    (_become if job == "become" else _serve)(Rules(*rules), AllowedPaths(*access), words)


def _become(rules: Rules, access: AllowedPaths, argv: Sequence[str]) -> None:
    # Python's start-up may set LC_CTYPE, and the program must not get that.
    with open("/proc/self/environ", "rb") as file:
        entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
    try:
        enter(rules, access, link.new_page(), socket.socketpair(), becomes=True)
        for number in IGNORED_BY_PYTHON:
            signal.signal(number, signal.SIG_DFL)
        os.execvpe(argv[0], list(argv), {name: value for name, _, value in entries if name})
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(126)
    except OSError as error:
        print(f"Can't start {argv[0]}: {error.strerror}.", file=sys.stderr)
        sys.exit(127 if isinstance(error, FileNotFoundError) else 126)


def _serve(rules: Rules, access: AllowedPaths, passed: Sequence[str]) -> None:
    page, *ends = (out_of_reach(int(number)) for number in passed)
    users, supervisors, orders = (socket.socket(fileno=end) for end in ends)
    try:
        enter(rules, access, page, (users, supervisors), becomes=False)
    except UserError as error:
        link.send(orders, str(error))
        return
    result: object = None
    while True:
        try:
            link.send(orders, result)
            (job, *details), descriptors = link.receive(orders)
        except (EOFError, ConnectionError):
            return
        try:
            if job == "reap":
                result = reap(*details)
            else:
                argv, env, cwd, numbers = details
                result = spawn(argv, env, cwd, dict(zip(numbers, descriptors, strict=True)))
        except OSError as error:
            result = error.errno, error.strerror, error.filename
        for descriptor in descriptors:
            os.close(descriptor)
