"""The rule keys that options and operands share, and their `when` entries."""

from collections.abc import Collection
from typing import NamedTuple

from toolgrammar.errors import quoted
from toolgrammar.loading.section import Section
from toolgrammar.patterns import literal_parts
from toolgrammar.schema import STDIN, Deed, Entry, Inner, Language, Rules, Traces

ENTRY_KEYS = ("like", "not_like", "adds", "removes")
RULE_KEYS = (*ENTRY_KEYS, "case", "when")
COMMANDS = {"whole": Inner.WHOLE, "partial": Inner.PARTIAL}
TRACE_KEYS = {"stores": 4, "reads": 4, "ignores": 4, "files": 4}
_WHEN_KEYS = {"with": 2, "without": 2, "does": 3, "except_in": 3, **TRACE_KEYS}
_LANGUAGES = {language.value: language for language in Language}
_DEEDS = {deed.value: deed for deed in Deed}
_NO_RULES = Rules()
_NO_TRACES = Traces()


class Context(NamedTuple):
    """What the top level says, as far as the parts below it depend on that."""

    format: int
    program: str | None
    effects: Collection[str]
    single_dash: bool
    state: Collection[str] = ()
    actions: Collection[str] | None = None  # Their names, while the global options are read.

    def effect_names(self, section: Section, key: str) -> tuple[str, ...]:
        return section.names(key, self.effects, "under effects")

    def state_names(self, section: Section, key: str) -> tuple[str, ...]:
        known = self.state if key == "stores" else [*self.state, STDIN]
        return section.names(key, known, "under state")


def read_rules(section: Section, name: str, fields: Collection[str], context: Context) -> Rules:
    """The rules of the field `name`, whose entries may refer to the other `fields`."""
    if section.nodes.keys().isdisjoint((*RULE_KEYS, *TRACE_KEYS, "script")):
        return _NO_RULES
    entries = [_entry(section, fields, context)]
    entries += [_when_entry(each, name, fields, context) for each in section.sections("when")]
    has_use = len(entries) > 1 or has_pattern(entries[0]) or "while" in section
    if "case" in section and not has_use:
        section.error("has no pattern or when entry to apply to.", "case")
    insensitive = section.choice("case", {"sensitive": False, "insensitive": True}, False)
    script = section.choice("script", _LANGUAGES, None)
    if "script" not in section and any(entry.does for entry in entries):
        section.error("has an entry with does, which needs the key script.", "when")
    return Rules(tuple(entries), insensitive, script)


def read_traces(section: Section, fields: Collection[str], context: Context) -> Traces:
    if section.nodes.keys().isdisjoint(TRACE_KEYS):
        return _NO_TRACES
    return Traces(
        stores=context.state_names(section, "stores"),
        reads=context.state_names(section, "reads"),
        ignores=context.state_names(section, "ignores"),
        files=section.names("files", fields, "a field here") if "files" in section else None,
    )


def has_pattern(entry: Entry) -> bool:
    return bool(entry.like or entry.not_like)


def other_names(
    section: Section, key: str, own: str, known: Collection[str], what: str
) -> tuple[str, ...]:
    names = section.names(key, known, what)
    if own in names:
        section.error(f"names {quoted(own)} itself.", key, own)
    return names


def _entry(section: Section, fields: Collection[str], context: Context) -> Entry:
    entry = Entry(
        like=section.strs("like"),
        not_like=section.strs("not_like"),
        adds=context.effect_names(section, "adds"),
        removes=context.effect_names(section, "removes"),
        traces=read_traces(section, fields, context),
    )
    if entry.not_like and entry.removes and not (entry.like and context.format > 2):
        section.error("can't go with not_like: any unforeseen value would remove it.", "removes")
    for pattern in entry.not_like:
        if context.format < 3 and len(literal_parts(pattern)) > 1:
            message = (
                f"has {quoted(pattern)}, but takes no wildcard before format 3. An asterisk is \\*."
            )
            section.error(message, "not_like", pattern)
    return entry


def _company(
    section: Section, name: str, fields: Collection[str], context: Context
) -> tuple[str, ...]:
    """The `with` key: other fields, each with or without a value."""
    valued = []
    for condition in section.strings("with"):
        field, equals, _ = condition.partition("=")
        if equals and field in fields and field != name:
            valued.append(condition)
            if context.format < 3:
                message = f"has {quoted(condition)}, but takes no value before format 3."
                section.error(message, "with", condition)
    return other_names(section, "with", name, [*fields, *valued], "a field here")


def _when_entry(section: Section, name: str, fields: Collection[str], context: Context) -> Entry:
    section.allow((*ENTRY_KEYS, "unmodeled"), _WHEN_KEYS, context.format)
    base = _entry(section, fields, context)
    unmodeled = section.boolean("unmodeled")
    with_any = _company(section, name, fields, context)
    without = other_names(section, "without", name, fields, "a field here")
    does = section.choice("does", _DEEDS, None)
    if does is not None and has_pattern(base):
        section.error("can't go with like or not_like.", "does")
    except_in: tuple[str, ...] = ()
    if context.actions is not None:
        except_in = section.names("except_in", context.actions, "an action")
    elif "except_in" in section:
        section.error("is for global options only.", "except_in")
    if section.is_mapping and not (with_any or without or except_in or "does" in section):
        also = ", with or without" if context.format > 1 else ""
        if not has_pattern(base):
            section.error(f"needs a condition: like, not_like{also}.")
        elif unmodeled and not base.like and context.format < 3:
            section.error(f"needs a condition other than not_like: like{also}.", "unmodeled")
    if unmodeled and (base.adds or base.removes):
        section.error("can't go with adds or removes.", "unmodeled")
    return base._replace(
        unmodeled=unmodeled, with_any=with_any, without=without, does=does, except_in=except_in
    )
