"""An order in which no one kind of item holds up the others."""

import collections
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def breadth_first(items: Iterable[T], kind: Callable[[T], Hashable]) -> list[T]:
    """The first of each kind, then the second of each, and so on."""
    counters: dict[Hashable, Iterator[int]] = collections.defaultdict(itertools.count)
    return sorted(items, key=lambda item: next(counters[kind(item)]))
