"""The small grammars read their corpora as written, and `parse` is total."""

import itertools
from pathlib import Path

import pytest

from toolgrammar import Action, load
from toolgrammar.corpus import grammar_for, load_corpus, mismatch

CORPORA = sorted((Path(__file__).parent.parent / "grammars").glob("*.corpus.yaml"))
AWKWARD = ["", "-", "--", "---", "=", "-=", "--=", "--=x", "+", "+x", "-5", "-²", "\udc80", "-\0"]
AWKWARD += ["x", "./x", "true", "(", ";"]


@pytest.mark.parametrize("path", CORPORA, ids=lambda path: path.name)
def test_corpus_is_read_as_written(path):
    grammar = load(grammar_for(path))
    differences = {case.line: mismatch(case, grammar) for case in load_corpus(path).cases}
    assert differences
    assert {line: text for line, text in differences.items() if text} == {}


@pytest.mark.parametrize("path", CORPORA, ids=lambda path: path.name)
def test_every_three_awkward_words_have_a_reading(path):
    grammar = load(grammar_for(path))
    schema = grammar.schema
    for usage in schema.actions:
        flags = [option.flags[0] for option in schema.globals.options + usage.table.options]
        words = [*AWKWARD, *flags, *(flag + "=" for flag in flags[-2:]), *usage.spellings[0]]
        for length in range(4):
            for tail in itertools.product(words, repeat=length):
                check_reading(grammar, [*usage.spellings[0], *tail])
    for args in itertools.product([*words, *schema.actions[0].spellings[0]], repeat=3):
        check_reading(grammar, list(args))


def check_reading(grammar, args):
    reading = grammar.parse(args)
    if isinstance(reading, Action):
        assert False not in reading.fields.values(), args
    else:
        assert reading.index is None or 0 <= reading.index < len(args), args


def test_env_and_sudo_have_the_same_rules_for_variables():
    """env also takes a lone dash there, and sudo has one more entry."""
    env, sudo = (load(name).schema.actions[0].slots[0].rules.entries for name in ("env", "sudo"))
    for ours, theirs in zip(env, sudo[:-1], strict=True):
        assert ours._replace(not_like=tuple(it for it in ours.not_like if it != "-")) == theirs
