"""Each step of reading an argv, on the small grammars."""

import pickle
import re
import shlex
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.parser.files import action, write
from tests.parser.test_shell import REFUSED
from toolgrammar import load
from toolgrammar.patterns import Patterns
from toolgrammar.reading import Cause


@cache
def grammar(name):
    return load(Path(__file__).parent.parent / "grammars" / f"{name}.grammar.yaml")


def read(line):
    program, *args = shlex.split(line)
    return grammar(program).parse(args)


FIELDS = {
    "kiln build -j --": {"jobs": "--"},
    "kiln build --jobs= --color=a=b": {"jobs": "", "color": "a=b"},
    "kiln build --color x": {"color": "", "targets": ("x",)},
    "kiln build -t ''": {"tag": ""},
    "kiln build -t -- x": {"tag": "", "targets": ("x",)},
    "kiln build -Fb a -F b a": {"features": ("a", "b"), "targets": ("a",)},
    "kiln build -qs true": {"quiet": True, "strip": True},
    "kiln build -s --strip=true x": {"strip": True, "targets": ("x",)},
    "kiln build -s false -s false": {},
    "kiln build -- -- '' -": {"targets": ("", "-", "--")},
    "kiln -q build -qq": {"quiet": True},
    "kiln cache -p dev": {"profile": "dev"},
    "kiln cache -p rm": {"profile": "rm"},
    "kiln restore a b c": {"revision": "a", "paths": ("b", "c")},
    "kiln restore a --": {"revision": "a"},
    "kiln exec -- -e x": {"words": ("-e", "x")},
    "kiln script -- -x": {"file": "-x"},
    "ferry -k x -vm y": {"key": "x", "verbose": True, "message": "y"},
    "ferry .": {"folder": "."},
    "quill page reset -b false -b true p": {"backup": True, "page": "p"},
    "quill send --key=a --no-title -t b": {"key": "a", "title": "b"},
    "quill send -Ww": {"wrap": True},
    "quill send --no-forc": {},
    "quill log -007 -n 3 -2": {"limit": "2"},
    "quill log -rb a": {"rename": ("b", "a")},
    "bale -- cf": {"pattern": "cf"},
    "bale ''": {"pattern": ""},
    "seek --name=a -name b": {"name": ("a", "b")},
    "seek -- '('": {"roots": ("(",)},
    "cloak run A=1 A=1": {"settings": ("A=1",)},
}

UNMODELED = [
    ("kiln '+a\\b' build", Cause.TOOLCHAIN_PATH, 0),
    ("kiln + build", Cause.NO_ACTION, 0),
    ("kiln -q -- build", Cause.NO_ACTION, 1),
    ("kiln -q", Cause.MISSING_ACTION, None),
    ("kiln -q copy a -- b", Cause.GLOBALS_NOT_TAKEN, 0),
    ("kiln +a -q purge", Cause.TOOLCHAIN_NOT_TAKEN, 0),
    ("kiln -Y build", Cause.UNKNOWN_FLAG, 0),
    ("kiln build x -nY", Cause.UNKNOWN_FLAG, 2),
    ("kiln build --job=1", Cause.UNKNOWN_FLAG, 1),
    ("ferry -l=true", Cause.UNKNOWN_FLAG, 0),
    ("quill send --=x", Cause.UNKNOWN_FLAG, 1),
    ("quill send --no-key", Cause.UNKNOWN_FLAG, 1),
    ("quill --no-desk send", Cause.UNKNOWN_FLAG, 0),
    ("quill log -²", Cause.UNKNOWN_FLAG, 1),
    ("quill page -D reset p", Cause.UNMODELED_FLAG, 1),
    ("quill send --debug", Cause.UNMODELED_FLAG, 1),
    ("quill send --no-forward", Cause.UNMODELED_FLAG, 1),
    ("quill send -fXf", Cause.UNMODELED_FLAG, 1),
    ("quill send --f", Cause.AMBIGUOUS_FLAG, 1),
    ("kiln build --quiet=", Cause.UNEXPECTED_VALUE, 1),
    ("quill send --no-title=x", Cause.UNEXPECTED_VALUE, 1),
    ("seek -say=a end", Cause.UNEXPECTED_VALUE, 0),
    ("kiln build -t=x", Cause.SHORT_EQUALS, 1),
    ("loom -q -ccolor.ui say", Cause.JOINED_WORDS, 1),
    ("loom -qq say", Cause.JOINED_WORDS, 0),
    ("loom weave --title=x", Cause.JOINED_WORDS, 1),
    ("loom weave -e p -e -x", Cause.DASHED_VALUE, 4),
    ("loom weave a -- - -x", Cause.DASHED_VALUE, 4),
    ("loom weave -a -e s/a", Cause.UNREADABLE_SCRIPT, 3),
    ("kiln build -nj", Cause.MISSING_VALUE, 1),
    ("kiln build --only -n", Cause.MISSING_VALUE, 1),
    ("quill log --rename=a", Cause.MISSING_VALUE, 1),
    ("seek -each bale +", Cause.MISSING_TERMINATOR, 0),
    ("kiln build -s TRUE", Cause.BAD_BOOLEAN, 2),
    ("kiln build --strip=1", Cause.BAD_BOOLEAN, 1),
    ("kiln build -s false -sn", Cause.BOOLEAN_CONFLICT, 3),
    ("kiln build --only a --only=b", Cause.REPEATED_OPTION, 3),
    ("bale ff a b c", Cause.REPEATED_OPTION, 0),
    ("bale cz x", Cause.DASHLESS_MODE, 0),
    ("ferry -v site", Cause.BARE_GUARD, 1),
    ("kiln publish", Cause.TOO_FEW_OPERANDS, None),
    ("kiln restore a b -- c", Cause.TOO_MANY_OPERANDS, 2),
    ("kiln -c a -c alias.b -c c cache", Cause.UNMODELED_ENTRY, 3),
    ("quill page reset -r x p -H", Cause.UNMODELED_ENTRY, 5),
    ("cloak run A=1 ../grammars/kiln b", Cause.UNKNOWN_COMMAND, 2),
    ("cloak run seek -once kiln b -Y ';'", Cause.INNER_UNMODELED, 5),
    ("cloak run kiln", Cause.INNER_UNMODELED, None),
    ("cloak run " * 9 + "kiln b", Cause.TOO_DEEP, 17),
]


