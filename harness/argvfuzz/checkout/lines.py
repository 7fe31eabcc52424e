"""Finds the lines that call one program in shell scripts, console sessions and prose."""

import os
import re
from collections.abc import Collection, Iterator

from argvfuzz.checkout.material import Example, is_inside
from argvfuzz.checkout.shell import AND, PIPE, ExampleCommand, read_commands
from argvfuzz.inputs.input import Input, bytes_of

_LONGEST_LINE = 1000
_MOST_BEFORE = 3
_PROMPT = re.compile(r"\s*(\([\w.-]+\) )?([\w@:~/.-]*[$%>❯] |- (run: )?|[@!])?\s*")
_QUOTED = re.compile(r'``?([^`\n]+)``?|\brun "(.+)"')
# What may stand before a program's name, and only starts it.
_STARTER = re.compile(
    r"sudo|time|env|exec|command|run|uvx?|pipx|poetry|pdm|hatch|pipenv|npx|python[\d.]*|py|-m"
)
_PLACEHOLDER = re.compile(r"<([A-Za-z][\w./-]*)>")
# A synopsis, such as `tool [options] FILE...`, is no line that works.
_SYNOPSIS = re.compile(r"\[(-|[A-Za-z][\w -]*\]?(\.\.\.)?$)|\.\.\.$|…")
_HERE_DOCUMENT = re.compile(r"<<-?\s*['\"]?(\w+)")


class Calls:
    """Knows the names under which a project calls the program."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = {name.lower() for name in names}
        self._mention = re.compile("|".join(map(re.escape, self._names)), re.I)

    def is_mentioned(self, text: str) -> bool:
        return bool(self._mention.search(text))

    def arguments(self, words: list[str]) -> list[str] | None:
        """The words after the program's name, if they call it. Scripts have it in a variable."""
        for index, word in enumerate(words):
            name = os.path.basename(word).strip("${}()").lower()
            if name in self._names or name.removesuffix(".py") in self._names:
                return words[index + 1 :]
            if not _STARTER.fullmatch(name):
                break
        return None

    def in_script(self, text: str, folder: str) -> Iterator[Example]:
        """Each line also comes after those before it, with the files that the script has made."""
        if not self.is_mentioned(text):
            return
        lines = iter(re.sub(r"\\\n(> )?", " ", text).splitlines())
        files: dict[str, bytes] = {}
        earlier: list[list[str]] = []
        for line in lines:
            body = None
            if end := _HERE_DOCUMENT.search(line.replace("<<<", "")):
                body = _up_to(end[1], lines)
                if written := re.search(r"\bcat\b.*>\s*([\w./-]+)", line):
                    files |= {written[1]: bytes_of(body)} if is_inside(written[1]) else {}
            for example in self.in_line(line, folder, body):
                given = example.given
                given = given.replace(files={it: files[it] for it in given.argv if it in files})
                yield example._replace(given=given)
                if 0 < len(earlier) <= _MOST_BEFORE and not given.before:
                    yield example._replace(given=given.replace(before=earlier))
                earlier = [*earlier, given.argv]

    def in_prose(self, text: str, folder: str) -> Iterator[Example]:
        for quoted in _QUOTED.finditer(text):
            yield from self.in_line(quoted[1] or quoted[2], folder)

    def in_line(self, line: str, folder: str, body: str | None = None) -> Iterator[Example]:
        """`body` is that of its here-document. Where its output goes doesn't matter."""
        if len(line) > _LONGEST_LINE or "\0" in line or not self.is_mentioned(line):
            return
        try:
            commands = read_commands(_PLACEHOLDER.sub(r"\1", _PROMPT.sub("", line, count=1)))
        except ValueError:
            return
        before: list[list[str]] = []
        for previous, command in zip([ExampleCommand(), *commands], commands, strict=False):
            argv = self.arguments(command.words)
            if argv is None or any(_SYNOPSIS.match(word) for word in argv):
                continue
            name, text = _piped(previous) if command.joiner == PIPE else (None, None)
            text = command.text or body or text
            before = before if command.joiner == AND else []
            given = Input(argv, {}, None if text is None else bytes_of(text), command.env, before)
            if argv or not given.plain or name or command.stdin:
                yield Example(given, folder, command.stdin or name)
            before = [*before, argv]


def _up_to(end: str, lines: Iterator[str]) -> str:
    body = ""
    for line in lines:
        if line.strip().removeprefix("> ") == end:
            break
        body += line + "\n"
    return body


def _piped(command: ExampleCommand) -> tuple[str | None, str | None]:
    """The file or the text that a command puts out, if that is plain to see."""
    match command.words:
        case ["cat", name]:
            return name, None
        case ["printf", text] | ["echo", "-e", text]:
            return None, text.replace("\\n", "\n").replace("\\t", "\t")
        case ["echo", *words]:
            return None, " ".join(words) + "\n"
    return None, None
