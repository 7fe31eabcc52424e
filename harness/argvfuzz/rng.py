"""Random choices that repeat on every machine and Python version."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

T = TypeVar("T")


class Rng:
    """Draws everything from `random()`, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self._draw: Callable[[], float] = random.Random(seed).random

    def random(self) -> float:
        """A number from 0 up to, and not including, 1."""
        return self._draw()

    def small(self) -> float:
        """The same, but mostly near 0."""
        number = self._draw()
        return number * number

    def below(self, limit: int) -> int:
        """An integer from 0 up to, and not including, `limit`."""
        return int(self._draw() * limit)

    def between(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def chance(self, probability: float) -> bool:
        return self._draw() < probability

    def choice(self, items: Sequence[T]) -> T:
        if isinstance(items, tuple):  # The same steps, which the native build then makes directly.
            return cast("T", items[self.below(len(items))])
        return items[self.below(len(items))]
