"""The rules that depend on a path or on who owns a process."""

import os
import stat
import struct
from collections.abc import Iterable

from argvfuzz.execute.sandbox import kernel

# The versions of Landlock that brought each ability.
_MOVES = 2
TRUNCATION = 3
SIGNALS = 6

_WRITE_FILE = 1 << 1
_READ_FILE = 1 << 2
_LIST = 1 << 3
_REMOVE_AND_MAKE = 0b1_1111_1111 << 4
_MAKE_DEVICE = 1 << 6 | 1 << 11
_REFER = 1 << 13
_TRUNCATE = 1 << 14
_SCOPE_SOCKETS_AND_SIGNALS = 0b11

_ASK_VERSION = 1
_PATH_BENEATH = 1


def version() -> int:
    """The kernel's version of Landlock; 0 if it has none."""
    try:
        return kernel.call("landlock_create_ruleset", 0, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(writable: Iterable[str], readable: Iterable[str], listable: Iterable[str]) -> None:
    abi = version()
    handled = _READ_FILE | _LIST | _WRITE_FILE | _REMOVE_AND_MAKE
    handled |= (_REFER if abi >= _MOVES else 0) | (_TRUNCATE if abi >= TRUNCATION else 0)
    scopes = _SCOPE_SOCKETS_AND_SIGNALS if abi >= SIGNALS else 0
    attributes = struct.pack("QQQ", handled, 0, scopes)
    ruleset = kernel.call("landlock_create_ruleset", attributes, len(attributes))
    grants = (writable, handled & ~_MAKE_DEVICE), (readable, _READ_FILE | _LIST), (listable, _LIST)
    try:
        for paths, rights in grants:
            for path in paths:
                _allow(ruleset, path, rights)
        kernel.call("landlock_restrict_self", ruleset)
    finally:
        os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        place = os.open(path.rstrip("/") or "/", os.O_PATH)
    except OSError:
        return  # What can't be reached needs no rule.
    try:
        if not stat.S_ISDIR(os.fstat(place).st_mode):
            rights &= _READ_FILE | _WRITE_FILE | _TRUNCATE
        kernel.call("landlock_add_rule", ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, place))
    finally:
        os.close(place)
