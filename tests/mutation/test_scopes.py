import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from argvfuzz import Plan
from tests.mutation.drawing import PATTERNS, draw, seeded
from tests.mutation.golden import DOCUMENTS

spans = st.lists(st.tuples(st.integers(0, 70), st.integers(1, 25)), min_size=1, max_size=4)


def outside(data, scopes):
    """An expression for the data with anything at all in place of each run of scoped bytes."""
    inside = {at for start, size in scopes for at in range(start, start + size)}
    pieces = [None if at in inside else data[at : at + 1] for at in range(len(data))]
    shape = b"".join(re.escape(piece) if piece else b"(?:.*)" for piece in pieces)
    return re.compile(re.sub(rb"(\(\?:\.\*\))+", b".*", shape), re.DOTALL)


def assert_stays_inside(plan, data, scopes):
    for start, size in scopes:
        plan.scope("range", bytes=slice(start, start + size))
    shape = outside(data, scopes)
    small = [plan.custom_mutator(data, len(data) - less, 1) for less in (0, 3)]
    for mutant in [*draw(plan, data, 8), *filter(None, small)]:
        assert shape.fullmatch(mutant)


@seeded
@given(st.binary(max_size=80), spans, st.sampled_from(PATTERNS), st.sampled_from([None, "json"]))
def test_bytes_outside_ranges_never_change(data, scopes, pattern, preserve):
    assert_stays_inside(Plan(1, pattern, preserve), data, scopes)


@seeded
@given(st.sampled_from(sorted(DOCUMENTS)), spans, st.sampled_from(PATTERNS))
def test_bytes_outside_ranges_never_change_in_a_document(name, scopes, pattern):
    assert_stays_inside(Plan(1, pattern, name), DOCUMENTS[name], scopes)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_scope_that_grows_does_not_move_a_later_one(pattern):
    plan = Plan(pattern=pattern).scope("first", bytes=slice(0, 2), mutate="byte_repeat")
    plan.scope("second", bytes=slice(4, 6), mutate="byte_drop")
    assert all(re.fullmatch(rb"a+--b*--", mutant) for mutant in draw(plan, b"aa--bb--"))


def test_a_scope_and_one_inside_it_change_in_one_mutant():
    plan = Plan().scope("all", mutate="boundary_number").match("a", mutate="case")
    assert b"A=0" in draw(plan, b"a=5", 500)


def test_every_match_of_a_group_is_a_place():
    plan = Plan().match(re.compile(r"K=(?P<v>\w)|none", re.I), "v", mutate="case")
    assert set(draw(plan, b"k=a none k=b")) == {b"k=A none k=b", b"k=a none k=B", b"k=A none k=B"}


def test_an_empty_body_grows_and_a_missing_one_does_not():
    plan = Plan().scope("body", bytes=slice(4, None))
    assert all(len(mutant) > 4 and mutant[:4] == b"head" for mutant in draw(plan, b"head"))
    assert set(draw(plan, b"hea")) == {b"hea"}


@pytest.mark.parametrize("preserve", [None, "json"])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_json_key_changes_its_value_alone(pattern, preserve):
    head, tail = b'{"id" : 1, "note": "\\"id\\": 2", "us\\u0065r": [ {"id":', b"} ] }\n"
    plan = Plan(0, pattern, preserve).scope("id", json_key="user.id")
    values = []
    for mutant in draw(plan, head + b"30" + tail):
        assert mutant.startswith(head)
        assert mutant.endswith(tail)
        values.append(json.loads(mutant[len(head) : -len(tail)]))
    assert {int, str, list} <= set(map(type, values))


def test_a_json_key_matches_at_any_depth_and_inside_a_range():
    plan = Plan(pattern="once").scope("n", bytes=slice(1, None), json_key="n", mutate="byte_drop")
    mutants = set(draw(plan, b'"{"n":11,"nn":22,"o":{"n":33}}'))
    assert mutants == {b'"{"n":1,"nn":22,"o":{"n":33}}', b'"{"n":11,"nn":22,"o":{"n":3}}'}


@seeded
@given(st.text('{}[]":,\\n 1', max_size=30))
def test_a_json_key_that_is_absent_changes_nothing(text):
    assert draw(Plan().scope("k", json_key="k"), text.encode(), 2) == [text.encode()] * 2
