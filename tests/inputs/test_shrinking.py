import pytest

from argvfuzz.inputs.shrinking import complexity, shrink

NOISE = ["-v", "--depth=12", "é\n", "some words"]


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
