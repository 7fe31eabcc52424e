"""The one reducer. It tries what small passes propose, and keeps what is simpler and holds."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

T = TypeVar("T")

# Proposes values that may be simpler, the boldest first. It is a pure function of its argument.
Pass: TypeAlias = Callable[[T], Iterable[T]]
# A sort key that is hashable, and differs for values that differ.
SortKey: TypeAlias = Callable[[T], Any]


class Reducer(Generic[T]):
    """For a caller that can't give its test as a function. Others call `reduce`.

    Without an order, the passes themselves must lead to an end, and a value may be tried twice.
    """

    def __init__(self, value: T, order: SortKey[T] | None = None) -> None:
        self.best = value
        self._order = order
        self._tried: set[int] = set()

    def candidates(self, simplify: Pass[T]) -> Iterator[T]:
        """One sweep of a pass. The caller sets `best` to each candidate that holds."""
        refused = 0
        while True:
            start = self.best
            limit = self._order(start) if self._order else None
            # Going on from the same place keeps a sweep linear in the number of candidates.
            for candidate in itertools.islice(simplify(start), refused, None):
                if self._is_worth_trying(candidate, limit):
                    yield candidate
                    if self.best is not start:
                        break
                refused += 1
            else:
                return

    def _is_worth_trying(self, candidate: T, limit: Any) -> bool:
        if self._order is None:
            return True
        key = self._order(candidate)
        if hash(key) in self._tried or key >= limit:
            return False
        self._tried.add(hash(key))
        return True


def reduce(
    value: T, passes: Sequence[Pass[T]], holds: Callable[[T], bool], order: SortKey[T] | None = None
) -> Iterator[T]:
    """Yield ever simpler values that hold. The caller may stop at any time and keep the last."""
    reducer = Reducer(value, order)
    idle = 0
    for simplify in itertools.cycle(passes):
        idle += 1
        for simpler in filter(holds, reducer.candidates(simplify)):
            reducer.best, idle = simpler, 0
            yield simpler
        if idle == len(passes):
            return


def chunks(length: int) -> Iterator[tuple[int, int]]:
    """Ranges to cut: the whole, halves, quarters and so on, then every three, two and one."""
    size = length
    while size > 3:
        yield from ((start, start + size) for start in range(0, length, size))
        size //= 2
    for size in (3, 2, 1):
        yield from ((start, start + size) for start in reversed(range(length - size + 1)))
