import json

import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.inputs.shrinking import complexity, shrink_bytes, shrink_input

NOISE = ["-v", "--depth=12", "é\n", "some words"]


def shrink(argv, fails):
    return (given.argv for given in shrink_input(Input(argv), lambda given: fails(given.argv)))


@pytest.mark.parametrize(
    ("start", "fails", "minimum"),
    [
        ([*NOISE, "push", *NOISE], lambda argv: "push" in argv, ["push"]),
        (["-abfcd"], lambda argv: any(w[:1] == "-" and "f" in w for w in argv), ["-f"]),
        (["--name=x\ny z"], lambda argv: any("\n" in w[7:] for w in argv), ["--name=\n"]),
        (["q", "é", "", "zz"], lambda argv: len(argv) >= 3, ["a", "a", ""]),
        (["x" * 900], lambda argv: any(len(w) > 4 for w in argv), ["xxxxx"]),
        (["--force"], lambda argv: any(w.startswith("--f") for w in argv), ["--force"]),
        (
            ["(", "a", "b", ")"],
            lambda v: {"a", "b"} <= set(v) and ("(" in v) == (")" in v),
            ["a", "b"],
        ),
        (NOISE, lambda argv: True, []),
    ],
)
def test_a_line_shrinks_to_its_exact_minimum(start, fails, minimum):
    steps = [start, *shrink(start, fails)]
    assert steps[-1] == minimum
    assert all(map(fails, steps))
    assert steps == sorted(steps, key=complexity, reverse=True)


def test_no_line_is_tried_twice():
    tried = []

    def fails(argv):
        tried.append(tuple(argv))
        return "some words" in argv

    assert list(shrink(NOISE, fails))[-1] == ["some words"]
    assert len(tried) == len(set(tried))


def test_shrinking_gets_through_nested_json():
    def fails(data):
        try:
            return "None" in repr(json.loads(data))
        except ValueError:
            return False

    *_, least = shrink_bytes(b'{"a": 1, "list": [[2, null], "x"], "z": {}}', fails)
    assert least == b"null"


def test_the_tries_grow_with_the_logarithm_of_the_length():
    tried = []

    def fails(data):
        tried.append(data)
        return all(letter in data for letter in b"xyz")

    *_, least = shrink_bytes(bytes(9000).join([b"", b"x", b"y", b"z", b""]), fails)
    assert least == b"xyz"
    assert len(tried) < 300


def test_an_input_shrinks_to_the_fewest_parts_and_then_the_smallest():
    def fails(given):
        configured = b"=!" in given.files.get("rc", b"") and "9" in given.env.get("JOBS", "")
        return configured and any("init" in argv for argv in given.before) and "go" in given.argv

    files = {"rc": b"a=1\nb=!x\nc=3\n", "other": b"text"}
    before = [["new"], ["init", "--all"], ["list"]]
    start = Input(["-v", "go"], files, b"text", {"JOBS": "1990", "X": "1"}, before)
    *_, least = shrink_input(start, fails)
    assert least == Input(["go"], {"rc": b"=!"}, None, {"JOBS": "9"}, [["init"]])
