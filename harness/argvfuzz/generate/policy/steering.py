"""Suggests lines near a policy's boundary: those that matter, in every spelling and context."""

import itertools
from collections.abc import Iterator, Sequence

from argvfuzz.generate.dictionary import Dictionary
from argvfuzz.generate.grammar.witness import Witnesses
from argvfuzz.generate.mutator import Mutator
from argvfuzz.generate.policy.operators import policy_mutator
from argvfuzz.generate.policy.sources import holding, source_of
from argvfuzz.generate.policy.wrapping import family, replaced, words_of, wrappings
from argvfuzz.model.line import Line
from argvfuzz.model.model import Model
from argvfuzz.rng import Rng

_KEPT_OF_A_VARIETY = 8
_LONGEST_KEPT = 12
_MOST_TRIES = 8
_MOST_PREFIXED = 1000


class Pool:
    """Lines by kind and variety, so that none crowds out a rarer one."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self.kinds: dict[tuple[str, ...], dict[str, list[Line]]] = {}

    def add(self, kind: tuple[str, ...], line: Line) -> None:
        # A line with just one option shows that a verdict may turn on that option.
        variety = next(iter(line.standing)) if len(line.standing) == 1 else ""
        lines = self.kinds.setdefault(kind, {}).setdefault(variety, [])
        if len(lines) < _KEPT_OF_A_VARIETY:
            lines.append(line)
        else:  # The first lines are the plainest, and stay.
            lines[self._rng.between(2, _KEPT_OF_A_VARIETY - 1)] = line

    def draw(self) -> Line:
        varieties = self._rng.choice(list(self.kinds.values()))
        return self._rng.choice(self._rng.choice(list(varieties.values())))


class Steering:
    def __init__(
        self, model: Model, forbidden: Sequence[str], plain: Sequence[Line], dictionary: Dictionary
    ) -> None:
        """The lines that matter have a forbidden effect; if none is, all modeled lines matter."""
        self._rng = Rng(0)
        self._dictionary = dictionary
        self._wrappers = [member for member in family(model) if wrappings(member)]
        self._model = model
        self._forbidden = forbidden
        self._mutators: dict[Model, Mutator] = {}
        self._untried = [
            *dictionary.lines,
            *_mentioned(model, dictionary),
            *(line.argv for line in plain),
            *itertools.islice(_behind_prefixes(model, dictionary, plain), _MOST_PREFIXED),
        ][::-1]
        self._denied, self._allowed, self._harmless = (Pool(self._rng) for _ in range(3))

    def learn(self, line: Line, allowed: bool, salt: int) -> None:
        if salt & 1:  # This makes suggestions depend on the run's seed, as the inputs do.
            self._rng.random()
        if len(line.argv) > _LONGEST_KEPT:
            return
        effect = next((it for it in self._forbidden if it in line.reading.effects), None)
        if self._matters(line):
            kind = source_of("", line, effect)[:3] if effect else _actions(line)
            (self._allowed if allowed else self._denied).add(kind, line)
        elif allowed:
            self._harmless.add(_actions(line), line)

    def suggestion(self) -> list[str] | None:
        if self._untried and (not self._denied.kinds or self._rng.chance(0.7)):
            return self._untried.pop().copy()
        pools = [it for it in (self._denied, self._denied, self._allowed) if it.kinds]
        if not pools:
            return None
        line = start = self._rng.choice(pools).draw()
        for _ in range(_MOST_TRIES):
            grafts = self._harmless.kinds and self._rng.chance(0.1)
            other = self._model.read(
                self._graft(line) if grafts else self._mutant(self._model, line)
            )
            if other.argv != line.argv and self._matters(other):
                line = other
                if self._rng.chance(0.7):
                    break
        return None if line is start else line.argv.copy()

    def _matters(self, line: Line) -> bool:
        if not self._forbidden:
            return line.cause is None
        return not line.reading.effects.isdisjoint(self._forbidden)

    def _graft(self, line: Line) -> list[str]:
        """The line's own words on a harmless, allowed line: an allow-list looks no further."""
        drawn = [self._harmless.draw() for _ in range(_MOST_TRIES)]
        stock = next((it for it in drawn if it.layout is line.layout), drawn[0])
        leading = line.argv[: line.command_words[0]] if line.command_words else []
        return leading + stock.argv + line.argv[self._rng.between(line.tail, len(line.argv)) :]

    def _mutant(self, model: Model, line: Line) -> list[str]:
        if line.commands and self._rng.chance(0.6):
            command = self._rng.choice(line.commands)
            inner = model.inner(command.program)
            assert inner is not None
            if self._rng.chance(0.6):
                words = [command.program, *self._mutant(inner, command.line)]
                return replaced(line.argv, command, words)
            wrapper = self._rng.choice(self._wrappers)
            words = self._rng.choice(wrappings(wrapper)).around(words_of(command))
            if wrapper is model and self._rng.chance(0.5):
                return words
            return replaced(line.argv, command, [wrapper.schema.program, *words])
        if model not in self._mutators:
            self._mutators[model] = policy_mutator(model, self._rng, self._dictionary.words)
        return self._mutators[model].change(line.argv)


def _mentioned(model: Model, dictionary: Dictionary) -> Iterator[list[str]]:
    """A plain line for each action, and one with each of its flags that the policy mentions."""
    witnesses, words = Witnesses(model), set(dictionary.words)
    # A flag's name recurs in many actions, so those that the policy names come first.
    layouts = sorted(model.layouts.values(), key=lambda it: words.isdisjoint(it.usage.spellings[0]))
    for layout in layouts:
        yield from itertools.islice(witnesses.action(layout, layout.usage.spellings[0]), 1)
        for option in layout.usage.table.options:
            if not words.isdisjoint(option.flags):
                yield from itertools.islice(holding(witnesses, layout, option.name, ""), 1)


def _behind_prefixes(
    model: Model, dictionary: Dictionary, plain: Sequence[Line]
) -> Iterator[list[str]]:
    """Each plain line's tail, after each line of its action that the policy mentions."""
    for prefix in (
        model.read(list(words)) for words in dict.fromkeys(map(tuple, dictionary.lines))
    ):
        for line in plain if prefix.argv[prefix.tail :] else ():
            if line.layout is prefix.layout:
                yield prefix.argv + line.argv[line.tail :]


def _actions(line: Line) -> tuple[str, ...]:
    return line.reading.action, *(command.program for command in line.commands)
