"""The variables that a target gets, and the hiding of those that the user passed on."""

import base64
import os
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from argvfuzz.errors import UserError

# They say where programs and modules are, or how to show text. None is a place for a secret.
INHERITED = """PATH HOME USER LOGNAME TMPDIR TZ LANG LC_ALL LC_CTYPE XDG_CACHE_HOME LD_LIBRARY_PATH
    VIRTUAL_ENV PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONNOUSERSITE PYTHONDONTWRITEBYTECODE
    ASAN_OPTIONS UBSAN_OPTIONS ASAN_SYMBOLIZER_PATH"""
_SHORTEST_SECRET = 4
_PIECE = 6
_ENCODED_PIECE = 10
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


class Secrets:
    """The values of each `--env NAME`. Any piece of one is hidden, in any case of its letters."""

    def __init__(self, options: Iterable[str] = ()) -> None:
        values = [os.environ.get(name, "") for name in options if "=" not in name]
        self.values = [value for value in values if len(value) >= _SHORTEST_SECRET]
        self._pieces = {piece for value in self.values for piece in _pieces(value)}

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def are_in(self, data: bytes) -> bool:
        lowered = data.lower()
        return any(piece in lowered for piece in self._pieces)

    def hide(self, data: bytes, filler: bytes = b"*") -> bytes:
        """The same length of data, with `filler` in the place of each byte of a secret."""
        lowered, hidden = data.lower(), bytearray(data)
        for piece in self._pieces:
            at = lowered.find(piece)
            while at >= 0:
                hidden[at : at + len(piece)] = filler * len(piece)
                at = lowered.find(piece, at + 1)
        return bytes(hidden)

    def hide_in(self, message: Any) -> Any:
        """A text, or a value that JSON can hold, without the secrets."""
        if not self._pieces:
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


def _pieces(value: str) -> Iterator[bytes]:
    data = os.fsencode(value)
    for form in data, *map(os.fsencode, (value.lower(), value.upper())):
        yield from _windows(form, _PIECE)
    # As a program shows it: escaped, in an address, or in a header for basic authentication.
    encoded = [ascii(value)[1:-1].encode(), repr(data)[2:-1].encode(), quote(data, "").encode()]
    encoded += [data.hex().encode(), *(base64.b64encode(data[skip:]) for skip in range(3))]
    for form in encoded:
        yield from _windows(form, _ENCODED_PIECE) if len(form) >= _PIECE else ()


def _windows(data: bytes, size: int) -> Iterator[bytes]:
    return (data[at : at + size].lower() for at in range(max(1, len(data) - size + 1)))
