"""A text as parts that can be dropped, repeated and moved, each among the parts of its kind.

Parts are spans of the text, so all that a change leaves alone keeps its bytes. They need not be
exact: each change is checked afterwards.
"""

import ast
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from argvfuzz.mutation.contents.validity import parse_python

BLOCK = "block"  # Whole lines: a statement, a table, an entry, a paragraph.
VALUE = "value"  # An expression, a scalar, a cell, an element.
NAME = "name"
ATTRIBUTE = "attribute"
COMMENT = "comment"  # What follows its sign.
PARAGRAPH = "paragraph"  # Of a docstring.
PHRASE = "phrase"  # Some words of prose or of a string.

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_WORD = r"[^\W\d][\w-]*"
_TAG = re.compile(r"""<(/?)([\w:.-]+)((?:"[^"]*"|'[^']*'|[^<>"'])*+)>""")
_SQL_WORDS = re.compile(
    r"(?i)select|from|where|group|order|by|as|and|or|not|join|on|insert|into|values|create|table"
)


class TextPart(NamedTuple):
    kind: str
    start: int
    end: int


@functools.lru_cache(maxsize=128)
def parts_of(suffix: str, text: str) -> dict[str, list[TextPart]]:
    """By their kinds. `suffix` names the format."""
    found: dict[str, list[TextPart]] = {}
    for part in _FINDERS.get(suffix, _lines)(text):
        found.setdefault(part.kind, []).append(part)
    return found


def _matches(
    kind: str, pattern: str, text: str, start: int = 0, end: int = 1 << 30
) -> list[TextPart]:
    """Of a pattern that has a group, that group."""
    found = re.compile(pattern, re.MULTILINE).finditer(text, start, end)
    return [TextPart(kind, *it.span(it.lastindex or 0)) for it in found]


def _indented(text: str) -> Iterator[TextPart]:
    """Each line, with the more indented ones that follow it."""
    opened: list[tuple[int, int]] = []
    end = 0
    for line in re.finditer(r"(?m)^([ \t]*)(\S[^\r\n]*)|\Z", text):
        while opened and opened[-1][0] >= len(line[1] or ""):
            yield TextPart(BLOCK, opened.pop()[1], end)
        opened.append((len(line[1] or ""), line.start(2)))
        end = line.end()


def _bracketed(text: str) -> Iterator[TextPart]:
    opened: list[int] = []
    for token in re.finditer(rf"{_STRING}|[][(){{}}]|(?<![\w.])-?\d[\w.]*", text):
        if token[0] in "([{":
            opened.append(token.start())
        elif token[0] not in ")]}":
            yield TextPart(VALUE, *token.span())
        elif opened:
            yield TextPart(VALUE, opened.pop(), token.end())


def _paragraphs(kind: str, text: str, start: int, end: int) -> Iterator[TextPart]:
    yield from _matches(kind, r"\S[^\r\n]*(?:\r?\n[ \t]*\S[^\r\n]*)*", text, start, end)
    yield from _matches(PHRASE, r"\w+(?: \w+)?", text, start, end)


def _lines(text: str) -> Iterable[TextPart]:
    return [*_indented(text), *_matches(VALUE, r"[^\s,;|=:]+", text), *_matches(NAME, _WORD, text)]


def _prose(text: str) -> Iterable[TextPart]:
    names = _matches(NAME, r"[\[#_|]([\w-]+)", text) or _matches(NAME, _WORD, text)[:2]
    return [*_paragraphs(BLOCK, text, 0, len(text)), *_indented(text), *names]


def _source(text: str) -> Iterator[TextPart]:
    yield from (*_indented(text), *_bracketed(text), *_matches(NAME, r"[^\W\d]\w*", text))
    yield from _matches(COMMENT, r"(?://|/\*) ?((?:(?!\*/).)*)", text)


def _sql(text: str) -> Iterator[TextPart]:
    yield from _matches(BLOCK, rf"(?=\w)(?:{_STRING}|[^;])++;?", text)
    yield from (*_bracketed(text), *_matches(COMMENT, "-- ?(.*)", text))
    for word in _matches(NAME, r"[^\W\d]\w*", text):
        if not _SQL_WORDS.fullmatch(text[word.start : word.end]):
            yield from (word, word._replace(kind=VALUE))


