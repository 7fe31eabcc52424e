"""Finite searches that take turns, so that a short run gets some way into each."""

import collections
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Sweeps(Generic[T]):
    def __init__(self, *sweeps: Iterable[T]) -> None:
        self._sweeps = collections.deque(map(iter, sweeps))

    def __bool__(self) -> bool:
        return bool(self._sweeps)

    def add(self, sweep: Iterable[T]) -> None:
        self._sweeps.appendleft(iter(sweep))

    def next(self) -> T | None:
        while self._sweeps:
            sweep = self._sweeps.popleft()
            for item in sweep:
                self._sweeps.append(sweep)
                return item
        return None


def breadth_first(items: Iterable[T], kind: Callable[[T], Hashable]) -> list[T]:
    """The first of each kind, then the second of each, and so on."""
    counters: dict[Hashable, Iterator[int]] = collections.defaultdict(itertools.count)
    return sorted(items, key=lambda item: next(counters[kind(item)]))
