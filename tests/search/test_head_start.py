import itertools

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.search.stage import Stage, each
from tests.search.simulating import drive, search_with


def endless(word):
    return each(Input([word, str(number)]) for number in itertools.count())


class Plain(Stage):
    name = "plain"

    def start(self):
        self.add(endless("plain"))


class Early(Stage):
    name = "early"

    def start(self):
        self.search.add(Early, endless("early"), urgent=True, urgent_turns=40)


def test_a_job_with_a_head_start_goes_on_at_its_stages_share(monkeypatch):
    search = search_with(monkeypatch, Plain, Early)
    words = [it.argv[0] for it in drive(search, lambda given: Outcome(), most=150)]
    assert words[:50].count("early") == 40
    assert words[50:].count("early") == 50
