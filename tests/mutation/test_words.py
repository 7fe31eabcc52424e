import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolgrammar
from argvfuzz import Plan
from argvfuzz.inputs.codec import decode, encode
from tests.mutation.drawing import draw, seeded

GRAMMAR = """
format: 2
version: 1
name: post
program: post
syntax: {abbreviations: true}
shell:
  send:
    usage: post send [options] <host> [<file>...]
    options:
      all: {flag: -a}
      body: {flag: [-b, --body], value: required, repeated: true}
      label: {flag: -l, value: required}
      tries: {flag: -t, value: required, numeric: true}
      color: {flag: --color, value: optional-next}
"""


@pytest.fixture(scope="module")
def grammar(tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "post.grammar.yaml"
    path.write_text(GRAMMAR)
    return toolgrammar.load(str(path))


def shouted(line, grammar=None, **where):
    """The line with every value that the scope finds in upper case."""
    plan = Plan(grammar=grammar).scope("s", mutate=[lambda data, rng: data.upper()], **where)
    return " ".join(decode(min(draw(plan, encode(line.split(" ")), 50))))


SPELLINGS = ["--body XY", "--body=XY", "-b XY", "-bXY", "-ab XY", "-abXY", "-bX --body Y"]


@pytest.mark.parametrize("words", [*SPELLINGS, "-b=XY", "--bodyx y", "-b -B x", "-- -b x", "-b"])
def test_an_option_by_its_flags(words):
    line = f"send xy {words}"
    assert shouted(line.lower(), option=["-b", "--body"]) == line


@pytest.mark.parametrize("name", ["body", "-b", "--body"])
@pytest.mark.parametrize("words", [*SPELLINGS, "--bo XY", "-lbxy", "-l -b xy", "-b B", "-Z -b XY"])
def test_an_option_by_its_grammar(grammar, name, words):
    line = f"send xy {words}"
    assert shouted(line.lower(), grammar, option=name) == line.replace("Z", "z")


def test_operands(grammar):
    line = "send -l a a a -- a"
    assert shouted(line, grammar, operand="host") == "send -l a A a -- a"
    assert shouted(line, grammar, operand="file") == "send -l a a A -- A"
    assert shouted(line, grammar, operand=1) == "send -l a a A -- a"
    assert shouted("-v a b -- -c", operand=1) == "-v a B -- -c"
    assert shouted("-v a b -- -c", operand=-1) == "-v a b -- -C"
    assert shouted("-v a", operand=1) == "-v a"


@pytest.mark.parametrize(
    ("field", "line"),
    [
        ("body", "send -abx h f"),
        ("body", "send --body= h f"),
        ("body", "send -b  h f"),
        ("tries", "send -5 h f"),
        ("color", "send --color x h f"),
        ("host", "send h f"),
    ],
)
def test_the_other_words_are_read_as_before(grammar, field, line):
    words = line.split(" ")
    plan = Plan(grammar=grammar).scope("s", **{"operand" if field == "host" else "option": field})
    before = grammar.parse(words).fields
    for mutant in draw(plan, encode(words)):
        after = grammar.parse(decode(mutant)).fields
        assert after[field] != before[field]
        assert {**after, field: ""} == {**before, field: ""}


@seeded
@given(st.lists(st.sampled_from(["-b", "-ab", "-béx", "--body=", "--", "", "\udcff", "x"])))
def test_no_word_is_added_or_lost(words):
    plan = Plan().scope("body", option=["-b", "--body"]).scope("last", operand=-1)
    for data in (encode(words), encode(words)[:-1]):
        assert {len(decode(mutant)) for mutant in draw(plan, data, 10)} == {len(decode(data))}


@pytest.mark.parametrize("value", ['{"a": [1, "x"]}', "not json"])
def test_preserve_applies_to_the_value(value):
    plan = Plan(preserve="json").scope("body", option="--body")
    bodies = set()
    for mutant in draw(plan, encode(["send", f"--body={value}", "h"])):
        send, option, host = decode(mutant)
        assert (send, host) == ("send", "h")
        bodies.add(repr(json.loads(option.removeprefix("--body="))))
    assert len(bodies) > 80


def test_a_json_key_inside_a_value():
    line = '-b {"a":"x","k":"x"} {"k":"x"}'
    assert shouted(line, option="-b", json_key="k") == '-b {"a":"x","k":"X"} {"k":"x"}'


def test_names_are_checked_against_the_grammar(grammar):
    with pytest.raises(ValueError, match='Did you mean "body"'):
        Plan(grammar=grammar.path).scope("s", option="bdoy")
    with pytest.raises(ValueError, match='option with a value "-a"'):
        Plan(grammar=grammar).scope("s", option="-a")
    with pytest.raises(ValueError, match='Did you mean "host"'):
        Plan().scope("s", operand="hots").derive(grammar=grammar)
    with pytest.raises(ValueError, match="needs a grammar"):
        Plan().scope("s", operand="host").mutants(b"")
