"""Joins a command that stores something to one that may use it.

A store first meets the most potent lines that can name what it names. Where one of those then
behaves differently, the store meets that action's other lines and values too.
"""

from collections.abc import Iterator
from typing import NamedTuple

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.execute.tools.strings import as_input
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import SKIPPED, Job, Stage, Steps
from argvfuzz.search.stages.effects.bases import Bases, Promise, promise
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot, Subcommand

_NEW = "new"  # It names nothing in a fixture.
_MOST_CHANGES = 4  # A setting or a name takes a file or two. What changes more is doing work.
_MOST_VALUES = 10  # Of one slot.
_MOST_USES = 12  # That a store meets before any has shown a difference.
_REFUSAL_POTENCY = 2  # A refusal that a store may lift counts as so many effects.
_OPTION_PRICE = 4  # For each option that a store has.
_RANDOM_PRICE = 10
_MOST_DRAWS = 20  # For one random string. A grammar may leave few of them complete.


class _Use(NamedTuple):
    line: Line
    effects: frozenset[str]  # That it has alone.
    refused: bool

    @property
    def potency(self) -> int:
        return len(self.effects) + _REFUSAL_POTENCY * self.refused


class StoredState(Stage):
    name = "stored-state"
    needs = Observed.EFFECTS
    share = 14

    def start(self) -> None:
        self._bases, self._rng = self.search.part(Bases), self.search.rng
        if self._bases.has_few_actions:  # Such a tool seldom keeps any state.
            self.search.set_share(StoredState, 1)
        self._stores: list[Line] = []
        # The first line of each action for each way to end, and then every line.
        self._distinct: dict[tuple[Subcommand, frozenset[str], frozenset[Slot]], _Use] = {}
        self._uses: list[Line] = []
        self._sorts: dict[Slot, frozenset[str]] = {}  # The fixture's words for an operand.

    def on_seed(self, seed: Seed) -> None:
        line, outcome = self._bases.syntax.read(seed.given.argv), seed.outcome
        if not seed.given.plain or not line.node.parent or promise(outcome) is not Promise.ACTED:
            return
        options = line.shape[1]
        if _stores(outcome) and self.search.is_first(self, line.shape, len(line.operands)):
            price = len(outcome.changes) * (1 + _OPTION_PRICE * len(options))
            self.add(self._vary(line, price), price)
        refused = bool(outcome.status and not outcome.changes)
        if outcome.effects or refused:
            use = _Use(line, frozenset(outcome.effects or ()), refused)
            # Each option may bring a refusal of its own.
            kind = options if refused and len(options) == 1 else frozenset()
            self._distinct.setdefault((line.node, use.effects, kind), use)
            self._uses.append(line)

    def _vary(self, line: Line, price: float) -> Job:
        for store in line, *self._variants(line):
            if self.search.is_first(self, *store.words()) and _stores(stored := (yield store)):
                self._stores.append(store)
                self.add(self._meet(store, frozenset(stored.effects or ())), price)
                if len(self._stores) == 1:
                    self.add(self._at_random(), _RANDOM_PRICE)

    def _meet(self, store: Line, own: frozenset[str]) -> Job:
        uses = self._rng.sample(list(self._distinct.values()), len(self._distinct))
        uses.sort(key=lambda it: (-self._nearness(it.line, store), -it.potency))
        for use in uses[:_MOST_USES]:
            both = yield from self._run(store, self._naming(use.line, store))
            effects = frozenset(both.effects or ())
            differs = not both.status and (use.refused or effects != own | use.effects)
            if differs and self.search.is_first(self, store.shape, use.line.node, effects):
                self.add(self._follow(store, use), urgent=True)

    def _follow(self, store: Line, first: _Use) -> Job:
        others = [it for it in self._distinct.values() if it.line.node is first.line.node]
        for use in sorted(others, key=lambda it: (it is not first, -it.potency)):
            named = self._naming(use.line, store)
            # The operand that names the store's word stays.
            for line in named, *self._variants(named, _words(store)):
                yield from self._run(store, line)

    def _at_random(self) -> Job:
        rng = self._rng
        while True:
            for _ in range(_MOST_DRAWS if self._uses else 0):
                store, other = rng.choice(self._stores), rng.choice(self._stores)
                lines = [store, other, rng.choice(self._uses)][:: rng.between(1, 2)]
                lines[1:] = [self._naming(it, store) for it in lines[1:]]
                if (yield from self._run(*lines)) is not SKIPPED:
                    break
            else:
                yield self._stores[0]  # The search charges it for the draws.

    def _run(self, *lines: Line) -> Steps[Outcome]:
        commands = [self._bases.command(it) for it in lines]
        if not self._bases.may_hide("run_program", *commands):  # That effect stands for any.
            return SKIPPED
        return (yield as_input(*commands))

    def _variants(self, line: Line, kept: frozenset[str] = frozenset()) -> Iterator[Line]:
        """With each other value for one of its operands or options."""
        values = self._bases.values
        for piece in reversed(line.pieces):
            if piece.values and kept.isdisjoint(piece.values):
                for value in values.likely(piece.slot)[:_MOST_VALUES]:
                    yield line.without(piece.slot).plus(values.piece(piece.slot, value))

    def _nearness(self, line: Line, store: Line) -> int:
        names = not _words(store).isdisjoint(_words(line)) or bool(self._place_for(line, store))
        return names + (names and line.node is store.node)

    def _naming(self, line: Line, store: Line) -> Line:
        """With the name that the store gives or changes, where the line has one of that sort."""
        slot = self._place_for(line, store)
        if slot is None or store.operands[0] in _words(line):
            return line
        return line.without(slot).plus(self._bases.values.piece(slot, store.operands[:1]))

    def _place_for(self, line: Line, store: Line) -> Slot | None:
        """The first operand, if the store's first word suits it, or is a new one of its sort."""
        if not store.operands or not line.node.operands:
            return None
        slot, name = line.node.operands[0], store.operands[0]
        names = self._sort(store.node.operands[0]) if name == _NEW else {name}
        return None if self._sort(slot).isdisjoint(names) else slot

    def _sort(self, slot: Slot) -> frozenset[str]:
        if slot not in self._sorts:
            name = self._bases.syntax.fields[slot].name
            self._sorts[slot] = frozenset(self._bases.values.fixture.values_for(name))
        return self._sorts[slot]


def _words(line: Line) -> frozenset[str]:
    return frozenset(word for piece in line.pieces for word in piece.values)


def _stores(outcome: Outcome) -> bool:
    return not outcome.status and 0 < len(outcome.changes) <= _MOST_CHANGES
