"""The `syntax` mapping, which says what dialect of options a tool reads."""

from typing import NamedTuple

from toolgrammar.loading.section import Section
from toolgrammar.schema import Attached, ShortEquals

_KEYS = ("abbreviations", "negation", "last_wins", "short_equals")
_NEWER_KEYS = {"attached": 3, "clusters": 3, "dashed": 3}
_TOP_LEVEL_KEYS = ("single_dash", "dashless")
_NEGATIONS = {name: name for name in ("none", "switches", "all")}
_SHORT_EQUALS = {choice.value: choice for choice in ShortEquals}
_ATTACHED = {choice.value: choice for choice in Attached}


class Syntax(NamedTuple):
    abbreviations: bool = False
    negation: str = "none"
    last_wins: bool = False
    short_equals: ShortEquals = ShortEquals.REFUSE
    attached: Attached = Attached.ALL
    clusters: bool = True
    dashed: bool = True


def read_syntax(section: Section, inherited: Syntax | None, format: int) -> Syntax:
    """The settings of a `syntax` mapping. Only the top level's has none to inherit."""
    section.allow((*_KEYS, *_TOP_LEVEL_KEYS), _NEWER_KEYS, format)
    for key in _TOP_LEVEL_KEYS:
        if inherited is not None and key in section:
            section.error("belongs in the top level's syntax.", key)
    base = inherited or Syntax()
    return Syntax(
        section.boolean("abbreviations", base.abbreviations),
        section.choice("negation", _NEGATIONS, base.negation),
        section.boolean("last_wins", base.last_wins),
        section.choice("short_equals", _SHORT_EQUALS, base.short_equals),
        section.choice("attached", _ATTACHED, base.attached),
        section.boolean("clusters", base.clusters),
        section.boolean("dashed", base.dashed),
    )


def implied_negations(flags: tuple[str, ...], used: set[str]) -> tuple[str, ...]:
    """`--no-x` for each `--x` and the reverse, if not yet `used`; they are added to it."""
    negations = []
    for flag in flags:
        if flag.startswith("--"):
            negation = "--" + flag[5:] if flag.startswith("--no-") else "--no-" + flag[2:]
            if negation != "--" and negation not in used:
                used.add(negation)
                negations.append(negation)
    return tuple(negations)
