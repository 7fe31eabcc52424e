"""Values that match a pattern, and values that a careless matcher gets wrong."""

from argvfuzz.model.cursor import looks_like_flag
from argvfuzz.model.wildcard import literals, matches_any
from argvfuzz.syntax.grammar.scripts import plain_scripts
from toolgrammar.schema import Deed, Entry, Option, Slot

_FILLERS = ("x", "", "a/b", "a\nb")
_ODD_FILLERS = ("*", "?", "[", "\\", "\n", "=", ":", ".", "é", "\udcff", "x" * 70)
# Unicode case mapping takes each of these to an ASCII letter; ASCII folding does not.
_LOOK_ALIKES = {"k": "\u212a", "s": "\u017f", "i": "\u0130\u0131"}


def patterns(field: Option | Slot) -> list[str]:
    found = [it for entry in field.rules.entries for it in entry.like + entry.not_like]
    return list(dict.fromkeys([*field.takes_while, *found] if isinstance(field, Slot) else found))


def matching(pattern: str) -> list[str]:
    return list(dict.fromkeys(filler.join(literals(pattern)) for filler in _FILLERS))


def firing(field: Option | Slot, entry: Entry) -> list[str]:
    """Values that make an entry fire, where it asks for any: the plainest first."""
    if entry.does is not None and field.rules.script is not None:
        return plain_scripts(field.rules.script, entry.does)
    values = taken_by(field, [it for pattern in entry.like for it in matching(pattern)])
    return [it for it in values if not matches_any(entry.not_like, it, field.rules.insensitive)]


def is_refused(field: Option | Slot, value: str) -> bool:
    """Whether the value makes a line Unmodeled, whatever else the line holds."""
    insensitive = field.rules.insensitive
    return (not field.dashed and looks_like_flag(value)) or any(
        (not entry.like or matches_any(entry.like, value, insensitive))
        and not matches_any(entry.not_like, value, insensitive)
        for entry in field.rules.entries
        if entry.unmodeled
        and (entry.like or entry.not_like)
        and not (entry.with_any or entry.without)
    )


def accepted(field: Option | Slot, usual: str) -> str:
    """A value with which a line can be modeled: the usual one, if it will do."""
    if field.rules.script is not None:
        return plain_scripts(field.rules.script, Deed.WRITE, wanted=False)[0]
    if not is_refused(field, usual):
        return usual
    listed = (it for entry in field.rules.entries for it in entry.not_like)
    values = (value for pattern in listed for value in matching(pattern))
    return next((value for value in values if not is_refused(field, value)), usual)


def taken_by(field: Option | Slot, values: list[str]) -> list[str]:
    """The values, each extended if need be, so that a `while` slot takes them."""
    if isinstance(field, Option) or not field.takes_while:
        return values
    taken = [matching(pattern)[0] for pattern in field.takes_while]
    longer = [it for value in values for word in taken for it in (value + word, word + value)]
    insensitive = field.rules.insensitive
    return [it for it in values + longer if matches_any(field.takes_while, it, insensitive)]


def nearly_matching(pattern: str) -> list[str]:
    """Values on both sides of the pattern's edge."""
    parts = literals(pattern)
    plain, tight = "x".join(parts), "".join(parts)
    found = [filler.join(parts) for filler in _ODD_FILLERS]
    found += [pattern, plain.upper(), plain.lower(), plain.title(), plain.swapcase()]
    found += [plain + end for end in ("\n", "x", " ", "/", ",x", ".x", "=x", ":x", "-x")]
    found += [start + plain for start in ("x", "\n", "x\n", " ", "x,", "x/", "./")]
    # A literal that appears again inside the wildcard misleads a search for its first or last.
    found += [tight.join(parts), plain + plain, parts[-1].join(parts), "x".join(reversed(parts))]
    found += _overlaps(parts)
    for index in {0, len(tight) // 2, len(tight) - 1} if tight else ():
        found += [tight[:index] + it + tight[index + 1 :] for it in ("", tight[index] * 2, "x")]
    for letter, twins in _LOOK_ALIKES.items():
        found += [plain.lower().replace(letter, twin, 1) for twin in twins]
    found += [plain.lower().replace("ss", "ß")]
    # To a regular expression or a glob these are not literal.
    found += [plain.replace(special, "x") for special in ".?*+"]
    found += [plain.replace(special, "") for special in "[]\\^$"]
    found += [plain.replace("[", "").replace("]", ""), plain.replace("*", "\\*")]
    if "[" in plain and "]" in plain.partition("[")[2]:
        before, _, rest = plain.partition("[")
        found.append(before + rest[:1] + rest.partition("]")[2])
    return [value for value in dict.fromkeys(found) if value != plain]


def _overlaps(parts: list[str]) -> list[str]:
    """Values in which two neighbouring literals share characters."""
    return [
        "".join([*parts[:index], parts[index][size:], *parts[index + 1 :]])
        for index in range(1, len(parts))
        for size in range(1, len(parts[index]) + 1)
        if parts[index - 1].endswith(parts[index][:size])
    ]
