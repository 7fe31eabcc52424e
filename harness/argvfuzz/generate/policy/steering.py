"""Suggests lines near a policy's boundary: those that matter, in every spelling and context.

Plain lines come first. Each that is denied starts a sweep of its neighbours, and random mutants
take the remaining turns.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence

from argvfuzz.generate.policy.openers import harmless_twins, openers, wrapped
from argvfuzz.generate.policy.operators import neighbours, policy_mutator
from argvfuzz.generate.policy.scripts import Scripts
from argvfuzz.generate.policy.sweeps import Sweeps
from argvfuzz.model.line import Line
from argvfuzz.model.model import Model
from argvfuzz.rng import Rng
from argvfuzz.syntax.policy.grammars import Grammars, ProgramLine
from argvfuzz.syntax.policy.mentions import Mentions
from argvfuzz.syntax.policy.wrapping import family, read, replaced, words_of, wrappings

_KEPT_OF_A_VARIETY = 8
_LONGEST_KEPT = 12
_MOST_TRIES = 8
_MOST_WRAPPED = 2
_MOST_TWINS = 2

Key = tuple[str, ...]


class Pool:
    """Lines by kind and variety, so that none crowds out a rarer one."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._kinds: dict[Key, dict[str, list[ProgramLine]]] = {}
        self._drawn: list[dict[str, list[ProgramLine]]] = []

    def __bool__(self) -> bool:
        return bool(self._drawn)

    def add(self, kind: Key, found: ProgramLine) -> None:
        if kind not in self._kinds:
            self._drawn.append(self._kinds.setdefault(kind, {}))
        # A line with just one option shows that a verdict may turn on that option.
        standing = found.line.standing
        lines = self._kinds[kind].setdefault(next(iter(standing)) if len(standing) == 1 else "", [])
        if len(lines) < _KEPT_OF_A_VARIETY:
            lines.append(found)
        else:  # The first lines are the plainest, and stay.
            lines[self._rng.between(2, _KEPT_OF_A_VARIETY - 1)] = found

    def draw(self) -> ProgramLine:
        return self._rng.choice(self._rng.choice(list(self._rng.choice(self._drawn).values())))


