"""Finds a working line for a command that has none, one obstacle at a time.

A command may lack a file, and then also want another operand. Neither change works alone, so each
line that gets further than any before has its words chosen anew.
"""

from argvfuzz.execute.executor import Observed
from argvfuzz.observe.trace import WORD_MARKER
from argvfuzz.search.bases import deepest, is_blocked
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Subcommand

_CLEARLY_DEEPER = 1.1
_FAR_DEEPER = 2  # A checker's option that only changes its status gets nowhere near that.
_OPTION_PRICE = 10

_Route = tuple[Subcommand, int]  # With the number of options that were added to its base.


class Unblocking(Stage):
    name = "unblocking"
    needs = Observed.COVERAGE | Observed.ACCESS
    share = 6

    def start(self) -> None:
        self._records: dict[_Route, int] = {}  # Of depth.
        self._waiting: dict[_Route, Line] = {}  # The latest to set a record.
        self._busy: set[_Route] = set()

    def on_seed(self, seed: Seed) -> None:
        line, outcome = seed.line, seed.outcome
        base, plain = self.search.corpus.bases.get(line.node, (line, outcome))
        is_usable = seed.is_exact and not (outcome.hung or line.ends_run)
        if line == base or not is_blocked(plain) or not is_usable:
            return
        # A base's options are in every line, and hide what happens without them.
        added = len(line.shape[1] - base.shape[1])
        if added == 1 and not is_blocked(outcome) and outcome.depth > plain.depth * _FAR_DEEPER:
            if self.search.is_first(self, line.node):
                self.add(self._build_on(_unmarked(line)), urgent=True)
        elif added == 0 or (added == 1 and plain.failed):
            route = line.node, added
            if outcome.depth > max(self._records.get(route, 0), plain.depth) * _CLEARLY_DEEPER:
                self._records[route], self._waiting[route] = outcome.depth, _unmarked(line)
                if route not in self._busy:
                    self._busy.add(route)
                    self.add(self._climb(route), _OPTION_PRICE if added else 1, urgent=not added)

    def _climb(self, route: _Route) -> Job:
        while route in self._waiting:
            yield from self._build_on(self._waiting.pop(route))
        self._busy.remove(route)

    def _build_on(self, line: Line) -> Job:
        search = self.search
        if is_blocked(search.corpus.bases[line.node][1]):
            line, outcome = yield from deepest(search, line)
            if search.corpus.improves(line, outcome):
                search.set_base(line, outcome)


def _unmarked(line: Line) -> Line:
    """In a base, a marker would be taken for that of every later trace."""
    for piece in line.pieces:
        if WORD_MARKER in piece.values:
            line = line.setting(piece.slot, "a")
    return line
