import pytest

from argvfuzz.inputs.spelling import spell


@pytest.mark.parametrize(
    ("flag", "values", "attached", "equals", "words"),
    [
        ("-n", ["5"], False, False, ["-n", "5"]),
        ("-n", ["5"], True, False, ["-n5"]),
        ("-n", ["5"], True, True, ["-n=5"]),
        ("--size", ["1", "2"], True, False, ["--size=1", "2"]),
        ("-name", ["-x"], True, False, ["-name=-x"]),
        ("--all", [], True, True, ["--all"]),
    ],
)
def test_a_flag_is_spelled(flag, values, attached, equals, words):
    assert spell(flag, values, attached, equals) == words
