"""The generator reaches each kind of deep line, in a form that the parser accepts."""

import functools
import itertools
import re
import unicodedata
from dataclasses import replace

import pytest

import toolgrammar
from argvfuzz.mutation.argv.mutator import ArgvMutator
from argvfuzz.rng import Rng
from argvfuzz.syntax.grammar.vocabulary import vocabulary
from bench.faults_planted.faults import HERE


@functools.cache
def accepted():
    grammar = toolgrammar.load(HERE / "depot.grammar.yaml")
    words = replace(vocabulary(grammar), strategy_rate=1.0, constants=("@magic",), limits=(137,))
    mutator = ArgvMutator(words, Rng(1))
    lines = [mutator.generate() for _ in range(12_000)]
    readings = [(argv, grammar.parse(argv)) for argv in lines]
    return [(argv, it.fields) for argv, it in readings if isinstance(it, toolgrammar.Action)]


def sets(fields):
    return [value for value in fields.values() if isinstance(value, tuple)]


def merges(values, normalise):
    return len({normalise(value) for value in values}) < len(values)


SHAPES = {
    "17 operands": lambda argv, fields: len(fields.get("paths", ())) >= 17,
    "17 repeats": lambda argv, fields: len(fields.get("tag", ())) >= 17,
    "a long run of values": lambda argv, fields: len(fields.get("features", ())) >= 17,
    "a count from the code": lambda argv, fields: any(136 <= len(it) <= 139 for it in sets(fields)),
    "a long cluster": lambda argv, fields: any(
        len(word) > 12 and set(word) <= set("-fnqa4sv") for word in argv
    ),
    "a long value": lambda argv, fields: any(
        isinstance(value, str) and len(value) > 256 for value in fields.values()
    ),
    "many options": lambda argv, fields: len(fields) >= 12,
    "its own flag as a value": lambda argv, fields: any(
        flag == value and flag.startswith("--") and flag != "--" and value in fields.values()
        for flag, value in itertools.pairwise(argv)
    ),
    "a constant as a prefix": lambda argv, fields: any(
        word.startswith("@magic") and word != "@magic" for word in argv
    ),
    "an odd word after a cluster with a value": lambda argv, fields: any(
        re.fullmatch("-[fnqa4sv]+[mtP].+", word) and following in ("-", "", "=")
        for word, following in itertools.pairwise(argv)
    ),
    "an odd toolchain": lambda argv, fields: " " in fields.get("toolchain", ""),
    "two normal forms": lambda argv, fields: any(
        merges(it, functools.partial(unicodedata.normalize, "NFC")) for it in sets(fields)
    ),
    "an order that bytes change": lambda argv, fields: any(
        list(it) != sorted(it, key=lambda word: word.encode(errors="surrogateescape"))
        for it in sets(fields)
    ),
    "a value like the next command word": lambda argv, fields: (
        argv[:1] == ["registry"] and argv[2:4] == ["add", "add"] and argv[1].startswith("-")
    ),
    "two options between command words": lambda argv, fields: (
        "url" in fields and argv[0] == "registry" and argv.index("add") > 3
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_an_accepted_line_has(shape):
    assert any(SHAPES[shape](argv, fields) for argv, fields in accepted())


def test_most_lines_of_a_strategy_are_accepted():
    assert len(accepted()) > 8000


def test_most_options_of_a_large_grammar_soon_get_an_empty_value():
    git = toolgrammar.load("git")
    mutator = ArgvMutator(replace(vocabulary(git), strategy_rate=1.0), Rng(1))
    readings = [git.parse(mutator.generate()).as_dict() for _ in range(6000)]
    fields = [(it["action"], *field) for it in readings for field in it["fields"].items()]
    shared = {option.name for option in git.schema.globals.options}
    fields = [field for field in fields if field[1] not in shared]
    valued = {(action, name) for action, name, value in fields if isinstance(value, str)}
    emptied = {(action, name) for action, name, value in fields if value == ""}
    assert len(emptied) > 0.6 * len(valued)
