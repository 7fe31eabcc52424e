"""Learns the values of each private file as soon as it has been opened."""

import functools
import itertools
import os
import re
import threading
from collections.abc import Callable, Iterator

from argvfuzz.execute.privacy.opened import Opened
from argvfuzz.execute.privacy.pieces import Pieces, pieces_of
from argvfuzz.execute.privacy.values import Value, values_in
from argvfuzz.project_files import ProjectFiles, holds_credentials, is_data

# Half of what the smallest machines allow one user. Likely names come first, then shallow ones.
MOST_WATCHED = 4096
MOST_VALUES = 2000  # From one file. Each adds about a hundred substrings to search for.
_LARGEST_FILE = 1 << 20  # What is read of one.
_MOST_SOURCE, _MOST_SOURCE_FILES = 8 << 20, 3000  # More would hold up the start of a run.
_LIKELY = re.compile(
    r"(?i)conf|setting|secret|private|cred|token|auth|local|key|\.ini$|/\.[^/]*$|env$|netrc$"
)
_WORD = re.compile(rb"\w+")
# An input's bytes, a traceback, an address and a help text have these, whatever the program is.
_OUR_WORDS = b"""argvfuzz-input before script stdin traceback recent exception runtime python
    site-packages /world/ sample folder https:// http:// github.com localhost example default
    options arguments password secret access private"""


class PrivateFiles:
    """Make it before the target starts."""

    def __init__(
        self,
        folders: tuple[str, ...],
        program: str | None,
        offered: tuple[str, ...],
    ) -> None:
        """Only files that are named as credentials count among those `offered` for fuzzing.

        `program` is the target's own file, if it has one.
        """
        self.learnt: list[tuple[str, list[Value]]] = []  # Each opened file that has secrets.
        self.on_file: Callable[[str], None] = lambda path: None  # Told of each of those.
        self._pieces, self._files_in_pieces = Pieces(), 0
        self._projects = [ProjectFiles(folder) for folder in folders]
        self._program = program
        self._offered = tuple(os.path.join(path, "") for path in offered)
        self._lock = threading.RLock()
        paths = sorted(self._candidates(), key=lambda path: not _LIKELY.search(path))
        self._paths = frozenset(paths)
        self.watches = bool(paths)
        self._opened = Opened(paths[:MOST_WATCHED])

    def update(self) -> None:
        with self._lock:
            for path in self._opened.take():
                if values := self.secrets_of(path):
                    self.learnt.append((path, values))

    def pieces(self) -> Pieces:
        """Those of all that is learnt by now."""
        with self._lock:
            self.update()
            while self._files_in_pieces < len(self.learnt):
                path, values = self.learnt[self._files_in_pieces]
                self._files_in_pieces += 1
                new = {piece for value in values for piece in pieces_of(*value)}
                # A piece such as "accoun" would take the flag --account from the program.
                public = Pieces(new).among(self._public_words)
                self._pieces = Pieces(self._pieces, new.difference(public))
                self.on_file(path)
            return self._pieces

    def secrets_of(self, path: str) -> list[Value]:
        data = _start_of(path, _LARGEST_FILE)
        if data.startswith((b"\x7fELF", b"#!")) and not holds_credentials(path):
            return []  # It is a program, though its name doesn't say so.
        values = (it for it in values_in(path, data) if not self._is_public(it.text))
        return list(itertools.islice(values, MOST_VALUES))

    def is_private(self, path: str) -> bool:
        """Whether it is one of the files whose values may be secrets."""
        return path in self._paths

    @functools.cached_property
    def _public_words(self) -> bytes:
        """The source in lower case, with each word once."""
        return b" ".join(set(self._source.split()))

    def _candidates(self) -> Iterator[str]:
        for project in self._projects:
            for name in project.present:
                path = f"{project.folder}/{name}"
                if holds_credentials(name) or (
                    is_data(name)
                    and project.is_private(name)
                    and path != self._program
                    and not f"{path}/".startswith(self._offered)
                ):
                    yield path

    def _is_public(self, value: str) -> bool:
        lowered = os.fsencode(value).lower()
        if self._words.issuperset(_WORD.findall(lowered)) and lowered in self._source:
            return True
        return os.path.isabs(value) and os.path.exists(value)  # Tracebacks need their paths.

    @functools.cached_property
    def _words(self) -> frozenset[bytes]:
        return frozenset(_WORD.findall(self._public_words))

    @functools.cached_property
    def _source(self) -> bytes:
        """The program's own file comes first, then code and docs, then tracked data."""
        paths = [f"{it.folder}/{name}" for it in self._projects for name in it.public()]
        parts = [_OUR_WORDS, *(os.fsencode(it.folder) for it in self._projects)]
        room = _MOST_SOURCE
        for path in filter(None, (self._program, *sorted(paths, key=is_data)[:_MOST_SOURCE_FILES])):
            data = _start_of(path, min(room, _MOST_SOURCE // 2))
            if path == self._program or b"\0" not in data:  # A compiled file may be a private one.
                parts.append(data)
                if not (room := room - len(data)):
                    break
        return b"\n".join(parts).lower()


@functools.lru_cache(8)
def private_files(
    folders: tuple[str, ...], program: str | None, offered: tuple[str, ...]
) -> PrivateFiles:
    """One for all the targets of a process that are alike in these."""
    return PrivateFiles(folders, program, offered)


def _start_of(path: str, size: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return b""
