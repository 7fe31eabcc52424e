"""The rules that Landlock lacks, as a filter on system calls."""

import ctypes
import errno
import os
import struct
from collections.abc import Sequence

from argvfuzz.execute.sandbox import kernel, landlock

Code = list[bytes]  # Instructions of classic BPF.

_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_NUMBER_AT, _MACHINE_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_AUDIT_MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_SET_FILTER, _ASK_ACTION, _ALL_THREADS = 1, 2, 1

# Later calls include new ways to set a file's attributes. C libraries do without them all.
_LAST_KNOWN_CALL = 462

# A filter can't read a path, so a file's attributes are fixed everywhere, scratch folder included.
_ATTRIBUTES = """chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat
    utimensat setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"""
_NETWORK = "socket bind connect io_uring_setup io_uring_enter io_uring_register"
_SHARED_STATE = """shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl
    mq_open mq_unlink add_key request_key keyctl bpf perf_event_open unshare setns ioprio_set"""
_SCHEDULING = "prlimit64 sched_setaffinity sched_setattr sched_setparam sched_setscheduler"
_SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"

# TCGETS, TCGETS2, TIOCGPGRP, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_HARMLESS_IOCTLS = (0x5401, 0x802C542A, 0x540F, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
_SET_OWNER = (8, 15)  # These fcntl commands aim SIGIO at a process.
_CONNECTED_SOCKETS = (1, 5)  # One of a datagram pair could send to any path.
_CLONE_THREAD = 0x10000


def supported() -> bool:
    try:
        kernel.call("seccomp", _ASK_ACTION, 0, struct.pack("I", _FAIL))
    except OSError:
        return False
    return True


def restrict(*, forks: bool, execs: bool, landlock_version: int) -> None:
    code = _program(_rules(forks, execs, landlock_version))
    buffer = ctypes.create_string_buffer(b"".join(code))
    header = struct.pack("HP", len(code), ctypes.addressof(buffer))
    if kernel.call("seccomp", _SET_FILTER, _ALL_THREADS, header):
        raise OSError("a running thread has a seccomp filter of its own")


def _rules(forks: bool, execs: bool, landlock_version: int) -> dict[str, Code]:
    """What to do about each call that isn't simply allowed."""
    pid = os.getpid()
    allow, refuse, absent = [_step(_RETURN, _ALLOW)], _fail(errno.EPERM), _fail(errno.ENOSYS)
    rules = dict.fromkeys(f"{_ATTRIBUTES} {_NETWORK} {_SHARED_STATE}".split(), refuse)
    rules |= dict.fromkeys(_SCHEDULING.split(), _when(0, (0, pid), allow, refuse))
    rules["setpriority"] = _when(0, (os.PRIO_PROCESS,), _when(1, (0, pid), allow, refuse), refuse)
    rules["ioctl"] = _when(1, _HARMLESS_IOCTLS, allow, _fail(errno.ENOTTY))
    rules["fcntl"] = _when(1, _SET_OWNER, refuse, allow)
    rules["socketpair"] = _when(1, _CONNECTED_SOCKETS, allow, refuse, mask=0xF)
    if not execs:
        rules |= dict.fromkeys(("execve", "execveat"), refuse)
    if not forks:
        rules |= dict.fromkeys(("fork", "vfork", "ptrace"), refuse)
        rules["clone"] = _when(0, (_CLONE_THREAD,), allow, refuse, mask=_CLONE_THREAD)
        rules["clone3"] = absent  # Its flags are behind a pointer; callers fall back on clone.
    if not forks or landlock_version < landlock.SIGNALS:
        rules |= dict.fromkeys(_SIGNALS.split(), _when(0, (pid,), allow, refuse))
        rules["pidfd_send_signal"] = refuse
    if landlock_version < landlock.TRUNCATION:
        # Landlock sees only a read in an open that truncates without asking to write.
        mask, sly = os.O_ACCMODE | os.O_TRUNC, (os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)
        rules["open"] = _when(1, sly, refuse, allow, mask=mask)
        rules["openat"] = _when(2, sly, refuse, allow, mask=mask)
        rules |= {"truncate": refuse, "openat2": absent}
    return rules


def _program(rules: dict[str, Code]) -> Code:
    code = [
        _step(_LOAD, _MACHINE_AT),
        _step(_IF_EQUAL, _AUDIT_MACHINES[kernel.MACHINE], 1, 0),
        *_fail(errno.ENOSYS),
        _step(_LOAD, _NUMBER_AT),
        _step(_IF_ABOVE, _LAST_KNOWN_CALL, 0, 1),
        *_fail(errno.ENOSYS),
    ]
    for name, verdict in rules.items():
        if (number := kernel.number(name)) is not None:
            code += [_step(_IF_EQUAL, number, 0, len(verdict)), *verdict]
    return [*code, _step(_RETURN, _ALLOW)]


def _when(
    argument: int, values: Sequence[int], then: Code, otherwise: Code, mask: int = 0xFFFFFFFF
) -> Code:
    """Branch on whether the masked low half of an argument is one of `values`."""
    tests = [
        _step(_IF_EQUAL, value, len(values) - place + len(otherwise), 0)
        for place, value in enumerate(values, start=1)
    ]
    load = [_step(_LOAD, _ARGUMENTS_AT + 8 * argument), _step(_AND, mask)]
    return load + tests + otherwise + then


def _fail(code: int) -> Code:
    return [_step(_RETURN, _FAIL | code)]


def _step(operation: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, value)
