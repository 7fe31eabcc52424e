"""How a supervisor and its user talk: a page that both can see, and messages."""

import array
import marshal
import mmap
import os
import socket
from collections.abc import Sequence
from typing import Any

from argvfuzz.execute.sandbox import kernel

# The page's numbers. Reading them costs no system call, so a quiet input asks nothing.
INPUT, FORKS, NEWS, EXCEEDED, LISTENING, BARRING = range(6)  # INPUT is odd while one runs.
WORK = 6  # Grows with each process that is started, and each file that an input first writes.
LIMITS = (None, "disk", "processes")
_MOST_DESCRIPTORS = 32
_FIRST_READ = 1 << 14


def new_page() -> int:
    page = kernel.memory_file("sandbox")
    os.ftruncate(page, mmap.PAGESIZE)
    numbers(page)[INPUT] = 1
    return page


def numbers(page: int) -> memoryview:
    return memoryview(mmap.mmap(page, mmap.PAGESIZE)).cast("q")


def send(channel: socket.socket, message: Any, descriptors: Sequence[int] = ()) -> None:
    body = marshal.dumps(message)
    data = len(body).to_bytes(4) + body
    sent = 0
    if descriptors:
        # `socket.send_fds` imports a module. That would wait for the listener that is being sent.
        rights = socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", descriptors)
        sent = channel.sendmsg([data], [rights])
    if sent < len(data):
        channel.sendall(data[sent:], socket.MSG_NOSIGNAL)


def receive(channel: socket.socket) -> tuple[Any, list[int]]:
    """The one message that is on its way, and its descriptors. Raises EOFError."""
    data, descriptors, _, _ = socket.recv_fds(channel, _FIRST_READ, _MOST_DESCRIPTORS)
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    while (missing := 4 + int.from_bytes(data[:4]) - len(data)) > 0:
        if not (more := channel.recv(missing)):
            raise EOFError
        data += more
    return marshal.loads(data[4:]), descriptors
