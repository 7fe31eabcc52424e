"""One audit hook for all who listen. Each hook costs a call for every event there is."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

Listener = Callable[[str, tuple[Any, ...]], None]

# The events of calls that change a file, with the place of its path among their arguments.
CHANGES = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.truncate"), 0),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime", "sqlite3.connect"), 0),
    **dict.fromkeys(("os.link", "os.symlink", "os.rename"), 1),
}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC  # Flags of the event "open".
STARTS = (
    "subprocess.Popen",
    "os.system",
    "os.posix_spawn",
    "os.fork",
    "os.forkpty",
    "_posixsubprocess.fork_exec",
)

_listeners: dict[str, list[Listener]] = {}


def listen(events: Iterable[str], listener: Listener) -> None:
    """From now on, for the life of the process."""
    if not _listeners:
        sys.addaudithook(_hear)
    for event in events:
        _listeners.setdefault(event, []).append(listener)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _listeners:
        for listener in _listeners[event]:
            listener(event, arguments)
