"""Which goals of grammar coverage matter to a policy's run."""

import shlex
from collections.abc import Sequence

from argvfuzz.syntax.grammar.goals import Goal
from argvfuzz.syntax.policy.grammars import is_action
from argvfuzz.syntax.policy.sources import gives
from toolgrammar import Grammar
from toolgrammar.schema import Option, Slot


class RelevantGoals:
    def __init__(
        self, grammar: Grammar, forbidden: Sequence[str], only: Sequence[str], skip: Sequence[str]
    ) -> None:
        schema = grammar.schema
        self._forbidden, self._skip = forbidden, skip
        self._usages = {usage.name: usage for usage in schema.actions}
        self._fields: dict[str, dict[str, Option | Slot]] = {
            "": {it.name: it for it in schema.globals.options}
        }
        for usage in schema.actions:
            chosen, skipped = (
                any(is_action(shlex.split(it), schema.program, usage.spellings) for it in names)
                for names in (only, skip)
            )
            own: list[Option | Slot] = [*usage.table.options, *usage.slots]
            entries = [entry for field in own for entry in field.rules.entries]
            bears = any(
                it in usage.adds or any(gives(usage, e, it) for e in entries) for it in forbidden
            )
            if (chosen or not only) and not skipped and (bears or not forbidden):
                self._fields[usage.name] = {it.name: it for it in own}

    def counts(self, goal: Goal) -> bool:
        """An action or a field that gives or takes away a forbidden effect, and is not left out."""
        fields = self._fields.get(goal.action)
        if fields is None or not goal.subject:
            return fields is not None and bool(goal.action)  # An Unmodeled line is no finding.
        field = fields.get(goal.subject)
        if isinstance(field, Option) and set(field.flags) & set(self._skip):
            return False
        if not self._forbidden:
            return True
        usage = self._usages.get(goal.action)
        entries = [
            entry
            for entry in (field.rules.entries if field else ())
            if any(gives(usage, entry, it) or it in entry.removes for it in self._forbidden)
        ]
        verb, _, pattern = goal.form.partition(" ")
        return any(verb not in ("matches", "misses") or pattern in it.like for it in entries)
