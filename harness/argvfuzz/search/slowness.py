"""Keeps slow commands from taking the time of the others.

Each has as many jobs as any, and each job would begin with a slow input before the scheduler knew.
"""

import math

from argvfuzz.syntax.tree import Subcommand

_SLOW = 5  # In multiples of what the quickest command costs.
_LEAST_SHARE = 0.15
_MEMORY = 4  # A command's cost is that of about so many of its latest inputs.


class SlowCommands:
    """Together they get the share of the cost that their number has among all commands."""

    def __init__(self) -> None:
        self._costs: dict[Subcommand, float] = {}  # Of an input for each command, lately.
        self._slow: set[Subcommand] = set()
        self._least = math.inf
        self._spent = self._spent_on_slow = 0.0

    def wait_for(self, node: Subcommand) -> float:
        """The cost of an input for this command, if it has to wait; otherwise 0."""
        if node not in self._slow:
            return 0
        share = max(_LEAST_SHARE, len(self._slow) / len(self._costs))
        return self._costs[node] if self._spent_on_slow > self._spent * share else 0

    def note(self, node: Subcommand, cost: float, *, worked: bool) -> None:
        """That a line was refused quickly says nothing of its command."""
        known = self._costs.setdefault(node, cost)
        if worked or cost > known:
            self._costs[node] = known + (cost - known) / _MEMORY
        self._least = min(self._least, self._costs[node])
        is_slow = self._costs[node] > self._least * _SLOW
        (self._slow.add if is_slow else self._slow.discard)(node)
        self._spent += cost
        self._spent_on_slow += cost * is_slow
