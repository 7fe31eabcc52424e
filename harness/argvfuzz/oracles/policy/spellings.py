"""Words for what sets two equivalent lines apart."""

from collections.abc import Iterator

from argvfuzz.model.line import ModelLine, Occurrence
from argvfuzz.model.rewrites import Rewrite

GLOBAL = "a global option before the subcommand"
EQUALS = "--name=value"
ATTACHED = "a value attached to a short flag"
OWN_WORD = "a value in a word of its own"
OVERRIDDEN = "a repeated, replaced or negated option"
OTHER_FLAG = "another flag of the option"

_OTHER_NAME = "another name of the subcommand"
_OTHER_ORDER = "another order of the options"

# What a line has before a rewrite, what it has afterwards, and the rewrites that lead back.
_CONTRASTS = {
    "dashed-letters": ("flags without a dash", "flags with their dashes", "dashless"),
    "split-cluster": ("a flag inside a cluster", "a cluster split into its flags", "join-cluster"),
    "number-as-flag": ("a number as a flag", "a number after its flag", "numeric"),
    "full-flag": ("an abbreviation", "a flag written in full", "abbreviate"),
    "detach-value": (ATTACHED, OWN_WORD, "attach-value"),
    "detach-equals": (EQUALS, OWN_WORD, "attach-equals"),
    "implied-value": ("a value that the flag implies", "a flag left bare", "explicit-value"),
    "drop-overridden": (
        OVERRIDDEN,
        "its overridden options left out",
        "negate-first give-twice replace-value",
    ),
    "main-flag": (OTHER_FLAG, OTHER_FLAG, "other-flag"),
    "global-to-tail": (GLOBAL, "a global option after the subcommand", "move-global"),
    "main-spelling": (_OTHER_NAME, _OTHER_NAME, "alias"),
    "option-first": ("an option after an operand", "an option before an operand", "option-last"),
    "swap-options": (_OTHER_ORDER, _OTHER_ORDER, ""),
    "drop-separator": ("a harmless --", "a harmless -- left out", "add-separator"),
}
_TRAITS = {name: (before, after) for name, (before, after, _) in _CONTRASTS.items()} | {
    name: (after, before) for before, after, back in _CONTRASTS.values() for name in back.split()
}


def occurrences(line: ModelLine) -> Iterator[Occurrence]:
    """Those of the line and of its inner commands."""
    yield from line.occurrences
    for command in line.commands:
        yield from occurrences(command.line)


def features(line: ModelLine) -> frozenset[object]:
    """What is special about how a line is written."""
    found: set[object] = {command.program for command in line.commands}
    for it in occurrences(line):
        is_cut = it.written != it.flag.text
        found.add((it.clustered or it.form, is_cut, it.flag.negates, it.start < line.tail))
    return frozenset({*found, line.separator >= 0})


def traits(rewrite: Rewrite) -> tuple[str, str]:
    """What marks the line before the rewrite, and what marks the line after it."""
    return _TRAITS.get(rewrite.name, (rewrite.name, rewrite.name))
