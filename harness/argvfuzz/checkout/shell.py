"""Reads the shell lines of `--example` and of a project's docs. Nothing is expanded or run."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from toolgrammar.shell.braces import brace_lists
from toolgrammar.shell.cursor import Refusal
from toolgrammar.shell.redirections import Descriptors
from toolgrammar.shell.syntax import Syntax
from toolgrammar.shell.words import Word

AND, PIPE = "&&", "|"

# Each operator stands before those that it begins with.
_OPERATORS = {
    AND: "",
    "||": "an alternative",
    PIPE: "a pipe",
    "&>": "a redirection of output",
    "&": "a background job",
    ";": "a list of commands",
    "<<<": "a here-string",
    "<<": "a here-document",
    "<(": "a process substitution",
    "<&": "a redirection of a descriptor",
    "<": "",
    ">(": "a process substitution",
    ">>": "a redirection of output",
    ">&": "a redirection of output",
    ">": "a redirection of output",
    "(": "a subshell",
    ")": "a subshell",
}
_TAKE_A_WORD = ("<", "<<<", "<<", "<&", ">", ">>", ">&", "&>")


@dataclass
class ExampleCommand:
    words: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    stdin: str | None = None  # The name of a file.
    text: str | None = None  # Of a here-string.
    joiner: str = ""  # The operator between the previous command and this one.
    beyond: list[str] = field(default_factory=list)  # The syntax in it that an input can't have.

    @property
    def all_words(self) -> list[str]:
        """For a target that is given words only, to which `CC=gcc` is one."""
        return [*(f"{name}={value}" for name, value in self.env.items()), *self.words]


def read_commands(line: str) -> list[ExampleCommand]:
    """A ValueError names what a shell could not read either."""
    commands = [ExampleCommand()]
    tokens = _tokens(line)
    for token in tokens:
        command = commands[-1]
        if isinstance(token, Word):
            _add_word(command, token)
            continue
        command.beyond += [f"{_OPERATORS[token]} ({token})"] if _OPERATORS[token] else []
        if token not in _TAKE_A_WORD:
            commands.append(ExampleCommand(joiner=token))
        elif not isinstance(target := next(tokens, None), Word):
            raise ValueError(f"a {token} with no word after it")
        elif token == "<":
            command.stdin = target.value()
            command.beyond += _expansions(target)
        elif token == "<<<":
            command.text = target.value() + "\n"
    return commands


def read_example(line: str) -> list[ExampleCommand]:
    """Commands that one input can hold, or a ValueError that names the syntax which it can't."""
    commands = read_commands(line)
    for command in commands:
        for syntax in command.beyond:
            raise ValueError(syntax)
        if command.stdin is not None and command is not commands[-1]:
            raise ValueError("a < before the last command")
        if command == ExampleCommand(joiner=command.joiner) and len(commands) > 1:
            raise ValueError("an && with no command beside it")
    return commands


def read_examples(lines: Iterable[str]) -> Iterator[list[ExampleCommand]]:
    """Those that can be read. A stored target may have others, and opens all the same."""
    for line in lines:
        with contextlib.suppress(ValueError):
            yield read_example(line)


def _tokens(line: str) -> Iterator[Word | str]:
    reader = Syntax(line, True, 0, Descriptors())
    try:
        while True:
            reader.blanks()
            if not reader.peek():
                return
            if reader.take("\n"):
                continue
            if operator := next((it for it in _OPERATORS if reader.take(it)), None):
                yield operator
            elif not reader.is_descriptor(word := reader.word()):
                yield word
    except Refusal as refusal:
        raise ValueError(refusal.args[0].reason.rpartition(": ")[2]) from None


def _add_word(command: ExampleCommand, word: Word) -> None:
    command.beyond += _expansions(word)
    name = word.assigned()
    # With no program's name before it, `if=file` is more likely an operand.
    if name.isupper() and not command.words:
        command.env[name] = word.value().partition("=")[2]
    else:
        command.words.append(word.value())


def _expansions(word: Word) -> list[str]:
    value, shape = word.value(), word.shape
    substitutes = "$(" in value or "`" in value
    found = {
        "a command substitution" if substitutes else "a variable": word.expands,
        # No file's name begins like a flag, so a shell leaves `--include=*.c` as it is.
        "a pattern of file names": "*" in shape and not shape.startswith("-"),
        "a list in braces": bool(brace_lists(shape)),
        "a home folder": shape.startswith("~/"),
    }
    return [f"{name} ({value})" for name, is_there in found.items() if is_there]
