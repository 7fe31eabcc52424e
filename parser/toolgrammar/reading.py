"""What reading an argv yields: an Action, or Unmodeled."""

from enum import Enum
from typing import Any

from toolgrammar.errors import quoted

Value = bool | int | str | tuple[str, ...]


class Cause(Enum):
    """Why a line is Unmodeled. The value is the template of the reason."""

    TOOLCHAIN_PATH = "the toolchain {word} is a path"
    NO_ACTION = "{word} does not spell an action"
    MISSING_ACTION = "the line ends before it spells an action"
    GLOBALS_NOT_TAKEN = "{word} stands before {detail}, which takes no global options"
    TOOLCHAIN_NOT_TAKEN = "{word} stands before {detail}, which takes no toolchain"
    UNKNOWN_FLAG = "{word} holds a flag that is unknown at this position"
    UNMODELED_FLAG = "{word} stands for a flag that the grammar leaves unmodeled"
    AMBIGUOUS_FLAG = "{word} abbreviates more than one flag"
    UNEXPECTED_VALUE = "{word} has an attached value, and takes none"
    SHORT_EQUALS = 'the "=" in {word} has no certain meaning'
    JOINED_WORDS = "{word} joins in one word what the tool reads only apart"
    DASHED_VALUE = "the dash in {word} could make the tool take {detail} for a flag"
    MISSING_VALUE = "{word} lacks a value"
    MISSING_TERMINATOR = "the values of {word} have no terminator"
    BAD_BOOLEAN = '{word} gives {detail} a value other than "true" or "false"'
    BOOLEAN_CONFLICT = "{word} contradicts an earlier occurrence of {detail}"
    REPEATED_OPTION = "{word} repeats {detail}, which takes one value"
    DASHLESS_MODE = "{word} holds {detail}, which needs a dash"
    BARE_GUARD = "{word} is neither a known command nor a path"
    TOO_FEW_OPERANDS = "{detail} lacks an operand"
    TOO_MANY_OPERANDS = "{word} is an operand too many for {detail}"
    UNMODELED_ENTRY = "the grammar leaves this use of {detail} unmodeled: {word}"
    UNREADABLE_SCRIPT = "the script that begins with {word} has no certain meaning"
    UNKNOWN_COMMAND = "no grammar reads the inner command {word}"
    INNER_UNMODELED = "in the inner command {word}, {detail}"
    TOO_DEEP = "the inner command {word} is nested too deeply"
    # The causes from here on are those of `toolgrammar.parse` and `toolgrammar.read`.
    NO_GRAMMAR = "no grammar reads the program {word}"
    SHELL_SYNTAX = "the shell syntax at {word} is not read: {detail}"
    SHELL_LIMIT = "at {word} the text is past the limit of {detail}"
    SHELL_STATE = "{word} can change what other commands mean"
    SHELL_COMMAND = "in the command {word}, {detail}"


class Action:
    """A line that the grammar models."""

    __slots__ = ("_action", "_commands", "_complete", "_effects", "_fields")

    def __init__(
        self,
        action: str,
        fields: dict[str, Value],
        effects: frozenset[str],
        commands: "tuple[tuple[str, Action], ...]" = (),
        complete: bool = True,
    ) -> None:
        self._action = action
        self._fields = fields
        self._effects = effects
        self._commands = commands
        self._complete = complete

    @property
    def action(self) -> str:
        return self._action

    @property
    def fields(self) -> dict[str, Value]:
        """A copy of the fields that do not hold their default."""
        return self._fields.copy()

    @property
    def effects(self) -> frozenset[str]:
        """The line's effects, those of its inner commands included."""
        return self._effects

    @property
    def commands(self) -> "tuple[tuple[str, Action], ...]":
        """The program and the reading of each inner command."""
        return self._commands

    @property
    def complete(self) -> bool:
        """False if an inner command gets words that the line does not show."""
        return self._complete

    def as_dict(self) -> dict[str, Any]:
        fields: dict[str, object] = {}
        for name in sorted(self._fields):
            value = self._fields[name]
            fields[name] = list(value) if isinstance(value, tuple) else value
        data: dict[str, Any] = {
            "action": self._action,
            "fields": fields,
            "effects": sorted(self._effects),
        }
        if self._commands:
            data["commands"] = [
                {"program": program, **inner.as_dict()} for program, inner in self._commands
            ]
        if not self._complete:
            data["complete"] = False
        return data

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Action)
            and self._action == other._action
            and self._fields == other._fields
            and self._effects == other._effects
            and self._commands == other._commands
            and self._complete == other._complete
        )

    def __hash__(self) -> int:
        return hash((self._action, frozenset(self._fields.items()), self._effects))

    def __reduce__(self) -> tuple[object, ...]:
        return Action, (self._action, self._fields, self._effects, self._commands, self._complete)

    def __repr__(self) -> str:
        return f"Action({self.as_dict()!r})"


class Unmodeled:
    """A line that may do anything."""

    __slots__ = ("_cause", "_detail", "_effects", "_index", "_word")

    def __init__(
        self,
        cause: Cause,
        index: int | None = None,
        word: str = "",
        detail: "str | Unmodeled" = "",
        effects: frozenset[str] = frozenset(),
    ) -> None:
        """The `detail` of an Unmodeled inner command is its reading."""
        self._cause = cause
        self._index = index
        self._word = word
        self._detail = detail
        self._effects = effects

    @property
    def action(self) -> str:
        return "unmodeled"

    @property
    def cause(self) -> Cause:
        return self._cause

    @property
    def index(self) -> int | None:
        """The place of the fault in the argv or shell string; None if a word is missing."""
        return self._index

    @property
    def effects(self) -> frozenset[str]:
        """Of the parts of a shell string that could be read: grounds to deny, never to allow."""
        return self._effects

    def knowing(self, effects: frozenset[str]) -> "Unmodeled":
        return Unmodeled(self._cause, self._index, self._word, self._detail, effects)

    @property
    def reason(self) -> str:
        template: str = self._cause.value
        detail = self._detail if isinstance(self._detail, str) else self._detail.reason
        return template.format(word=quoted(self._word), detail=detail)

    def as_dict(self) -> dict[str, Any]:
        return {"action": "unmodeled", "fields": {}, "effects": [], "reason": self.reason}

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Unmodeled)
            and self._cause is other._cause
            and self._index == other._index
            and self._word == other._word
            and self._detail == other._detail
            and self._effects == other._effects
        )

    def __hash__(self) -> int:
        return hash((self._cause, self._index, self._word))

    def __reduce__(self) -> tuple[object, ...]:
        return Unmodeled, (self._cause, self._index, self._word, self._detail, self._effects)

    def __repr__(self) -> str:
        return f"Unmodeled({self.reason!r}, index={self._index})"
