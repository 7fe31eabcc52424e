"""Notes one call of the program while it runs, so that a call that never returns is there too.

Each note is a line with a Python literal. Tests replace functions of `os`, so these are posix's.
"""

from __future__ import annotations

import stat
import zlib
from collections.abc import Iterable, Mapping
from posix import (
    O_APPEND,
    O_CREAT,
    O_NONBLOCK,
    O_RDONLY,
    O_TRUNC,
    O_WRONLY,
    close,
    fstat,
    pread,
    urandom,
    write,
)
from posix import open as open_file
from posix import stat as status_of
from posixpath import join, normpath
from typing import Any

WORDS, FOLDER, VARIABLES, FILE, DIRECTORY, STDIN = "words", "cwd", "env", "file", "dir", "stdin"
LARGEST_PART = 1 << 16  # No input is larger. One byte more shows that a part is too large.

_MOST_FILES = 500


def fingerprint(name: str, value: str) -> int:
    """Tells the user's own variables from those that a test sets, without holding their values."""
    return zlib.crc32(ascii((name, value)).encode())


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


class Journal:
    def __init__(
        self, settings: Mapping[str, Any], words: list[str], folder: str, env: Mapping[str, str]
    ) -> None:
        self.words = words
        self.is_parsed = False  # Whether a parser has been given the words.
        self._settings = settings
        self._path = join(settings["journals"], urandom(8).hex())
        self._folder = folder
        self._seen: set[str] = set()
        self._room = {FILE: _MOST_FILES, STDIN: LARGEST_PART + 1}
        own = {k: v for k, v in env.items() if fingerprint(k, v) not in settings["variables"]}
        self._note(FOLDER, folder)
        self._note(VARIABLES, own)
        self._note(WORDS, words)
        # Compiled code opens files unseen, so those that the call names are taken at once.
        for name in _possible_paths([*words, *own.values()]):
            self.reads(name, named=True)

    def correct(self, words: list[str]) -> None:
        self.words = words
        self._note(WORDS, words)

    def opens(self, path: str, flags: int) -> None:
        """Call it before the file is opened."""
        if flags & (O_TRUNC | O_WRONLY):
            self.replaces(path)
        else:
            self.reads(path)

    def loads(self, path: str) -> None:
        """A module is part of the program, unless a test has written it."""
        if status_of(path).st_ctime_ns >= self._settings["started"]:
            self.reads(path)

    def replaces(self, path: str) -> None:
        """From now on the file holds the program's own work."""
        self._seen.add(normpath(join(self._folder, path)))

    def reads(self, name: str, named: bool = False) -> None:
        path = normpath(join(self._folder, name))
        if path in self._seen or self._room[FILE] <= 0:
            return
        self._seen.add(path)
        try:
            status = status_of(path)
            is_new = status.st_ctime_ns >= self._settings["started"]
            if not is_new and not is_within(path, self._settings["project"]):
                return
            if stat.S_ISDIR(status.st_mode) and named:
                self._note(DIRECTORY, path)
            elif stat.S_ISREG(status.st_mode) and not is_within(path, "/proc"):
                self._room[FILE] -= 1
                self._note(FILE, (path, _start_of(path, 0), is_new))
        except (OSError, ValueError):
            pass

    def has_stdin(self, data: bytes) -> None:
        """Each piece follows the one before."""
        if data := data[: self._room[STDIN]]:
            self._room[STDIN] -= len(data)
            self._note(STDIN, data)

    def has_stdin_file(self, path: str, offset: int) -> None:
        """`path` leads to the file through /proc."""
        self.has_stdin(_start_of(path, offset))

    def is_tests_stdin(self, device: int, inode: int) -> bool:
        """What the user gives to the whole command is no test's."""
        return bool((device, inode) != self._settings["stdin"])

    def _note(self, kind: str, value: object) -> None:
        try:
            file = open_file(self._path, O_WRONLY | O_APPEND | O_CREAT, 0o600)
            try:
                write(file, f"{(kind, value)!a}\n".encode())
            finally:
                close(file)
        except OSError:  # The recording is over, or the disk is full. The tests must go on.
            pass


def _possible_paths(words: Iterable[str]) -> Iterable[str]:
    for word in words:
        attached = word[2:] if word.startswith("-") else ""
        yield from filter(None, (word, word.partition("=")[2], word.lstrip("@"), attached))


def _start_of(path: str, offset: int) -> bytes:
    file = open_file(path, O_RDONLY | O_NONBLOCK)
    try:
        return pread(file, LARGEST_PART + 1, offset) if fstat(file).st_size else b""
    finally:
        close(file)
