"""Tries a saved input again."""

from typing import NamedTuple

from argvfuzz.engine.builds import environment_of
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure
from argvfuzz.store.findings import SavedInput
from argvfuzz.triage.checker import Checker
from argvfuzz.triage.confirming import failures_again


class Replayed(NamedTuple):
    failures: list[Failure]  # The recorded one, if it is there, comes first.
    ending: Ending = Ending.ACCEPTED
    said: str = ""


def replay(saved: SavedInput) -> Replayed:
    """What the input does in a fresh process."""
    if saved.spec is None:
        return Replayed([])
    with Checker(saved.spec, environment_of(saved.spec, saved.build)) as checker:
        if saved.record is None:
            failures = checker.failures(saved.input)
        else:
            failures = failures_again(saved.input, saved.record.failure, checker)
        return Replayed(failures, checker.ending, checker.said)
