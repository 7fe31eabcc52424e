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
    """A field's title is its action's command words, or else the program, and then its name."""

    usual: Mapping[str, str] = field(default_factory=dict)  # By an expression for the title.
    needed: Sequence[str] = ()  # Expressions for the titles of operands that must not be missing.
    matching: Mapping[str, str] = field(default_factory=dict)  # By a pattern of the grammar.
    fillers: Sequence[str] = ()  # Usual values that also stand for a pattern's wildcards.
    heeded_by: Mapping[str, str] = field(default_factory=dict)  # By an expression for a pattern.
    before_operands: Sequence[str] = ()  # If there are any, all other flags come after operands.
    one_of: Sequence[str] = ()  # Flags of which the tool wants one.
    company: Mapping[str, str] = field(default_factory=dict)  # By an expression for the title.
    presumed: Sequence[str] = ()  # Expressions for the sources that don't really give the effect.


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
