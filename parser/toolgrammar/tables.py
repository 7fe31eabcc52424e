"""A schema as the tables that the reader looks words up in."""

from toolgrammar.effects import EffectSets, ScriptReader, Trigger, script_reader, triggers
from toolgrammar.patterns import compile_patterns
from toolgrammar.schema import Inner, Kind, Option, Schema, Separator, Slot, Usage
from toolgrammar.scopes import MODES, NEGATE, UNMODELED_FLAG, Flag, Scope


class Operand:
    """A slot, ready to be filled."""

    def __init__(self, slot: Slot) -> None:
        self.name = slot.name
        self.required = slot.required
        self.variadic = slot.variadic
        self.ordered = slot.kind is Kind.LIST
        self.located = _is_located(slot)
        self.dashed = slot.dashed
        self.unless = list(slot.unless)
        self.needs = list(slot.needs)
        self.first = list(slot.first)
        self.takes_while = compile_patterns(slot.takes_while, slot.rules.insensitive)


class Group:
    """The slots among which a run of operands is dealt."""

    def __init__(self, slots: list[Operand]) -> None:
        self.slots = slots
        self.required = 0
        self.conditional = False
        for slot in slots:
            self.required += int(slot.required)
            self.conditional = self.conditional or bool(slot.unless or slot.needs or slot.first)


class CommandField:
    """An option or slot whose words are a command line."""

    def __init__(self, source: Option | Slot) -> None:
        self.name = source.name
        self.partial = source.command is Inner.PARTIAL
        self.is_slot = isinstance(source, Slot)


class Plan:
    """All that reading needs once the action is chosen."""

    def __init__(self, usage: Usage, schema: Schema, scope: Scope, effects: EffectSets) -> None:
        self.name = usage.name
        self.usage = usage
        self.sources = _field_sources(usage, schema)
        self.scope = scope
        self.takes_globals = usage.takes_globals
        self.selector = None if usage.selector is None else Operand(usage.selector)
        self.verbatim = usage.verbatim
        self.guarded = not usage.any_operand
        self.adds = effects.mask(usage.adds)

        rest = any(slot.rest for slot in usage.slots)
        self.options_first = rest or usage.options_first
        self.hard = usage.separator is Separator.HARD
        self.soft = usage.separator is Separator.SOFT and not rest
        self.slots = Group([Operand(slot) for slot in usage.slots])
        self.left = Group([Operand(slot) for slot in usage.slots if not slot.right])
        self.right = Group([Operand(slot) for slot in usage.slots if slot.right])

        self.triggers: dict[str, list[Trigger]] = {}
        self.scripts: dict[str, ScriptReader] = {}
        self.ordered: set[str] = set()
        self.commands: list[CommandField] = []
        for name, source in self.sources.items():
            found = triggers(source.rules, usage.name, effects)
            if source.rules.script is not None:
                self.scripts[name] = script_reader(source.rules.script)
            if found or name in self.scripts:
                self.triggers[name] = found
            if source.kind is Kind.LIST:
                self.ordered.add(name)
            if source.command is not Inner.NONE:
                self.commands.append(CommandField(source))


class Branch:
    """A node in the tree of spellings: the action spelled so far, and the words that go on."""

    def __init__(self) -> None:
        self.plan: Plan | None = None
        self.branches: dict[str, Branch] = {}

    def add(self, spelling: tuple[str, ...], plan: Plan) -> None:
        node = self
        for word in spelling:
            node = node.branches.setdefault(word, Branch())
        node.plan = plan


class Tables:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.plans: dict[str, Plan] = {}
        self.effects = EffectSets(list(schema.effects))
        self.dashless = schema.dashless
        self.has_selector = False
        self.root = Branch()
        for usage in schema.actions:
            plan = Plan(usage, schema, _tail_scope(usage, schema), self.effects)
            self.plans[usage.name] = plan
            self.has_selector = self.has_selector or usage.selector is not None
            for spelling in usage.spellings:
                self.root.add(spelling, plan)

        table = schema.globals
        anywhere = [option for option in table.options if option.anywhere]
        # With a bare action a word may be the tail's, so only the tail judges an abbreviation.
        abbreviates = table.abbreviations and self.root.plan is None
        self.leading = _global_scope(list(table.options), schema, abbreviates)
        self.between = _global_scope(anywhere, schema, False)
        self.only_tail = self.root.plan is not None and not (
            table.options or self.root.branches or self.has_selector
        )


def _field_sources(usage: Usage, schema: Schema) -> dict[str, Option | Slot]:
    """What declares each field. Own options go by name, the order of their inner commands."""
    sources: dict[str, Option | Slot] = {}
    if usage.takes_globals:
        sources.update({option.name: option for option in schema.globals.options})
    own = {option.name: option for option in usage.table.options}
    for name in sorted(own):
        sources[name] = own[name]
    for slot in usage.slots:
        sources[slot.name] = slot
    if usage.selector is not None:
        sources[usage.selector.name] = usage.selector
    return sources


def _is_located(source: Option | Slot) -> bool:
    """Whether a step after the tail can fail at one of the field's words."""
    unmodeled = [entry for entry in source.rules.entries if entry.unmodeled]
    return bool(unmodeled or source.rules.script) or source.command is not Inner.NONE


def _flags(options: list[Option], unmodeled: tuple[str, ...], always: bool) -> dict[str, Flag]:
    """The meaning of each flag. Later options win over earlier ones, and all over unmodeled."""
    flags = dict.fromkeys(unmodeled, UNMODELED_FLAG)
    for option in options:
        if option.negations:
            flags.update(dict.fromkeys(option.negations, Flag(NEGATE, option)))
        located = _is_located(option) or (always and option.anywhere)
        flags.update(dict.fromkeys(option.flags, Flag(MODES[option.mode], option, located)))
    return flags


def _global_scope(options: list[Option], schema: Schema, abbreviations: bool) -> Scope:
    table = schema.globals
    # The action that is chosen later may override an `anywhere` option's entries.
    flags = _flags(options, table.unmodeled, True)
    return Scope(flags, abbreviations, table, schema.single_dash)


def _tail_scope(usage: Usage, schema: Schema) -> Scope:
    table = usage.table
    options = list(table.options)
    unmodeled = table.unmodeled
    if usage.takes_globals:
        visible = [option for option in schema.globals.options if option.anywhere or usage.bare]
        if visible or usage.bare:
            unmodeled += schema.globals.unmodeled
        own = {option.name for option in options}
        options = [option for option in visible if option.name not in own] + options
    flags = _flags(options, unmodeled, False)
    return Scope(flags, table.abbreviations, table, schema.single_dash)
