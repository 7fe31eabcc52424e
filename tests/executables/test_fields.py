from collections import Counter

from argvfuzz.execute.executor import Outcome
from argvfuzz.generate.executable.fields import FieldSweep, extremes
from argvfuzz.generate.executable.seeds import Seed
from argvfuzz.inputs.input import Input

HEADER = b"IMG\x89,\0\0\0\0\x30\0" + b"\xaa" * 50 + b"\0" * 500 + b"\xaa"


def test_small_numbers_are_fields_and_data_and_padding_are_not():
    changed = list(extremes(HEADER))
    assert HEADER[:7] + b"\xff\xff" + HEADER[9:] in changed[:8]
    assert all(it[12:60] == HEADER[12:60] and it[70:550] == HEADER[70:550] for it in changed)


def test_a_number_in_text():
    assert {b"font 0 80\n", b"font 6 -1\n"} < set(extremes(b"font 6 80\n"))


def test_the_line_that_opened_most_code_gets_most_tries_and_each_comes_once():
    sweep = FieldSweep()
    for flag, edges in ("-O", 300), ("-r", 30), ("-q", 1):
        sweep.add(Seed(Input([flag, "a.img"]), {"a.img": HEADER}), edges)
    tries, given = sweep.tries(), []
    attempt = next(tries)
    while attempt:
        given.append(attempt.given)
        attempt = tries.send(Outcome(seconds=0.001))
    assert Counter(it.argv[0] for it in given[:22]) == {"-O": 20, "-r": 2}
    assert [it.files["a.img"] for it in given if it.argv[0] == "-r"] == list(extremes(HEADER))
    assert not any("-q" in it.argv for it in given)


def test_contents_that_are_slow_or_rejected_are_tried_under_one_line_only():
    for outcome in Outcome(seconds=1), Outcome(status=1):
        sweep = FieldSweep()
        for flag in "-O", "-r":
            sweep.add(Seed(Input([flag, "a.img"]), {"a.img": HEADER}), 100)
        tries, count = sweep.tries(), 1
        next(tries)
        while tries.send(outcome):
            count += 1
        assert count == len(set(extremes(HEADER)))
