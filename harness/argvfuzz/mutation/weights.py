"""Weighted choice."""

from bisect import bisect
from collections.abc import Iterable
from itertools import accumulate
from typing import Generic, TypeVar

from argvfuzz.rng import Rng

T = TypeVar("T")


class Weighted(Generic[T]):
    def __init__(self, items: Iterable[T], weights: Iterable[float]) -> None:
        self.items = tuple(items)
        # `sum` rounds differently from Python 3.12 on; `accumulate` does not.
        totals = list(accumulate(weights))
        self._bounds = [total / totals[-1] for total in totals]

    def draw(self, rng: Rng) -> T:
        if len(self.items) == 1:
            return self.items[0]
        return self.items[bisect(self._bounds, rng.random())]
