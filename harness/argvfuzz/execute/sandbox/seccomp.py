"""The rules that Landlock lacks, as a filter on system calls. Some ask the supervisor."""

import ctypes
import errno
import os
import re
import signal
import struct
from collections.abc import Sequence

from argvfuzz.execute.sandbox import kernel, landlock
from argvfuzz.execute.sandbox.files import ATTRIBUTE_CALLS, ENTRY_CALLS, NOTE_READ, UNNOTED, WRITING
from argvfuzz.execute.sandbox.rules import Rules

Code = list[bytes]  # Instructions of classic BPF.

_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_NUMBER_AT, _MACHINE_AT, _CALLER_AT, _ARGUMENTS_AT = 0, 4, 8, 16
_ALLOW, _ASK, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_AUDIT_MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_SET_FILTER, _ASK_ACTION = 1, 2
_NEW_LISTENER, _UNINTERRUPTED = 1 << 3, 1 << 5

# Later calls include new ways to set a file's attributes. C libraries do without them all.
_LAST_KNOWN_CALL = 462

FORKS = ("fork", "vfork", "clone")
EXECS = ("execve", "execveat")
SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
SCHEDULING = ("prlimit64", *(f"sched_set{x}" for x in ("affinity", "attr", "param", "scheduler")))
NEW_NAMESPACES = 0x7E020000
# Programs try these and do without, so to refuse them is not worth a note.
_OPTIONAL = "io_uring_setup io_uring_enter io_uring_register"
_SHARED_STATE = """shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl
    mq_open mq_unlink add_key request_key keyctl bpf perf_event_open unshare setns ioprio_set"""

# TCGETS, TCGETS2, TIOCGPGRP, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_HARMLESS_IOCTLS = (0x5401, 0x802C542A, 0x540F, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
_SET_OWNER = (8, 15)  # These fcntl commands aim SIGIO at a process.
_CONNECTED_SOCKETS = (1, 5)  # One of a datagram pair could send to any path.
_UNIX = _STREAM = (1,)
_LOADER_OR_C_LIBRARY = re.compile(r"(?m)^(\w+)-(\w+) r.x.*/(?:ld-|libc[.-]|libpthread)[^/\n]*$")
_CLONE_THREAD = 0x10000


def supported() -> bool:
    try:
        kernel.call("seccomp", _ASK_ACTION, 0, struct.pack("I", _FAIL))
    except OSError:
        return False
    return True


def try_listener() -> None:
    """Raises OSError if there can be no listener. Leaves an empty filter on the calling thread."""
    kernel.call("prctl", kernel.SET_NO_NEW_PRIVS, 1)
    os.close(_install([_step(_RETURN, _ALLOW)], _NEW_LISTENER))


def restrict(rules: Rules, *, supervised: bool, becomes: bool) -> int | None:
    """Filter this thread's calls. Returns the listener, if it is `supervised`."""
    verdicts = _common(_ask() if supervised else _fail(errno.EPERM))
    verdicts |= _supervised(rules, becomes) if supervised else _unsupervised(rules, becomes)
    if landlock.version() < landlock.TRUNCATION:
        verdicts |= _without_truncation(verdicts)
    code = _program(verdicts)
    if not supervised:
        _install(code, 0)
        return None
    return _listen(code)


def watch(calls: Sequence[str], on_stdin: Sequence[str]) -> int:
    """Have these calls wait for the listener that is returned, and forbid nothing."""
    verdicts = dict.fromkeys(calls, _ask())
    verdicts |= dict.fromkeys(on_stdin, _when(0, (0,), _ask(), _allow()))
    code = _program(verdicts, unknown=_allow())
    try:
        return _listen(code)
    except PermissionError:  # All but root must first give up what a setuid program would gain.
        kernel.call("prctl", kernel.SET_NO_NEW_PRIVS, 1)
        return _listen(code)


def _listen(code: Code) -> int:
    try:
        return _install(code, _NEW_LISTENER | _UNINTERRUPTED)
    except OSError:  # The second flag came with Linux 5.19.
        return _install(code, _NEW_LISTENER)


def _install(code: Code, flags: int) -> int:
    buffer = ctypes.create_string_buffer(b"".join(code))
    header = struct.pack("HP", len(code), ctypes.addressof(buffer))
    return kernel.call("seccomp", _SET_FILTER, flags, header)


def _common(decide: Code) -> dict[str, Code]:
    """What to do about each call that isn't simply allowed."""
    allow, refuse, itself = _allow(), _fail(errno.EPERM), (0,)
    verdicts = dict.fromkeys(_OPTIONAL.split(), refuse)
    verdicts |= dict.fromkeys((*ATTRIBUTE_CALLS, *_SHARED_STATE.split()), decide)
    verdicts |= dict.fromkeys(SCHEDULING, _when(0, itself, allow, decide))
    own_priority = _when(1, itself, allow, decide)
    verdicts["setpriority"] = _when(0, (os.PRIO_PROCESS,), own_priority, refuse)
    verdicts["ioctl"] = _when(1, _HARMLESS_IOCTLS, allow, _fail(errno.ENOTTY))
    verdicts["fcntl"] = _when(1, _SET_OWNER, refuse, allow)
    verdicts |= dict.fromkeys(("socket", "bind", "connect"), decide)
    verdicts["socketpair"] = _when(1, _CONNECTED_SOCKETS, allow, decide, mask=0xF)
    verdicts |= dict.fromkeys((*FORKS, *EXECS), decide)
    verdicts["clone"] = _when(0, (_CLONE_THREAD,), allow, decide, _CLONE_THREAD | NEW_NAMESPACES)
    verdicts["clone3"] = _fail(errno.ENOSYS)  # Its flags are behind a pointer; callers use clone.
    verdicts["fallocate"] = _fail(errno.EOPNOTSUPP)  # It would fill a disk in one call.
    if landlock.version() < landlock.SIGNALS:
        verdicts["pidfd_send_signal"] = refuse
    return verdicts


