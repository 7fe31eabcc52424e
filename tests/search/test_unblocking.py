"""A command whose plain line is refused."""

import pytest

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.search.stages.unblocking import Unblocking
from argvfuzz.syntax.declared import Declared, switch
from argvfuzz.syntax.line import Line
from tests.search.simulating import drive, search_with

REFUSED = Outcome(status=1, coverage=0b1111)


@pytest.mark.parametrize(("coverage", "words"), [(0xFFFF, ["--batch"]), (0b11111, [])])
def test_an_option_joins_the_base_only_if_it_opens_the_work(monkeypatch, coverage, words):
    search = search_with(monkeypatch, Unblocking, observed=Observed.ACCESS)
    search.syntax.learn_parser([], [], Declared([switch(("--batch",), "")]))
    root, works = search.syntax.root, Outcome(coverage=coverage)
    search.set_base(Line(root), REFUSED)
    search.keep(Line(root).setting(root.options["--batch"]), works)
    drive(search, lambda given: works if given.argv else REFUSED)
    assert search.corpus.bases[root][0].words() == words
