"""Checks of what a user writes in a plan. Each raises ValueError."""

import re
from collections.abc import Collection

from argvfuzz.errors import did_you_mean

_LARGEST_WEIGHT = 1e100  # Sums of weights stay finite.


def checked_name(name: object, kind: str, known: Collection[str]) -> str:
    if isinstance(name, str) and name in known:
        return name
    hint = (
        did_you_mean(str(name).lower(), known) or f" Known: {', '.join(sorted(known)) or 'none'}."
    )
    raise ValueError(f'unknown {kind} "{name}".{hint}')


def checked_weight(weight: object, owner: str) -> float:
    if isinstance(weight, bool) or not isinstance(weight, int | float):
        raise ValueError(f"the weight of {owner} must be a number, not {weight!r}.")
    if not 0 <= weight <= _LARGEST_WEIGHT:
        raise ValueError(f"the weight of {owner} must be finite and not negative, not {weight!r}.")
    return float(weight)


def checked_slice(span: object, argument: str) -> slice:
    if not isinstance(span, slice) or {type(span.start), type(span.stop)} - {int, type(None)}:
        raise ValueError(f"{argument} must be a slice of integers, as slice(4, 8), not {span!r}.")
    if span.step not in (None, 1):
        raise ValueError(f"{argument} must be a slice without a step, not {span}.")
    start, stop = span.start or 0, span.stop
    if stop == 0 or (stop is not None and (start < 0) == (stop < 0) and start >= stop):
        raise ValueError(f"{argument}={span} holds no bytes of any input.")
    return slice(span.start or None, stop)


def checked_bytes(value: object, kind: str) -> bytes:
    if isinstance(value, str):
        return value.encode("utf-8", "surrogateescape")
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    raise ValueError(f"{kind} must be bytes or a string, not {value!r}.")


def checked_regex(pattern: object, group: object) -> re.Pattern[bytes]:
    flags = 0
    if isinstance(pattern, re.Pattern):
        pattern, flags = pattern.pattern, pattern.flags & ~re.UNICODE
    try:
        regex = re.compile(checked_bytes(pattern, "a regular expression"), flags)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}.") from None
    if isinstance(group, str):
        checked_name(group, "group", regex.groupindex)
    elif type(group) is not int or not 0 <= group <= regex.groups:
        raise ValueError(f"{pattern!r} has no group {group!r}; its last is {regex.groups}.")
    return regex
