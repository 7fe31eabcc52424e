"""Finds a working line for a command that has none, one obstacle at a time.

A command may lack a file, and then also want another operand. Neither change works alone, so each
line that gets further than any before has its words chosen anew.
"""

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.search.bases import deepest, is_blocked
from argvfuzz.search.corpus import Seed
from argvfuzz.search.stage import Job, Stage
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Subcommand

_CLEARLY_DEEPER = 1.1
_OPTION_PRICE = 10

_Route = tuple[Subcommand, int]


class Unblocking(Stage):
    name = "unblocking"
    needs = Observed.COVERAGE | Observed.ACCESS
    share = 6

    def start(self) -> None:
        # By the command, and the number of options that were added to its base.
        self._records: dict[_Route, int] = {}  # Of depth.
        self._waiting: dict[_Route, Line] = {}  # The latest to set a record.
        self._busy: set[_Route] = set()

    def on_seed(self, seed: Seed) -> None:
        line, outcome = seed.line, seed.outcome
        base, plain = self.search.corpus.bases.get(line.node, (line, Outcome()))
        if not is_blocked(plain) or line == base or not seed.is_exact or outcome.hung:
            return
        # A base's options are in every line, and hide what happens without them.
        added = len(line.shape[1] - base.shape[1])
        route = line.node, added
        record = max(self._records.get(route, 0), plain.depth)
        is_allowed = added == 0 or (added == 1 and plain.failed)
        if is_allowed and not line.ends_run and outcome.depth > record * _CLEARLY_DEEPER:
            self._records[route], self._waiting[route] = outcome.depth, line
            if route not in self._busy:
                self._busy.add(route)
                self.add(self._climb(route), _OPTION_PRICE if added else 1, urgent=not added)

    def _climb(self, route: _Route) -> Job:
        search = self.search
        while route in self._waiting and is_blocked(search.corpus.bases[route[0]][1]):
            line, outcome = yield from deepest(search, self._waiting.pop(route))
            if search.corpus.improves(line, outcome):
                search.set_base(line, outcome)
        self._busy.remove(route)
