"""Judges one input by a user's function and invariants."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import raised

INVARIANT = "invariant"

Invariant = Callable[[bytes, Any], object]


@dataclass(frozen=True)
class FunctionJudge:
    function: Callable[[bytes], object]
    expected_errors: tuple[type[BaseException], ...]
    invariants: tuple[Invariant, ...]

    def __call__(self, data: bytes) -> list[Failure]:
        try:
            result = self.function(data)
        except self.expected_errors:
            return []
        except BaseException as error:
            return [raised(error)]
        for number, invariant in enumerate(self.invariants, 1):
            try:
                answer = invariant(data, result)
                if answer is not None and not answer:
                    return [_broken(number, invariant, Failure("", "", "returned false", ()))]
            except BaseException as error:
                return [_broken(number, invariant, raised(error))]
        return []


def _broken(number: int, invariant: Invariant, failure: Failure) -> Failure:
    name = getattr(invariant, "__name__", type(invariant).__name__)
    return replace(
        failure,
        check=INVARIANT,
        place=f"{number} {failure.place}",
        message=f"{name} (number {number}): {failure.message}",
    )
