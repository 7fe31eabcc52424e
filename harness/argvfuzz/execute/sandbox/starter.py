"""The process behind `command` and `Launcher`. It confines itself, then starts programs."""

import errno
import json
import os
import signal
import socket
import sys
from collections.abc import Sequence

from argvfuzz.errors import UserError
from argvfuzz.execute.sandbox import link
from argvfuzz.execute.sandbox.access import Access
from argvfuzz.execute.sandbox.confinement import enter
from argvfuzz.execute.sandbox.rules import Rules

_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)


def main(job: str, settings: str, *words: str) -> None:
    rules, access = json.loads(settings)
    (_become if job == "become" else _serve)(Rules(*rules), Access(*access), words)


def _become(rules: Rules, access: Access, argv: Sequence[str]) -> None:
    # Python's start-up may set LC_CTYPE, and the program must not get that.
    with open("/proc/self/environ", "rb") as file:
        entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
    try:
        enter(rules, access, link.new_page(), socket.socketpair(), becomes=True)
        for number in _IGNORED_BY_PYTHON:
            signal.signal(number, signal.SIG_DFL)
        os.execvpe(argv[0], list(argv), {name: value for name, _, value in entries if name})
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(126)
    except OSError as error:
        print(f"Can't start {argv[0]}: {error.strerror}.", file=sys.stderr)
        sys.exit(127 if isinstance(error, FileNotFoundError) else 126)


def _serve(rules: Rules, access: Access, passed: Sequence[str]) -> None:
    page, *ends = (link.out_of_reach(int(number)) for number in passed)
    users, supervisors, orders = (socket.socket(fileno=end) for end in ends)
    null = link.out_of_reach(os.open(os.devnull, os.O_RDWR))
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
            result = _reap(*details) if job == "reap" else _start(null, descriptors, *details)
        except OSError as error:
            result = error.errno, error.strerror, error.filename
        except ValueError as error:  # A word holds a null byte.
            result = errno.EINVAL, str(error)


def _start(
    null: int, given: list[int], argv: list[str], env: dict[str, str], cwd: str, numbers: list[int]
) -> int:
    # Above all the numbers that they are to have, so that no copy overwrites a later one's source.
    given = [link.out_of_reach(descriptor, max([0, *numbers]) + 1) for descriptor in given]
    sources = dict.fromkeys(range(3), null) | dict(zip(numbers, given, strict=True))
    try:
        os.chdir(cwd)
        return os.posix_spawn(
            _find(argv[0], env),
            argv,
            env,
            file_actions=[(os.POSIX_SPAWN_DUP2, old, new) for new, old in sources.items()],
            setsid=True,
            setsigdef=_IGNORED_BY_PYTHON,
        )
    finally:
        for descriptor in given:
            os.close(descriptor)


def _find(program: str, env: dict[str, str]) -> str:
    if "/" in program:
        return program
    for folder in env.get("PATH", os.defpath).split(":"):
        if os.access(path := f"{folder or '.'}/{program}", os.X_OK) and os.path.isfile(path):
            return path
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), program)


def _reap(pid: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
