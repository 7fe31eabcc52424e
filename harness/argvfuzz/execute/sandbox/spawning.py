"""Starts a program from this process."""

import contextlib
import errno
import os
import signal
from collections.abc import Mapping, Sequence
from typing import Any

from argvfuzz.execute.processes import out_of_reach
from argvfuzz.execute.sandbox import kernel

IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)


def spawn(
    argv: Sequence[str], env: Mapping[str, str], cwd: str, descriptors: Mapping[int, int]
) -> int:
    with contextlib.ExitStack() as stack:
        actions: list[tuple[Any, ...]] = []
        for number, ours in descriptors.items():
            # A copy must not overwrite the source of a later one.
            if ours in descriptors or ours < 3:
                ours = out_of_reach(os.dup(ours), max(2, *descriptors) + 1)
                stack.callback(os.close, ours)
            actions.append((os.POSIX_SPAWN_DUP2, ours, number))
        for number in {0, 1, 2} - descriptors.keys():
            actions.append((os.POSIX_SPAWN_OPEN, number, os.devnull, min(number, os.O_WRONLY), 0))
        stack.enter_context(contextlib.chdir(cwd))
        try:
            return os.posix_spawn(
                _find(argv[0], env),
                list(argv),
                env,
                file_actions=actions,
                setpgroup=0,
                setsigdef=IGNORED_BY_PYTHON,
                setsigmask=(),
            )
        except ValueError as error:  # A word holds a null byte.
            raise OSError(errno.EINVAL, str(error)) from None


def reap(pid: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _find(program: str, env: Mapping[str, str]) -> str:
    if "/" in program:
        return program
    for folder in env.get("PATH", os.defpath).split(":"):
        if os.access(path := f"{folder or '.'}/{program}", os.X_OK) and os.path.isfile(path):
            return path
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), program)


def holding(data: bytes, stack: contextlib.ExitStack) -> int:
    file = kernel.memory_file("stdin")
    stack.callback(os.close, file)
    os.pwrite(file, data, 0)
    return file
