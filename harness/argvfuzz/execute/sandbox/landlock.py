"""The rules that depend on a path or on who owns a process."""

import os
import struct

from argvfuzz.execute.sandbox import kernel

# The versions of Landlock that brought each ability.
_MOVES = 2
TRUNCATION = 3
SIGNALS = 6
_ALL_THREADS = 8

_WRITE_FILE = 1 << 1
_REMOVE_AND_MAKE = 0b1_1111_1111 << 4
_MAKE_DEVICE = 1 << 6 | 1 << 11
_REFER = 1 << 13
_TRUNCATE = 1 << 14
_SCOPE_SOCKETS_AND_SIGNALS = 0b11

_ASK_VERSION = 1
_PATH_BENEATH = 1
_RESTRICT_ALL_THREADS = 1 << 3


def version() -> int:
    """The kernel's version of Landlock; 0 if it has none."""
    try:
        return kernel.call("landlock_create_ruleset", 0, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(writable: list[str]) -> None:
    abi = version()
    threaded = len(os.listdir("/proc/self/task")) > 1
    if threaded and abi < _ALL_THREADS:
        raise OSError("a thread is already running, which this kernel would leave unconfined")
    changes = _WRITE_FILE | _REMOVE_AND_MAKE
    changes |= (_REFER if abi >= _MOVES else 0) | (_TRUNCATE if abi >= TRUNCATION else 0)
    scopes = _SCOPE_SOCKETS_AND_SIGNALS if abi >= SIGNALS else 0
    attributes = struct.pack("QQQ", changes, 0, scopes)
    ruleset = kernel.call("landlock_create_ruleset", attributes, len(attributes))
    try:
        for path in (*writable, os.devnull):
            rights = ~_MAKE_DEVICE if os.path.isdir(path) else _WRITE_FILE | _TRUNCATE
            _allow(ruleset, path, changes & rights)
        kernel.call("landlock_restrict_self", ruleset, _RESTRICT_ALL_THREADS if threaded else 0)
    finally:
        os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    place = os.open(path, os.O_PATH)
    try:
        kernel.call("landlock_add_rule", ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, place))
    finally:
        os.close(place)
