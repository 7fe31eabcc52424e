"""An input's bytes are the argv itself: each word followed by a NUL, without the program name."""

from collections.abc import Sequence


def decode(data: bytes) -> list[str]:
    """The words of any byte string. The last NUL may be missing."""
    words = data.decode("utf-8", "surrogateescape").split("\0")
    if not words[-1]:
        words.pop()
    return words


def encode(words: Sequence[str]) -> bytes:
    if not words:
        return b""
    return ("\0".join(words) + "\0").encode("utf-8", "surrogateescape")
