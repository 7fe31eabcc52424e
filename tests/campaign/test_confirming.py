import itertools

from argvfuzz.observe.failure import Failure
from argvfuzz.triage.confirming import confirm_then_shrink, failures_again

FAILURE = Failure("exception", "IndexError in tool.py:main", "", ())


class Runner:
    """Fails on a word with an x, if `fails` says so of the try's number in all and here."""

    def __init__(self, fails):
        self._fails, self._all, self._here = fails, itertools.count(), itertools.count()

    def restart(self):
        self._here = itertools.count()

    def failures(self, given, timeout=None):
        return [FAILURE] * (self._fails(next(self._all), next(self._here)) and "x" in given)


def steps(fails):
    def shrink(first, still_fails):
        return filter(still_fails, ["a", "x"])

    found = confirm_then_shrink("axb", FAILURE, Runner(fails), shrink, by_chance=True)
    return [(given, failure.frequency) for given, failure in found]


def test_a_rare_failure_is_confirmed_counted_and_shrunk():
    assert steps(lambda count, here: count % 20 == 19) == [("axb", (10, 200)), ("x", (10, 200))]


def test_one_that_only_some_processes_have_is_counted_in_fresh_ones():
    assert steps(lambda count, here: here == 0 and count % 2 == 1)[0][1] is not None


def test_a_steady_failure_has_no_frequency():
    assert steps(lambda count, here: True) == [("axb", None), ("x", None)]
    assert steps(lambda count, here: here == 0)[0] == ("axb", None)


def test_what_earlier_tries_leave_behind_confirms_nothing():
    assert steps(lambda count, here: here > 0) == []


def test_a_stored_rare_failure_is_not_called_fixed_after_one_try():
    stored = Failure.from_json(FAILURE.as_json() | {"frequency": [1, 20]})
    assert failures_again("x", stored, Runner(lambda count, here: count == 50)) == [FAILURE]


def test_shrinking_begins_anew_if_hasty_tries_hide_the_failure():
    runner = Runner(lambda count, here: True)
    found = confirm_then_shrink(
        "axb",
        FAILURE,
        runner,
        lambda first, still_fails: filter(still_fails, ["a", "x"]),
        hastily=lambda given, sought: [],
    )
    assert [it.given for it in found] == ["axb", "x"]
