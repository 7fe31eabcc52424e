"""Notices what a program tries that the sandbox refuses, even where the program hides the error."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

from argvfuzz.execute.python.watchdog import Overdue, Stop
from argvfuzz.execute.scratch import Scratch

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_AF_UNIX = 1
_MOST_FOLDERS_OUTSIDE = 300
_DENIALS = (errno.EPERM, errno.EACCES, errno.EXDEV)
_DENIAL_TEXT = re.compile("Permission denied|Operation not permitted")

# Audit events, with the places of the paths that each changes.
_CHANGES = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.truncate"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime", "sqlite3.connect"), (0,)),
    "os.rename": (0, 1),
    "os.link": (0, 1),
    "os.symlink": (1,),
}
_ALWAYS_REFUSED = (
    *("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "os.forkpty", "os.killpg"),
    *("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo"),
    *("socket.gethostbyname", "socket.gethostbyaddr"),
)


class Refusals:
    """Only the kernel enforces. This listens to Python's audit events, to count and to explain."""

    def __init__(self, scratch: Scratch, confined: bool) -> None:
        self._scratch = scratch
        self._confined = confined
        self._listening: dict[str, Callable[[str, tuple[Any, ...]], None]] = {}
        self._listeners = {
            **dict.fromkeys(_CHANGES, self._on_change),
            **dict.fromkeys(_ALWAYS_REFUSED, self._on_refused),
            **dict.fromkeys(("os.scandir", "os.listdir"), self._on_listing),
            "open": self._on_open,
            "socket.__new__": self._on_socket,
            "os.kill": self._on_kill,
            "os.exec": self._on_exec,
        }
        self._noticed = 0
        self._listed = 0
        listening = self._listening

        def hear(event: str, arguments: tuple[Any, ...]) -> None:
            if event in listening:
                listening[event](event, arguments)

        sys.addaudithook(hear)

    def start(self) -> None:
        self._noticed = self._listed = 0
        self._listening.update(self._listeners)

    def finish(self) -> bool:
        """Whether anything was refused since `start`."""
        self._listening.clear()
        return bool(self._noticed)

    def caused(self, error: BaseException) -> bool:
        """Whether the error is a refusal, wraps one, or is what a hidden refusal leads to."""
        if isinstance(error, Overdue):
            return self._noticed > 1  # It keeps trying, and would not have to.
        return any(map(self._is_refusal, causes(error)))

    def _is_refusal(self, error: BaseException) -> bool:
        if isinstance(error, OSError) and error.filename == "/dev/tty":
            return True
        if isinstance(error, RuntimeError) and error.args == ("can't start new thread",):
            return True  # Stacks count against the limit on memory.
        if isinstance(error, OSError):
            return bool(self._noticed) or (self._confined and error.errno in _DENIALS)
        if not self._noticed:
            return False
        relayed = type(error).__module__.partition(".")[0] in ("subprocess", "sqlite3")
        return relayed or any(_DENIAL_TEXT.search(a) for a in error.args if isinstance(a, str))

    def _on_refused(self, event: str, arguments: tuple[Any, ...]) -> None:
        self._noticed += self._confined

    def _on_change(self, event: str, arguments: tuple[Any, ...]) -> None:
        self._scratch.touched = True
        for path in (arguments[place] for place in _CHANGES.get(event, (0,))):
            name = os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else "."
            if "\0" not in name and name != os.devnull and not self._scratch.holds(name):
                # Making a folder that is there already is no attempt at a change.
                self._noticed += self._confined and not (
                    event == "os.mkdir" and os.path.isdir(name)
                )

    def _on_open(self, event: str, arguments: tuple[Any, ...]) -> None:
        path, _, flags = arguments
        if path == "/dev/tty":
            raise OSError(errno.ENXIO, os.strerror(errno.ENXIO), path)
        if flags & _WRITING and path != os.devnull:
            self._on_change(event, arguments)

    def _on_socket(self, event: str, arguments: tuple[Any, ...]) -> None:
        self._noticed += self._confined and arguments[1] != _AF_UNIX

    def _on_kill(self, event: str, arguments: tuple[Any, ...]) -> None:
        self._noticed += self._confined and arguments[0] != os.getpid()

    def _on_exec(self, event: str, arguments: tuple[Any, ...]) -> None:
        self._noticed += self._confined
        if not self._confined:
            raise Stop  # The program ends here, and the fuzzer must not.

    def _on_listing(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Given `/`, a program that walks the whole disk is doing its job, not hanging."""
        by_import = sys._getframe(2).f_code.co_name == "_fill_cache"
        path = arguments[0]
        self._listed += not by_import and isinstance(path, str) and not self._scratch.holds(path)
        if self._listed > _MOST_FOLDERS_OUTSIDE:
            raise Stop


def causes(error: BaseException) -> Iterator[BaseException]:
    """The error, and all that it was raised from, was raised during, or holds."""
    found = [error]
    for each in found:
        yield each
        held = each.exceptions if isinstance(each, BaseExceptionGroup) else each.args
        for other in (each.__cause__, each.__context__, *held):
            if isinstance(other, BaseException) and not any(other is known for known in found):
                found.append(other)
