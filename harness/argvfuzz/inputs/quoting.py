"""Fuzzed words as text that is safe to show and to paste."""

import shlex
from collections.abc import Iterable, Sequence

from argvfuzz.inputs.input import Input, text_of

_MOST_SHOWN = 400  # Characters of a file or of stdin.
_NAMED = {"\n": "\\n", "\t": "\\t", "\r": "\\r"}


def shell_line(words: Iterable[str]) -> str:
    """One line of printable text that bash and zsh split into exactly these words."""
    return " ".join(_quote(word) for word in words)


def with_program(program: str, argv: Iterable[str]) -> list[str]:
    """The whole line. A target of several programs has no name to add."""
    return [program, *argv] if program else [*argv]


def input_lines(program: str | None, given: Input) -> list[str]:
    """An input as data, its own line last.

    Pasted into a shell it does nothing: a line's label is no command, and all the rest is quoted.
    """
    lines = [f"file: {_quote(path)} holds {_contents(data)}" for path, data in given.files.items()]
    lines += [f"env: {_quote(f'{key}={value}')}" for key, value in given.env.items()]
    lines += [f"before: {shell_line(with_program(program or '', it))}" for it in given.before]
    lines += [] if given.stdin is None else [f"stdin: {_contents(given.stdin)}"]
    if given.script is not None:
        return [*lines, f"script: {_quote(given.script)}"]
    return [*lines, argv_line(program or "", given.argv)]


def argv_line(program: str, argv: Iterable[str]) -> str:
    """A command line as data."""
    return f"argv: {shell_line(with_program(program, argv))}".rstrip()


def fits_a_line(given: Input) -> bool:
    return len(given.stdin or b"") <= _MOST_SHOWN


def bare_command(command: Sequence[str], given: Input) -> str:
    """A command to paste, for an input that has no files and no earlier commands."""
    variables = [f"{key}={value}" for key, value in given.env.items()]
    line = shell_line([*(["env", "--", *variables] if variables else []), *command, *given.argv])
    if given.stdin is None:
        return line
    text = text_of(given.stdin).replace("\\", "\\\\").replace("\0", "\\0000")
    return f"printf %b {_quote(text)} | {line}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if items[1:] else "".join(items)


def first_few(items: Sequence[str], most: int) -> str:
    """As `listed`, with a count in place of those after the first `most`."""
    rest = len(items) - most
    return listed([*items[:most], f"{rest:,} more"] if rest > 0 else items)


def abridged(items: Sequence[str], most: int) -> str:
    """As `first_few`, with only commas between items."""
    return first_few(items, most) if len(items) > most else ", ".join(items)


def printable(text: str) -> str:
    """The text with all that a terminal, a page or XML would act on escaped. Newlines stay."""
    return "".join(
        char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text
    )


def _contents(data: bytes) -> str:
    rest = len(data) - _MOST_SHOWN
    more = f" and {counted(rest, 'byte')} more" if rest > 0 else ""
    return _quote(text_of(data[:_MOST_SHOWN])) + more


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
