"""A grammar as a `Syntax`: global options at the root, and under it a command for each action."""

from collections import Counter
from dataclasses import replace

from argvfuzz.errors import UserError
from argvfuzz.inputs.quoting import shell_line
from argvfuzz.model import line as parsed
from argvfuzz.model.model import Model
from argvfuzz.model.scope import ActionLayout
from argvfuzz.mutation.argv.vocabulary import Level, Operand, Option, Vocabulary
from argvfuzz.syntax.grammar.vocabulary import schema_vocabulary
from argvfuzz.syntax.guide import Guide
from argvfuzz.syntax.line import Line, Piece
from argvfuzz.syntax.syntax import Syntax
from argvfuzz.syntax.tree import Order, Slot, Subcommand
from toolgrammar import schema

Field = schema.Option | schema.Slot

_INVALID_RATE = 0.05  # A line that is not modeled is not run.


class GrammarSyntax(Syntax):
    """Its slots have no values of their own, since those depend on where the lines are run."""

    def __init__(self, model: Model, guide: Guide) -> None:
        """Raises UserError if the guide names what the grammar lacks."""
        super().__init__(model.schema.program, guide)
        self.model = model
        self.fields: dict[Slot, Field] = {}
        self.layouts: dict[Subcommand, ActionLayout] = {}
        self._actions: dict[str, Subcommand] = {}
        self._uses: Counter[tuple[str, tuple[str, ...]]] = Counter()
        self._whole = schema_vocabulary(_without_rules(model.schema))
        self._commands = []
        outer = (level for command in self._whole.commands for level in command.levels[:-1])
        if leading := next((level for level in outer if level.options), None):
            self._add_options(self.root, leading, list(model.schema.globals.options))
        for usage, command in zip(model.schema.actions, self._whole.commands, strict=True):
            if self._add_action(model.layouts[usage.name], command.levels[-1]):
                self._commands.append(command)
        self._check()

    def read(self, argv: list[str]) -> Line:
        """An empty line of the root, unless the words are modeled and the guide takes them."""
        line = self.model.read(argv)
        node = self._actions.get(line.layout.usage.name) if line.layout else None
        if node is None or line.cause is not None:
            return Line(self.root)
        pieces = []
        for it in line.occurrences:
            owner = self.root if line.command_words and it.start < line.command_words[0] else node
            if (slot := owner.option(it.option.flags[0])) is None:
                return Line(self.root)
            values = () if it.form is parsed.Form.ALONE else tuple(it.values)
            attached, equals = it.form is parsed.Form.ATTACHED, it.form is parsed.Form.EQUALS
            pieces.append(Piece(slot, values, it.flag.text, attached, equals))
        after_separator = min((at for at in line.operands if at > line.separator >= 0), default=-1)
        for slot in node.operands:
            words: list[str] = []
            for at in line.slots.get(self.fields[slot].name, ()):
                words += ["--", argv[at]] if at == after_separator else [argv[at]]
            pieces += [Piece(slot, tuple(words))] if words else []
        return Line(node, tuple(pieces))

    def takes(self, argv: list[str]) -> bool:
        """Whether the guide takes the line's action and options, however they are spelt."""
        return not self.guide.selects or self.read(argv).node is not self.root

    def effects_of(self, line: Line) -> frozenset[str]:
        """Those that its reading has."""
        return frozenset(self.model.read(line.words()).reading.effects)

    def globals_of(self, node: Subcommand) -> list[Slot]:
        """The options that may stand before an action's command words."""
        usage = self.layouts[node].usage
        return self.root.slots if usage.takes_globals and not usage.bare else []

    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            self._vocabulary = replace(
                self._whole,
                commands=tuple(self._commands),
                words=tuple(self.words),
                invalid_rate=_INVALID_RATE,
            )
        return self._vocabulary

    def _add_action(self, layout: ActionLayout, level: Level) -> bool:
        usage, guide = layout.usage, self.guide
        taken = [
            words
            for words in usage.spellings
            # A list, since the guide has to meet every command.
            if all([guide.takes_command(words[: end + 1]) for end in range(len(words))])  # noqa: C419
        ]
        node = Subcommand(f"{' '.join((taken or usage.spellings)[0])}#{usage.name}", self.root)
        self._add_options(node, level, layout.tail.options)
        is_skipped = any(
            words[: len(it)] == it for words in usage.spellings for it in guide.skipped
        )
        if not taken or is_skipped or (usage.bare and guide.only):
            return False
        if level.options_first:
            node.order = Order.OPTIONS_FIRST
        elif self.model.schema.single_dash:
            node.order = Order.OPERANDS_FIRST
        for form, field in zip(level.operands, usage.slots, strict=True):
            late = field.right and usage.separator is not schema.Separator.NONE
            node.operands.append(self._slot_for(node, replace(form, late=late), field))
        self.root.children[node.name] = self._actions[usage.name] = node
        self.layouts[node] = layout
        self.nodes.append(node)
        return True

    def _add_options(self, node: Subcommand, level: Level, fields: list[schema.Option]) -> None:
        node.order = Order.FREE if node.parent else Order.OPTIONS_FIRST
        for form, field in zip(level.options, fields, strict=True):
            if self.guide.takes_option(form.flags):
                node.options |= dict.fromkeys(form.flags, self._slot_for(node, form, field))

    def _slot_for(self, node: Subcommand, form: Option | Operand, field: Field) -> Slot:
        slot = Slot(node, form, ["a"], [])
        self._uses[field.name, slot.flags] += 1
        slot.price = self._uses[field.name, slot.flags]
        self.fields[slot] = field
        return slot

    def _check(self) -> None:
        spellings = [words for usage in self.model.schema.actions for words in usage.spellings]
        paths = {words[:end] for words in spellings for end in range(len(words) + 1)}
        self.guide.check(self.program, paths, flags_are_known=True)
        if not self.layouts:
            raise UserError(f"--only and --skip leave nothing of {self.program} to fuzz.")
        for words in self.guide.examples:
            if cause := self.model.read(words).cause:
                raise UserError(
                    f"--example: the grammar does not model {shell_line([self.program, *words])}, "
                    f"which has {cause.value}. Only modeled lines are run."
                )


def adds_effects(field: Field) -> set[str]:
    return {effect for entry in field.rules.entries for effect in entry.adds}


def has_effects(usage: schema.Usage) -> bool:
    fields: list[Field] = [*usage.table.options, *usage.slots]
    return bool(usage.adds) or any(map(adds_effects, fields))


def _without_rules(whole: schema.Schema) -> schema.Schema:
    """The mutator's near misses of patterns are slow to make, and name nothing in a fixture."""
    rules = schema.Rules()

    def plain(table: schema.Table) -> schema.Table:
        return table._replace(options=tuple(it._replace(rules=rules) for it in table.options))

    actions = [
        usage._replace(
            table=plain(usage.table), slots=tuple(it._replace(rules=rules) for it in usage.slots)
        )
        for usage in whole.actions
    ]
    return whole._replace(globals=plain(whole.globals), actions=tuple(actions))