@pytest.mark.parametrize("line", FIELDS)
def test_fields(line):
    assert read(line).fields == FIELDS[line]


@pytest.mark.parametrize(("line", "cause", "index"), UNMODELED)
def test_unmodeled_says_why_and_where(line, cause, index):
    reading = read(line)
    assert (reading.cause, reading.index) == (cause, index)
    if index is not None:
        assert shlex.split(line)[index + 1] in reading.reason


def test_every_cause_has_a_case():
    assert {cause for _, cause, _ in UNMODELED} == set(Cause) - set(REFUSED)


@pytest.mark.parametrize(
    ("slots", "words", "fields"),
    [
        ("[<a>] <b>", "1", {"b": "1"}),
        ("[<a> <b>]", "1", {"a": "1"}),
        ("<a>... <b>", "1 2 3", {"a": ("1", "2"), "b": "3"}),
        ("[<a>...] [<b>] <c>...", "1 2 3", {"a": ("1", "2"), "c": ("3",)}),
        ("<a> <b>", "1 -- 2", {"a": "1", "b": "2"}),
        ("[<a>] [--] <b>", "1", {"b": "1"}),
        ("[<a>] [-- <b>]", "1", {"a": "1"}),
    ],
)
def test_dealing(tmp_path, slots, words, fields):
    dealer = load(write(tmp_path, action("", f"t go {slots}")))
    assert dealer.parse(["go", *words.split()]).fields == fields


def test_a_word_that_fails_as_a_leading_global_leaves_no_trace(tmp_path):
    body = "global: {options: {v: {flag: -v, value: count}}}\n"
    body += action("options: {o: {flag: -o}}", "t [global options] [options]")
    assert load(write(tmp_path, body)).parse(["-v", "-vo"]).fields == {"v": 2, "o": True}


def test_an_option_between_command_words_needs_an_action_that_takes_globals(tmp_path):
    body = "global: {options: {g: {flag: -g, anywhere: true}}}\n" + action("", "t go on")
    reading = load(write(tmp_path, body)).parse(["go", "-g", "on"])
    assert (reading.cause, reading.index) == (Cause.GLOBALS_NOT_TAKEN, 1)


def test_overriding_entries_judge_a_value_read_before_the_action(tmp_path):
    body = "global: {options: {g: {flag: -g, value: required, anywhere: true}}}\n"
    own = "g: {flag: -g, value: required, overrides: true, when: [{like: x, unmodeled: true}]}"
    body += action(f"options: {{{own}}}", "t [global options] go [options]")
    reading = load(write(tmp_path, body)).parse(["-g", "x", "go"])
    assert (reading.cause, reading.index) == (Cause.UNMODELED_ENTRY, 1)


