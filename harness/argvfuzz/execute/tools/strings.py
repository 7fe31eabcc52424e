"""The shell strings that real tools are given: commands joined by `&&`, with their input.

A saved input holds the text alone. No text is run unless it is just what `written` makes of its
commands, so the guard knows its words and files whatever the reader under test makes of it.
"""

import enum
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from argvfuzz.inputs.input import Input

_END = "EOF"
# The padding outlasts the buffer of a tool's first read. What it starts then gets the second line.
_PADDED = r"%s\n%8192s\n"
_LINES = r"%s\n"
_OPERATOR = r"\d?(?:<>|<&|<|>>|>\||>&|>)|&>>?"
_TOKEN = re.compile(
    rf"""(?:(<<'{_END}'|&&|\||(?:{_OPERATOR})[\w./-]+)|((?:[\w@%+=:,./-]|'[^']*'|"'")+)) ?""",
    re.ASCII,
)


class Feed(enum.Enum):
    DOCUMENT = enum.auto()
    PIPE = enum.auto()
    PADDED_PIPE = enum.auto()


class ToolCommand(NamedTuple):
    argv: tuple[str, ...]  # With the program's name.
    redirections: tuple[str, ...] = ()  # Each as it is written, such as `2<a`.
    stdin: tuple[str, ...] = ()  # Its lines.
    feed: Feed = Feed.DOCUMENT


def written(commands: Sequence[ToolCommand]) -> str:
    texts, documents = [], []
    for command in commands:
        parts = [shlex.join(command.argv), *command.redirections]
        if command.stdin and command.feed is Feed.DOCUMENT:
            parts.append(f"<<'{_END}'")
            documents += [*command.stdin, _END]
        elif command.stdin:
            form = _PADDED if command.feed is Feed.PADDED_PIPE else _LINES
            parts.insert(0, f"{shlex.join(['printf', form, *command.stdin])} |")
        texts.append(" ".join(parts))
    return "\n".join([" && ".join(texts), *documents])


def as_input(*commands: ToolCommand) -> Input:
    """Its argv is that of the last command."""
    return Input(list(commands[-1].argv[1:]), script=written(commands))


def commands_of(text: str) -> list[ToolCommand] | None:
    """The inverse of `written`. None for a text that it does not make."""
    groups: list[list[re.Match[str]]] = [[]]
    at = 0
    while token := _TOKEN.match(text, at):
        at = token.end()
        if token[1] == "&&":
            groups.append([])
        else:
            groups[-1].append(token)
    lines = iter(text[at:].split("\n")[1:])
    commands = []
    for group in groups:
        command = ToolCommand(())
        for token in group:
            if token[1] is None:
                command = command._replace(argv=(*command.argv, *shlex.split(token[2])))
            elif token[1] == "|":
                feed = Feed.PADDED_PIPE if _PADDED in command.argv[1:2] else Feed.PIPE
                command = ToolCommand((), (), command.argv[2:], feed)
            elif token[1].startswith("<<"):
                command = command._replace(stdin=tuple(iter(lambda: next(lines, _END), _END)))
            else:
                command = command._replace(redirections=(*command.redirections, token[1]))
        commands.append(command)
    return commands if all(it.argv for it in commands) and written(commands) == text else None


def split_redirection(redirection: str) -> tuple[str, str]:
    """The operator with its descriptor, and the target."""
    target = re.sub(rf"\A(?:{_OPERATOR})", "", redirection)
    return redirection.removesuffix(target), target
