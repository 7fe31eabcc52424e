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


def input_lines(program: str | Sequence[str] | None, given: Input) -> list[str]:
    """An input as lines of a shell script. The last is the command itself."""
    name = [program] if program and isinstance(program, str) else list(program or ())
    lines = [f"{_printing(data)} > {_quote(path)}" for path, data in given.files.items()]
    lines += [f"export {_quote(f'{key}={value}')}" for key, value in given.env.items()]
    lines += [shell_line([*name, *argv]) for argv in given.before]
    command = shell_line([*name, *given.argv])
    if given.script is not None:
        command = given.script if given.script.isprintable() else f"eval {_quote(given.script)}"
    return [*lines, command if given.stdin is None else f"{_printing(given.stdin)} | {command}"]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if items[1:] else "".join(items)


def printable(text: str) -> str:
    """The text with all that a terminal, a page or XML would act on escaped. Newlines stay."""
    return "".join(
        char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text
    )


def _printing(data: bytes) -> str:
    """A command that prints the data; or, if that is long, its start."""
    text = text_of(data[:_MOST_SHOWN]).replace("\\", "\\\\").replace("\0", "\\0000")
    rest = len(data) - _MOST_SHOWN
    return f"printf %b {_quote(text)}" + (f" `# and {counted(rest, 'byte')}`" if rest > 0 else "")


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