def test_written_flags_win_over_implied_and_unmodeled_ones(tmp_path):
    body = """\
syntax: {negation: all}
global: {unmodeled: --own, options: {g: {flag: --no-a, anywhere: true}}}
shell:
  go:
    usage: t [global options] go [options]
    unmodeled: [--no-a, --no-c]
    options: {a: {flag: --a}, b: {flag: --b}, nb: {flag: --no-b}, c: {flag: --c}, o: {flag: --own}}
"""
    parse = load(write(tmp_path, body)).parse
    reading = parse(["go", "--a", "--no-a", "--b", "--no-b", "--own"])
    assert set(reading.fields) == {"a", "g", "b", "nb", "o"}
    assert parse(["go", "--no-c"]).cause is Cause.UNMODELED_FLAG


def test_commands_nest_eight_deep():
    assert read("cloak run " * 8 + "kiln purge").effects == {"delete_file"}


def test_grammars_beside_a_wrapper_hide_the_bundled_ones(tmp_path):
    wrapper = load(write(tmp_path, action("operands: {x: {command: whole}}")))
    write(tmp_path, action("", "rm go"), name="rm")
    write(tmp_path, "shell: broken", name="mv")
    write(tmp_path, action("", "other go"), name="other").rename(tmp_path / "cp.grammar.yml")
    assert wrapper.parse(["go", "rm", "go"]).commands[0][1].action == "go"
    assert wrapper.parse(["go", "mv", "a", "b"]).cause is Cause.UNKNOWN_COMMAND
    assert wrapper.parse(["go", "cp", "go"]).cause is Cause.UNKNOWN_COMMAND
    assert wrapper.inner("grep").program == "grep"
    assert {"t", "rm", "git"} <= set(wrapper.inner_programs())


def test_as_dict():
    assert read("cloak feed quill -vv log -r b a").as_dict() == {
        "action": "feed",
        "fields": {"command": ["quill", "-vv", "log", "-r", "b", "a"]},
        "effects": [],
        "commands": [
            {
                "program": "quill",
                "action": "log",
                "fields": {"rename": ["b", "a"], "verbose": 2},
                "effects": [],
            }
        ],
        "complete": False,
    }
    reason = '"-\\x1b" holds a flag that is unknown at this position'
    expected = {"action": "unmodeled", "fields": {}, "effects": [], "reason": reason}
    assert read("kiln -\x1b").as_dict() == expected


@pytest.mark.parametrize(("line", "other"), [("kiln b x", "kiln b y"), ("kiln x", "kiln y")])
def test_readings_are_values(line, other):
    reading = read(line)
    assert len({reading, read(line), pickle.loads(pickle.dumps(reading)), read(other)}) == 2
    with pytest.raises(AttributeError):
        reading.action = "other"


def test_a_caller_changes_no_reading_and_parse_no_argv():
    args = ["build", "-F", "b", "a"]
    reading = grammar("kiln").parse(args)
    reading.fields.clear()
    assert reading == grammar("kiln").parse(tuple(args))
    assert args == ["build", "-F", "b", "a"]


def test_nothing_is_known_of_an_unmodeled_argv():
    assert read("kiln").effects == frozenset()


def test_one_string_is_not_taken_for_its_letters():
    with pytest.raises(TypeError, match="list of words"):
        grammar("kiln").parse("b")


@pytest.mark.parametrize(
    ("pattern", "value", "matches"),
    [
        ("A*", "a/\nb", True),
        ("É", "é", False),
        ("k", "\u212a", False),
        ("ab*ba", "aba", False),
        ("?[a]", "?[a]", True),
        (r"\*", "x", False),
        (r"\\*", r"\*", True),
        ("*a" * 200 + "*b*", "a" * 100_000, False),
    ],
    ids=lambda value: str(value)[:10],
)
def test_insensitive_pattern(pattern, value, matches):
    assert Patterns((pattern,), insensitive=True).matches(value) is matches


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(["a", "b", "*", r"\*"]), max_size=6), st.text("ab*", max_size=6))
def test_patterns_agree_with_regular_expressions(parts, value):
    expression = "".join(".*" if part == "*" else part for part in parts)
    assert Patterns(("".join(parts),)).matches(value) == bool(re.fullmatch(expression, value))
