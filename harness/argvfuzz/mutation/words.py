"""Where the values of an option or operand stand in an argv's bytes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from argvfuzz.inputs import codec
from argvfuzz.mutation.definitions import checked_name
from argvfuzz.mutation.mutators import Mutator
from argvfuzz.mutation.places import Region
from argvfuzz.rng import Rng

if TYPE_CHECKING:
    from toolgrammar import Grammar
    from toolgrammar.schema import Option, Schema, Usage

_MARK = "7070"  # Digits, since `-5` can be an option's value too.

# What a value must look like for the other words to be read as before.
_ANYTHING = re.compile(rb"")
_NO_DASH = re.compile(rb"(?!-.)", re.DOTALL)
_AFTER_LETTER = re.compile(rb"[^=]")
_DIGITS = re.compile(rb"\d+\Z")


class _Value(NamedTuple):
    word: int
    prefix: str  # What stands before the value in its word.
    takes_dash: bool = True


class Named(NamedTuple):
    """An option by its flags or field name, or an operand by its field name or position."""

    options: tuple[str, ...] = ()
    operand: str | int | None = None

    @classmethod
    def of(cls, option: object, operand: object) -> Named:
        if option is None:
            if isinstance(operand, bool) or not isinstance(operand, str | int):
                raise ValueError(f"operand must be a field name or a position, not {operand!r}.")
            return cls((), operand)
        if isinstance(option, str) or not isinstance(option, Iterable):
            option = [option]
        names = tuple(option)
        if not names or not all(isinstance(name, str) and name.strip("-") for name in names):
            raise ValueError(f"option must be a flag, a field name or several, not {option!r}.")
        return cls(tuple(map(str, names)))

    def check(self, grammar: Grammar | None) -> None:
        """Raises ValueError for a name that can match in no argv."""
        if grammar is None:
            if isinstance(self.operand, str):
                raise ValueError(
                    f'operand "{self.operand}" is a field name, which needs a grammar. '
                    "Use Plan(grammar=...), or the operand's position."
                )
            return
        schema = grammar.schema
        known = [name for option in _valued(schema) for name in (option.name, *option.flags)]
        for name in self.options:
            checked_name(name, f"{schema.name} option with a value", dict.fromkeys(known))
        if isinstance(self.operand, str):
            slots = [slot for usage in schema.actions for slot in (*usage.slots, usage.selector)]
            names = dict.fromkeys(slot.name for slot in slots if slot)
            checked_name(self.operand, f"{schema.name} operand", names)

    def places(self, data: bytes, grammar: Grammar | None) -> list[Region]:
        words = codec.decode(data)
        starts = [0, *accumulate(len(word) + 1 for word in data.split(b"\0"))]
        places = []
        for value in self._by_grammar(words, grammar) if grammar else self._by_form(words):
            start = starts[value.word] + len(value.prefix.encode("utf-8", "surrogateescape"))
            end = starts[value.word + 1] - 1
            # A last word without its NUL would vanish if it became empty.
            vital = end == len(data) and not value.prefix
            places.append(Region(start, end, partial(_lens, _shape(value), vital)))
        return places

    def _by_form(self, words: list[str]) -> list[_Value]:
        self.check(None)
        if isinstance(self.operand, int):
            return _plain_words(words)[self.operand :][:1]
        flags = [_flag(name) for name in self.options]
        return list(_flag_values(words, flags))

    def _by_grammar(self, words: list[str], grammar: Grammar) -> list[_Value]:
        schema, action = grammar.schema, grammar.parse(words).action
        usage = next((usage for usage in schema.actions if usage.name == action), None)
        options = [
            option
            for option in _valued(schema, usage)
            if option.name in self.options or any(flag in self.options for flag in option.flags)
        ]
        if usage is None:
            return list(_flag_values(words, [flag for option in options for flag in option.flags]))
        fields = [option.name for option in options] + [
            slot.name
            for slot in (*usage.slots, usage.selector)
            if slot and (isinstance(self.operand, int) or slot.name == self.operand)
        ]
        values = list(_field_values(words, fields, grammar))
        return values[self.operand :][:1] if isinstance(self.operand, int) else values


def _valued(schema: Schema, usage: Usage | None = None) -> list[Option]:
    """The options that have values, in one action or in any."""
    tables = [schema.globals, *(each.table for each in ([usage] if usage else schema.actions))]
    options = [option for table in tables for option in table.options]
    return [option for option in options if option.kind.value not in ("bool", "count")]


def _field_values(words: list[str], fields: list[str], grammar: Grammar) -> Iterator[_Value]:
    """Asks the grammar itself: a mark at the end of a value's word shows up in its field."""

    def read(index: int, word: str) -> list[str]:
        reading = grammar.parse([*words[:index], word, *words[index + 1 :]])
        held = [getattr(reading, "fields", {}).get(name, ()) for name in fields]
        return [value for each in held for value in ([each] if isinstance(each, str) else each)]

    values = tuple(read(0, words[0])) if words and fields else ()
    for index, word in enumerate(words):
        if not word.endswith(values):
            continue
        marked = [value for value in read(index, word + _MARK) if value.endswith(_MARK)]
        for value in dict.fromkeys(values):
            # An empty value ends every word, but stands only in an empty one or after `=`.
            if value + _MARK in marked and word.endswith(value) and (value or word[-1:] in "="):
                prefix, dashed = word[: len(word) - len(value)], "--" + _MARK
                yield _Value(index, prefix, bool(prefix) or dashed in read(index, dashed))
                break


def _flag(name: str) -> str:
    if name.startswith("-"):
        return name
    return "-" + name if len(name) == 1 else "--" + name.replace("_", "-")


def _flag_values(words: list[str], flags: Sequence[str]) -> Iterator[_Value]:
    """Goes by form alone, so takes the letters before a short flag in a cluster for switches."""
    letters = {flag[1] for flag in flags if len(flag) == 2}
    numbered = enumerate(words)
    for index, word in numbered:
        if word == "--":
            return
        name, equals, _ = word.partition("=")
        prefix = name + equals if name in flags and len(name) > 2 else _cluster(word, letters)
        if prefix and (prefix != word or prefix.endswith("=")):
            yield _Value(index, prefix)
        elif prefix and next(numbered, None):
            yield _Value(index + 1, "")


def _cluster(word: str, letters: set[str]) -> str:
    """A cluster up to the first of the letters and any `=` after it, or nothing."""
    if word.startswith("-"):
        for at, char in enumerate(word[1:], 2):
            if char in letters:
                return word[: at + word.startswith("=", at)]
            if not (char.isascii() and char.isalnum()):
                break
    return ""


def _plain_words(words: list[str]) -> list[_Value]:
    dashes = words.index("--") if "--" in words else len(words)
    return [
        _Value(index, "", index > dashes)
        for index, word in enumerate(words)
        if index > dashes or word == "-" or not word.startswith("-")
    ]


def _shape(value: _Value) -> re.Pattern[bytes]:
    if not value.prefix:
        return _ANYTHING if value.takes_dash else _NO_DASH
    if value.prefix == "-":
        return _DIGITS
    return _ANYTHING if value.prefix.startswith("--") else _AFTER_LETTER


def _lens(shape: re.Pattern[bytes], vital: bool, text: bytes, mutator: Mutator, rng: Rng) -> bytes:
    new = mutator(text, rng).replace(b"\0", b"")
    return new if shape.match(new) and (new or not vital) else text
