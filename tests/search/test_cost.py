from argvfuzz.execute.executor import Outcome
from argvfuzz.search.cost import Stopwatch, Ticks


def test_the_stopwatch_counts_in_usual_inputs_however_quick_they_are():
    cost_of = Stopwatch()
    for _ in range(200):
        cost_of(Outcome(), 0.001)
    assert 0.9 < cost_of(Outcome(), 0.001) < 1.1
    assert 25 < cost_of(Outcome(), 0.03) < 31


def test_ticks_make_nothing_of_the_clock_below_one():
    cost_of = Ticks(0.01)
    assert [cost_of(Outcome(seconds=it), 9) for it in (0.001, 0.009, 0.055)] == [1, 1, 5]
