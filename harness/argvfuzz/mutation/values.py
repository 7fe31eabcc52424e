"""The values of values.toml: those that any parser tends to get wrong, and those of each type."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from argvfuzz.execute.samples import FILES
from argvfuzz.tables import load_table


class ValueType(NamedTuple):
    signs: str  # A pattern for the words that suggest this type.
    usual: tuple[str, ...]
    edge: tuple[str, ...]  # The likeliest to break something come first.


SAMPLES: Final = tuple([name for name in FILES if name.startswith("sample.")])

_TABLE: Final = load_table("mutation/values.toml")
_BYTES: Final = {0xF700 + byte: 0xDC00 + byte for byte in range(0x80, 0x100)}
_STAND_INS: Final = {"<long>": ("a" * 300,), "<samples>": SAMPLES}


def _words(listed: Iterable[str]) -> tuple[str, ...]:
    return tuple([word.translate(_BYTES) for it in listed for word in _STAND_INS.get(it, (it,))])


PLAIN_WORDS: Final = _words(_TABLE["plain"])
SORTS: Final = tuple([_words(sort) for sort in _TABLE["sorts"]])
AWKWARD_WORDS: Final = _words([*[word for sort in SORTS for word in sort], "<long>"])
SYNTAX_WORDS: Final = _words(_TABLE["syntax"])
UNSORTED_WORDS: Final = _words(_TABLE["unsorted"])
TWINS: Final = tuple([_words(group) for group in _TABLE["twins"]])
AWKWARD_CHARACTERS: Final = _words(_TABLE["characters"])
SIZES: Final = _words(_TABLE["sizes"])
LOOK_ALIKES: Final[dict[str, str]] = _TABLE["look_alikes"]

_TYPES: Final = {
    name: ValueType("|".join(it["signs"]), _words(it["usual"]), _words(it["edge"]))
    for name, it in _TABLE["types"].items()
}
ANY: Final = _TYPES.pop("any")
FILE: Final = _TYPES["file"]
NUMBER: Final = _TYPES["number"]
VALUE_TYPES: Final = tuple(_TYPES.values())
