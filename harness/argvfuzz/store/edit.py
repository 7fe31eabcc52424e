"""A change at one place in a text."""

from collections.abc import Iterable
from typing import NamedTuple


class TextEdit(NamedTuple):
    position: int
    inserted: str
    removed: int = 0  # Characters.


def edited(text: str, edits: Iterable[TextEdit]) -> str:
    """The text with the edits, which come in order. What they insert takes the text's line end."""
    line_end = line_end_of(text)
    for position, inserted, removed in reversed(list(edits)):
        text = text[:position] + inserted.replace("\n", line_end) + text[position + removed :]
    return text


def line_end_of(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
