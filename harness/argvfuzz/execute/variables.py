"""The variables that a target gets, and the hiding of secrets."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from argvfuzz.errors import UserError
from argvfuzz.execute.privacy.pieces import Pieces, pieces_of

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
        secret = (it for it in values if len(it) >= _SHORTEST_SECRET)
        self._pieces = Pieces(*(pieces_of(it, is_credential=True) for it in secret))

    def __len__(self) -> int:
        """The number of pieces so far, which grows as private files are opened."""
        return self._pieces.count + (self.files.pieces().count if self.files else 0)

    def are_in(self, data: bytes) -> bool:
        return any(self._among(data))

    def hide(self, data: bytes, filler: bytes = b"*") -> bytes:
        """The same length of data, with `filler` in the place of each byte of a secret."""
        if not (found := list(self._among(data))):
            return data
        lowered, hidden = data.lower(), bytearray(data)
        for piece in found:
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

    def _among(self, data: bytes) -> Iterator[bytes]:
        """The pieces that the data has."""
        for pieces in self._pieces, *([self.files.pieces()] if self.files else []):
            yield from pieces.among(data.lower()) if pieces.count else ()
