"""The flags in a help text or a manual page, in the layouts of the common option parsers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from toolgrammar.schema import SWITCHES, Mode

ANY_MODE = frozenset(Mode)
REQUIRED = frozenset({Mode.REQUIRED})
OPTIONAL = frozenset({Mode.OPTIONAL})

FLAG = re.compile(r"--(?:\[no-\])?\w(?:[\w+-]|\.(?=\w))*|-[A-Za-z][\w-]*|-[0-9?#:@](?![\w-])")
_MENTION = re.compile(rf"(?<![\w-])(?:{FLAG.pattern})")
_SIDE_BY_SIDE = re.compile(r"(?m)^( +)(-\w  \w(?:\S| (?! ))*)  +(?=-\w  \w|-(\w)\3 \w)")
# A letter with the name of its value against it, as in `-Dmacro` and `-oFILE`. After a small letter
# some names make a flag of their own, such as find's `-iname`.
_PLAIN_NAME = "char|dir|directory|file|filename|folder|format|level|macro|number|string|width"
_NAME = f"{_PLAIN_NAME}|args?|flags?|name|num|options?|path|pattern|prefix|size|suffix|type|value"
_JOINED = re.compile(
    rf"-[A-Z](?=(?:{_NAME})(?![\w-]))|-[A-Za-z](?=(?:{_PLAIN_NAME}|{_NAME.upper()})(?![\w-]))"
)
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
    value: str = ""  # As shown, such as `FILE`, `[=WHEN]` or `{fast,slow}`.
    description: str = ""
    guessed: bool = False  # A usage line's `[-abc]` may be one flag or three.

    @property
    def value_names(self) -> tuple[str, ...]:
        names = (word.strip("[]<>=.:") for word in split(self.value))
        return tuple(dict.fromkeys(name for name in names if re.search(r"\w", name)))

    def may_be_switch(self, flag: str) -> bool:
        """Whether it is a letter as in `-F, --classify[=WHEN]`, which seldom takes the value."""
        return len(flag) == 2 and self.modes == OPTIONAL and f"{flag}," in self.shown

    @property
    def choices(self) -> tuple[str, ...]:
        return choices_in(self.value)


def rows(text: str) -> list[Listed]:
    """The options in the text's tables."""
    return [option for head, said in _rows(text) for option in options_in(head, said)]


def entries(manual: str) -> list[Listed]:
    """The options of a manual page. Each starts a paragraph, unlike a flag in running text."""
    firsts = re.findall(r"(?m)^(?: {0,4}\S.*)?\n( +-.*)", manual)
    return [option for line in firsts for option in rows(line)]


def operators(text: str) -> list[Listed]:
    """Flags in lines of placeholders, as find shows `EXPR1 -and EXPR2   ! EXPR`."""
    lines = re.findall(r"(?m)^ +[A-Z(!](?:[^a-z\n]| -[a-z]+\b)*$", text)
    flags = (word for line in lines for word in line.split() if FLAG.fullmatch(word))
    return [Listed((flag,), SWITCHES, flag) for flag in flags]


def choices_in(shown: str) -> tuple[str, ...]:
    """The words of `{a,b}`, `(a|b)` or `a|b`. Capitals are placeholders."""
    inner = shown.strip("[]<>()=. ")
    words = inner[1:-1].split(",") if re.fullmatch(r"\{[^|]*\}", inner) else inner.split("|")
    words = [word.strip(" {}") for word in words]
    literal = all(re.fullmatch(r"\w[\w.+:-]*", word) for word in words)
    listed = inner.startswith("{") or (len(words) > 1 and not all(map(str.isupper, words)))
    return tuple(words) if literal and listed else ()


def mentions(text: str) -> frozenset[str]:
    """All that looks like a flag, in prose too."""
    clustered = "".join(re.findall(r"\[-(\w+)\]", text))
    return frozenset(_MENTION.findall(text)) | {f"-{letter}" for letter in clustered}


