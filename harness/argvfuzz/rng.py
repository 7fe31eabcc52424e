"""Random choices that repeat on every machine and Python version."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Final, TypeVar, cast

T = TypeVar("T")

# With 30 bits every step fits a machine word. The period is about 2**59, since both
# _MULTIPLIER * 2**30 - 1 and _MULTIPLIER * 2**29 - 1 are prime.
_BITS: Final = 30
_MASK: Final = (1 << _BITS) - 1
_SCALE: Final = 1.0 / (1 << _BITS)
_MULTIPLIER: Final = 999_999_696


class Rng:
    """Draws everything from `random()`, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self._draw: Callable[[], float] = random.Random(seed).random

    def random(self) -> float:
        """A number from 0 up to, and not including, 1."""
        return self._draw()

    def small(self) -> float:
        """The same, but mostly near 0."""
        number = self.random()
        return number * number

    def below(self, limit: int) -> int:
        """An integer from 0 up to, and not including, `limit`."""
        return int(self.random() * limit)

    def between(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def choice(self, items: Sequence[T]) -> T:
        if isinstance(items, tuple):  # The same steps, which the native build then makes directly.
            return cast("T", items[self.below(len(items))])
        return items[self.below(len(items))]

    def sample(self, items: Iterable[T], most: int) -> list[T]:
        """Some of the items, each at most once, in any order."""
        rest = list(items)
        return [rest.pop(self.below(len(rest))) for _ in rest[:most]]


class NativeRng(Rng):
    """Multiply-with-carry. Once compiled it needs no call into Python, and makes no object."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._state = 1 + int(self._draw() * (_MULTIPLIER << (_BITS - 1)))

    def random(self) -> float:
        self._state = _MULTIPLIER * (self._state & _MASK) + (self._state >> _BITS)
        return (self._state & _MASK) * _SCALE
