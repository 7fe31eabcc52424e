"""Changes that keep a text well formed: its parts move, and unusual constructs come in."""

import functools
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from argvfuzz.inputs.input import bytes_of, text_of
from argvfuzz.mutation.contents.parts import (
    ATTRIBUTE,
    BLOCK,
    COMMENT,
    NAME,
    PARAGRAPH,
    PHRASE,
    VALUE,
    TextPart,
    parts_of,
)
from argvfuzz.mutation.contents.validity import is_valid_as
from argvfuzz.rng import Rng

_HOLE = re.compile(r"«(\w+)»")
_TRIES = 8  # For one change that leaves the text well formed.
_LONGEST_PART = 2000
_MANY = 24
_FIRST_WORD = re.compile(r"\w{2,}")
_LONG_WORD = "long-name-" * 12
_WEIGHTS = {BLOCK: 6, VALUE: 5, NAME: 2, ATTRIBUTE: 3, COMMENT: 1, PARAGRAPH: 2, PHRASE: 2}
_SPACED = (".md", ".rst")  # Here an empty line stands between blocks.
_KIN = {".jsonl": ".json", ".ipynb": ".json", ".svg": ".xml", "": ".txt"}


class Grafter:
    """Makes changes to one text."""

    def __init__(self, suffix: str, data: bytes, rng: Rng, file: str = "") -> None:
        """`suffix` names the format, and by the name `file` the text can include itself."""
        self._suffix, self._rng, self._file = suffix, rng, file or "sample.txt"
        self._text = text_of(data)
        self._parts = parts_of(suffix, self._text) or {BLOCK: [TextPart(BLOCK, 0, len(self._text))]}
        self._words: Sequence[str] = ()

    def each_construct(self) -> Iterator[bytes]:
        """The text with each construct of its format, in a place where that is well formed."""
        table = _constructs(self._suffix)
        every = [(kind, it) for kind in self._parts for it in table.get(kind, ())]
        for kind, template in self._rng.sample(every, len(every)):
            for _ in range(_TRIES):
                part = self._rng.choice(self._parts[kind])
                if data := self._checked(self._with_construct(part, template)):
                    yield data
                    break

    def mutant(self, donor: bytes, words: Sequence[str]) -> bytes | None:
        """`donor` is another text of the format, and `words` are what the program looks for."""
        rng, self._words = self._rng, words
        kinds = [kind for kind in self._parts for _ in range(_WEIGHTS[kind])]
        for _ in range(_TRIES):
            part = rng.choice(self._parts[rng.choice(kinds)])
            if data := self._checked(self._changed(part, text_of(donor))):
                return data
        return None

    def _checked(self, text: str) -> bytes | None:
        data = bytes_of(text)
        return data if text != self._text and is_valid_as(self._suffix, data) else None

    def _changed(self, part: TextPart, donor: str) -> str:
        rng, own = self._rng, _source(self._text, part)
        templates, roll = _constructs(self._suffix).get(part.kind), rng.random()
        if roll < 0.45 and templates:
            return self._with_construct(part, rng.choice(templates))
        if roll < 0.55:
            return self._without(part)
        if roll < 0.62:
            return self._put(part, self._repeated(part, own), beside=True)
        if roll < 0.7 and self._words and part.kind != BLOCK:
            word = rng.choice(self._words)
            return self._put(part, f'"{word}"' if own[:1] in "\"'" else word)
        if roll < 0.8:
            return self._moved(part, rng.choice(self._parts[part.kind]))
        others = parts_of(self._suffix, donor).get(part.kind, [])
        # A part that begins with the same word is mostly another form of the same thing.
        if first := _FIRST_WORD.match(own) if rng.chance(0.6) else None:
            kin = [it for it in others if donor.startswith(first[0], it.start)]
            if forms := [it for it in (_source(donor, it) for it in kin) if it != own]:
                return self._put(part, rng.choice(forms)[:_LONGEST_PART])
        new = _source(donor, rng.choice(others)) if others else own
        return self._put(part, new, rng.chance(0.5)) if len(new) < _LONGEST_PART else self._text

    def _repeated(self, part: TextPart, own: str) -> str:
        """Mostly once. Many times over, it shows work that grows faster than the text."""
        is_short = len(own) * _MANY < _LONGEST_PART
        count = _MANY if is_short and self._rng.chance(0.3) else 1
        return self._separator(part, "").join([own] * count)

    def _moved(self, part: TextPart, other: TextPart) -> str:
        """A copy of the other part takes this one's place, or the two change places."""
        first, last = sorted((part, other), key=lambda it: it.start)
        if first.end > last.start or self._rng.chance(0.6):
            return self._put(part, _source(self._text, other), self._rng.chance(0.3))
        tail = self._put(last, _source(self._text, first))[first.end :]
        head = self._put(first, _source(self._text, last))
        return head[: len(head) - len(self._text) + first.end] + tail

    def _without(self, part: TextPart) -> str:
        head, tail = self._text[: part.start], self._text[part.end :]
        if part.kind == BLOCK and not head.rpartition("\n")[2].strip():
            return head.rstrip(" \t") + tail.removeprefix("\r").removeprefix("\n")
        return head + tail.removeprefix(",")

    def _with_construct(self, part: TextPart, template: str) -> str:
        """Within one construct a hole has one filling, so that a name can refer to itself."""
        fillings = {
            hole: self._filling(hole, part) for hole in dict.fromkeys(_HOLE.findall(template))
        }

        def fill(hole: re.Match[str]) -> str:
            return fillings[hole[1]].replace("\n", "\n" + _margin(template, hole.start()))

        beside = "it" not in fillings and self._rng.chance(0.3 if part.kind == VALUE else 0.8)
        return self._put(part, _HOLE.sub(fill, template), beside)

    def _filling(self, hole: str, part: TextPart) -> str:
        if hole == "it":
            return _source(self._text, part)
        if hole == "word" and self._words:
            return self._rng.choice(self._words)
        if hole == "own":  # The name that the part belongs to.
            names = [it for it in self._parts.get(NAME, ()) if it.end <= part.start]
            return _source(self._text, max(names, key=lambda it: it.end)) if names else "a"
        if hole in ("file", "long"):
            return self._file if hole == "file" else _LONG_WORD
        parts = self._parts.get(VALUE if hole == "value" else NAME)
        return _source(self._text, self._rng.choice(parts)) if parts else "a"

    def _put(self, part: TextPart, new: str, beside: bool = False) -> str:
        """In the part's place, or before or after it."""
        text, margin = self._text, _margin(self._text, part.start)
        if part.kind == COMMENT:
            new = new.partition("\n")[0]
        pieces = [re.sub(r"\n(?=.)", "\n" + margin, new)]
        if beside and part.kind != NAME:
            pieces.insert(self._rng.chance(0.3), text[part.start : part.end])
        return text[: part.start] + self._separator(part, margin).join(pieces) + text[part.end :]

    def _separator(self, part: TextPart, margin: str) -> str:
        if part.kind in (BLOCK, PARAGRAPH):
            return "\n" * (1 + (part.kind == PARAGRAPH or self._suffix in _SPACED)) + margin
        if part.kind == VALUE and self._suffix not in (".xml", ".svg", ".html", ""):
            return ","
        return "" if part.kind == ATTRIBUTE else " "


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _source(text: str, part: TextPart) -> str:
    """The part's text, as if it began at the left edge."""
    return text[part.start : part.end].replace("\n" + _margin(text, part.start), "\n")


@functools.cache
def _constructs(suffix: str) -> dict[str, list[str]]:
    """By the kind of part that each can stand for."""
    name = _KIN.get(suffix, suffix)[1:]
    file = Path(__file__).with_name("constructs") / f"{name}.toml"
    table: dict[str, list[str]] = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
    for other in table.pop("with", ()):
        for kind, templates in _constructs(f".{other}").items():
            table[kind] = [*table.get(kind, ()), *templates]
    return table
