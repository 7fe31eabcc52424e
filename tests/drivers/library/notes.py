"""A library with planted bugs."""

import enum
import os
from typing import BinaryIO, Literal


class NoteError(Exception):
    pass


class Style(enum.Enum):
    PLAIN = 1
    MARKED = 2


def parse(text: str, strict: bool = False) -> list[str]:
    """Split a note.

    Raises:
        NoteError: if it starts with a bang.
    """
    if text[:1] == "!":
        raise NoteError(text)
    return [word.lower() for word in text.split()]


def header(packet: bytes) -> int:
    if packet[:1] == b"N" and packet[1:2] == b"T":
        return packet[len(packet)]
    return 0


def undocumented(payload):
    if payload.startswith(b"!"):
        raise NoteError(payload)
    return [byte + 1 for byte in payload]


def refuse(text: str) -> bool:
    if text is None:
        raise TypeError("no text")
    return False


def words(text: str):
    yield from text.split()


def render(file: BinaryIO, style: Style, *, end: Literal["", "\n"] = "", sink=None) -> bytes:
    return file.read()


def main(argv: list[str]) -> int:
    return len(argv)


def secret(text: str) -> list[str]:
    """Fails if it can see a key."""
    assert not any("sk-test" in value for value in os.environ.values())
    return [word.lower() for word in text.split()]


class Book:
    def __init__(self, title: str):
        self.title = title

    def add(self, page: bytes) -> int:
        return len(page)
