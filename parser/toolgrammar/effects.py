"""Entries, and the effects that they add and remove. A set of effects is a bit mask."""

from collections.abc import Callable
from typing import Final

from toolgrammar.patterns import compile_patterns
from toolgrammar.reading import Value
from toolgrammar.schema import Deed, Entry, Language, Rules

ScriptReader = Callable[[str], set[Deed] | None]

_CACHED_SETS: Final = 4096


class EffectSets:
    """Converts between a grammar's effect names and masks."""

    def __init__(self, names: list[str]) -> None:
        self.positions = {name: position for position, name in enumerate(names)}
        self.cache: dict[int, frozenset[str]] = {}

    def mask(self, names: tuple[str, ...]) -> int:
        mask = 0
        for name in names:
            mask |= 1 << self.positions[name]
        return mask

    def names(self, mask: int) -> frozenset[str]:
        names = self.cache.get(mask)
        if names is None:
            names = frozenset([name for name, bit in self.positions.items() if mask >> bit & 1])
            if len(self.cache) < _CACHED_SETS:
                self.cache[mask] = names
        return names


class Trigger:
    """An entry, ready to be tried on a field."""

    def __init__(self, entry: Entry, insensitive: bool, effects: EffectSets) -> None:
        self.like = compile_patterns(entry.like, insensitive)
        self.not_like = compile_patterns(entry.not_like, insensitive)
        self.with_any = [name for name in entry.with_any if "=" not in name]
        self.with_values = [name.split("=", 1) for name in entry.with_any if "=" in name]
        self.without = list(entry.without)
        self.conditional = bool(entry.with_any or entry.without)
        self.does = entry.does
        self.always = not (self.conditional or entry.like or entry.not_like or entry.does)
        self.adds = effects.mask(entry.adds)
        self.removes = effects.mask(entry.removes)
        self.unmodeled = entry.unmodeled

    def fires(self, value: Value, fields: dict[str, Value], deeds: set[Deed]) -> bool:
        """`deeds` are those of the field's script."""
        if self.conditional and not self._company_fits(fields):
            return False
        if self.does is not None:
            return self.does in deeds
        if isinstance(value, str):
            return self.satisfied_by(value)
        if isinstance(value, tuple):
            for item in value:  # noqa: SIM110 (a generator costs more than the match)
                if self.satisfied_by(item):
                    return True
            return False
        return True

    def satisfied_by(self, value: str) -> bool:
        if self.like is not None and not self.like.matches(value):
            return False
        return self.not_like is None or not self.not_like.matches(value)

    def _company_fits(self, fields: dict[str, Value]) -> bool:
        if any_active(self.without, fields):
            return False
        for name, wanted in self.with_values:
            value = fields.get(name)
            if value == wanted or (isinstance(value, tuple) and wanted in value):
                return True
        return any_active(self.with_any, fields) or not (self.with_any or self.with_values)


def any_active(names: list[str], fields: dict[str, Value]) -> bool:
    for name in names:  # noqa: SIM110 (a generator costs more than the look-ups)
        if name in fields:
            return True
    return False


def script_reader(language: Language) -> ScriptReader:
    """Each is imported here, since most grammars need neither and start-up counts."""
    if language is Language.SED:
        from toolgrammar.sed_script import read_sed

        return read_sed
    from toolgrammar.awk_script import read_awk

    return read_awk


def triggers(rules: Rules, action: str, effects: EffectSets) -> list[Trigger]:
    """The entries that do something when they fire in an action."""
    return [
        Trigger(entry, rules.insensitive, effects)
        for entry in rules.entries
        if (entry.adds or entry.removes or entry.unmodeled) and action not in entry.except_in
    ]
