"""An input's bytes.

An argv alone is its words, each followed by a NUL, without the program's name. An input with more
parts begins with `MARK`, a word that no real line has. Each part follows as a line `tag size` and
that many bytes. Every byte string is an input: what is not well formed is an argv.
"""

import re
from collections.abc import Sequence
from typing import Final

from argvfuzz.inputs.input import Input, bytes_of, text_of

MARK: Final = b"\xffargvfuzz-input\0"

_HEADER: Final = re.compile(rb"(argv|before|env|file|script|stdin) ([0-9]{1,9})\n")


def decode(data: bytes) -> list[str]:
    """The words of any byte string. The last NUL may be missing."""
    words = data.decode("utf-8", "surrogateescape").split("\0")
    if not words[-1]:
        words.pop()
    return words


def encode(words: Sequence[str]) -> bytes:
    if not words:
        return b""
    text = "\0".join(words) + "\0"
    return text.encode() if text.isascii() else text.encode("utf-8", "surrogateescape")


def decodes_to(data: bytes, words: list[str]) -> bool:
    """Whether the bytes that were made of an input surely give back these words, and no more."""
    bits = ends = 0
    for byte in data:  # Compiled, this is quicker than `isascii` and `count`.
        bits |= byte
        ends += byte == 0
    return bits < 128 and ends == len(words)


def decode_input(data: bytes) -> Input:
    if data.startswith(MARK):
        try:
            return _decode_parts(data)
        except ValueError:
            pass
    return Input(decode(data))


def encode_input(given: Input) -> bytes:
    argv = encode(given.argv)
    if given.plain and not argv.startswith(MARK):
        return argv
    parts = [("argv", argv)]
    parts += [("before", encode(words)) for words in given.before]
    parts += [("env", bytes_of(f"{name}={value}")) for name, value in sorted(given.env.items())]
    parts += [("file", encode([name]) + data) for name, data in sorted(given.files.items())]
    if given.script is not None:
        parts.append(("script", bytes_of(given.script)))
    if given.stdin is not None:
        parts.append(("stdin", given.stdin))
    return MARK + b"".join([f"{tag} {len(data)}\n".encode() + data for tag, data in parts])


def _decode_parts(data: bytes) -> Input:
    found: dict[bytes, list[bytes]] = {}
    position = len(MARK)
    while position < len(data):
        header = _HEADER.match(data, position)
        if header is None or header.end() + int(header[2]) > len(data):
            raise ValueError("a part is cut short")
        position = header.end() + int(header[2])
        found.setdefault(header[1], []).append(data[header.end() : position])
    if b"argv" not in found:
        raise ValueError("there is no argv")
    files = [part.partition(b"\0") for part in found.get(b"file", [])]
    variables = [text_of(part).partition("=") for part in found.get(b"env", [])]
    given = Input(
        decode(found[b"argv"][-1]),
        {text_of(name): contents for name, _, contents in files},
        found[b"stdin"][-1] if b"stdin" in found else None,
        {name: value for name, _, value in variables},
        [decode(part) for part in found.get(b"before", [])],
        text_of(found[b"script"][-1]) if b"script" in found else None,
    )
    given.check()
    return given
