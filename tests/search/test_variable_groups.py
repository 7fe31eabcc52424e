"""A program that reads many variables."""

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.observe.access import Access
from argvfuzz.search.stages.variables import Variables
from argvfuzz.syntax.line import Line
from tests.search.simulating import drive, search_with


def test_the_last_of_many_is_soon_set_without_the_one_that_hides_it(monkeypatch):
    names = tuple(f"TOOL_{number}" for number in range(60))
    outcome = Outcome(coverage=1, access=Access(variables=names))
    search = search_with(monkeypatch, Variables, observed=Observed.ACCESS)
    search.set_base(Line(search.syntax.root), outcome)
    tried = drive(search, lambda given: outcome, most=20)
    assert any(names[-1] in it.env and names[-2] not in it.env for it in tried)
