"""Grammar coverage: what a grammar declares, and which of that a line shows."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Final

from argvfuzz.model.line import Cause, Form, ModelLine, Occurrence
from argvfuzz.model.model import Model
from argvfuzz.model.scope import ActionLayout, Scope
from argvfuzz.model.wildcard import matches
from argvfuzz.observe.instruments import Instruments
from argvfuzz.syntax.grammar.examples import matching, patterns, taken_by
from argvfuzz.syntax.grammar.scripts import plain_scripts
from argvfuzz.syntax.grammar.witness import Lines, Witnesses, forms
from toolgrammar import Grammar
from toolgrammar.schema import Deed, Option, Slot

_STRANGERS: Final = ("x", "./y", "Q", "", "0=0")


@dataclass(frozen=True)
class Goal:
    action: str  # Empty for a global option and for a cause of Unmodeled.
    subject: str  # The option or operand, if any.
    form: str

    def __str__(self) -> str:
        where = " ".join(part for part in (self.action, self.subject) if part)
        return f"{where}: {self.form}" if where else self.form


class GoalState:
    """A goal, and the lines to try for it. A doubtful one counts only if one of these shows it."""

    def __init__(self, index: int, goal: Goal, lines: Callable[[], Lines], doubtful: bool) -> None:
        self.goal = goal
        self.lines = lines
        self.doubtful = doubtful
        self.index = index
        self.reached = False


class GoalTable:
    """A grammar's goals, in a stable order."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.states: list[GoalState] = []
        self._witnesses = Witnesses(model)
        self._spellings: dict[tuple[str, ...], GoalState] = {}
        self._forms: dict[tuple[str, str], list[tuple[Form, GoalState]]] = {}
        self._patterns: dict[tuple[str, str], list[tuple[str, bool, GoalState]]] = {}
        self._deeds: dict[tuple[str, str], list[tuple[Deed, bool, GoalState]]] = {}
        self._causes: dict[Cause, GoalState] = {}

        layouts = list(model.layouts.values())
        for option in model.schema.globals.options:
            takers = [it for it in layouts if it.usage.takes_globals]
            self._add_forms("", option, [model.leading, *(it.tail for it in takers)], takers)
            self._add_patterns("", option, [it for it in takers if not it.owner(option.name)])
        for layout in layouts:
            self._add_action(layout)
        examples = self._witnesses.causes()
        for cause in Cause:
            if cause in examples:
                goal = Goal("", "", f"Unmodeled for {cause.value}")
                self._causes[cause] = self._add(goal, partial(iter, [examples[cause]]), False)

    def is_possible(self, state: GoalState) -> bool:
        return not state.doubtful or self.witness(state) is not None

    def witness(self, state: GoalState) -> list[str] | None:
        """A line that shows the goal."""
        for argv in state.lines():
            if "\0" not in "".join(argv) and state in self.shown(self.model.read(argv)):
                return argv
        return None

    def shown(self, line: ModelLine) -> list[GoalState]:
        """What a line shows; only its cause, unless every word was read.

        A pattern is not tried for a goal that is reached already.
        """
        cause = line.cause
        shown = [self._causes[cause]] if cause is not None and cause in self._causes else []
        layout = line.layout
        if layout is None or line.values is None:
            return shown
        shown.append(self._spellings[line.spelling])
        for it in line.occurrences:
            for form, state in self._forms.get((it.flag.action, it.flag.text), []):
                if _has_form(it, form):
                    shown.append(state)
        for name, values in line.values.items():
            shown += self._matched(layout, name, values)
        for name, deeds in line.deeds.items():
            for deed, wanted, state in self._deeds.get((layout.usage.name, name), []):
                if (deed in deeds) == wanted:
                    shown.append(state)
        slots = layout.usage.slots
        if slots and slots[0].takes_while:
            # The first operand that the slot leaves has missed its `while` patterns.
            taken = len(line.slots.get(slots[0].name, []))
            for position in line.operands[taken : taken + 1]:
                missed = self._matched(layout, slots[0].name, [line.argv[position]])
                shown += [it for it in missed if it.goal.form in _while_misses(slots[0])]
        return shown

    def _matched(self, layout: ActionLayout, name: str, values: list[str]) -> list[GoalState]:
        states = self._patterns.get((layout.usage.name, name))
        if states is None:
            return []
        insensitive = layout.fields[name].rules.insensitive
        return [
            state
            for pattern, wanted, state in states
            if not state.reached
            and any(matches(pattern, value, insensitive) == wanted for value in values)
        ]

    def _add(self, goal: Goal, lines: Callable[[], Lines], doubtful: bool) -> GoalState:
        self.states.append(GoalState(len(self.states), goal, lines, doubtful))
        return self.states[-1]

    def _add_action(self, layout: ActionLayout) -> None:
        usage = layout.usage
        for spelling in usage.spellings:
            form = f"spelled {' '.join(spelling)}" if spelling else "without command words"
            lines = partial(self._witnesses.action, layout, spelling)
            # A dashless first word leaves no room for an alias.
            goal = Goal(usage.name, "", form)
            self._spellings[spelling] = self._add(goal, lines, self.model.schema.dashless)
        for option in usage.table.options:
            self._add_forms(usage.name, option, [layout.tail], [layout])
        for name, field in layout.fields.items():
            if layout.owner(name):
                self._add_patterns(usage.name, field, [layout])

    def _add_forms(
        self, action: str, option: Option, scopes: list[Scope], layouts: list[ActionLayout]
    ) -> None:
        for text in [*option.flags, *option.negations, *([""] if option.numeric else [])]:
            possible = set() if text else {Form.NUMERIC}
            for scope in scopes:
                flag = scope.flags.get(text)
                if flag is not None and flag.option is option:
                    possible.update(forms(scope, flag, option, self.model))
            doubtful = self._may_be_hidden(action, text)
            states = self._forms.setdefault((action, text), [])
            for form in Form:
                if form in possible:
                    goal = Goal(action, option.name, f"{text} {form.value}".lstrip())
                    lines = partial(self._witnesses.option, layouts, text, form, not action)
                    states.append((form, self._add(goal, lines, doubtful)))

    def _may_be_hidden(self, action: str, flag: str) -> bool:
        """A global may swallow the command words or a bare action's flag, and a number a digit."""
        if not action or flag[1:].isdigit():
            return True
        return self.model.layouts[action].usage.bare and flag in self.model.leading.flags

    def _add_patterns(self, action: str, field: Option | Slot, layouts: list[ActionLayout]) -> None:
        self._add_deeds(action, field, layouts)
        for pattern in patterns(field):
            for wanted in (True, False):
                values = matching(pattern) if wanted else list(_STRANGERS)
                if isinstance(field, Slot):
                    values = taken_by(field, values) + values
                    values += ["./" + word for word in values]
                values = [
                    v for v in values if matches(pattern, v, field.rules.insensitive) == wanted
                ]
                if values and layouts:
                    goal = Goal(action, field.name, _pattern_form(pattern, wanted))
                    lines = partial(self._witnesses.value, layouts, field.name, values)
                    # The bare guard, `while` or the flag's forms may keep such a value out.
                    state = self._add(goal, lines, True)
                    for layout in layouts:
                        key = (layout.usage.name, field.name)
                        self._patterns.setdefault(key, []).append((pattern, wanted, state))

    def _add_deeds(self, action: str, field: Option | Slot, layouts: list[ActionLayout]) -> None:
        language = field.rules.script
        if language is None:
            return
        for deed in dict.fromkeys(it.does for it in field.rules.entries if it.does is not None):
            for wanted in (True, False):
                goal = Goal(action, field.name, f"does{'' if wanted else ' not'} {deed.value}")
                values = plain_scripts(language, deed, wanted)
                lines = partial(self._witnesses.value, layouts, field.name, values)
                state = self._add(goal, lines, True)
                for layout in layouts:
                    key = (layout.usage.name, field.name)
                    self._deeds.setdefault(key, []).append((deed, wanted, state))


