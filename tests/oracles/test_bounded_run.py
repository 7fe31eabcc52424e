"""Random lines through every check, for every grammar, without libFuzzer."""

import os
import random
from dataclasses import replace

import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import shell_line
from argvfuzz.mutation.argv.vocabulary import InnerProgram
from argvfuzz.observe.instruments import Instruments
from argvfuzz.syntax.grammar.vocabulary import schema_vocabulary
from argvfuzz.targets.spec import Spec
from tests.oracles import glibc
from tests.oracles.lines import GRAMMARS, random_lines, salt, sound_target
from tests.oracles.random_grammars import write_random_grammar

# ARGVFUZZ_COUNT sets the lines for each grammar, and ARGVFUZZ_SEED repeats a failure's seed.
COUNT = int(os.environ.get("ARGVFUZZ_COUNT") or 300)
EVERY_CHECK_EVERY = 20

needs_glibc = pytest.mark.skipif(not glibc.AVAILABLE, reason="the C library is not glibc")


@pytest.fixture(scope="module")
def seed():
    if os.environ.get("ARGVFUZZ_SEED"):
        return int(os.environ["ARGVFUZZ_SEED"])
    return 1 if os.environ.get("CI") else random.SystemRandom().randrange(2**32)


def complaint(seed, argv, message):
    return f"{message}\n  {shell_line(argv)}\n  again: ARGVFUZZ_SEED={seed} ARGVFUZZ_COUNT={COUNT}"


def run(target, vocabulary, seed, count):
    for number, argv in enumerate(random_lines(vocabulary, seed, count)):
        if number % EVERY_CHECK_EVERY:
            failure = target.sample(Input(argv), salt(argv))
        else:
            failure = next(iter(target.failures(Input(argv))), None)
        assert failure is None, complaint(seed, failure.argv, f"{failure.check}: {failure.message}")


@pytest.mark.parametrize("name", GRAMMARS)
def test_no_check_fails(name, seed):
    target = sound_target(name)
    run(target, target.vocabulary(), seed, COUNT)


@pytest.mark.parametrize("number", range(12))
def test_no_check_fails_on_a_random_grammar(number, seed, tmp_path):
    path = write_random_grammar(random.Random(f"{seed} {number}"), tmp_path)
    target = Spec(grammar=str(path)).kind.open(Instruments(), "")
    run(target, own_vocabulary(target), seed, COUNT // 2)


def own_vocabulary(target):
    """The grammar as its own inner command, which spares loading the bundled ones."""
    words = schema_vocabulary(target.grammar.schema)
    return replace(words, inner=(InnerProgram(lambda: words),))


@needs_glibc
@pytest.mark.parametrize("name", GRAMMARS)
def test_getopt_long_agrees(name, seed):
    target = sound_target(name)
    opinion = glibc.Opinion(target.model)
    for argv in random_lines(target.vocabulary(), seed, COUNT):
        objection = opinion.objection(argv, target.grammar.parse(argv))
        assert objection is None, complaint(seed, argv, objection)


@needs_glibc
@pytest.mark.parametrize("name", ["git", "grep", "quill", "kiln"])
def test_getopt_long_judges_many_lines(name):
    target = sound_target(name)
    opinion = glibc.Opinion(target.model)
    for argv in random_lines(target.vocabulary(), 1, 400):
        opinion.objection(argv, target.grammar.parse(argv))
    assert opinion.compared > 60


@needs_glibc
@pytest.mark.parametrize(
    ("name", "line", "misread"),
    [
        ("kiln", "build -nj4", "build -j4"),
        ("kiln", "build --color auto", "build --color=auto"),
        ("kiln", "build -j -- a", "build -j a"),
        ("kiln", "script a -x", "script -x a"),
        ("quill", "send -t=x", "send -tx"),
        ("quill", "send --forc --no-forc", "send --force"),
    ],
)
def test_getopt_long_objects_to_a_misreading(name, line, misread):
    target = sound_target(name)
    opinion = glibc.Opinion(target.model)
    argv = line.split()
    assert opinion.objection(argv, target.grammar.parse(argv)) is None
    assert opinion.objection(argv, target.grammar.parse(misread.split()))


def test_a_failure_says_how_to_repeat_the_run():
    target = Spec(grammar=GRAMMARS["ferry"]).kind.open(Instruments(), "")
    target.checks.parser.parse = lambda argv: 1 / 0
    with pytest.raises(AssertionError, match=r"(?s)ZeroDivisionError.*ARGVFUZZ_SEED=77 "):
        run(target, target.vocabulary(), 77, 5)
