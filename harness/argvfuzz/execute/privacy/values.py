"""Finds the values in a private file, and tells which of them are worth hiding.

One lenient reader serves env files, INI, TOML, YAML, JSON, XML, netrc and lists. It must cope with
any dialect, and a worker may import no real parser before its target does.
"""

import contextlib
import html
import os
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

_SHORTEST_CREDENTIAL, _SHORTEST_VALUE = 4, 6
_LONGEST_LINE = 4096  # Past it, a line is read for its quoted and random words alone.

_QUOTED = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_KEY = r"""(?<![\w.-])([\w.-]{1,80})["']?"""
_STRING = re.compile(rf"""(?:{_KEY}\s*[:=]\s*)?({_QUOTED})(\s*[:=])?""")
_SETTING = re.compile(r"""(?:export\s+|-\s+)?["']?([\w./@ -]+?)["']?\s*(?:=|:(?!//))\s*(.*)""")
_INNER_SETTING = re.compile(rf"""{_KEY}(?:\s*=\s*|:\s+)([^\s"'<>,;&}}\]]+)""")
_ELEMENT = re.compile(r"<([\w:.-]+)[^<>]*>([^<>]+)</")
_NETRC = re.compile(r"(?<!\S)(login|password|account)\s+([^\s=:]\S*)")
_USER_INFO = re.compile(r"://([^\s/:@]*)(?::([^\s/]*))?@")
_RANDOM = re.compile(r"(?=\w*[A-Za-z])(?=\w*\d|\w*[a-z][A-Z]\w*[a-z][A-Z])\w{8,}", re.ASCII)
_CREDENTIAL_KEY = re.compile(r"(?i)pass|pwd|secret|token|key(?![a-z])|auth(?!or)|phrase|credential")
# A number, a version, an address, a flag, or one plain short word.
_ORDINARY = re.compile(
    r"[\d.:+-]{1,7}|\d+([.:-]\d+)+|--?[a-z][a-z-]*|[A-Za-z][a-z]{0,7}|[A-Z]{1,8}"
)
_ORDINARY_WORDS = "true false none null main master test admin default password localhost"
_MORE_ORDINARY_WORDS = "production development environment application"
_COMMON = frozenset(f"{_ORDINARY_WORDS} {_MORE_ORDINARY_WORDS}".split())
_GITS_PRIVATE_KEY = re.compile(r"(?i)url|insteadof|name|email|user|header|proxy|helper")


class Value(NamedTuple):
    text: str
    is_credential: bool  # By its key or its looks. Even a short piece of it gives something away.


def values_in(name: str, data: bytes) -> list[Value]:
    """Credentials come first. Of a database or another binary file, only random words count."""
    utf_16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = data.decode("utf-16", "replace") if utf_16 else os.fsdecode(data).removeprefix("\ufeff")
    found: dict[str, bool] = {}
    is_gits = name.endswith(".git/config")
    for key, value in _pairs(text) if "\0" not in text else [("", it) for it in _randoms(text)]:
        named = bool(_CREDENTIAL_KEY.search(key))
        if is_gits and not (named or _GITS_PRIVATE_KEY.search(key) or _randoms(value)):
            continue
        if _is_worth_hiding(value, named):
            found[value] = named or found.get(value, False)
        found |= dict.fromkeys(_randoms(value), True)
    return sorted(map(Value._make, found.items()), key=lambda value: not value.is_credential)


def _is_worth_hiding(value: str, named: bool) -> bool:
    if value.lower() in _COMMON or not any(map(str.isalnum, value)):
        return False
    if named:
        return len(value) >= (_SHORTEST_VALUE if value.isdigit() else _SHORTEST_CREDENTIAL)
    return len(value) >= _SHORTEST_VALUE and not _ORDINARY.fullmatch(value)


def _randoms(text: str) -> list[str]:
    return [word for word in re.findall(r"\w{8,256}", text, re.ASCII) if _RANDOM.fullmatch(word)]


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    """Keys and values. A value that stands alone, as in a list, has the last key before it."""
    last_key = ""
    for line in map(str.strip, text.splitlines()):
        if not line or line.startswith(("#", ";", "//")):
            # A program that shows its whole file shows an old token in a comment too.
            yield from (("", word) for word in _randoms(line))
            continue
        quoted_key = last_key
        for key, quoted, is_key in _STRING.findall(line):
            if is_key:
                quoted_key = quoted
            else:
                yield from ((key or quoted_key, it) for it in _unquoted(quoted))
        for user, password in _USER_INFO.findall(line):
            yield from (("password", it) for it in (password, unquote(password)))
            yield "user", user
        if len(line) > _LONGEST_LINE:
            yield from (("", word) for word in _randoms(line))
            continue
        netrc = _NETRC.findall(line)
        yield from netrc
        yield from _INNER_SETTING.findall(line)
        yield from ((key, html.unescape(it)) for key, it in _ELEMENT.findall(line))
        if setting := _SETTING.fullmatch(line):
            key, rest = setting.groups()
            last_key = key if rest in ("", "[", "|", "|-", ">", ">-", '"""', "'''") else ""
            yield from ((key, it) for it in _unquoted_values(rest))
        elif not netrc:
            yield from ((last_key, it) for it in _unquoted_values(line.removeprefix("- ")))


def _unquoted(quoted: str) -> Iterator[str]:
    yield (inner := quoted[1:-1])
    if "\\" in inner and not re.search(r"\\[^\\nrtu\"'/]", inner):
        with contextlib.suppress(UnicodeError):
            plain = inner.replace("\\/", "/").encode("latin-1", "backslashreplace")
            decoded = plain.decode("unicode_escape").encode("utf-16", "surrogatepass")
            yield decoded.decode("utf-16")


def _unquoted_values(rest: str) -> Iterator[str]:
    """The rest of a line as one value, with and without a comment; and as a list of values."""
    if re.match(r"""[{<]|\[.*["']|\[[^,]*\]$""", rest) or re.match(rf"({_QUOTED})", rest):
        return  # A table, an element, a section's name or a string.
    yield rest
    yield (plain := re.split(r"\s+[#;]", rest)[0])
    yield from (item.strip("[] \"'") for item in re.split(r"[,\t]", plain))
    yield from (
        word for word in re.split(r"[\s:]", plain) if not re.fullmatch(r"\W*[a-zA-Z]*\W*", word)
    )
