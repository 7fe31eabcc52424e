"""How two results differ, with the noise left out."""

import itertools
import json
import stat
import time

import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.observe.changes import Changes, FileChange, FileState
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.results import Result
from argvfuzz.oracles.comparing import Aspect, Comparer, with_outcomes
from argvfuzz.oracles.noise import Noise

NOTHING = Input([])


def result(output="", status=0, files=None, before=None):
    return Result(status, output, files or {}, before or {})


def aspects(first, second, given=NOTHING, **options):
    return [it.aspect for it in Comparer(**options).differences(given, first, second)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("at 2027-01-02T10:11:12.345", "at 2027-01-02T10:11:13.001"),
        ("done in 0.01s, 31 files/s", "done in 0.12s, 2.5 files/s"),
        ("took 12 ms", "took 7 ms"),
        ("in /x/world/tmp/abc/f", "in /x/world/tmp/qrs/f"),
        ("pid 12", "pid 13"),
        ("<A at 0x7f0012345678>", "<A at 0x7f00abcdef00>"),
        ("123e4567-e89b-12d3-a456-426614174000", "00000000-1111-2222-3333-444444444444"),
        ("made by tool 1.2.3.", "made by tool 1.3.0rc1."),
        pytest.param(f"{time.time()}", f"{time.time() - 60}", id="the time in seconds"),
    ],
)
def test_noise_is_no_difference(one, other):
    assert aspects(result(one), result(other)) == []
    assert aspects(result(files={"a": one}), result(files={"a": other})) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2.5", "2.6"),
        ("2.5", "0001-02-05"),
        ("2020-01-02", "2020-02-01"),
        ("10.0.0.1", "10.0.0.2"),
        ("1000000000", "1000000001"),
        ("3 sheep", "4 sheep"),
        ("a\nb\n", "b\na\n"),
        ("a\n", "a"),
    ],
)
def test_data_is_no_noise(one, other):
    assert aspects(result(one), result(other)) == [Aspect.OUTPUT]


def test_what_the_input_holds_is_data():
    assert aspects(result("1.2.3"), result("1.2.4"), Input(["1.2.3"])) == [Aspect.OUTPUT]


def test_given_words_can_be_left_out():
    assert aspects(result("tool 1.0"), result("tool 1.1"), noise=Noise(["1.0", "1.1"])) == []


def test_a_difference_of_order_is_told_from_others():
    [found] = Comparer().differences(NOTHING, result("{a, b}"), result("{b, a}"))
    assert found.is_of_order


def test_only_success_counts_of_the_status():
    assert aspects(result(status=1), result(status=2)) == []
    assert aspects(result("a", 1), result("b")) == [Aspect.STATUS, Aspect.OUTPUT]


def test_files_count_by_what_they_hold():
    def file(data, modified=0, mode=0o644):
        return FileState(stat.S_IFREG | mode, data, modified)

    def changed(path, old, new):
        return Result.of(0, "", Changes({path: FileChange(old, new)}))

    assert aspects(changed("a", file(b"x"), file(b"x", 1)), result()) == []
    assert aspects(changed("../tmp/a", None, file(b"x")), result()) == []
    for old, new in (None, file(b"")), (file(b"x"), None), (file(b"x"), file(b"x", mode=0o600)):
        assert aspects(changed("a", old, new), result()) == [Aspect.FILES]


def steady(comparer, first, second):
    return comparer.steady_differences(NOTHING, (first(), second()), (first, second))


def test_what_differs_from_itself_is_left_out_and_the_rest_still_counts():
    count, comparer = itertools.count(), Comparer()

    def printing(total):
        return lambda: result(f"job k{next(count)} has total {total}\n")

    assert steady(comparer, printing(1), printing(1)) == []
    assert comparer.differences(NOTHING, printing(1)(), printing(1)()) == []
    assert [it.aspect for it in steady(comparer, printing(1), printing(2))] == [Aspect.OUTPUT]


def test_what_each_side_has_shown_to_vary_is_left_out_of_both():
    ours = iter(["process 1 drew a", *["process 1 drew b"] * 6])
    theirs = iter(["process 2 drew a", *["process 3 drew a"] * 6])
    assert steady(Comparer(), lambda: result(next(ours)), lambda: result(next(theirs))) == []


def test_a_line_that_is_all_noise_hides_nothing_in_other_inputs():
    count, comparer = itertools.count(), Comparer()
    assert steady(comparer, *[lambda: result(f"{next(count)}\n")] * 2) == []
    assert steady(comparer, lambda: result("1\n"), lambda: result("2\n"))


def test_a_status_or_a_name_that_varies_is_no_difference():
    count = itertools.count()
    assert steady(Comparer(), lambda: result(status=next(count) < 2), result) == []
    assert steady(Comparer(), *[lambda: result(files={f"log/{next(count)}": "x"})] * 2) == []


def test_a_failure_keeps_both_outcomes_and_a_short_diff():
    same = "same\n" * 50
    results = result(same + "new\n" * 50, files={"out": "x\n"}), result(same + "old\n")
    differences = Comparer().differences(NOTHING, *results)
    second = Input(["-b"], stdin=b"\xff")
    failure = Failure("difference", "", "", ("-a",))
    failure = with_outcomes(failure, results, differences, ("ours", "theirs"), second)
    stored = Failure.from_json(json.loads(json.dumps(failure.as_json())))
    assert stored.other_input == second
    assert [it["files"] for it in stored.outcomes] == [{"out": "x\n"}, {}]
    assert stored.diff.split("\n") == [
        *("--- theirs", "+++ ours", "@@ out @@", "-(no such file)", "+x"),
        *("@@ output @@", " same", "-old", *["+new"] * 5, "+(and more)"),
    ]
