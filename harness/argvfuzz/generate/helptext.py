"""The flags in a help text or a manual page, in the layouts of the common option parsers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from toolgrammar.schema import SWITCHES, Mode

ANY_MODE = frozenset(Mode)
REQUIRED = frozenset({Mode.REQUIRED})
OPTIONAL = frozenset({Mode.OPTIONAL})

_FLAG = re.compile(r"--(?:\[no-\])?\w(?:[\w+-]|\.(?=\w))*|-[A-Za-z][\w-]*|-[0-9?#:@](?![\w-])")
_MENTION = re.compile(rf"(?<![\w-])(?:{_FLAG.pattern})")
_BETWEEN_ALIASES = ("|", "/", "or")
_DEEPEST_FIRST_ROW = 12
_LONG_FLAG_COLUMN = 6
_TAB = " " * 10  # Deep enough for a description, and not too deep for a first row.


@dataclass(frozen=True)
class Listed:
    """One option as the tool shows it."""

    flags: tuple[str, ...]
    modes: frozenset[Mode]  # Those that fit what is shown.
    shown: str
    arity: int | None = None  # The number of values, where it is plain to see.


def rows(text: str) -> list[Listed]:
    """The options in the text's tables."""
    return [option for head in _heads(text) for option in _options(head)]


def entries(manual: str) -> list[Listed]:
    """The options of a manual page. Each starts a paragraph, unlike a flag in running text."""
    firsts = re.findall(r"(?m)^(?: {0,4}\S.*)?\n( +-.*)", manual)
    return [option for line in firsts for option in rows(line)]


def synopsis(text: str) -> list[Listed]:
    """The options in the brackets of the usage lines. Clusters such as [-abc] are left out."""
    return [
        option
        for block in re.findall(r"(?im)^usage:.*(?:\n[ \t]+[^\s-].*)*", text)
        for word in _words(block)
        if word.startswith("[-") and word.endswith("]")
        for choice in word[1:-1].split(" | ")
        for option in _options(choice)
        if all(flag.startswith("--") or len(flag) == 2 for flag in option.flags)
    ]


def mentions(text: str) -> frozenset[str]:
    """All that looks like a flag, in prose too."""
    clustered = "".join(re.findall(r"\[-(\w+)\]", text))
    return frozenset(_MENTION.findall(text)) | {f"-{letter}" for letter in clustered}


def _heads(text: str) -> Iterator[str]:
    """The left column of each row. A description's lines stand further right than any flag."""
    limit = _DEEPEST_FIRST_ROW
    # A row whose flags end in a comma goes on in the next line.
    for line in re.sub(r"(?m)^( +-\S+,)\n +(?=-)", r"\1 ", text).replace("\t", _TAB).splitlines():
        row = line.strip()
        indent = len(line) - len(line.lstrip())
        head, gap, _ = row.partition("  ")
        if not _FLAG.match(row):
            if row and indent < 2:
                limit = _DEEPEST_FIRST_ROW
        elif indent <= limit and (indent or gap):
            limit = max(_LONG_FLAG_COLUMN, indent if row.startswith("--") else indent + len("-x, "))
            yield head


def _words(text: str) -> list[str]:
    """The text split at the white space that is outside brackets and quotes."""
    words, depth = [""], 0
    for piece in re.findall(r"(?<==)'[^'\n]*'|\s+|.", text):
        depth = max(0, depth + (piece in "<[({") - (piece in ">])}"))
        if piece.isspace() and not depth:
            words.append("")
        else:
            words[-1] += piece
    return [word for word in words if word]


def _options(head: str) -> Iterator[Listed]:
    """A head is `-f FILE, --file=FILE`, or as in find a run of options: `-name PATTERN -ls`."""
    words = _words(re.sub(r"^(-\w),(?=-)", r"\1, ", head))
    flags: list[str] = []
    value: list[str] = []
    start, alias = 0, False
    for index, word in enumerate(words):
        flag = _FLAG.match(word)
        if flag and not _has_prose(value):
            if flags and not alias:
                yield _listed(flags, value, words[start:index])
                flags, start = [], index
            name = flag.group()
            flags += dict.fromkeys([name.replace("[no-]", ""), name.replace("[no-]", "no-")])
            attached = word[flag.end() :].removesuffix(",")
            # A leading NUL marks a value that touches its flag.
            value = [f"\0{attached}"] if attached else []
        elif word not in _BETWEEN_ALIASES:
            value.append(word.removesuffix(","))
        alias = word.endswith(",") or word in _BETWEEN_ALIASES
    if flags:
        yield _listed(flags, value, words[start:])


def _has_prose(words: list[str]) -> bool:
    """Whether a description follows the flags with no gap before it."""
    if any(re.match(r"[A-Z][a-z]", word) for word in words):
        return True
    return sum(word.islower() and word[0].isalpha() for word in words) > 1


def _listed(flags: list[str], value: list[str], words: list[str]) -> Listed:
    if _has_prose(value):
        first = value[0]
        shown = " ".join(words[: len(words) - len(value) + 1])
        if first[0] in "\0<[{":
            return Listed(tuple(flags), _modes([first]), shown)
        if re.match(r"[A-Z][a-z]", first):
            return Listed(tuple(flags), SWITCHES, shown.removesuffix(f" {first}"))
        return Listed(tuple(flags), ANY_MODE, shown)
    modes = _modes(value)
    counted = modes == REQUIRED and all(re.fullmatch(r"<.*>|\W*[A-Z].*", word) for word in value)
    return Listed(tuple(flags), modes, " ".join(words), len(value) if counted else None)


# How a value is shown, and the modes that fit. The first match counts.
_VALUES: tuple[tuple[str, frozenset[Mode]], ...] = (
    (r"|\0(\.\.\.|:)", SWITCHES),
    # kubectl shows a default, and not whether the value may be left out.
    (r"\0=(true|false):", SWITCHES | OPTIONAL),
    (r"\0=(''|\[\]|-?\d\w*):", REQUIRED),
    (r"\0=.*:", REQUIRED | OPTIONAL),
    (r"\0\[=.*true.*\]", OPTIONAL | {Mode.BOOLEAN_ATTACHED}),
    (r"\0\[.*|\w+\[=.*\]", OPTIONAL),
    (r".* [;+]", frozenset({Mode.UNTIL})),
    (r"\[[^\]]*\.\.\.\]|\[[^\]]*\]\.\.\.", frozenset({Mode.MANY, Mode.OPTIONAL_NEXT})),
    (r"\[[^\]]*true[^\]]*\]", frozenset({Mode.OPTIONAL_NEXT, Mode.BOOLEAN})),
    (r"\[[^\]]*\]", frozenset({Mode.OPTIONAL_NEXT})),
    (r"\S+ \[\S+ \.\.\.\]", frozenset({Mode.MANY})),
    (r"[^\0].*\.\.\.", REQUIRED | {Mode.MANY}),  # Several values, or several occurrences.
)


def _modes(value: list[str]) -> frozenset[Mode]:
    shown = " ".join(value)
    return next((modes for pattern, modes in _VALUES if re.fullmatch(pattern, shown)), REQUIRED)
