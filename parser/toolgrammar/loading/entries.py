"""The rule keys that options and operands share, and their `when` entries."""

from collections.abc import Collection
from typing import NamedTuple

from toolgrammar.errors import quoted
from toolgrammar.loading.section import Section
from toolgrammar.patterns import literal_parts
from toolgrammar.schema import Entry, Inner, Rules

ENTRY_KEYS = ("like", "not_like", "adds", "removes")
RULE_KEYS = (*ENTRY_KEYS, "case", "when")
COMMANDS = {"whole": Inner.WHOLE, "partial": Inner.PARTIAL}
_NO_RULES = Rules()


class Context(NamedTuple):
    """What the top level says, as far as the parts below it depend on that."""

    format: int
    program: str | None
    effects: Collection[str]
    single_dash: bool

    def effect_names(self, section: Section, key: str) -> tuple[str, ...]:
        return section.names(key, self.effects, "under effects")


def read_rules(section: Section, name: str, fields: Collection[str], context: Context) -> Rules:
    """The rules of the field `name`, whose entries may refer to the other `fields`."""
    if section.nodes.keys().isdisjoint(RULE_KEYS):
        return _NO_RULES
    entries = [_entry(section, context)]
    entries += [_when_entry(each, name, fields, context) for each in section.sections("when")]
    has_use = len(entries) > 1 or has_pattern(entries[0]) or "while" in section
    if "case" in section and not has_use:
        section.error("has no pattern or when entry to apply to.", "case")
    insensitive = section.choice("case", {"sensitive": False, "insensitive": True}, False)
    return Rules(tuple(entries), insensitive)


def has_pattern(entry: Entry) -> bool:
    return bool(entry.like or entry.not_like)


def other_names(
    section: Section, key: str, own: str, known: Collection[str], what: str
) -> tuple[str, ...]:
    names = section.names(key, known, what)
    if own in names:
        section.error(f"names {quoted(own)} itself.", key, own)
    return names


def _entry(section: Section, context: Context) -> Entry:
    entry = Entry(
        like=section.strs("like"),
        not_like=section.strs("not_like"),
        adds=context.effect_names(section, "adds"),
        removes=context.effect_names(section, "removes"),
    )
    if entry.not_like and entry.removes:
        section.error("can't go with not_like: any unforeseen value would remove it.", "removes")
    for pattern in entry.not_like:
        if len(literal_parts(pattern)) > 1:
            message = f"has {quoted(pattern)}, but takes no wildcard. An asterisk is \\*."
            section.error(message, "not_like", pattern)
    return entry


def _when_entry(section: Section, name: str, fields: Collection[str], context: Context) -> Entry:
    section.allow((*ENTRY_KEYS, "unmodeled"), ("with", "without"), context.format)
    base = _entry(section, context)
    unmodeled = section.boolean("unmodeled")
    with_any = other_names(section, "with", name, fields, "a field here")
    without = other_names(section, "without", name, fields, "a field here")
    if section.is_mapping and not with_any and not without:
        also = ", with or without" if context.format > 1 else ""
        if not has_pattern(base):
            section.error(f"needs a condition: like, not_like{also}.")
        elif unmodeled and not base.like:
            section.error(f"needs a condition other than not_like: like{also}.", "unmodeled")
    if unmodeled and (base.adds or base.removes):
        section.error("can't go with adds or removes.", "unmodeled")
    return Entry(base.like, base.not_like, base.adds, base.removes, unmodeled, with_any, without)