def _rows(text: str) -> Iterator[tuple[str, str]]:
    """The two columns of each row. A description's lines stand further right than any flag."""
    limit = _DEEPEST_FIRST_ROW
    found: list[list[str]] = []
    margin: int | None = None  # That of the row whose description may go on.
    # A row whose flags end in a comma goes on in the next line.
    text = re.sub(r"(?m)^( +-\S+,)\n +(?=-)", r"\1 ", text)
    text = _SIDE_BY_SIDE.sub(r"\1\2\n\1", text)
    for line in text.replace("\t", _TAB).splitlines():
        row = line.strip()
        indent = len(line) - len(line.lstrip())
        letter = re.match(r"-\w+, +(?=--)", row)  # The long flag's column may be further right.
        width = letter.end() if letter else len("-x, ")
        row = f"{letter[0].rstrip()} {row[width:]}" if letter else row
        head, *said = re.split(r" +: |  +", row, maxsplit=1)
        if FLAG.match(row) and indent <= limit and (indent or said):
            limit = max(_LONG_FLAG_COLUMN, indent if row.startswith("--") else indent + width)
            found.append([head, *said])
            margin = indent
        elif row and margin is not None and indent > margin:
            found[-1].append(row)
        elif row:
            margin = None
            if indent < 2 and not FLAG.match(row):
                limit = _DEEPEST_FIRST_ROW
    return ((head, " ".join(" ".join(said).split())) for head, *said in found)


def split(text: str) -> list[str]:
    """The text split at the white space that is outside brackets and quotes."""
    words, depth = [""], 0
    for piece in re.findall(r"(?<==)'[^'\n]*'|\s+|.", text):
        depth = max(0, depth + (piece in "<[({") - (piece in ">])}"))
        if piece.isspace() and not depth:
            words.append("")
        else:
            words[-1] += piece
    return [word for word in words if word]


def options_in(head: str, description: str = "") -> Iterator[Listed]:
    """A head is `-f FILE, --file=FILE`, or as in find a run of options: `-name PATTERN -ls`."""
    head = re.sub(r"(?<=\w)\|(?=--\w)", " | ", head)  # As in -g|--global.
    words = split(re.sub(r"^(-\w),(?=-)", r"\1, ", head))
    flags: list[str] = []
    value: list[str] = []
    start, alias = 0, False
    for index, word in enumerate(words):
        flag = _JOINED.match(word) or FLAG.match(word)
        if flag and not _has_prose(value):
            # docopt writes `-o FILE --out=FILE`.
            alias |= len("".join(flags)) == len("-o") and word.startswith("--")
            if flags and not alias:
                yield _listed(flags, value, words[start:index], description)
                flags, start = [], index
            name = flag.group()
            flags += dict.fromkeys([name.replace("[no-]", ""), name.replace("[no-]", "no-")])
            attached = word[flag.end() :].removesuffix(",")
            # A leading NUL marks a value that touches its flag.
            value = [f"\0{attached}"] if attached else []
        elif word not in _BETWEEN_ALIASES and not (alias and _is_letter(word) and not value):
            value.append(word.removesuffix(","))
        alias = word.endswith(",") or word in _BETWEEN_ALIASES
    if flags:
        yield _listed(flags, value, words[start:], description)


def _is_letter(word: str) -> bool:
    """As in `-w, w`, where it is a flag without a dash and no value."""
    return re.fullmatch(r"[A-Za-z],?", word) is not None


def _has_prose(words: list[str]) -> bool:
    """Whether a description follows the flags with no gap before it."""
    if any(re.match(r"[A-Z][a-z]", word) for word in words):
        return True
    return sum(word.islower() and word[0].isalpha() for word in words) > 1


def _listed(flags: list[str], value: list[str], words: list[str], description: str) -> Listed:
    modes, arity, prose = _modes(value), None, list[str]()
    if not _has_prose(value):
        if modes == REQUIRED and all(re.fullmatch(r"<.*>|\W*[A-Z].*", word) for word in value):
            arity = len(value)
    else:
        kept = 0 if re.match(r"[A-Z][a-z]", value[0]) else 1
        words = words[: len(words) - len(value) + kept]
        value, prose = value[:kept], value[kept:]
        modes = _modes(value) if not value or value[0][0] in "\0<[{" else ANY_MODE
    shown = " ".join(value).lstrip("\0=")
    listed = Listed(tuple(flags), modes, " ".join(words), arity)
    description = " ".join([*prose, description]).strip()
    return replace(listed, value="" if modes == SWITCHES else shown, description=description)


# How a value is shown, and the modes that fit. The first match counts.
_VALUES: tuple[tuple[str, frozenset[Mode]], ...] = (
    (r"|\0(\.\.\.?|:)", SWITCHES),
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