def _pattern_form(pattern: str, matched: bool) -> str:
    return f"{'matches' if matched else 'misses'} {pattern}"


def _while_misses(slot: Slot) -> list[str]:
    return [_pattern_form(pattern, False) for pattern in slot.takes_while]


def _has_form(occurrence: Occurrence, form: Form) -> bool:
    if form is Form.CLUSTERED:
        return occurrence.clustered and occurrence.form is not Form.DASHLESS
    if form is Form.ABBREVIATED:
        return occurrence.written != occurrence.flag.text
    return occurrence.form is form


def goals(grammar: Grammar, counts: Callable[[Goal], bool] = bool) -> list[Goal]:
    """Each spelling, each flag in each form, each pattern and deed both ways, and each cause."""
    return [goal for goal in numbered_goals(grammar, counts) if goal is not None]


def numbered_goals(grammar: Grammar, counts: Callable[[Goal], bool] = bool) -> list[Goal | None]:
    """The goals by the numbers that workers report, which spare themselves the search for lines.

    None stands for one that no line can show, or that doesn't count.
    """
    table = GoalTable(Model(grammar))
    return [it.goal if counts(it.goal) and table.is_possible(it) else None for it in table.states]


class Coverage:
    """Counts the goals that inputs reach, and offers lines for the others."""

    def __init__(self, model: Model, instruments: Instruments) -> None:
        self.table = GoalTable(model)
        self._instruments = instruments
        instruments.declare_goals(len(self.table.states))
        # Shuffled, so that a short run gets to every action.
        self._waiting = self.table.states.copy()
        random.Random(0).shuffle(self._waiting)
        for state in self._waiting:
            state.reached = instruments.reached(state.index)
        self._unreached = sum([not state.reached for state in self._waiting])

    def count(self, line: ModelLine) -> None:
        """Report each goal that the line is the first in this process to show."""
        for state in self.table.shown(line) if self._unreached else []:
            if not state.reached:
                state.reached = True
                self._unreached -= 1
                self._instruments.reach(state.index)

    def next_line(self) -> list[str] | None:
        """A line for a goal that is not reached yet. Each goal is offered once."""
        while self._waiting:
            state = self._waiting.pop()
            done = state.reached or self._instruments.reached(state.index)
            argv = None if done else self.table.witness(state)
            if argv is not None:
                return argv
        return None
