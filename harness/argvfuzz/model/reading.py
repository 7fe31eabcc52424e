"""One form for a reading, whoever gave it, so that any two can be compared."""

from typing import Final, cast

from toolgrammar.reading import Action, Unmodeled


class Reading:
    """A snapshot that shares nothing with its parser. Sets are sorted tuples."""

    def __init__(
        self,
        action: str,
        fields: dict[str, object],
        effects: frozenset[str],
        commands: "list[tuple[str, Reading]]",
        complete: bool,
    ) -> None:
        self.action = action
        self.fields = fields
        self.effects = effects
        self.commands = commands
        self.complete = complete

    def same(self, other: "Reading") -> bool:
        return self is other or (
            self.action == other.action
            and self.fields == other.fields
            and self.effects == other.effects
            and self.complete == other.complete
            and len(self.commands) == len(other.commands)
            and (not self.commands or self._same_commands(other))
        )

    def _same_commands(self, other: "Reading") -> bool:
        for index, (program, inner) in enumerate(self.commands):
            if program != other.commands[index][0] or not inner.same(other.commands[index][1]):
                return False
        return True

    def as_dict(self) -> dict[str, object]:
        fields = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in sorted(self.fields.items())
        }
        data: dict[str, object] = {
            "action": self.action,
            "fields": fields,
            "effects": sorted(self.effects),
        }
        if self.commands:
            data["commands"] = [{"program": name, **it.as_dict()} for name, it in self.commands]
        if not self.complete:
            data["complete"] = False
        return data


UNMODELED: Final = Reading("unmodeled", {}, frozenset(), [], True)


def snapshot(result: Action | Unmodeled) -> Reading:
    if isinstance(result, Unmodeled):
        return UNMODELED
    commands = [(program, snapshot(inner)) for program, inner in result.commands]
    return Reading(
        result.action,
        cast("dict[str, object]", result.fields),
        result.effects,
        commands,
        result.complete,
    )


class Malformed(Exception):
    """A parser's result is no reading. The arguments are the kind of flaw, and the evidence."""
