"""Usage lines, such as `git [global options] push [options] [<remote> [<refspec>...]]`."""

import re

from toolgrammar.errors import quoted
from toolgrammar.loading.names import is_command_word, is_identifier
from toolgrammar.loading.node import MAX_NESTING
from toolgrammar.schema import Separator, Slot

MAX_USAGE = 10_000  # Characters.
MAX_SPELLING = 64  # Words.

_TOKEN = re.compile(r"[\[\]]|[^\s\[\]]+")
_SLOT = re.compile(r"<([^<>]*)>(\.\.\.)?")
_SELECTOR = re.compile(r"\+<([^<>]*)>")


class UsageError(Exception):
    """The message goes on from the path of the `usage` key."""


class UsageLine:
    def __init__(self) -> None:
        self.selector: str | None = None
        self.takes_globals = False
        self.words: list[str] = []
        self.takes_options = False
        self.slots: list[Slot] = []
        self.separator = Separator.NONE

    @property
    def in_tail(self) -> bool:
        return self.takes_options or bool(self.slots) or self.separator is not Separator.NONE


def parse_usage(text: str, program: str | None) -> UsageLine:
    """Raises UsageError. `program` is None where the grammar's own is in error."""
    if len(text) > MAX_USAGE:
        raise UsageError(f"is longer than the limit of {MAX_USAGE:,} characters.")
    first, rest = [*text.split(maxsplit=1), "", ""][:2]
    if program is not None and first != program:
        raise UsageError(f"begins with {quoted(first)}, not with the program {quoted(program)}.")
    if found := re.search(r"[|(){}]", rest):
        raise UsageError(f'has "{found[0]}". A usage line has no choices; write two actions.')
    tokens = _TOKEN.findall(rest)
    line = UsageLine()
    index = _selector(line, tokens)
    depth = 0
    while index < len(tokens):
        if width := _fixed_group(line, tokens[index : index + 4]):
            index += width
            continue
        token = tokens[index]
        index += 1
        if token in ("[", "]"):
            depth += 1 if token == "[" else -1
            if depth < 0:
                raise UsageError('has a "]" without a "[".')
            if depth > MAX_NESTING:
                raise UsageError(f"nests brackets deeper than the limit of {MAX_NESTING}.")
        else:
            _element(line, token, depth > 0)
    if depth:
        raise UsageError('has a "[" without a "]".')
    return line


def _selector(line: UsageLine, tokens: list[str]) -> int:
    if tokens[0:3:2] == ["[", "]"] and (found := _SELECTOR.fullmatch(tokens[1])):
        line.selector = _slot_name(found[1])
        return 3
    return 0


def _fixed_group(line: UsageLine, tokens: list[str]) -> int:
    """Read a group whose brackets are part of its spelling; return its number of tokens."""
    if tokens == ["[", "global", "options", "]"]:
        if line.words or line.in_tail:
            raise UsageError("has [global options] after a command word, [options] or a slot.")
        line.takes_globals = True
        return 4
    if tokens[:3] == ["[", "options", "]"]:
        line.takes_options = True
        return 3
    if tokens[:3] == ["[", "--", "]"]:
        _separator(line, Separator.SOFT)
        return 3
    return 0


def _element(line: UsageLine, token: str, bracketed: bool) -> None:
    if token == "--":
        _separator(line, Separator.HARD)
    elif found := _SLOT.fullmatch(token):
        right = line.separator is not Separator.NONE
        line.slots.append(Slot(_slot_name(found[1]), not bracketed, bool(found[2]), right))
    elif not is_command_word(token):
        raise UsageError(f"has {quoted(token)}. {_advice(token)}")
    elif bracketed:
        raise UsageError(f"has the command word {quoted(token)} in brackets. Use aliases.")
    elif line.in_tail:
        raise UsageError(f'has the command word {quoted(token)} after [options], a slot or "--".')
    elif len(line.words) == MAX_SPELLING:
        raise UsageError(f"has more command words than the limit of {MAX_SPELLING}.")
    else:
        line.words.append(token)


def _separator(line: UsageLine, separator: Separator) -> None:
    if line.separator is not Separator.NONE:
        raise UsageError('has a second "--".')
    line.separator = separator


def _slot_name(name: str) -> str:
    if not is_identifier(name):
        raise UsageError(f"has a slot named {quoted(name)}, which is reserved or no identifier.")
    return name


def _advice(token: str) -> str:
    if token.startswith("-"):
        return "Declare a flag under options, and write [options] here."
    if token.startswith("+<"):
        return "A toolchain selector is written [+<name>], directly after the program."
    if token == "...":
        return "The dots go directly after a slot: <name>..."
    return "That is not a command word. A slot is written <name> or <name>..."
