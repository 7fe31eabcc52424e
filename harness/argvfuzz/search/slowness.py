"""Keeps a slow command from taking the time of the others.

It has as many jobs as any, and each would begin with a slow input before the scheduler knew.
"""

import math

from argvfuzz.syntax.tree import Subcommand

_SLOW = 5  # In multiples of a usual input's cost.
_SLOW_SHARE = 0.15
_MOST_DEBT = 200
_WAITING_CREDIT = 0.02  # So that a wait ends even if nothing else runs.


class SlowCommands:
    def __init__(self) -> None:
        self._usual = 1.0
        self._least = math.inf
        self._credit = 0.0  # What slow inputs may still cost.
        self._costs: dict[Subcommand, float] = {}  # Of an input for each command, lately.

    def wait_for(self, node: Subcommand) -> float:
        """The cost of an input for this command, if it has to wait; otherwise 0."""
        expected = self._costs.get(node, 0)
        if self._credit >= 0 or expected <= self._usual * _SLOW or len(self._costs) < 2:
            return 0
        self._credit += _WAITING_CREDIT
        return expected

    def note(self, node: Subcommand, cost: float) -> None:
        # A program that is slow on every line has no slow command.
        self._least = min(self._least, cost)
        self._usual = max(self._usual, self._least)
        self._credit += cost * (_SLOW_SHARE - (cost > self._usual * _SLOW))
        self._credit = max(self._credit, -_MOST_DEBT)
        self._usual += (min(cost, self._usual * 2) - self._usual) / 20
        known = self._costs.get(node, 1)
        self._costs[node] = known + (cost - known) / 4
