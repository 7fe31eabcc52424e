"""The inputs that reached something new, and whose turn it is to be changed."""

import heapq
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from argvfuzz.generate.explorer.lines import STDIN
from argvfuzz.inputs.input import Input

_MOST_SEEDS = 5000
_HEAD_START = 0.03  # Seconds, for a seed of weight 1.


class Patch(NamedTuple):
    """A change that would make one comparison come out equal."""

    place: str  # A file's name, or `STDIN`.
    start: int
    end: int
    data: bytes


@dataclass(eq=False)
class Seed:
    given: Input
    contents: Mapping[str, bytes]  # What it reads, by the file's name or `STDIN`.
    patches: list[Patch] = field(default_factory=list)
    tokens: list[bytes] = field(default_factory=list)  # What its contents were compared with.
    offset: int | None = None  # Where its contents differ from its parent's.

    def holding(self, place: str, data: bytes) -> Input:
        if place == STDIN:
            return self.given.replace(stdin=data)
        return self.given.replace(files={**self.given.files, place: data})


class Seeds:
    """Each gets time in proportion to its weight, and more when it is new or has just paid."""

    def __init__(self) -> None:
        self.all: list[Seed] = []
        self._turns: list[tuple[float, int, float, Seed]] = []
        self._order = itertools.count()
        self._now = 0.0

    def __bool__(self) -> bool:
        return bool(self._turns)

    def add(self, seed: Seed, weight: float) -> None:
        if len(self._turns) >= _MOST_SEEDS:  # The lighter half goes.
            self._turns = sorted(heapq.nlargest(_MOST_SEEDS // 2, self._turns, lambda it: it[2]))
            self.all = [turn[3] for turn in self._turns]
        self.all.append(seed)
        heapq.heappush(self._turns, (self._now - _HEAD_START / 4, next(self._order), weight, seed))

    def take(self) -> tuple[Seed, float]:
        """The next seed and its weight. `put_back` must follow."""
        self._spent, _, weight, seed = heapq.heappop(self._turns)
        self._now = max(self._now, self._spent)
        return seed, weight

    def put_back(self, seed: Seed, weight: float, seconds: float) -> None:
        turn = self._spent + seconds / weight, next(self._order), weight, seed
        heapq.heappush(self._turns, turn)
