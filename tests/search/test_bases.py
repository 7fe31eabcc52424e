"""The choice of a base's words."""

from argvfuzz.execute.executor import Outcome
from argvfuzz.mutation.argv.vocabulary import Operand
from argvfuzz.mutation.values import FILE
from argvfuzz.search.stages.opening import Opening
from argvfuzz.syntax.declared import Declared
from tests.search.simulating import drive, search_with


def test_a_required_operand_gets_its_word_after_optional_ones_that_change_nothing(monkeypatch):
    search = search_with(monkeypatch, Opening)
    optional, required = Operand(FILE, least=0, most=1), Operand(FILE, least=1, most=1)
    search.syntax.learn_parser([], [], Declared(operands=[optional, optional, required]))
    works, refused = Outcome(coverage=0xFFFF), Outcome(status=1, coverage=0b1111)
    drive(search, lambda given: works if given.argv[-1:] == ["sample.py"] else refused)
    assert search.corpus.bases[search.syntax.root][0].words()[-1] == "sample.py"
