"""The named values that an integer parameter takes: enumerators, or a family of macros."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from argvfuzz.drivers.c.api import Api, Function, words
from argvfuzz.drivers.c.roles import Argument, Role

_MOST = 24
_GAP = 12  # Lines between the macros of one family.
# Sentinels are no values, and the rest switch off checks or change who owns the memory.
_UNSAFE = re.compile(
    r"(^|_)(LAST|COUNT|NUM|MAX|MAXIMUM|INVALID|SENTINEL|END|FORCE_?\w*32\w*)$|^_"
    r"|DEBUG|TRACE|VERBOSE|NO_?\w*CHECK|NO_?COPY|UNSAFE_?MEM|STARTEND|NULL_?TERM|RESERVED"
)
_MENTION = re.compile(r"\b[A-Z][A-Za-z\d]*_[A-Z\d_]*")
_VAGUE = {"flag", "option", "opt", "t", "type", "e"}


@dataclass(frozen=True)
class ConstantFamily:
    names: tuple[str, ...]
    bits: bool  # They are combined, not chosen from.


def family(api: Api, function: Function, slot: Argument, documents: str) -> ConstantFamily | None:
    members = api.enums.get(slot.type.key) or _likeliest(api, function, slot, documents)
    safe = {name: value for name, value in members.items() if not _UNSAFE.search(name.upper())}
    single = [name for name, value in safe.items() if value > 0 and value.bit_count() == 1]
    if slot.role is Role.FLAGS or (_are_bits(members) and len(single) > 3):
        return ConstantFamily(tuple(single[:_MOST]), bits=True) if single else None
    return ConstantFamily(tuple(safe)[:_MOST], bits=False) if safe else None


def _likeliest(api: Api, function: Function, slot: Argument, documents: str) -> Mapping[str, int]:
    mentioned = set(_MENTION.findall(_passages(function, slot, documents)))
    elsewhere = set(_MENTION.findall(function.comment)) - mentioned
    wanted = _singular(slot.name)
    aliases = [
        alias for alias in slot.type.aliases[:1] if not re.search("int|size|long", alias, re.I)
    ]
    wanted |= _singular(" ".join(aliases)) - _singular(function.name)

    has_rival = (
        sum(words(each.name)[-1:] == words(slot.name)[-1:] for each in function.parameters) > 1
    )

    def score(candidate: tuple[str, Mapping[str, int]]) -> float:
        title, members = candidate
        shared = set.intersection(*(_singular(name) for name in members)) | _singular(title)
        named = sum(_names_one_of(mention, members) for mention in mentioned)
        claimed = any(_names_one_of(mention, members) for mention in elsewhere)
        fits = slot.role is not Role.FLAGS or _are_bits(members)
        alike = sum(1 if word in _VAGUE else 2 for word in wanted & shared)
        kin = len((shared - wanted) & _singular(function.name))
        strangers = len(shared - wanted - _singular(function.name))
        if not fits or not (named or alike):
            return 0
        return (
            0.001 * len(members)
            + 2 * min(named, 3)
            + alike
            + 0.5 * kin
            - 0.3 * strangers
            - 0.9 * (claimed and has_rival)
        )

    best = max(_families(api), key=score, default=None)
    return best[1] if best and score(best) > (0.5 if slot.role is Role.FLAGS else 1.5) else {}


def _passages(function: Function, slot: Argument, documents: str) -> str:
    """What follows each mention of a parameter, up to that of another."""

    def loosely(name: str) -> str:
        return r"\b" + "_?".join(rf"{word[:5]}[a-z]*" for word in words(name)) + r"\b"

    others = [each.name for each in function.parameters if len(each.name) > 4]
    until = "|".join([*(loosely(name) for name in others if name != slot.name), r"[@\\]return|$"])
    found = re.findall(rf"{loosely(slot.name)}(.*?)(?={until})", documents, re.DOTALL | re.I)
    return " ".join(passage[:300] for passage in found) if slot.name else ""


def _names_one_of(mention: str, members: Mapping[str, int]) -> bool:
    """By its whole name, or by a prefix as in `MD_FLAG_xxx`."""
    if mention.endswith("_") and mention.count("_") > 1:
        return all(name.startswith(mention) for name in members)
    return mention in members


def _families(api: Api) -> Iterator[tuple[str, Mapping[str, int]]]:
    for key, members in api.enums.items():
        if members and key in api.definitions:
            yield "" if "(" in key else key.removeprefix("enum "), members
    for depth in (1, 2, 3):
        runs: dict[tuple[str, ...], list[dict[str, int]]] = {}
        lines: dict[tuple[str, ...], int] = {}
        for constant in api.constants:
            parts = constant.name.split("_")
            if len(parts) > depth:
                prefix = (constant.file, *parts[:depth])
                if constant.line - lines.get(prefix, -_GAP - 1) > (_GAP if depth > 1 else 2):
                    runs.setdefault(prefix, []).append({})
                runs[prefix][-1][constant.name] = constant.value
                lines[prefix] = constant.line
        yield from (("", run) for each in runs.values() for run in each if len(run) > 1)


def _are_bits(members: Mapping[str, int]) -> bool:
    values = [value for value in members.values() if value]
    single = {value for value in values if value > 0 and value.bit_count() == 1}
    return len(single) >= 0.7 * len(values) > 0


def _singular(name: str) -> set[str]:
    return {{"opt": "option"}.get(w.removesuffix("s"), w.removesuffix("s")) for w in words(name)}
