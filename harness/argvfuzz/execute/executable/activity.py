"""What a process that takes long is doing."""

import contextlib
import math
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

import psutil

from argvfuzz.execute.sandbox.family import sleep_of

_NUMBER = re.compile(r"(?i)-?0x[0-9a-f]+|-?\d*\.?\d+(?:e\d+)?|inf")
# Every program that parses with argp has this hidden option, which sleeps for an hour.
_ARGP_HANG = re.compile(r"--H(A(NG?)?)?(=.*)?", re.DOTALL)
_UNITS = (1, 1e-3, 1e-6, 60, 3600, 86400)
_VERY_LONG = 1000


class Activity(NamedTuple):
    working: bool = False
    seconds: float = 0.0  # Of work and waiting, without the time lost to other processes.
    megabytes: float = 0.0
    last: int = 0  # The id of the last process that it has started, or its own.


def activity_of(pid: int, elapsed: float) -> Activity:
    """That of a process and its descendants."""
    with contextlib.suppress(psutil.Error, OSError):
        family = [psutil.Process(each) for each in _family(pid)]
        if family[0].status() == psutil.STATUS_ZOMBIE and family[0].num_threads() == 1:
            return Activity(working=True)  # It has ended, and its parent has not had a turn.
        working = any(each.status() == psutil.STATUS_RUNNING for each in family)
        worked = sum(sum(each.cpu_times()[:4]) for each in family)
        seconds = min(elapsed, worked) if working else elapsed - _queued(family[-1].pid)
        megabytes = max(each.memory_info().rss for each in family) / 2**20
        return Activity(working, seconds, megabytes, family[-1].pid)
    return Activity(working=True)


def runs_another_program(pid: int, last: int) -> bool:
    with contextlib.suppress(OSError):
        return not os.path.samefile(f"/proc/{pid}/exe", f"/proc/{last}/exe")
    return False


def is_asked_to_wait(pid: int, argv: Sequence[str], seconds: float) -> bool:
    """Whether a process that has been idle this long waits for as long as a word says."""
    words = _NUMBER.findall(" ".join(argv))
    numbers = [float.fromhex(it[:40]) if "x" in it.lower() else float(it) for it in words]
    sleep = sleep_of(pid)
    if sleep and any(map(_ARGP_HANG.fullmatch, argv)):
        return True
    if sleep is None or sleep >= _VERY_LONG:  # A number may have been cut, or have wrapped.
        return any(not 0 <= number < seconds for number in numbers)
    return any(
        math.isclose(abs(it) * unit, sleep, rel_tol=0.01) for it in numbers for unit in _UNITS
    )


def _family(pid: int) -> list[int]:
    """psutil would read every process of the machine to find them."""
    family = [pid]
    for each in family:
        with contextlib.suppress(OSError), open(f"/proc/{each}/task/{each}/children") as children:
            family += map(int, children.read().split())
    return family


def _queued(pid: int) -> float:
    with contextlib.suppress(OSError), open(f"/proc/{pid}/schedstat") as times:
        return int(times.read().split()[1]) / 1e9
    return 0.0
