"""Judges one input by a user's function and invariants."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from argvfuzz.observe.failure import Failure, raised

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
            return [_raised(error)]
        for number, invariant in enumerate(self.invariants, 1):
            try:
                answer = invariant(data, result)
                if answer is not None and not answer:
                    return [_broken(number, invariant, Failure("", "", "returned false", ()))]
            except BaseException as error:
                return [_broken(number, invariant, _raised(error))]
        return []


def _raised(error: BaseException) -> Failure:
    """An identity lasts for one run here, so a line can tell two faults in a function apart."""
    failure = raised(error, [])
    if isinstance(error, RecursionError):
        return failure
    *_, (_, line) = traceback.walk_tb(error.__traceback__)
    return replace(failure, place=f"{failure.place}:{line}")


def _broken(number: int, invariant: Invariant, failure: Failure) -> Failure:
    name = getattr(invariant, "__name__", type(invariant).__name__)
    return replace(
        failure,
        check=INVARIANT,
        place=f"{number} {failure.place}",
        message=f"{name} (number {number}): {failure.message}",
    )
