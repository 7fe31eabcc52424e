"""Joins a command that stores something to one that may use it, and often names it."""

from collections import defaultdict

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.execute.tools.strings import as_input
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import PAUSE, SKIPPED, Job, Stage, Steps
from argvfuzz.search.stages.effects.bases import Bases, Promise, promise
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Subcommand

_MOST_CHANGES = 4  # A setting or a name takes a file or two. What changes more is doing work.
_MOST_LINES = 60  # That are kept of an action.
_USES_A_STORE = 4  # A store has to run alone first, so it serves several uses.
_MOST_DRAWS = 40  # For one store. A grammar may leave no string of it complete.
_REDRAWN, _NAMED, _LONGER = 0.6, 0.5, 0.15
_BLIND_PRICE = 4  # Beside that of two actions of which one is known to bear on the other.


class StoredState(Stage):
    name = "stored-state"
    needs = Observed.EFFECTS
    share = 12

    def start(self) -> None:
        self._bases, self._rng = self.search.part(Bases), self.search.rng
        if self._bases.has_few_actions:  # Such a tool seldom keeps any state.
            self.search.set_share(StoredState, 1)
        self._stores: dict[Subcommand, list[Line]] = defaultdict(list)
        self._uses: dict[Subcommand, list[Line]] = defaultdict(list)
        # An action is here once for each set of effects that it was seen with.
        self._users: list[Subcommand] = []

    def on_seed(self, seed: Seed) -> None:
        line, outcome = self._bases.syntax.read(seed.given.argv), seed.outcome
        if not seed.given.plain or not line.node.parent or promise(outcome) is not Promise.ACTED:
            return
        if _stores(outcome):
            self._keep(self._stores[line.node], line)
            if self.search.is_first(self, line.node):
                self.add(self._join(line.node, None), _BLIND_PRICE)
        if outcome.effects or outcome.status:
            self._keep(self._uses[line.node], line)
            if self.search.is_first(self, line.node, frozenset(outcome.effects or ())):
                self._users.append(line.node)

    def _keep(self, lines: list[Line], line: Line) -> None:
        lines.append(line)
        if len(lines) > _MOST_LINES:
            lines.remove(max(lines, key=lambda it: len(it.pieces)))

    def _join(self, storer: Subcommand, user: Subcommand | None) -> Job:
        rng = self._rng
        while True:
            store = self._redrawn(rng.choice(self._stores[storer]))
            stored = yield store
            if stored is SKIPPED or not _stores(stored) or not self._users:
                continue
            tried = 0
            for _ in range(_MOST_DRAWS):
                use = self._naming(rng.choice(self._uses[user or rng.choice(self._users)]), store)
                tried += yield from self._try(store, stored, use, is_blind=user is None)
                if tried == _USES_A_STORE:
                    break
            if not tried:  # It costs time to draw strings, too.
                self.add(self._join(storer, user), _MOST_DRAWS * _BLIND_PRICE)
                return
            yield PAUSE

    def _try(self, store: Line, stored: Outcome, use: Line, is_blind: bool) -> Steps[bool]:
        """Says whether the string was run."""
        rng, lines = self._rng, [store, use]
        if not is_blind and rng.chance(_LONGER):
            other = rng.choice(self._stores[rng.choice([*self._stores])])
            lines.insert(rng.below(2), self._naming(other, store))
        commands = [self._bases.command(it) for it in lines]
        if not self._bases.may_hide("run_program", *commands):  # That effect stands for any.
            return False
        both = yield as_input(*commands)
        key = self, store.node, use.node
        if is_blind and both.effects and not both.status:
            alone = yield use
            new = both.effects.keys() - {*(alone.effects or ()), *(stored.effects or ())}
            gone = (alone.effects or {}).keys() - both.effects.keys()
            if (new or gone or alone.status) and self.search.is_first(*key):
                self.add(self._join(store.node, use.node))
        return True

    def _redrawn(self, line: Line) -> Line:
        """Often with another value for one of its operands or options."""
        rng, values = self._rng, self._bases.values
        valued = [it.slot for it in line.pieces if it.values]
        if not valued or not rng.chance(_REDRAWN):
            return line
        slot = rng.choice(valued)
        value = rng.choice(values.likely(slot) or [()])
        return line.without(slot).plus(values.piece(slot, value))

    def _naming(self, line: Line, store: Line) -> Line:
        """Often with a word of the store's, in a slot for which the fixture has that word too."""
        words = {(word,) for piece in store.pieces for word in piece.values}
        likely = self._bases.values.likely
        fitting = [(slot, it) for slot in line.node.operands for it in likely(slot) if it in words]
        if not fitting or not self._rng.chance(_NAMED):
            return line
        slot, value = self._rng.choice(fitting)
        return line.without(slot).plus(self._bases.values.piece(slot, value))


def _stores(outcome: Outcome) -> bool:
    return not outcome.status and 0 < len(outcome.changes) <= _MOST_CHANGES
