"""The model against expectations that come from neither it nor the parser."""

import itertools
import re

import pytest

import toolgrammar
from argvfuzz.model.line import Cause, Form
from argvfuzz.model.model import Model
from argvfuzz.model.wildcard import matches
from tests.oracles.lines import SMALL, sound_target
from toolgrammar.corpus import load_corpus


@pytest.mark.parametrize("name", SMALL)
def test_the_model_reads_the_golden_cases(name):
    for case in load_corpus(SMALL[name].replace(".grammar.", ".corpus.")).cases:
        reading = sound_target(name).model.read(list(case.argv[1:])).reading
        assert (reading.action, reading.effects) == (case.action, set(case.effects)), case.argv
        assert reading.fields.keys() == case.fields.keys(), case.argv


def test_a_line_knows_where_its_parts_are():
    line = sound_target("kiln").model.read(["-C", "x", "b", "-nj4", "a", "--tag=v", "--", "-b"])
    assert (line.spelling, line.command_words) == (("b",), [2])
    assert [(it.written, it.form, it.start, it.stop, it.values) for it in line.occurrences] == [
        ("-C", Form.SEPARATE, 0, 2, ["x"]),
        ("-n", Form.ALONE, 3, 4, []),
        ("-j", Form.ATTACHED, 3, 4, ["4"]),
        ("--tag", Form.EQUALS, 5, 6, ["v"]),
    ]
    assert (line.separator, line.slots) == (6, {"targets": [4, 7]})


@pytest.mark.parametrize(("depth", "cause"), [(8, None), (9, Cause.TOO_DEEP)])
def test_commands_nest_eight_deep(depth, cause):
    assert sound_target("cloak").model.read(["run", *["cloak", "run"] * depth]).cause is cause


def test_patterns_match_as_their_regular_expressions_do():
    def words(alphabet, longest):
        for length in range(longest + 1):
            yield from map("".join, itertools.product(alphabet, repeat=length))

    for pattern in words("ab*\\", 4):
        tokens = re.findall(r"\\\*|.", pattern)
        expression = "".join({"*": ".*", "\\*": r"\*"}.get(it, re.escape(it)) for it in tokens)
        for value in words("ab*\\", 3):
            assert matches(pattern, value, False) == bool(re.fullmatch(expression, value))


def test_only_ascii_letters_fold():
    assert matches("Key*", "kEY\n", True)
    assert not matches("key", "\u212aey", True)


def test_many_wildcards_do_not_backtrack():
    assert not matches("*a" * 40 + "*b*", "a" * 4000, False)


def test_a_digit_flag_with_a_value_is_no_number(tmp_path):
    path = tmp_path / "tool.grammar.yaml"
    path.write_text(
        """
        {format: 2, version: 1, name: tool, program: tool,
         syntax: {single_dash: true, short_equals: strip},
         shell: {run: {usage: "tool [options]", options: {
           lines: {flag: -n, value: required, numeric: true}, first: {flag: -1, value: required}}}}}
        """
    )
    grammar = toolgrammar.load(path)
    argv, fields = ["-1=a", "-1"], {"first": "a", "lines": "1"}
    assert Model(grammar).read(argv).reading.fields == grammar.parse(argv).fields == fields
