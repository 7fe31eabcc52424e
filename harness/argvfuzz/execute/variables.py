"""The variables that a target gets, and the hiding of secrets."""

import base64
import functools
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from argvfuzz.errors import UserError

if TYPE_CHECKING:
    from argvfuzz.execute.privacy.files import PrivateFiles

# They say where programs and modules are, or how to show text. None is a place for a secret.
INHERITED = """PATH HOME USER LOGNAME TMPDIR TZ LANG LC_ALL LC_CTYPE XDG_CACHE_HOME LD_LIBRARY_PATH
    VIRTUAL_ENV PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONNOUSERSITE PYTHONDONTWRITEBYTECODE
    ASAN_OPTIONS UBSAN_OPTIONS ASAN_SYMBOLIZER_PATH ARGVFUZZ_WITHOUT"""
# Nobody is at the terminal, so a real editor would wait for ever.
UNATTENDED = {"EDITOR": "true", "VISUAL": "true", "PAGER": "cat"}
_CREDENTIAL = re.compile(r"(?is)^[^=]*(pass|secret|token|key|auth|cred)[^=]*=[^/].{7}|://\S*:\S+@")
_SHORTEST_SECRET = 4
_PIECE = 6
_ENCODED_PIECE = 10
_PIECE_OF_PROSE = 12  # A shorter piece of an address or a sentence is some ordinary word.
_MOST_SEARCHES = 150  # With more pieces, it is quicker to look each piece of the data up.
# These keys of a message hold names and places of code, or an input, which is clean already.
_NO_SECRETS = (
    "check",
    "exception",
    "frame",
    "hazards",
    "home",
    "input",
    "modules",
    "package",
    "place",
)


def inherited() -> dict[str, str]:
    """What every target gets of the user's environment."""
    return {name: os.environ[name] for name in INHERITED.split() if name in os.environ}


def passed(options: Iterable[str]) -> dict[str, str]:
    """The variables that these values of `--env` set."""
    variables = {}
    for option in options:
        name, has_value, value = option.partition("=")
        if not has_value and name not in os.environ:
            raise UserError(f"The target has --env {name}, but the variable {name} is not set.")
        variables[name] = value if has_value else os.environ[name]
    return variables


def looks_like_credential(assignment: str) -> bool:
    """Whether `NAME=VALUE` does, by its name or by a password in its address."""
    return bool(_CREDENTIAL.search(assignment))


class Secrets:
    """The values of each `--env NAME`, and those of the private files that have been opened.

    Any piece of one is hidden, in any case of its letters.
    """

    def __init__(self, options: Iterable[str] = (), files: "PrivateFiles | None" = None) -> None:
        values = [os.environ.get(name, "") for name in options if "=" not in name]
        self.files = files
        self.on_file: Callable[[str], None] = lambda path: None  # Told of each that has secrets.
        self._files_known = 0
        self._lock = threading.RLock()
        self._pieces = _by_size(
            piece for it in values if len(it) >= _SHORTEST_SECRET for piece in _pieces(it, _PIECE)
        )

    def __bool__(self) -> bool:
        """Whether there are any so far."""
        if self.files is not None:
            with self._lock:
                self._learn(self.files)
        return bool(self._pieces)

    def __len__(self) -> int:
        """The number of pieces, which grows as private files are opened."""
        return sum(map(len, self._pieces.values())) if self else 0

    def are_in(self, data: bytes) -> bool:
        return bool(self) and any(_among(self._pieces, data.lower()))

    def hide(self, data: bytes, filler: bytes = b"*") -> bytes:
        """The same length of data, with `filler` in the place of each byte of a secret."""
        if not self:
            return data
        lowered, hidden = data.lower(), bytearray(data)
        for piece in _among(self._pieces, lowered):
            at = lowered.find(piece)
            while at >= 0:
                hidden[at : at + len(piece)] = filler * len(piece)
                at = lowered.find(piece, at + 1)
        return bytes(hidden)

    def hide_in(self, message: Any) -> Any:
        """A text, or a value that JSON can hold, without the secrets."""
        if not self:
            return message
        if isinstance(message, str):
            data = message.encode(errors="surrogatepass")
            return self.hide(data).decode(errors="replace") if self.are_in(data) else message
        if isinstance(message, dict):
            return {
                key: value if key in _NO_SECRETS else self.hide_in(value)
                for key, value in message.items()
            }
        return list(map(self.hide_in, message)) if isinstance(message, list | tuple) else message

    def _learn(self, files: "PrivateFiles") -> None:
        files.update()
        for path, _ in files.learnt[self._files_known :]:
            pieces = _pieces_of_file(files, self._files_known)
            self._files_known += 1
            self._pieces = _by_size(pieces.union(*self._pieces.values()))
            self.on_file(path)


@functools.lru_cache(256)  # Each finding is confirmed with `Secrets` of its own.
def _pieces_of_file(files: "PrivateFiles", index: int) -> frozenset[bytes]:
    pieces = frozenset(
        piece
        for text, is_credential in files.learnt[index][1]
        for piece in _pieces(text, _PIECE if is_credential else _PIECE_OF_PROSE)
    )
    # A piece such as "accoun" would take the flag --account from the program.
    return pieces.difference(_among(_by_size(pieces), files.public_words))


def _by_size(pieces: Iterable[bytes]) -> dict[int, set[bytes]]:
    sized: dict[int, set[bytes]] = {}
    for piece in pieces:
        sized.setdefault(len(piece), set()).add(piece)
    return sized


def _among(sized: dict[int, set[bytes]], data: bytes) -> Iterator[bytes]:
    """The pieces that the data has."""
    for size, pieces in sized.items():
        if len(pieces) < min(len(data), _MOST_SEARCHES):
            yield from (piece for piece in pieces if piece in data)
        else:
            yield from pieces.intersection(data[at : at + size] for at in range(len(data)))


def _pieces(value: str, size: int) -> Iterator[bytes]:
    data = os.fsencode(value)
    for form in data, *map(os.fsencode, (value.lower(), value.upper())):
        yield from _windows(form, size)
    # As a program shows it: escaped, in an address, or in a header for basic authentication.
    encoded = [ascii(value)[1:-1].encode(), repr(data)[2:-1].encode(), quote(data, "").encode()]
    encoded += [data.hex().encode(), *(base64.b64encode(data[skip:]) for skip in range(3))]
    for form in encoded:
        yield from _windows(form, max(size, _ENCODED_PIECE)) if len(form) >= _PIECE else ()


def _windows(data: bytes, size: int) -> Iterator[bytes]:
    return (data[at : at + size].lower() for at in range(max(1, len(data) - size + 1)))
