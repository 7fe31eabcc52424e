"""The supervisor's answers to calls that name a file.

Landlock decides about reading and writing, so those calls are only noted. It has no say in a
file's attributes, and a path can change after it was checked. So the supervisor opens the file,
checks where that open file is, and makes the change itself.
"""

import errno
import os
import re
from collections.abc import Callable
from typing import NamedTuple

from argvfuzz.execute.sandbox import kernel
from argvfuzz.execute.sandbox.access import AllowedPaths
from argvfuzz.execute.sandbox.listener import Call
from argvfuzz.execute.sandbox.rules import SANITIZER_LOG, Act, Note
from argvfuzz.execute.sandbox.shared_memory import SharedMemory

# `open` ignores this flag. With it, a read that would not be noted is.
NOTE_READ = os.O_ASYNC
# The kernel ignores the `dir_fd` of an absolute path. With this one, the fuzzer's own call to make,
# open or remove an entry doesn't wait for the supervisor. Landlock still decides about it.
UNNOTED = 0x61726776
WRITING = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
_AT_CWD, _AT_NO_FOLLOW, _AT_EMPTY_PATH = -100, 0x100, 0x1000
_OWN_FOLDER = re.compile(r"^/proc/(?:self|thread-self)(?=/)|^/dev(?=/fd/)")
_DESCRIPTOR = re.compile(r"/proc/\d+/(?:cwd|fd/\d+)")
_STREAMS = {"/dev/stdin": "/dev/fd/0", "/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}
_LARGEST_ATTRIBUTE = 1 << 16


class PathArguments(NamedTuple):
    """Which of a call's arguments name a file."""

    folder: int | None  # A descriptor. Without a path, it is the file.
    path: int | None
    flags: int | None = None
    follows: bool = True


_PATH, _LINK, _OPEN, _AT = (
    PathArguments(None, 0),
    PathArguments(None, 0, None, False),
    PathArguments(0, None),
    PathArguments(0, 1),
)
_SECOND = PathArguments(None, 1)
_Change = Callable[[Call, int, str], object]  # The call, its first value's place, and the file.


def _mode(call: Call, at: int, file: str) -> None:
    os.chmod(file, call.arguments[at] & 0o7777)


def _owner(call: Call, at: int, file: str) -> None:
    kernel.call("fchownat", _AT_CWD, file.encode(), call.integer(at), call.integer(at + 1))


def _times(call: Call, at: int, file: str) -> None:
    address = call.arguments[at]
    times = address and call.read(address, 16 if call.name == "utime" else 32)
    kernel.call(call.name, *[_AT_CWD] * (at - 1), file.encode(), times)


def _set_extended(call: Call, at: int, file: str) -> None:
    name, value, size = call.arguments[at : at + 3]
    data = call.read(value, min(size, _LARGEST_ATTRIBUTE + 1))
    os.setxattr(file, call.text(name), data, call.integer(at + 3))


def _remove_extended(call: Call, at: int, file: str) -> None:
    os.removexattr(file, call.text(call.arguments[at]))


def _length(call: Call, at: int, file: str) -> None:
    kernel.call("truncate", file.encode(), call.arguments[at])


ATTRIBUTE_CALLS: dict[str, tuple[PathArguments, _Change]] = {
    "chmod": (_PATH, _mode),
    "fchmod": (_OPEN, _mode),
    "fchmodat": (_AT, _mode),
    "fchmodat2": (PathArguments(0, 1, 3), _mode),
    "chown": (_PATH, _owner),
    "lchown": (_LINK, _owner),
    "fchown": (_OPEN, _owner),
    "fchownat": (PathArguments(0, 1, 4), _owner),
    "utime": (_PATH, _times),
    "utimes": (_PATH, _times),
    "futimesat": (_AT, _times),
    "utimensat": (PathArguments(0, 1, 3), _times),
    "setxattr": (_PATH, _set_extended),
    "lsetxattr": (_LINK, _set_extended),
    "fsetxattr": (_OPEN, _set_extended),
    "removexattr": (_PATH, _remove_extended),
    "lremovexattr": (_LINK, _remove_extended),
    "fremovexattr": (_OPEN, _remove_extended),
}

# The calls that change a folder's entries: the entry that each removes, and the one that it makes.
ENTRY_CALLS: dict[str, tuple[PathArguments | None, PathArguments | None]] = {
    **dict.fromkeys(("unlink", "rmdir"), (_PATH, None)),
    "unlinkat": (_AT, None),
    **dict.fromkeys(("mkdir", "mknod"), (None, _PATH)),
    **dict.fromkeys(("mkdirat", "mknodat"), (None, _AT)),
    **dict.fromkeys(("link", "symlink"), (None, _SECOND)),
    "linkat": (None, PathArguments(2, 3)),
    "symlinkat": (None, PathArguments(1, 2)),
    "rename": (_PATH, _SECOND),
    **dict.fromkeys(("renameat", "renameat2"), (_AT, PathArguments(2, 3))),
}


class FileCalls:
    """Each method returns what `Call.answer` takes, or raises the OSError that the caller gets."""

    def __init__(self, access: AllowedPaths, note: Callable[[Note], None]) -> None:
        self._access = access
        self._note = note
        self._shared = SharedMemory()

    def change_attribute(self, call: Call) -> int:
        truncates = call.name == "truncate"  # Landlock sees that only from Linux 6.2.
        place, change = (_PATH, _length) if truncates else ATTRIBUTE_CALLS[call.name]
        flags = 0 if place.flags is None else call.arguments[place.flags]
        follows = place.follows and not flags & _AT_NO_FOLLOW
        path = path_of(call, place)
        follows |= bool(_DESCRIPTOR.fullmatch(path))
        pinned = os.open(path, os.O_PATH | (0 if follows else os.O_NOFOLLOW))
        try:
            file = f"/proc/self/fd/{pinned}"
            real = os.readlink(file)
            call.confirm()
            inside = self._access.in_scratch(real)
            self._note(Note("write" if truncates else "attribute", call.name, real, not inside))
            if not inside:
                return -errno.EPERM
            change(call, (place.path or 0) + 1, file)
            return 0
        finally:
            os.close(pinned)

    def open(self, call: Call) -> int | None:
        place, at = (_AT, 2) if call.name == "openat" else (_PATH, 1)
        flags = os.O_WRONLY | os.O_CREAT if call.name == "creat" else call.integer(at)
        path = path_of(call, place)
        if path == "/dev/tty":
            return -errno.ENXIO  # As for any process that has no terminal.
        if flags & WRITING and self._shared.holds(path):
            return self._shared.open(call, path, flags)
        real = real_path(path)
        if not flags & WRITING:
            if not flags & os.O_PATH and (named := real or _entry(path) or _absent(path)):
                refused = bool(real) and named[0] == "/" and not self._access.may_read(named)
                self._note(Note("read", call.name, named, refused))
        elif real is None:
            if flags & os.O_CREAT and (new := _entry(path)):
                self._changes("write", call, os.path.realpath(new) if os.path.islink(new) else new)
        elif _is_written(real, flags):
            self._changes("write", call, real)
        return None

    def change_entries(self, call: Call) -> int | None:
        old, new = (place and path_of(call, place) for place in ENTRY_CALLS[call.name])
        if old and not new and self._shared.holds(old):
            return self._shared.remove(old)
        if new and call.name in ("link", "linkat") and self._shared.holds(new):
            return self._shared.link(path_of(call, _PATH if call.name == "link" else _AT), new)
        if old:
            if not (entry := _entry(old)) or not os.path.lexists(entry):
                return None
            self._changes("delete", call, entry)
        if new and (entry := _entry(new)) and (old or not os.path.lexists(entry)):
            self._changes("write", call, entry)
        return None

    def _changes(self, act: Act, call: Call, real: str) -> None:
        inside = self._access.in_scratch(real)
        if real.startswith(f"{self._access.scratch}{SANITIZER_LOG}."):
            act = "log"
        if inside or not self._access.may_write(real):
            self._note(Note(act, call.name, real, not inside))


def removed_by(call: Call) -> str:
    """The entry that one of `ENTRY_CALLS` removes or may replace, if any."""
    old, new = ENTRY_CALLS[call.name]
    return path_of(call, new or old) if old else ""


def path_of(call: Call, place: PathArguments) -> str:
    """A path by which the supervisor reaches the file that the caller means."""
    own = f"/proc/{call.thread}"
    folder = _AT_CWD if place.folder is None else call.integer(place.folder)
    start = f"{own}/cwd" if folder == _AT_CWD else f"{own}/fd/{folder}"
    if place.path is None or not (address := call.arguments[place.path]):
        return start
    path = call.text(address)
    if not path:
        itself = place.flags is not None and call.arguments[place.flags] & _AT_EMPTY_PATH
        return start if itself else ""
    return reached(call, path, start)


def reached(call: Call, path: str, start: str = "") -> str:
    """The same for a path that the caller gives from `start`, or from its current folder."""
    own = f"/proc/{call.thread}"
    if path[0] != "/":
        return f"{start or f'{own}/cwd'}/{path}"
    return _OWN_FOLDER.sub(own, _STREAMS.get(path, path))


def real_path(path: str) -> str | None:
    try:
        pinned = os.open(path, os.O_PATH)
    except OSError:
        return None
    try:
        return os.readlink(f"/proc/self/fd/{pinned}")
    finally:
        os.close(pinned)


def _entry(path: str) -> str | None:
    """The real path of an entry, which may be a link or absent. None if its folder is absent."""
    folder, _, name = path.rstrip("/").rpartition("/")
    if name in ("", ".", ".."):
        return real_path(path)
    real = real_path(f"{folder}/")
    return real and f"{real.rstrip('/')}/{name}"


def _absent(path: str) -> str:
    return path and os.path.realpath(path)


def _is_written(real: str, flags: int) -> bool:
    """Whether opening what is there may change it. Pipes and files in memory have no path."""
    if real[0] != "/" or real.startswith("/memfd:") or (flags & os.O_CREAT and flags & os.O_EXCL):
        return False
    return flags & os.O_TMPFILE == os.O_TMPFILE or not os.path.isdir(real)
