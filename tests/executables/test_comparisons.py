import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.mutation.comparisons import Solver
from argvfuzz.mutation.contents.havoc import Hints
from argvfuzz.observe.runtime_log import Entry, Tag
from argvfuzz.rng import Rng


def numbers(got, wanted, size=4):
    return Entry(Tag.CONSTANT, 0, 1, got.to_bytes(size, "little"), wanted.to_bytes(size, "little"))


def in_file(data):
    return Input(["a"], {"a": data})


@pytest.mark.parametrize(
    ("given", "compared", "wanted"),
    [
        (Input(["-n", "12"]), numbers(12, 4711), Input(["-n", "4711"])),
        (Input(["--n=x"]), numbers(0, 4711), Input(["--n=4711"])),
        (Input([], env={"N": "x"}), numbers(0, 4711), Input([], env={"N": "4711"})),
        (Input(["soft:x"]), numbers(0, 4711), Input(["soft:4711"])),
        (Input(["12"]), Entry(Tag.KEYWORD, 0, 1, b"", b"kb"), Input(["12kb"])),
        (Input(["-ab"]), numbers(ord("b"), ord("z"), 1), Input(["-az"])),
        (Input(["-a"]), numbers(0, ord(":"), 1), Input(["-a:"])),
        (Input(["abc"]), numbers(3, 5, 8), Input(["abcaa"])),
        (Input(["--as=x,y"]), Entry(Tag.KEYWORD, 0, 1, b"y", b"tree"), Input(["--as=x,tree"])),
        (in_file(b"..\x12\x34.."), numbers(0x1234, 0xFFD8), in_file(b"..\xff\xd8..")),
        (in_file(b"..\x34\x12.."), numbers(0x1234, 0xFFD8), in_file(b"..\xd8\xff..")),
    ],
)
def test_the_other_side_of_a_comparison_is_put_in(given, compared, wanted):
    attempts = Solver(print, Rng(0)).attempts(given, given.files, Hints(), [compared])
    assert wanted in [attempt for attempt, _ in attempts]


def test_a_comparison_that_never_gives_way_is_given_up():
    settled = []
    solver = Solver(settled.append, Rng(0))
    for _ in range(100):
        attempts = list(solver.attempts(Input(["12"]), {}, Hints(), [numbers(12, 13)]))
    assert (attempts, settled[:1]) == ([], [1])
