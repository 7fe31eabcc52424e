"""Finds a value that a Python program has tested, and puts the wanted one in its place.

The value may be in a word, in a variable, in a text, or at any depth of a document.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from argvfuzz.inputs.input import Input, bytes_of, text_of
from argvfuzz.mutation.contents import documents
from argvfuzz.mutation.contents.documents import DataTree
from argvfuzz.observe.access import is_programs_own
from argvfuzz.observe.trace import VARIABLES, Comparison, Keys

_PLACES = 3  # In each part of an input.
_SEPARATORS = ",;&\t |"


class Substituter:
    def __init__(self, given: Input, contents: Mapping[str, bytes]) -> None:
        """`contents` has what the input's run has read, by name."""
        self._given = given
        self._texts = {name: text_of(data) for name, data in contents.items()}
        self._documents = {
            name: (document, [(path, document.at(path)) for path in document.paths()])
            for name, data in contents.items()
            if (document := documents.read(name, data))
        }

    def attempts(self, comparison: Comparison) -> Iterator[Input]:
        given, (_, got, wanted, _) = self._given, comparison
        if got is None:  # Mostly what a missing key gives, and seldom a null of the input.
            return
        if got is VARIABLES:
            if all(map(is_programs_own, wanted)):
                yield given.replace(env={**given.env, **wanted})
            return
        for name, text in self._texts.items():
            changed = list(self._in_document(name, got, wanted))
            if not changed and (name not in self._documents or isinstance(got, str)):
                changed = list(map(bytes_of, _in_text(text, got, wanted)))
            yield from (given.holding(name, data) for data in changed[:_PLACES])
        if "\0" in str(wanted):
            return
        for name, value in given.env.items():
            yield from (
                given.replace(env={**given.env, name: it}) for it in _in_text(value, got, wanted)
            )
        yield from (given.replace(argv=it) for it in self._in_words(got, wanted))

    def _in_document(self, name: str, got: Any, wanted: Any) -> Iterator[bytes]:
        document, values = self._documents.get(name, (DataTree("", None), []))
        is_ini = document.format == ".ini"
        for path, value in values:
            changed = None
            if isinstance(got, Keys) and isinstance(value, dict):
                if _is_table(got, value):
                    new = value | wanted if isinstance(wanted, dict) else wanted
                    if is_ini and isinstance(new, dict):
                        new = {key: str(it) if type(it) is int else it for key, it in new.items()}
                    changed = document.setting(path, new)
            elif value == got and type(value) is type(got):
                changed = document.setting(path, str(wanted) if is_ini else wanted)
            elif is_ini and type(got) in (int, float) and value == str(got):
                changed = document.setting(path, str(wanted))
            if changed and (data := changed.data()):
                yield data

    def _in_words(self, got: Any, wanted: Any) -> Iterator[list[str]]:
        argv = self._given.argv
        if isinstance(got, list) and isinstance(wanted, list):
            if argv[max(0, len(argv) - len(got)) :] == got:
                yield [*argv[: len(argv) - len(got)], *map(str, wanted)]
            return
        for at, word in enumerate(argv):
            # The parser has taught the flags, and another name would lose the file.
            is_settled = word in self._texts and got != word
            if not is_settled and (got == word or not re.fullmatch(r"--?[^\d=][^=]*", word)):
                for changed in _in_text(word, got, wanted):
                    yield [*argv[:at], changed, *argv[at + 1 :]]


def _is_table(got: Keys, table: Mapping[str, object]) -> bool:
    """The program may have laid the table over its defaults, or have taken keys out of it."""
    names = {name for name, _ in got.items}
    shared = names & table.keys()
    return shared in (names, table.keys()) if shared else not names and not table


def _in_text(text: str, got: Any, wanted: Any) -> Iterator[str]:
    if isinstance(got, Keys):
        if isinstance(wanted, dict):
            yield from _with_keys(text, got, wanted)
    elif isinstance(got, list) and isinstance(wanted, list):
        for separator in _SEPARATORS if len(got) > 1 else _SEPARATORS[0]:
            old, new = (separator.join(map(str, it)) for it in (got, wanted))
            yield from _replaced(text, old, new)
    elif type(got) in (str, int, float) and type(wanted) in (str, int, float):
        yield from _replaced(text, str(got), str(wanted))
        if isinstance(got, float) and got.is_integer():
            yield from _replaced(text, str(int(got)), str(wanted))


def _replaced(text: str, old: str, new: str) -> Iterator[str]:
    """Whole words come first, then all of them at once, as for an element's two tags."""
    if not old:
        yield from [new] if not text else []
        return
    if old.lower() not in text.lower():
        return
    before, after = (r"(?<!\w)" * old[0].isalnum(), r"(?!\w)" * old[-1].isalnum())
    whole = before + re.escape(old) + after
    places = list(re.finditer(whole, text)) or list(re.finditer(whole, text, re.IGNORECASE))
    if not places and len(old) > 1:  # It may be what is left after a prefix.
        places = list(re.finditer(re.escape(old), text))[:1]
    if len(places) > 1 and (old[0] == "<" or f"</{old}>" in text):
        yield re.sub(whole, lambda _: new, text)
    for place in places[:_PLACES]:
        yield text[: place.start()] + new + text[place.end() :]


def _with_keys(text: str, got: Keys, wanted: Mapping[str, object]) -> Iterator[str]:
    """A new column of a table, or a new pair that is written as one of the others is."""
    names, (header, *rows) = [name for name, _ in got.items], text.split("\n")
    for separator in _SEPARATORS if names and rows else ():
        if header.rstrip("\r").split(separator) == names:
            ends = [list(wanted), *[list(map(str, wanted.values()))] * len(rows)]
            lines = zip((it.rstrip("\r") for it in (header, *rows)), ends, strict=True)
            yield "\n".join(it and separator.join([it, *end]) for it, end in lines)
            return
    for name, value in reversed(got.items):
        known = re.escape(value or "")
        if pair := name and re.search(
            rf"(?i)(?<!\w){re.escape(name)}([^\w\n]{{1,4}}){known}", text
        ):
            new = "".join(f"{key}{pair[1]}{item}" for key, item in wanted.items())
            for separator in ("\n" if "\n" in text else "") + _SEPARATORS:
                yield f"{text[: pair.start()]}{new}{separator}{text[pair.start() :]}"
            return
