from collections import Counter

import pytest

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.access import Access
from argvfuzz.search.stages.fields import FieldSweep, extremes
from tests.search.simulating import drive, search_with

HEADER = b"IMG\x89,\0\0\0\0\x30\0" + b"\xaa" * 50 + b"\0" * 500 + b"\xaa"


def test_small_numbers_are_fields_and_data_and_padding_are_not():
    changed = list(extremes(HEADER))
    assert HEADER[:7] + b"\xff\xff" + HEADER[9:] in changed[:8]
    assert all(it[12:60] == HEADER[12:60] and it[70:550] == HEADER[70:550] for it in changed)


def test_a_number_in_text():
    assert {b"font 0 80\n", b"font 6 -1\n"} < set(extremes(b"font 6 80\n"))


def swept(monkeypatch, answer, **edges):
    search = search_with(monkeypatch, FieldSweep)
    for letter, count in edges.items():
        code = (1 << count) - 1
        outcome = Outcome(coverage=code, fresh=code, access=Access(read=("a.img",)))
        search.learn(Input([f"-{letter}", "a.img"], {"a.img": HEADER}), outcome, False, 0)
    return drive(search, lambda given: answer)


def test_the_line_that_opened_most_code_gets_most_tries_and_each_comes_once(monkeypatch):
    given = swept(monkeypatch, Outcome(), O=300, r=30, q=1)
    first = Counter(it.argv[0] for it in given[:44])
    assert 40 <= first["-O"] < 44
    tried = [it.files["a.img"] for it in given if it.argv[0] == "-r"]
    assert tried == list(dict.fromkeys(extremes(HEADER)))
    assert not any("-q" in it.argv for it in given)


@pytest.mark.parametrize("answer", [Outcome(seconds=1), Outcome(status=1)])
def test_contents_that_are_slow_or_rejected_are_tried_under_one_line_only(monkeypatch, answer):
    assert len(swept(monkeypatch, answer, O=100, r=100)) == len(set(extremes(HEADER)))
