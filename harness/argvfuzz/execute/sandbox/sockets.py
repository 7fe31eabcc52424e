"""The supervisor's answers about sockets. Only Unix streams in the scratch folder work.

Landlock decides where a socket may be made, but on most kernels not which may be connected to, and
a path can change after it was checked. So the supervisor opens the socket's file, checks where that
is, connects a socket of its own, and puts that in the place of the caller's.
"""

import errno
import os
import re
import socket
import sys
import threading
from collections.abc import Callable

from argvfuzz.execute.sandbox import files
from argvfuzz.execute.sandbox.access import AllowedPaths
from argvfuzz.execute.sandbox.listener import LATER, Call
from argvfuzz.execute.sandbox.rules import Act, Note

_LOCAL_FAMILIES = (socket.AF_UNIX, socket.AF_NETLINK)
_LONGEST_ADDRESS = 110
# The C library tries these to look up a user or a host, and does without.
_NAME_SERVICE = re.compile(r"/(nscd|nslcd|sss|winbindd|systemd/(userdb|resolve))/")


class Sockets:
    """Each method returns what `Call.answer` takes, or raises the OSError that the caller gets."""

    def __init__(self, access: AllowedPaths, note: Callable[[Note], None]) -> None:
        self._access, self._note = access, note

    def refuse(self, call: Call) -> int:
        """For a kind of socket that could reach the outside without a `connect`."""
        names = {family.value: family.name for family in socket.AddressFamily}
        family = call.integer(0)
        act: Act = "socket" if family in _LOCAL_FAMILIES else "network"
        self._note(Note(act, call.name, names.get(family, str(family)), refused=True))
        return -errno.EPERM

    def bind(self, call: Call) -> int | None:
        real = self._inside(call)
        self._note(Note("write", call.name, real, refused=False))
        return None

    def connect(self, call: Call) -> int:
        pinned = os.open(self._inside(call), os.O_PATH)
        try:
            if not self._access.in_scratch(os.readlink(f"/proc/self/fd/{pinned}")):
                raise PermissionError(errno.EPERM, "it has been moved")
            with open(f"/proc/{call.thread}/fdinfo/{call.integer(0)}") as file:
                flags = int(file.read().partition("flags:")[2].split()[0], 8)
        except OSError:
            os.close(pinned)
            raise
        # It waits if the listener's queue is full, and the listener may be waiting for us.
        threading.Thread(target=_connect, args=(call, pinned, flags), daemon=True).start()
        return LATER

    def _inside(self, call: Call) -> str:
        """The real path in the call's address, if that is in the scratch folder."""
        address = call.read(call.arguments[1], min(call.arguments[2] % 2**32, _LONGEST_ADDRESS))
        is_unix = int.from_bytes(address[:2], sys.byteorder) == socket.AF_UNIX
        name = os.fsdecode(address[2:].partition(b"\0")[0]) if is_unix else ""
        real = name and os.path.realpath(files.reached(call, name))
        if not self._access.in_scratch(real):
            if not _NAME_SERVICE.search(name):
                self._note(Note("socket", call.name, real, refused=True))
            raise PermissionError(errno.EPERM, "it is outside")
        return real


def _connect(call: Call, pinned: int, flags: int) -> None:
    result = 0
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.setblocking(not flags & os.O_NONBLOCK)
            connection.connect(f"/proc/self/fd/{pinned}")
            call.give(connection.fileno(), flags, number=call.integer(0))
    except OSError as error:
        result = -(error.errno or errno.EPERM)
    finally:
        os.close(pinned)
    call.answer(result)
