"""Runs an input again for an oracle that had no time for it."""

from argvfuzz.execute.executor import Observed
from argvfuzz.inputs.input import Input
from argvfuzz.search.search import Search
from argvfuzz.search.stage import Job, Stage


class Repeats(Stage):
    name = "repeats"
    needs = Observed.ACCESS
    share = 5  # The oracle asks for one at a time, and keeps to a share of its own.


def repeat(search: Search, given: Input) -> None:
    search.add(Repeats, _again(search, given), urgent=True)


def _again(search: Search, given: Input) -> Job:
    search.forget(given)
    yield given
