"""Ways to write one word so that bash still passes exactly that word."""

import functools
import re
import shlex
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Spelled(NamedTuple):
    text: str
    gap: str = " "  # Between the word before and this one.
    setup: str = ""  # A command that has to run first.


class Spelling(NamedTuple):
    """`write` gets word N cut in two, and the free name vN. It gives None if it doesn't apply."""

    construct: str
    write: Callable[[str, str, str], Spelled | None]


@functools.lru_cache(4096)
def quote(word: str) -> str:
    """As people write it: quoted only if it has to be, and the value alone in `--flag='a b'`."""
    flag, equals, value = word.partition("=")
    if equals and value and shlex.quote(flag) == flag:
        return f"{flag}={shlex.quote(value)}"
    return shlex.quote(word)


def plain_script(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def single_quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def double_quoted(text: str) -> str:
    return '"' + re.sub(r'[\\"$`]', r"\\\g<0>", text) + '"'


def ansi_c_quoted(text: str) -> str:
    return "$'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


def _part(text: str) -> str:
    return shlex.quote(text) if text else ""


def _inside(construct: str, filler: str) -> Spelling:
    """Something that comes to nothing, within the word."""
    return Spelling(construct, lambda a, b, name: Spelled(_part(a) + filler + shlex.quote(b)))


def _tail(construct: str, write: Callable[[str], str | None]) -> Spelling:
    """Another way to write the second part."""

    def spell(head: str, tail: str, name: str) -> Spelled | None:
        text = write(tail) if tail else None
        return None if text is None else Spelled(_part(head) + text)

    return Spelling(construct, spell)


def _gap(construct: str, gap: str) -> Spelling:
    return Spelling(construct, lambda head, tail, name: Spelled(quote(head + tail), gap))


def _plain(construct: str, text: str, setup: str = "") -> Spelling:
    """For a word that needs no quotes. `@` stands for its second part, and `NAME` for a name."""

    def spell(head: str, tail: str, name: str) -> Spelled | None:
        if not tail or shlex.quote(head + tail) != head + tail or "," in tail:
            return None
        written, first = (it.replace("NAME", name).replace("@", tail) for it in (text, setup))
        return Spelled(head + written, setup=first)

    return Spelling(construct, spell)


def _coded(form: str) -> Callable[[str], str | None]:
    def write(text: str) -> str | None:
        codes = "".join(form.format(ord(char)) for char in text)
        return f"$'{codes}'" if text.isascii() else None

    return write


def _variable(head: str, tail: str, name: str) -> Spelled:
    return Spelled(f'{_part(head)}"${name}"', setup=f"{name}={shlex.quote(tail)}")


def _braces(head: str, tail: str, name: str) -> Spelled | None:
    word = head + tail
    return Spelled(f"{{{shlex.quote(word)},}}") if word and "," not in word else None


def _sequence(text: str) -> str | None:
    last = text[-1]
    return f"{_part(text[:-1])}{{{last}..{last}}}" if last.isascii() and last.isalnum() else None


def _program(construct: str, write: Callable[[str], str]) -> Spelling:
    def spell(head: str, tail: str, name: str) -> Spelled | None:
        return Spelled(write(tail)) if name == "v0" and not head and tail.isalnum() else None

    return Spelling(construct, spell)


SPELLINGS = (
    _tail("quotes in a word", single_quoted),
    _tail("quotes in a word", double_quoted),
    _inside("quotes in a word", "''"),
    _inside("quotes in a word", '""'),
    _tail(
        "a backslash in a word",
        lambda text: None if text[0] == "\n" else f"\\{text[0]}{_part(text[1:])}",
    ),
    _tail("$'...'", ansi_c_quoted),
    _tail("$'...'", _coded("\\x{:02x}")),
    _tail("$'...'", _coded("\\{:03o}")),
    _tail("$'...'", _coded("\\u{:04x}")),
    _tail('$"..."', lambda text: "$" + double_quoted(text)),
    _inside("a line continuation", "\\\n"),
    _gap("a line continuation", " \\\n"),
    _gap("other blanks", "  "),
    _gap("other blanks", "\t"),
    _gap("a variable in a word", "${IFS}"),
    _gap("a redirection among the words", " 2>/dev/null "),
    _gap("a redirection among the words", " </dev/null "),
    _gap("a redirection among the words", " 2>&1 "),
    Spelling("brace expansion", _braces),
    _tail("brace expansion", _sequence),
    _program("a glob", lambda name: f"/usr/bin/{name[:-1]}[{name[-1]}]"),
    _program("a glob", lambda name: f"/usr/b?n/{name}"),
    Spelling("a variable in a word", _variable),
    _plain("a variable in a word", "$NAME", "NAME=@"),
    _plain("a variable in a word", "${NAME:-@}"),
    _inside("a variable in a word", "${unset}"),
    _inside("a variable in a word", "$@"),
    _plain("a substitution in a word", "$(printf %s @)"),
    _plain("a substitution in a word", '"$(printf %s @)"'),
    _plain("a substitution in a word", "`printf %s @`"),
    _inside("a substitution in a word", "$()"),
    _inside("a substitution in a word", "``"),
)
