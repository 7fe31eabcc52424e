"""Ways to take items of many kinds, so that no kind crowds out a rarer one."""

import sys
from collections.abc import Hashable
from typing import Generic, TypeVar

from argvfuzz.rng import Rng

T = TypeVar("T")

_LASTING = 2  # The first items of a variety are the plainest, and are never replaced.


class Strata(Generic[T]):
    """A draw picks a kind, then one of its varieties, then an item."""

    def __init__(self, rng: Rng, most_of_a_variety: int = sys.maxsize) -> None:
        self._rng, self._most = rng, most_of_a_variety
        self._varieties: dict[tuple[Hashable, Hashable], list[T]] = {}
        self._kinds: dict[Hashable, list[list[T]]] = {}
        self._draws: list[list[list[T]]] = []

    def __bool__(self) -> bool:
        return bool(self._draws)

    def add(self, item: T, kind: Hashable, variety: Hashable = None, weight: int = 1) -> None:
        """A kind has the weight of its first item."""
        if kind not in self._kinds:
            self._draws += [self._kinds.setdefault(kind, [])] * weight
        items = self._varieties.setdefault((kind, variety), [])
        if not items:
            self._kinds[kind].append(items)
        if len(items) < self._most:
            items.append(item)
        else:
            items[self._rng.between(_LASTING, self._most - 1)] = item

    def draw(self) -> T:
        choice = self._rng.choice
        return choice(choice(choice(self._draws)))
