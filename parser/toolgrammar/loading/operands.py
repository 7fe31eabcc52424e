"""An action's `operands` mapping, which adds rules to the slots of its usage."""

from collections.abc import Collection

from toolgrammar.errors import quoted
from toolgrammar.loading.entries import COMMANDS, RULE_KEYS, TRACE_KEYS, Context, read_rules
from toolgrammar.loading.section import Section
from toolgrammar.loading.usage import UsageLine
from toolgrammar.schema import Inner, Separator, Slot

_NEWER_KEYS = {
    "while": 2,
    "unless": 2,
    "command": 2,
    "dashed": 3,
    "script": 3,
    "needs": 4,
    "first": 4,
}


def read_operands(
    listing: Section,
    line: UsageLine | None,
    options: Collection[str],
    fields: Collection[str],
    dashed: bool,
    context: Context,
) -> dict[str, Slot]:
    """The slots and the selector, by name. `line` is None if the usage is in error."""
    slots = {slot.name: slot._replace(dashed=dashed) for slot in line.slots} if line else {}
    if line and line.selector:
        slots[line.selector] = Slot(line.selector)
    for name in listing.nodes:
        section = listing.section(name)
        section.allow(("rest", *RULE_KEYS), _NEWER_KEYS | TRACE_KEYS, context.format)
        slot = slots.get(name, Slot(name))._replace(
            rest=section.boolean("rest"),
            rules=read_rules(section, name, fields, context),
            takes_while=section.strs("while"),
            unless=section.names("unless", options, "an option of this action"),
            needs=section.names("needs", options, "an option of this action"),
            first=section.strs("first"),
            command=section.choice("command", COMMANDS, Inner.NONE),
            dashed=name == (line and line.selector) or section.boolean("dashed", dashed),
        )
        if line is None:
            continue
        if name not in slots:
            section.error(f"is not a slot of the usage.{section.document.suggest(name, slots)}")
            continue
        slots[name] = slot
        if name == line.selector:
            _check_selector(section, slot)
        else:
            _check_slot(section, slot, line)
    return slots


def _check_slot(section: Section, slot: Slot, line: UsageLine) -> None:
    if slot.rest and (len(line.slots) > 1 or not slot.variadic or line.separator is Separator.HARD):
        section.error('needs a usage whose only slot is <name>..., with no hard "--".', "rest")
    leads = slot.name == line.slots[0].name and line.separator is Separator.NONE
    if slot.takes_while and (slot.required or not slot.variadic or not leads):
        section.error('needs a usage whose first slot is [<name>...], with no "--".', "while")
    if slot.first and (slot.required or slot.takes_while or not leads):
        section.error('needs an optional first slot without while, and no "--".', "first")
    if slot.command is not Inner.NONE and not slot.variadic:
        section.error("needs a variadic slot, <name>...", "command")


def _check_selector(section: Section, selector: Slot) -> None:
    for key in ("rest", *_NEWER_KEYS):
        if key in section and (key != "rest" or selector.rest):
            section.error("can't be set on the toolchain selector.", key)
    for entry in selector.rules.entries:
        for pattern in entry.like + entry.not_like:
            if pattern.startswith("+"):
                section.error(f'has the pattern {quoted(pattern)}, but the value has no "+".')
