"""Texts that a regular expression matches."""

import contextlib
import functools
import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from argvfuzz.rng import Rng

_TRIES = 12
_LONGEST_PATTERN = 1000
_LONGEST_TEXT = 120
_MOST_REPEATS = 20
_ORDINARY = "a1 _-.A/:,=\t"


@functools.lru_cache(maxsize=500)
def matching(pattern: str, flags: int = 0) -> tuple[str, ...]:
    """The shortest comes first. Look-arounds are passed over, so not all need match."""
    texts: list[str] = []
    with contextlib.suppress(re.error, RecursionError), warnings.catch_warnings(action="ignore"):
        tree = _parser.parse(pattern, flags) if len(pattern) <= _LONGEST_PATTERN else []
        rng = Rng(0)
        texts = [_text(tree, rng, min(turn, 4) / 5) for turn in range(_TRIES)]
    usable = (it for it in texts if 0 < len(it) <= _LONGEST_TEXT and it.isprintable())
    return tuple(dict.fromkeys(usable))


def _text(tree: Any, rng: Rng, fullness: float) -> str:
    """`fullness` is the chance that an optional part is there."""
    text = ""
    for operator, argument in tree:
        kind = str(operator)
        if kind == "LITERAL":
            text += chr(argument)
        elif kind in ("IN", "ANY", "NOT_LITERAL"):
            text += _character(kind, argument, rng if fullness else None)
        elif kind == "BRANCH":
            text += _text(rng.choice(argument[1]), rng, fullness)
        elif kind in ("SUBPATTERN", "ATOMIC_GROUP"):
            text += _text(argument[-1] if kind == "SUBPATTERN" else argument, rng, fullness)
        elif kind.endswith("_REPEAT") and len(text) <= _LONGEST_TEXT:
            least, most, item = argument
            count = min(least or int(rng.chance(fullness)), most, _MOST_REPEATS)
            text += (_text(item, rng, fullness) * count)[: _LONGEST_TEXT + 1]
    return text


def _character(kind: str, argument: Any, rng: Rng | None) -> str:
    if kind != "IN":
        return next(char for char in _ORDINARY if ord(char) != argument)
    members = ""
    for operator, value in argument:
        if str(operator) == "CATEGORY":
            escape = next(k for k, v in _parser.CATEGORIES.items() if v[1] == [(operator, value)])
            members += "".join(re.findall(escape, _ORDINARY))[:1]
        elif str(operator) == "RANGE":
            inside = [char for char in _ORDINARY if value[0] <= ord(char) <= value[1]]
            members += "".join(inside) or chr(value[0])
        elif str(operator) == "LITERAL":
            members += chr(value)
    if str(argument[0][0]) == "NEGATE":
        return next((char for char in _ORDINARY if char not in members), "é")
    return rng.choice(members) if rng else members[0]
