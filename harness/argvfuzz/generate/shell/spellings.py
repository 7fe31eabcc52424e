"""Ways to write one word so that bash still passes exactly that word."""

import shlex
from collections.abc import Callable
from typing import NamedTuple


class Spelled(NamedTuple):
    text: str
    gap: str = " "  # Between the word before and this one.
    setup: str = ""  # A command that has to run first.


class Spelling(NamedTuple):
    """`write` gets the word cut in two, and a free variable's name. None if it doesn't apply."""

    construct: str
    write: Callable[[str, str, str], Spelled | None]


def quote(word: str) -> str:
    """As people write it: quoted only if it has to be, and the value alone in `--flag='a b'`."""
    flag, equals, value = word.partition("=")
    if equals and value and shlex.quote(flag) == flag:
        return f"{flag}={shlex.quote(value)}"
    return shlex.quote(word)


def single_quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def double_quoted(text: str) -> str:
    return '"' + "".join("\\" + char if char in '\\"$`' else char for char in text) + '"'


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


SPELLINGS = (
    _tail("quotes", single_quoted),
    _tail("quotes", double_quoted),
    _inside("quotes", "''"),
    _inside("quotes", '""'),
    _tail("backslash", lambda text: None if text[0] == "\n" else f"\\{text[0]}{_part(text[1:])}"),
    _tail("$'...'", ansi_c_quoted),
    _tail("$'...'", _coded("\\x{:02x}")),
    _tail("$'...'", _coded("\\{:03o}")),
    _tail("$'...'", _coded("\\u{:04x}")),
    _tail('$"..."', lambda text: "$" + double_quoted(text)),
    _inside("line continuation", "\\\n"),
    _gap("line continuation", " \\\n"),
    _gap("blanks", "  "),
    _gap("blanks", "\t"),
    _gap("variable", "${IFS}"),
    _gap("redirection", " 2>/dev/null "),
    _gap("redirection", " </dev/null "),
    _gap("redirection", " 2>&1 "),
    Spelling("braces", _braces),
    Spelling("variable", _variable),
    _plain("variable", "$NAME", "NAME=@"),
    _plain("variable", "${NAME:-@}"),
    _inside("variable", "${unset}"),
    _inside("variable", "$@"),
    _plain("substitution", "$(printf %s @)"),
    _plain("substitution", '"$(printf %s @)"'),
    _plain("substitution", "`printf %s @`"),
    _inside("substitution", "$()"),
    _inside("substitution", "``"),
)
