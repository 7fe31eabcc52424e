"""A search with chosen stages, on a program that is only a function."""

from argvfuzz.execute.executor import Executor, Observed
from argvfuzz.observe.instruments import Instruments
from argvfuzz.search import search
from argvfuzz.syntax.guide import Guide
from argvfuzz.syntax.syntax import Syntax


def search_with(monkeypatch, *stages, observed=Observed.NOTHING):
    monkeypatch.setattr(search, "stages_for", lambda observed: stages)
    executor, instruments = Executor(), Instruments()
    executor.observed, instruments.searching = observed, True
    return search.Search(Syntax("tool", Guide()), executor, instruments)


def drive(search, program, most=10_000):
    """The inputs that it suggests until it has no more. `program` gives the outcome of each."""
    tried = []
    while len(tried) < most and (given := search.suggestion()) is not None:
        search.learn(given, program(given), False, 0)
        tried.append(given)
    return tried
