import math
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from argvfuzz import Plan
from argvfuzz.mutation.mutators import BUILT_IN, VALUE_MUTATORS
from argvfuzz.rng import Rng
from tests.mutation.drawing import draw, seeded


def results(name, data, count=400):
    return set(draw(Plan(pattern="once").scope("all", mutate=[name]), data, count))


EXACTLY = {
    "byte_flip": (b"\0", [bytes([1 << bit]) for bit in range(8)]),
    "byte_swap": (b"abc", [b"bac", b"cba", b"acb"]),
    "byte_drop": (b"abc", [b"bc", b"ac", b"ab"]),
    "byte_increment": (b"a\xff", [b"b\xff", b"a\0"]),
    "byte_decrement": (b"b\0", [b"a\0", b"b\xff"]),
    "boundary_binary": (b"a", [b"\0", b"\1", b"\x7f", b"\x80", b"\xfe", b"\xff"]),
    "sequence_delete": (b"abc", [b"bc", b"c", b"", b"ac", b"a", b"ab"]),
    "sequence_swap": (b"abc", [b"bac", b"bca", b"cba", b"cab", b"acb"]),
    "line_delete": (b"a\nb\nc", [b"b\nc", b"a\nc", b"a\nb"]),
    "line_swap": (b"a\nb\nc\n", [b"b\na\nc\n", b"c\nb\na\n", b"a\nc\nb\n"]),
    "tree_delete": (b"f(a<b, [c])", [b"f", b"f(a<b, )"]),
    "tree_swap": (b"{(a) [b]}", [b"{[b] (a)}"]),
    "truncation": (b"abc", [b"", b"a", b"ab"]),
    "case": (b"1aB", [b"1AB", b"1ab", b"1Ab"]),
}
SHAPED = {
    "byte_insert": (b"ab", rb".ab|a.b|ab."),
    "byte_repeat": (b"ab", rb"aa+b|abb+"),
    "sequence_repeat": (b"ab", rb"aa+b|abb+|ab(ab)+"),
    "line_repeat": (b"a\nb", rb"(a\n){2,}b|a(\nb){2,}"),
    "tree_repeat": (b"f(a)!", rb"f(\(a\)){2,}!"),
    "nesting": (b"f[a]!", rb"f\[\[+a\]+\]!"),
    "padding": (b"ab", rb"ab(.)\1*|(.)\2*ab"),
    "boundary_number": (b"n=-12;", rb"n=-?\d+;"),
    "odd_float": (b"n=1.25;", rb"n=[-\w.]+;"),
    "odd_literal": (b"<word>", rb'<(|""|null|true|false|None|yes|no|\[]|{}|0|-1)>'),
    "whitespace": (b"a b", rb"\s*a\s*b\s*"),
    "delimiter": (b"a,b", rb"[^\w\s]*a[^\w\s]*b[^\w\s]*"),
}
OTHERS = {"walking_bit", "unicode", "invalid_utf8", "dictionary", "splice"}


def test_every_mutator_has_a_test():
    assert {*EXACTLY, *SHAPED, *OTHERS} == set(BUILT_IN)


@pytest.mark.parametrize("name", EXACTLY)
def test_a_mutator_makes_exactly(name):
    data, expected = EXACTLY[name]
    assert results(name, data) == set(expected)


@pytest.mark.parametrize("name", SHAPED)
def test_a_mutator_makes_many_of_one_shape(name):
    data, shape = SHAPED[name]
    mutants = results(name, data)
    assert len(mutants) > 5
    assert [each for each in mutants if not re.fullmatch(shape, each, re.DOTALL)] == []


def test_numbers_reach_the_edges():
    integers = {int(each) for each in results("boundary_number", b"5", 1000)}
    assert {0, -1, 255, 2**31 - 1, 2**31, -(2**31), -(2**63) - 1, 2**64} <= integers
    floats = [float(each) for each in results("odd_float", b"5") if b"x" not in each]
    assert {math.inf, -math.inf, 5e-324} <= set(floats)
    assert any(map(math.isnan, floats))


def test_any_number_of_a_long_input_is_found():
    data = b"5" + b" " * 5000 + b"5"
    mutants = results("boundary_number", data)
    assert {b"0" + data[1:], data[:-1] + b"0"} <= mutants


def test_walking_bit_takes_each_bit_in_turn():
    plan = Plan(pattern="once").scope("all", mutate="walking_bit")
    bits = [int.from_bytes(mutant) for mutant in draw(plan, b"\0\0", 17)]
    assert bits == [0x8000 >> step for step in range(16)] + [0x8000]


def test_unicode_keeps_text_valid_and_invalid_utf8_does_not():
    data = "aé中".encode()
    assert all({"é", "中"} <= set(each.decode()) for each in results("unicode", data))
    assert all("\ufffd" in each.decode(errors="replace") for each in results("invalid_utf8", data))


def test_dictionary_uses_the_plans_words_or_its_own():
    plan = Plan(pattern="once").scope("all", mutate="dictionary").dictionary("X", b"Y")
    assert set(draw(plan, b"a")) == {b"X", b"Xa", b"aX", b"Y", b"Ya", b"aY"}
    assert b"%s" in results("dictionary", b"a", 1000)


def test_splice_takes_from_a_donor_or_the_input():
    plan = Plan(pattern="once").scope("all", mutate="splice").splice(b"XY")
    assert {b"aXY", b"XYb", b"Y"} <= set(draw(plan, b"ab", 500))
    assert results("splice", b"ab") == {b"a", b"b", b"aa", b"bb", b"aab", b"abb"}


@seeded
@given(st.binary(max_size=40) | st.text("([{<>}])\n 1a-", max_size=20).map(str.encode))
@example(b"")
@example(b"\x80")
def test_mutators_take_any_bytes_and_add_little(data):
    rng = Rng(len(data))
    assert set(VALUE_MUTATORS) <= set(BUILT_IN.values())
    for mutator in [*BUILT_IN.values()] * 3:
        mutant = mutator(data, rng)
        assert type(mutant) is bytes
        assert len(mutant) <= len(data) + 2048