def _supervised(rules: Rules, becomes: bool) -> dict[str, Code]:
    allow, ask = _allow(), _ask()
    scoped = landlock.version() >= landlock.SIGNALS
    verdicts = dict.fromkeys(("kill",) if scoped else SIGNALS, ask)
    verdicts |= dict.fromkeys((*ENTRY_CALLS, "creat", "truncate", "fallocate"), ask)
    reading = allow if becomes or rules.needs_programs else _allow_this_program() + ask
    for name, flags in ("open", 1), ("openat", 2):
        plain = _when(flags, (0,), reading, ask, WRITING | NOTE_READ)
        verdicts[name] = ask if rules.notes_reads else plain
    for name in () if becomes else ("openat", "mkdirat", "unlinkat"):
        verdicts[name] = _when(0, (UNNOTED,), _allow_this_program() + ask, verdicts[name])
    verdicts["socket"] = _when(0, _UNIX, _when(1, _STREAM, allow, ask, mask=0xF), ask)
    verdicts["openat2"] = _fail(errno.ENOSYS)  # Its flags are behind a pointer too.
    verdicts["rt_sigaction"] = _when(0, (signal.SIGCHLD,), _when(1, (0,), allow, ask), allow)
    # It is told that it worked, for otherwise it would hide its memory from the supervisor.
    verdicts["prctl"] = _when(0, (kernel.SET_DUMPABLE,), _fail(0), allow)
    if os.geteuid() == 0:  # A program such as tar gives up if root can't set its groups.
        verdicts["setgroups"] = _fail(0)
    return verdicts


def _allow_this_program() -> Code:
    """Allow a call from this process or a fork of it, and go on for a program that it starts.

    A filter can't see a process's id, but each new program has its C library at a new address.
    """
    with open("/proc/self/maps", errors="replace") as maps:
        spans = _LOADER_OR_C_LIBRARY.findall(maps.read())
    code = []
    for start, end in spans:
        high, low = divmod(int(start, 16), 1 << 32)
        code += [
            _step(_LOAD, _CALLER_AT + 4),
            _step(_IF_EQUAL, high, 0, 4),
            _step(_LOAD, _CALLER_AT),
            _step(_IF_ABOVE, int(end, 16) % (1 << 32), 2, 0),
            _step(_IF_ABOVE, low, 0, 1),
            *_allow(),
        ]
    return code


def _unsupervised(rules: Rules, becomes: bool) -> dict[str, Code]:
    """With no listener, refusals go unnoted. Before Linux 6.12, signals reach only this pid."""
    allow, refuse, pid = _allow(), _fail(errno.EPERM), os.getpid()
    verdicts = dict.fromkeys(SCHEDULING, _when(0, (0, pid), allow, refuse))
    if becomes or rules.needs_programs:
        verdicts |= dict.fromkeys(EXECS, allow)
    if rules.needs_programs:
        verdicts |= dict.fromkeys(FORKS, allow)
        verdicts["clone"] = _when(0, (0,), allow, refuse, NEW_NAMESPACES)
    if landlock.version() < landlock.SIGNALS:
        verdicts |= dict.fromkeys(SIGNALS, _when(0, (pid,), allow, refuse))
    return verdicts


def _without_truncation(verdicts: dict[str, Code]) -> dict[str, Code]:
    """An old Landlock sees only a read in an open that truncates without asking to write."""
    mask, sly = os.O_ACCMODE | os.O_TRUNC, (os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)
    refuse = _fail(errno.EPERM)
    return {
        "open": _when(1, sly, refuse, verdicts.get("open", _allow()), mask),
        "openat": _when(2, sly, refuse, verdicts.get("openat", _allow()), mask),
        "truncate": verdicts.get("truncate", refuse),
        "openat2": _fail(errno.ENOSYS),
    }


def _program(rules: dict[str, Code], unknown: Code | None = None) -> Code:
    unknown = unknown or _fail(errno.ENOSYS)
    code = [
        _step(_LOAD, _MACHINE_AT),
        _step(_IF_EQUAL, _AUDIT_MACHINES[kernel.MACHINE], 1, 0),
        *unknown,
        _step(_LOAD, _NUMBER_AT),
        _step(_IF_ABOVE, _LAST_KNOWN_CALL, 0, 1),
        *unknown,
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


def _allow() -> Code:
    return [_step(_RETURN, _ALLOW)]


def _ask() -> Code:
    return [_step(_RETURN, _ASK)]


def _fail(code: int) -> Code:
    return [_step(_RETURN, _FAIL | code)]


def _step(operation: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, value)