def _settings(text: str) -> Iterator[TextPart]:
    """YAML, TOML and INI."""
    yield from (*_indented(text), *_bracketed(text))
    yield from _matches(BLOCK, r"^\[.*(?:\n(?!\[).+)*", text)
    yield from _matches(VALUE, r"^[ \t]*(?:(?:- )?[^#;=:\n]+(?:=|: )|- ) *([^\r\n]+)", text)
    yield from _matches(NAME, rf"^[ \t\[-]*({_WORD})", text)
    yield from _matches(COMMENT, r"(?:^|\s)# ?(.*)", text)


def _json(text: str) -> Iterator[TextPart]:
    yield from (it for it in _bracketed(text) if not text.startswith(":", it.end))
    yield from _matches(VALUE, r"\b(?:true|false|null)\b", text)
    yield from _matches(NAME, rf'"({_WORD})"', text)


def _table(text: str) -> Iterator[TextPart]:
    yield from _matches(BLOCK, r"^[^\r\n]+", text)
    yield from _matches(VALUE, r'"(?:[^"]|"")*+"|[^,\t\r\n]+', text)
    yield from _matches(NAME, _WORD, text)


def _markup(text: str) -> Iterator[TextPart]:
    opened: list[re.Match[str]] = []
    for tag in _TAG.finditer(text):
        if not tag[1]:
            yield TextPart(ATTRIBUTE, tag.end(2), tag.end(2))  # The place for a first one.
            yield from _matches(ATTRIBUTE, rf"\s+[\w:.-]+=(?:{_STRING})", text, *tag.span(3))
            yield from _matches(NAME, r'="#?([^"]*)"', text, *tag.span(3))
            opened.append(tag)
        while opened and (tag[1] or tag[3].endswith("/")):
            first = opened.pop()
            yield TextPart(VALUE, first.start(), tag.end() if first[2] == tag[2] else first.end())
            if first[2] == tag[2]:
                break
    yield from _matches(VALUE, r">([^<>]*[^<>\s][^<>]*)<", text)


def _python(text: str) -> Iterator[TextPart]:
    try:
        tree = parse_python(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        yield from _lines(text)
        return
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", text)
    starts = [0, *itertools.accumulate(map(len, lines))]

    def offset(line: int, column: int) -> int:
        return starts[line - 1] + len(lines[line - 1].encode()[:column].decode(errors="ignore"))

    for node in ast.walk(tree):
        if not isinstance(node, ast.stmt | ast.expr):
            continue
        first = next(iter(getattr(node, "decorator_list", ())), node)
        start = offset(first.lineno, node.col_offset)
        end = offset(node.end_lineno or 1, node.end_col_offset or 0)
        yield TextPart(BLOCK if isinstance(node, ast.stmt) else VALUE, start, end)
        if isinstance(node, ast.Name):
            yield TextPart(NAME, start, end)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            quotes = re.compile(r"""\w*("{3}|'{3}|"|')""").match(text, start)
            if quotes and len(quotes[1]) == 3:
                yield from _paragraphs(PARAGRAPH, text, quotes.end(), end - 3)
            elif quotes:
                yield TextPart(PHRASE, quotes.end(), end - 1)
    yield from _matches(NAME, r"\b(?:def|class|import|as) (\w+)", text)
    yield from _matches(COMMENT, r"(?:^|\s)# ?([^\r\n]*)", text)


_FINDERS: dict[str, Callable[[str], Iterable[TextPart]]] = {
    ".py": _python,
    ".sql": _sql,
    ".csv": _table,
    **dict.fromkeys((".json", ".jsonl", ".ipynb"), _json),
    **dict.fromkeys((".yaml", ".toml", ".ini"), _settings),
    **dict.fromkeys((".xml", ".svg", ".html"), _markup),
    **dict.fromkeys((".md", ".rst"), _prose),
    **dict.fromkeys((".c", ".js", ".css"), _source),
}
