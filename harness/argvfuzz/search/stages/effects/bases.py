"""An action has several bases, since most options do something only in the right line."""

import enum
from collections.abc import Iterable, Iterator

from argvfuzz.execute.executor import Outcome
from argvfuzz.execute.tools.strings import ToolCommand, as_input, written
from argvfuzz.execute.tools.tool import complete_reading
from argvfuzz.mutation.argv.vocabulary import Option
from argvfuzz.mutation.values import NUMBER
from argvfuzz.observe.output import refuses_usage
from argvfuzz.search.stage import SKIPPED, Job, Stage, Steps, each
from argvfuzz.syntax.grammar.actions import has_effects
from argvfuzz.syntax.grammar.tool_values import WORDS, ToolValues, any_of
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot, Subcommand

_RELUCTANT = any_of(WORDS["reluctant"])
_WANTS_NUMBER = any_of(["numeric", r"\bnumber\b", "integer"])
_NUMBERS = (NUMBER.usual[0], NUMBER.edge[0], NUMBER.usual[1])
_SEEN = frozenset(["write_file", "delete_file", "run_program", "network"])
_FEW_ACTIONS = 3  # With so few there is time for every value, in every line.


class Promise(enum.IntEnum):
    """How good a line is to add words to."""

    REFUSED = 0
    FAILED = 1
    RAN = 2
    ACTED = 3  # Or nearly did.


def promise(outcome: Outcome) -> Promise:
    if outcome.effects is None or outcome.hung:
        return Promise.REFUSED
    if outcome.changes or set(outcome.effects) - {"network"}:
        return Promise.ACTED
    if refuses_usage(outcome.err):
        return Promise.REFUSED
    if outcome.status == 0:
        return Promise.RAN
    return Promise.ACTED if _RELUCTANT.search(outcome.err) else Promise.FAILED


class Bases:
    """What the stages for a tool share."""

    def __init__(self, values: ToolValues) -> None:
        self.values, self.syntax = values, values.syntax
        self.lines: dict[Subcommand, list[Line]] = {}  # Of each opened action, the best first.
        # The actions that have an effect in the grammar, or have been seen to act.
        self.acting = {
            it for it, layout in self.syntax.layouts.items() if has_effects(layout.usage)
        }
        # A fixture shows no other effect by itself, so these have little left to hide.
        self.saturated = {
            it for it, layout in self.syntax.layouts.items() if _SEEN.issubset(layout.usage.adds)
        }
        self.has_few_actions = len(self.syntax.layouts) <= _FEW_ACTIONS

    def new(self, stage: Stage) -> Iterator[tuple[Subcommand, list[Line]]]:
        """The opened actions that the stage has not yet been given, each with its lines."""
        return (it for it in list(self.lines.items()) if stage.search.is_first(stage, it[0]))

    def try_option(self, slot: Slot, lines: list[Line], most_values: int) -> Steps[bool]:
        """The likeliest values in the best lines first. Says whether the tool took any."""
        values, worked = self.values.likely(slot), False
        tries = [
            (rank, at)
            for rank in range(len(values[:most_values]))
            for at in range(len(lines))
            if self.has_few_actions or not at or at + 2 * rank < len(lines)
        ]
        for rank, at in sorted(tries, key=sum):
            line = self.with_value(lines[at], slot, *values[rank])
            outcome = yield line
            if outcome is SKIPPED:  # It may take the place of an operand.
                outcome = yield line.with_operands(*line.operands[1:])
            wants_number = values[rank] and _WANTS_NUMBER.search(outcome.err.partition("\n")[0])
            if wants_number and self.values.prefer(slot, _NUMBERS):
                return (yield from self.try_option(slot, lines, most_values))
            worked |= outcome.status == 0 or bool(outcome.changes)
        return worked

    def command(self, line: Line) -> ToolCommand:
        return ToolCommand((self.syntax.program, *line.words()))

    def may_hide(self, effect: str, *commands: ToolCommand) -> bool:
        """Whether a string is read as complete, and without this effect."""
        reading = complete_reading(self.syntax.model.grammar, written(commands))
        return reading is not None and effect not in reading.effects

    def hiding(self, effect: str, commands: Iterable[ToolCommand]) -> Job:
        """Runs each command that may hide the effect, as a string."""
        return each(as_input(it) for it in commands if self.may_hide(effect, it))

    def with_value(self, line: Line, slot: Slot, *value: str) -> Line:
        """The value takes the place of the line's own, unless the option may be repeated."""
        repeats = isinstance(slot.form, Option) and not slot.form.once
        return (line if repeats else line.without(slot)).plus(self.values.piece(slot, value))
