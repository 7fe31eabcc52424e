"""What has been read of one argv so far, and the rules for an option that occurs again."""

from typing import Final

from toolgrammar.reading import Cause, Unmodeled, Value
from toolgrammar.scopes import MANY, Flag, is_dashed

FAILED: Final = -1  # In place of the index of the next word.
_NO_FAILURE: Final = Unmodeled(Cause.MISSING_ACTION)


class Occurrence:
    """The values that one use of an option or slot gave, and the index of the word of each."""

    def __init__(self, values: list[str], indexes: list[int]) -> None:
        self.values = values
        self.indexes = indexes


class Record:
    def __init__(self, args: list[str]) -> None:
        self.args = args
        self.fields: dict[str, Value] = {}
        self.lists: dict[str, list[str]] = {}  # Sets and lists, while they can still grow.
        self.occurrences: dict[str, list[Occurrence]] = {}  # Of located fields only.
        self.saw_false = False
        self.failure = _NO_FAILURE
        self.tail_start = 0
        self.spelled = False  # The action was named by command words.
        self.early = -1  # How many operands stand before `--`, if there is one.

    def fail(self, cause: Cause, index: int, detail: str = "") -> int:
        self.failure = Unmodeled(cause, index, self.args[index], detail)
        return FAILED

    def restore(self, other: "Record") -> None:
        """Take a copy of the options that another record of the same argv holds."""
        self.fields = other.fields.copy()
        self.lists = {name: values.copy() for name, values in other.lists.items()}
        self.occurrences = {name: found.copy() for name, found in other.occurrences.items()}
        self.saw_false = other.saw_false

    def forget(self, name: str) -> None:
        self.fields.pop(name, None)
        self.lists.pop(name, None)
        self.occurrences.pop(name, None)

    def locate(self, name: str, values: list[str], indexes: list[int]) -> None:
        self.occurrences.setdefault(name, []).append(Occurrence(values, indexes))

    def put_switch(self, flag: Flag, value: Value, index: int) -> None:
        self.fields[flag.name] = value
        if not flag.ordinary:
            self._note(flag, [""], index)

    def put_boolean(self, flag: Flag, value: bool, index: int, following: int) -> int:
        earlier = self.fields.get(flag.name)
        if earlier is not None and earlier != value and not flag.last_wins:
            return self.fail(Cause.BOOLEAN_CONFLICT, index, flag.name)
        if value:
            self.put_switch(flag, True, index)
        else:
            self.fields[flag.name] = False
            self.saw_false = True
        return following

    def put_value(self, flag: Flag, value: str, index: int, following: int) -> int:
        """Record the value of the flag at `index`. It ends before `following`, the result."""
        if flag.repeated or flag.mode == MANY:
            return self.put_values(flag, [value], index, following)
        if not flag.dashed and is_dashed(value):
            return self.fail(Cause.DASHED_VALUE, following - 1, flag.name)
        if flag.name in self.fields and not self._replace(flag, index):
            return FAILED
        self.fields[flag.name] = value
        if not flag.ordinary:
            self._note(flag, [value], following - 1)
        return following

    def put_values(self, flag: Flag, values: list[str], index: int, following: int) -> int:
        if not flag.dashed:
            for at, value in enumerate(values):
                if is_dashed(value):
                    return self.fail(Cause.DASHED_VALUE, following - len(values) + at, flag.name)
        earlier = self.lists.get(flag.name)
        if earlier is not None and flag.repeated:
            earlier.extend(values)
        elif earlier is None or self._replace(flag, index):
            self.lists[flag.name] = values
        else:
            return FAILED
        if not flag.ordinary:
            self._note(flag, values.copy(), following - len(values))
        return following

    def close_options(self, ordered: set[str]) -> None:
        """Give the options' fields their final form, in which only active ones are left."""
        if self.saw_false:
            self.fields = {name: value for name, value in self.fields.items() if value is not False}
        for name, values in self.lists.items():
            self.fields[name] = tuple(values) if name in ordered else as_set(values)

    def _replace(self, flag: Flag, index: int) -> bool:
        if flag.last_wins:
            self.occurrences.pop(flag.name, None)
        else:
            self.fail(Cause.REPEATED_OPTION, index, flag.name)
        return flag.last_wins

    def _note(self, flag: Flag, values: list[str], first: int) -> None:
        for name in flag.cancels:
            if name in self.fields or name in self.lists:
                self.forget(name)
        if flag.located:
            self.locate(flag.name, values, [first + at for at in range(len(values))])


def as_set(values: list[str]) -> tuple[str, ...]:
    """The values without duplicates, in order. Sorts its argument."""
    if len(values) > 1:
        values.sort()
        for at in range(1, len(values)):
            if values[at] == values[at - 1]:
                return tuple(dict.fromkeys(values))
    return tuple(values)