class Steering:
    def __init__(
        self,
        grammars: Grammars,
        forbidden: Sequence[str],
        mentions: Mentions,
        rng: Rng,
        slow: bool,
        scripts: Scripts | None,
    ) -> None:
        """The lines that matter have a forbidden effect; if none is, all modeled lines matter."""
        self._grammars, self._forbidden, self._rng, self._slow = grammars, forbidden, rng, slow
        self._scripts = scripts  # It builds on the plain lines.
        self._dictionary = set(mentions.words)
        self._mutator = functools.cache(lambda model: policy_mutator(model, rng, mentions.words))
        if grammars.head and not slow:  # As part of the start-up.
            self._mutator(grammars.model(*grammars.head))
        self._openers = Sweeps(*openers(grammars, forbidden, mentions, slow))
        # A denied line is near the boundary if the policy allows another line of its program.
        self._near: Sweeps[ProgramLine] = Sweeps()
        self._far: Sweeps[ProgramLine] = Sweeps()
        self._twins: Sweeps[ProgramLine] = Sweeps()
        self._unplaced: dict[Key, list[ProgramLine]] = {}
        self._permitted: set[Key] = set()
        self._opened: set[Key] = set()
        self._opener: ProgramLine | None = None
        self._denied, self._nearly, self._allowed, self._novel = (Pool(rng) for _ in range(4))
        self._harmless: dict[Model, Pool] = {}

    def suggestion(self) -> ProgramLine | list[str] | None:
        """A line, or a mutant's words. A slow policy gets hardly any while a sweep has a line."""
        sweeps = [self._next_opener, self._near.next, self._far.next]
        draw = self._rng.random()
        turn = sum(draw >= it for it in ((0.5, 0.93, 0.96) if self._slow else (0.4, 0.7, 0.75)))
        chosen = sweeps[turn : turn + 1]
        chosen += sweeps if self._slow and chosen else []
        for source in (self._twins.next, *chosen, self._mutant, *sweeps):
            if found := source():
                return found
        return None

    def _next_opener(self) -> ProgramLine | None:
        self._opener = self._openers.next()
        return self._opener

    def learn(self, found: ProgramLine, allowed: bool, novel: bool) -> None:
        line = found.line
        if line.cause is not None or len(line.argv) > _LONGEST_KEPT:
            return
        kind, action = self._kind(found), (found.program, line.reading.action)
        if allowed and action not in self._permitted:
            self._permitted |= {action, action[:1]}
            if self._scripts and kind is None:
                self._scripts.add_allowed(found.words)
            for denied in (*self._unplaced.pop(action, ()), *self._unplaced.pop(action[:1], ())):
                self._approach(denied)
        if kind is None:
            if allowed:
                self._harmless.setdefault(found.model, Pool(self._rng)).add(action, found)
            return
        near = self._side(found) in self._permitted
        (self._allowed if allowed else self._nearly if near else self._denied).add(kind, found)
        if novel:
            self._novel.add(kind, found)
        is_opener = self._opener is not None and self._opener.line.argv == line.argv
        if not allowed and is_opener and (words := tuple(found.words)) not in self._opened:
            self._opened.add(words)
            self._open(found, near)

    def _side(self, found: ProgramLine) -> Key:
        """Where an allowed line has to be for this one to be near the boundary."""
        assert found.line.layout is not None
        usage = found.line.layout.usage
        by_action = not set(usage.adds).isdisjoint(self._forbidden)
        return (found.program,) if by_action else (found.program, usage.name)

    def _open(self, denied: ProgramLine, near: bool) -> None:
        if self._scripts:
            self._scripts.add_denied(denied, near=False)
        elif len(self._opened) <= _MOST_WRAPPED:
            self._near.add(self._mattering(wrapped(self._grammars, denied)))
        if near:
            return self._approach(denied)
        self._far.add(self._neighbours(denied))
        waiting = self._unplaced.setdefault(self._side(denied), [])
        waiting.append(denied)
        if len(waiting) == 1:
            harmless = (it for it in harmless_twins(denied) if self._kind(it) is None)
            self._twins.add(itertools.islice(harmless, 1 if self._slow else _MOST_TWINS))
        return None

    def _approach(self, denied: ProgramLine) -> None:
        self._near.add(self._neighbours(denied))
        self._nearly.add(self._kind(denied) or (), denied)
        if self._scripts:
            self._scripts.add_denied(denied, near=True)

    def _neighbours(self, found: ProgramLine) -> Iterator[ProgramLine]:
        model = found.model
        lines = neighbours(model, found.line, self._dictionary)
        yield from self._mattering(ProgramLine(model, read(model, argv)) for argv in lines)

    def _mattering(self, lines: Iterable[ProgramLine]) -> Iterator[ProgramLine]:
        return (it for it in lines if self._kind(it) is not None)

    def _kind(self, found: ProgramLine) -> Key | None:
        """Nothing for a line that doesn't matter."""
        line = found.line
        if line.cause is not None or not self._grammars.admits(found):
            return None
        if not self._forbidden:
            return found.program, line.reading.action, *(it.program for it in line.commands)
        sources = (self._grammars.source(found, effect) for effect in self._forbidden)
        return next((source[:3] for source in sources if source), None)

    def _mutant(self) -> list[str] | None:
        pools = (self._nearly, self._nearly, self._nearly, self._denied, self._allowed, self._novel)
        if not any(pools):
            return None
        model, line = self._rng.choice([pool for pool in pools if pool]).draw()
        for _ in range(_MOST_TRIES):
            grafts = model in self._harmless and self._rng.chance(0.15)
            argv = self._graft(model, line) if grafts else self._changed(model, line)
            # A quick policy answers in less time than it takes to read the line.
            if not self._slow or self._kind(ProgramLine(model, read(model, argv))):
                break
        return [model.schema.program, *argv]

    def _graft(self, model: Model, line: Line) -> list[str]:
        """The line's own words on a harmless, allowed line: an allow-list looks no further."""
        drawn = [self._harmless[model].draw().line for _ in range(_MOST_TRIES)]
        stock = next((it for it in drawn if it.layout is line.layout), drawn[0])
        leading = line.argv[: line.command_words[0]] if line.command_words else []
        return leading + stock.argv + line.argv[self._rng.between(line.tail, len(line.argv)) :]

    def _changed(self, model: Model, line: Line) -> list[str]:
        if line.commands and self._rng.chance(0.6):
            command = self._rng.choice(line.commands)
            inner = model.inner(command.program)
            assert inner is not None
            if self._rng.chance(0.6):
                words = [command.program, *self._changed(inner, command.line)]
                return replaced(line.argv, command, words)
            wrapper = self._rng.choice([it for it in family(model) if wrappings(it)])
            words = self._rng.choice(wrappings(wrapper)).around(words_of(command))
            if wrapper is model and self._rng.chance(0.5):
                return words
            return replaced(line.argv, command, [wrapper.schema.program, *words])
        return self._mutator(model).change(line.argv)
