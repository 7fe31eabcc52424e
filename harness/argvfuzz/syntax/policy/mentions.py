"""What a policy's own files mention: the words and lines that it treats specially."""

import contextlib
import itertools
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

_MOST_BYTES = 1_500_000
_MOST_FILES = 100
_MOST_LOOKED_FOR = 2000
_LONGEST_STRING = 1000
_LONGEST_LINE = 8
_MOST_MATCHES = 40
_STRING = re.compile(r""""([^"]*)"|'([^']*)'|(?<![\w)\]/*])/([^/*\s](?:[^/]|(?<=\\)/)*)/[,.;)gi]""")
# A word ends at what a pattern such as `Bash(git log:*)` adds to it.
_WORD = re.compile(r"(?:\\[a-z][+*]?|:\*)|([^\s\0()|^$*?\\]+)")
_IS_REGEX = re.compile(r"\\[sSbw]|\(.*\||\[.*\]")
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import +(.*)|import +([\w.]+))", re.MULTILINE)
_FILE_NAME = re.compile(r"[\w./-]+\.[a-z]{2,4}\b|(?<=['\"])\.\.?/[\w./-]+")
_LISTS = (".txt", ".conf", ".cfg", ".ini", ".list", ".rules", ".yaml", ".yml")
_CATEGORIES = {"CATEGORY_SPACE": " ", "CATEGORY_DIGIT": "5"}


class Mentions(NamedTuple):
    words: list[str]
    phrases: list[tuple[str, ...]]  # The words of a string, or of the strings that stand together.

    def lines_of(self, program: str) -> list[list[str]]:
        """Without the program's name."""
        found: dict[tuple[str, ...], None] = {}
        for phrase in (it for it in self.phrases if program in it):
            for at in (at for at, word in enumerate(phrase) if word == program):
                rest = (*phrase[at + 1 : at + 1 + _LONGEST_LINE], program)
                found[rest[: rest.index(program)]] = None
        return [list(line) for line in found if line]


def mentions_in(files: Iterable[str], lines: Iterable[list[str]] = ()) -> Mentions:
    """Those of the lines, of the files, and of the files beside them that these name or import."""
    phrases = [tuple(line) for line in lines]
    for path, text in _sources(files):
        for row in text.splitlines():
            strings = ["".join(groups) for groups in _STRING.findall(row)]
            if not strings and path.suffix in _LISTS:
                strings = [re.sub(r"^\s*(- |\w+ ?[:=] )?", "", row)]
            strings = [it for it in strings if len(it) <= _LONGEST_STRING]
            phrases += [_words(it) for string in strings for it in _matches(string)]
            phrases.append(_words(" ".join(strings)))
    phrases = list(dict.fromkeys(filter(None, phrases)))
    return Mentions(list(dict.fromkeys(itertools.chain(*phrases))), phrases)


def _words(text: str) -> tuple[str, ...]:
    return tuple(filter(None, _WORD.findall(text)))


def _sources(files: Iterable[str]) -> Iterator[tuple[Path, str]]:
    waiting, allowance = list(dict.fromkeys(Path(it).resolve() for it in files)), _MOST_BYTES
    for path in itertools.islice(waiting, _MOST_FILES):
        with contextlib.suppress(OSError):
            data = path.read_bytes() if path.is_file() and path.stat().st_size <= allowance else b""
            if data and b"\0" not in data:
                allowance -= len(data)
                yield path, (text := data.decode("utf-8-sig", "replace"))
                waiting += [it for it in _named_in(path, text) if it not in waiting]


def _named_in(path: Path, text: str) -> Iterator[Path]:
    names = [name.lstrip("/") for name in dict.fromkeys(_FILE_NAME.findall(text))]
    beside = (path.parent / (name + suffix) for name in names for suffix in ("", ".js"))
    for file in itertools.islice(itertools.chain(_imported(path, text), beside), _MOST_LOOKED_FOR):
        with contextlib.suppress(OSError):
            if file.is_file():
                yield file.resolve()


def _imported(path: Path, text: str) -> Iterator[Path]:
    """Where a Python file's own modules may be. Of installed ones, only its package counts."""
    roots = [path.parent, *path.parent.parent.glob("lib/python*/site-packages")]
    for module, members, plain in _IMPORT.findall(text):
        parts = (module or plain).strip(".").split(".")
        package = [it.parent for it in path.parents if it.name == parts[0]]
        for root, member in itertools.product(roots + package, ["", *re.findall(r"\w+", members)]):
            stem = root.joinpath(*parts, member)
            yield from (stem.parent / f"{stem.name}.py", stem / "__init__.py")


def _matches(string: str) -> list[str]:
    """Texts that the string matches, if it is a regular expression; or else itself."""
    if _IS_REGEX.search(string):
        pattern = string.replace("\\\\", "\\").replace("[[:space:]]", " ")
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            return _expansions(_parser.parse(pattern))
    return [string]


def _expansions(nodes: Any) -> list[str]:
    texts = [""]
    for kind, detail in nodes:
        endings = _endings(str(kind), detail)
        # The first text with each ending, and each text with the first, before the rest.
        pairs = [(texts[0], it) for it in endings] + [(it, endings[0]) for it in texts]
        pairs += itertools.islice(itertools.product(texts, endings), _MOST_MATCHES)
        texts = list(dict.fromkeys(a + b for a, b in pairs))[:_MOST_MATCHES]
    return texts


def _endings(kind: str, detail: Any) -> list[str]:
    if kind in ("LITERAL", "RANGE"):
        return [chr(detail if kind == "LITERAL" else detail[0])]
    if kind == "BRANCH":
        return [text for branch in detail[1] for text in _expansions(branch)]
    if kind == "SUBPATTERN":
        return _expansions(detail[3])
    if kind.endswith("_REPEAT"):
        once = _expansions(detail[2])
        return once if detail[0] else ["", " " if once == ["a"] else once[0]]
    if kind == "IN" and str(detail[0][0]) != "NEGATE":
        return [text for item in detail[:4] for text in _endings(str(item[0]), item[1])]
    if kind in ("IN", "ANY", "NOT_LITERAL", "CATEGORY"):
        return [_CATEGORIES.get(str(detail), "a")]
    return [""]
