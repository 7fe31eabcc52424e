"""sed scripts and awk programs, as the model reads them: with regular expressions.

Each repetition is possessive, so none backtracks.
"""

import re
from typing import Final

from toolgrammar.schema import Deed, Language

_STREAMS: Final = ("/dev/stdout", "/dev/stderr", "/dev/null")


def deeds_of(language: Language, script: str) -> set[Deed] | None:
    """None if the script is unreadable."""
    return _sed_deeds(script) if language is Language.SED else _awk_deeds(script)


def _delimited(name: str, brackets: bool) -> str:
    """What stands before the delimiter in the group `name`, and that delimiter."""
    bracket = r"\[\^?+\]?+(?:\[:[a-z]*+:\]|\[\.[a-z]*+\.\]|\[=[a-z]*+=\]|(?!\[[:.=])[^\]\n])*+\]"
    item = rf"{bracket}|\\.|[^\\\n[]" if brackets else r"\\.|[^\\\n]"
    return rf"(?:(?!(?P={name}))(?:{item}))*+(?P={name})"


_DELIMITER: Final = r"[ -Z^-~]"
_BLANKS: Final = r"[ \t]*+"
_NUMBER: Final = rf"[0-9]++{_BLANKS}"


def _address(name: str) -> str:
    opening = rf"(?:\\|(?=/))(?P<{name}>{_DELIMITER})"
    regex = rf"{opening}{_delimited(name, True)}[IM \t]*+"
    return rf"(?:\${_BLANKS}|{_NUMBER}(?:~{_BLANKS}{_NUMBER})?+|{regex})"


_END: Final = rf"{_BLANKS}(?=[\n;}}#]|\Z)"
_TEXT: Final = r"(?:\\.?+|[^\\\n])*+"
_SED_COMMANDS: Final = (
    rf"s(?P<s>{_DELIMITER}){_delimited('s', True)}{_delimited('s', False)}"
    rf"(?P<flags>[egpiImM0-9 \t]*+)(?:w{_BLANKS}(?P<copy>[^\n]*+)|{_END})",
    rf"y(?P<y>{_DELIMITER}){_delimited('y', False) * 2}{_END}",
    rf"[=dDFgGhHnNpPxz}}]{_END}",
    rf"[qQl]{_BLANKS}[0-9]*+{_END}",
    rf"[:btTv]{_BLANKS}[^\x00- ;}}#]*+{_END}",
    rf"[aic]{_BLANKS}(?:\\.?+)?+{_TEXT}",
    rf"(?P<run>e){_BLANKS}(?!\\){_TEXT}",
    rf"[wW]{_BLANKS}(?P<file>[^\n]*+)",
    r"[rR#][^\n]*+",
    r"\{",
)
_SED_COMMAND: Final = re.compile(
    rf"(?:{_address('first')}(?:,{_BLANKS}(?:[+~]{_BLANKS}{_NUMBER}|{_address('last')}))?+)?+"
    rf"(?:!{_BLANKS})?+(?:{'|'.join(_SED_COMMANDS)})|[ \t\n\r\v\f;]++",
    re.DOTALL,
)


def _sed_deeds(script: str) -> set[Deed] | None:
    deeds: set[Deed] = set()
    position = 0
    while position < len(script):
        command = _SED_COMMAND.match(script, position)
        if command is None:
            return None
        if command["run"] or "e" in (command["flags"] or ""):
            deeds.add(Deed.RUN)
        if any(it is not None and it not in _STREAMS for it in command.group("file", "copy")):
            deeds.add(Deed.WRITE)
        position = command.end()
    return deeds


_AWK_TOKEN: Final = re.compile(
    r"(?P<blank>[ \t\r]++|#[^\n]*+|(?<=[ \t,])\\\n)"
    r"|(?P<value>[0-9.]++(?:[eE][-+]?+[0-9]++)?+(?!\w)|\"(?:\\.|[^\"\\\n])*+\")"
    r"|(?P<name>[A-Za-z_]\w*+)"
    r"|&&|\|[|&]?+|>[>=]?+|<=?+|\+\+|--|[-+*/%^!=~?:,$;{}()[\]\n]",
    re.ASCII,
)
# In brackets, a slash may stand only before the first `]`.
_BEFORE_CLOSING: Final = r"(?:\\[^\]\n]|(?!\[[:.=])[^\]\\\n])*+"
_AFTER_CLOSING: Final = r"(?:\[:\w*+:\]|\\.|(?!\[[:.=])[^\]\\\n/])*+"
_AWK_REGEX: Final = re.compile(
    rf"/(?:\[\^?+(?>\]|{_BEFORE_CLOSING}){_AFTER_CLOSING}\]|\\.|[^/[\\\n])*+/", re.ASCII
)
_PLAIN_FILE: Final = re.compile(r'[ \t\r]*+"([^"\\\n]*+)"[ \t\r]*+([\n;})>]|\Z)')
_CONDITIONS: Final = ("if", "while", "for", "switch")
_RESERVED: Final = (
    "BEGIN",
    "BEGINFILE",
    "END",
    "ENDFILE",
    "break",
    "case",
    "continue",
    "default",
    "delete",
    "do",
    "else",
    "exit",
    "func",
    "function",
    "getline",
    "in",
    "length",
    "next",
    "nextfile",
    "print",
    "printf",
    "return",
    *_CONDITIONS,
)
_TOKEN_DEEDS: Final = {
    "system": [Deed.RUN],
    "extension": [Deed.RUN],
    "|": [Deed.RUN],
    "|&": [Deed.RUN, Deed.NETWORK],
    "ARGV": [Deed.NETWORK],
    "SYMTAB": [Deed.NETWORK],
}


def _awk_deeds(program: str) -> set[Deed] | None:
    deeds: set[Deed] = set()
    seen: list[set[str]] = [set()]  # The names of the statement so far, at each open depth.
    openers: list[str] = []  # The token before each parenthesis or bracket that is open.
    previous, slash, position = "", "regex", 0
    while position < len(program):
        begins_regex = program[position] == "/" and slash != "divides"
        found = (_AWK_REGEX if begins_regex else _AWK_TOKEN).match(program, position)
        if found is None or (begins_regex and slash == "doubtful"):
            return None
        token, position = found[0], found.end()
        if token == "/" and program.startswith("=", position) and "/" in program[position:]:
            return None
        if found.lastgroup == "blank":
            continue
        deeds.update(_TOKEN_DEEDS.get(token, []))
        writes = token == ">>" or (token == ">" and not seen[-1].isdisjoint(("print", "printf")))
        if writes or (token == "<" and "getline" in seen[-1]):
            deeds.update(_redirected(_PLAIN_FILE.match(program, position), writes))
        if token in (";", "{", "}") or (token == "\n" and slash == "divides"):
            seen[-1] = set()
        seen[-1].add(token)
        slash = "regex" if found.lastgroup is None else "divides"
        if begins_regex or token in _RESERVED or token in ("++", "--", "$"):
            slash = "doubtful"
        elif token in ("(", "["):
            seen.append(set())
            openers.append(previous)
        elif token in (")", "]"):
            if not openers:
                return None
            seen.pop()
            slash = "doubtful" if openers.pop() in _CONDITIONS else "divides"
        previous = token
    return None if openers else deeds


def _redirected(plain: "re.Match[str] | None", writes: bool) -> list[Deed]:
    if writes and plain is not None and plain[2] == ">":
        plain = None
    deeds = [Deed.NETWORK] if plain is None or plain[1].startswith("/inet") else []
    return [*deeds, Deed.WRITE] if writes and (plain is None or plain[1] not in _STREAMS) else deeds
