"""A run's grammar coverage, by action and by option."""

from dataclasses import dataclass, field

from argvfuzz.errors import UserError
from argvfuzz.store.state import LastRun
from argvfuzz.syntax.grammar.goals import goals
from toolgrammar.schema import Schema


@dataclass
class GoalGroup:
    """An option, an operand, a spelling of an action or a cause of Unmodeled."""

    label: str
    goals: int = 0
    missed: list[str] = field(default_factory=list)

    @property
    def reached(self) -> int:
        return self.goals - len(self.missed)


@dataclass(frozen=True)
class Area:
    """An action, the global options, or the causes of Unmodeled."""

    name: str
    subjects: list[GoalGroup]

    @property
    def goals(self) -> int:
        return sum(subject.goals for subject in self.subjects)

    @property
    def reached(self) -> int:
        return sum(subject.reached for subject in self.subjects)


def areas(run: LastRun) -> list[Area]:
    grammar = run.spec.kind.grammar()
    if grammar is None:
        return [_command(run.spec.name, *it) for it in sorted(run.options.items())]
    declared, unreached = goals(grammar, run.spec.kind.counts_goal), set(run.unreached)
    # A run names only what it missed, so a goal that was added since would pass for reached.
    counted = run.timeline[-1].goals + len(run.unreached)
    if counted != len(declared) or not unreached <= set(map(str, declared)):
        raise UserError(f"{run.spec.name} has changed since the run. Run it again.")
    flags = _flags(grammar.schema)
    found: dict[str, dict[str, GoalGroup]] = {}
    for goal in declared:
        area = goal.action or ("global options" if goal.subject else "unmodeled lines")
        if goal.subject:
            label = flags.get((goal.action, goal.subject)) or f"<{goal.subject}>"
        else:
            label = goal.form.removeprefix("Unmodeled for ")
        subject = found.setdefault(area, {}).setdefault(label, GoalGroup(label))
        subject.goals += 1
        if str(goal) in unreached:
            subject.missed.append(goal.form)
    return [Area(name, list(subjects.values())) for name, subjects in found.items()]


def _command(program: str, words: str, options: dict[str, bool]) -> Area:
    missed = ["in a line that was accepted"]
    groups = [GoalGroup(it or "(itself)", 1, missed * (not options[it])) for it in sorted(options)]
    return Area(words or program, groups)


def _flags(schema: Schema) -> dict[tuple[str, str], str]:
    tables = {"": schema.globals} | {usage.name: usage.table for usage in schema.actions}
    return {
        (action, option.name): ", ".join(option.flags)
        for action, table in tables.items()
        for option in table.options
    }
