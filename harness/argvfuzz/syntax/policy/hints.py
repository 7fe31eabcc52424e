"""What one tool needs of a line beyond its grammar: the file `NAME.hints.toml` beside that."""

import functools
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.model.model import Model
from toolgrammar.files import BUNDLED

SUFFIX = ".hints.toml"


@dataclass(frozen=True)
class ToolHints:
    """The keys of a hints file.

    A field's title is its action's command words, or else the program, and then its name with
    spaces for `_`, as in `push remote`. Titles and sources are matched by regular expressions.
    """

    # For each title, a value that the tool takes.
    usual: Mapping[str, str] = field(default_factory=dict)
    # The titles of optional operands without which the tool does nothing.
    needed: Sequence[str] = ()
    # For a `like` pattern of the grammar, a value that really has the effect.
    matching: Mapping[str, str] = field(default_factory=dict)
    # Usual values that also stand for a pattern's `*`.
    fillers: Sequence[str] = ()
    # For a regular expression on a global option's patterns, an action that obeys the option.
    heeded_by: Mapping[str, str] = field(default_factory=dict)
    # The only flags that may come before the operands, as with find.
    before_operands: Sequence[str] = ()
    # Flags of which the tool wants one, such as tar's operations.
    one_of: Sequence[str] = ()
    # For an option's title, the words that it needs beside it.
    company: Mapping[str, str] = field(default_factory=dict)
    # Sources of an effect, as a finding names them, that don't really give it.
    presumed: Sequence[str] = ()


def lookup(table: Mapping[str, str], text: str) -> str | None:
    """The value of the first regular expression that is found in the text."""
    return next((value for sign, value in table.items() if re.search(sign, text)), None)


def hints_beside(grammar_file: str) -> Path:
    return Path(re.sub(r"(\.grammar)?\.\w+\Z", "", grammar_file) + SUFFIX)


@functools.cache
def hints_for(model: Model) -> ToolHints:
    """Those beside its grammar, or else the bundled ones for the program."""
    files = hints_beside(str(model.grammar.path)), Path(BUNDLED, model.schema.program + SUFFIX)
    return next((_load(file) for file in files if file.is_file()), ToolHints())


def _load(file: Path) -> ToolHints:
    try:
        document = tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"{file}: {error}") from None
    is_table = {it.name: it.default != () for it in fields(ToolHints)}
    for key, value in document.items():
        if key not in is_table:
            raise UserError(f'{file}: there is no key "{key}".{did_you_mean(key, is_table)}')
        shape, noun = (dict, "table") if is_table[key] else (list, "list")
        items = value.values() if isinstance(value, dict) else value
        if not isinstance(value, shape) or not all(isinstance(it, str) for it in items):
            raise UserError(f"{file}: {key} must be a {noun} of strings.")
    hints = ToolHints(**document)
    for sign in (*hints.usual, *hints.needed, *hints.heeded_by, *hints.company, *hints.presumed):
        try:
            re.compile(sign)
        except re.error as error:
            raise UserError(f'{file}: "{sign}" is no regular expression: {error}.') from None
    return hints
