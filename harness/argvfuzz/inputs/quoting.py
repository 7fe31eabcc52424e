"""Fuzzed words as text that is safe to show and to paste."""

import shlex
from collections.abc import Iterable

_NAMED = {"\n": "\\n", "\t": "\\t", "\r": "\\r"}


def shell_line(words: Iterable[str]) -> str:
    """One line of printable text that bash and zsh split into exactly these words."""
    return " ".join(_quote(word) for word in words)


def printable(text: str) -> str:
    """The text with all that a terminal, a page or XML would act on escaped. Newlines stay."""
    return "".join(
        char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text
    )


def _quote(word: str) -> str:
    if word.startswith("=") and word.isprintable() and "'" not in word:
        return f"'{word}'"  # zsh expands a leading = to a program's path.
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + "".join(_escape(char) for char in word) + "'"


def _escape(char: str) -> str:
    if char in "\\'":
        return "\\" + char
    if char.isprintable():
        return char
    raw = char.encode("utf-8", "surrogateescape")
    return _NAMED.get(char) or "".join(f"\\x{byte:02x}" for byte in raw)
