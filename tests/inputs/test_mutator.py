import functools
import re

import pytest

from argvfuzz.mutation.argv.mutator import ArgvMutator
from argvfuzz.mutation.argv.vocabulary import (
    CommandPath,
    InnerProgram,
    Level,
    Operand,
    Option,
    Takes,
    Values,
    Vocabulary,
)
from argvfuzz.rng import Rng

GLOBALS = Level(options=(Option(("-C",), Takes.VALUE),))
PUSH = Level(
    (("push",), ("remote", "send")),
    (
        Option(("-f", "--force"), negations=("--no-force",)),
        Option(("-u",)),
        Option(("-n", "--count"), Takes.VALUE, Values(("7",), ("-1",)), numeric=True),
        Option(("--exec",), Takes.UNTIL, Values(command=True), terminators=((";",),)),
    ),
    (Operand(Values(("origin",)), 0, None),),
    abbreviations=True,
)
RM = Vocabulary("rm", (CommandPath((Level(options=(Option(("-r",)),)),)),))
TOOL = Vocabulary(
    "tool", (CommandPath((GLOBALS, PUSH)),), words=("magic",), inner=(InnerProgram(lambda: RM),)
)


@functools.cache
def lines():
    mutator = ArgvMutator(TOOL, Rng(1), [lambda data, rng: b"<" + data + b">"])
    return [" ".join(mutator.mutate(mutator.generate())) for _ in range(6000)]


@pytest.mark.parametrize(
    "shape",
    [
        r"^-C \S+ push",
        r"^remote -C\S* .*send",
        r"push -uf\b",
        r"-[uf]{10}",
        r"-[uf]n7",
        r"--count=7",
        r"--count=<",
        r"--count -1",
        r"--count$",
        r"--forc\b",
        r"--force=",
        r"--no-force",
        r"push -\d\d",
        r"-- origin",
        r"(origin ){8}",
        r"--exec rm -r ;",
        r"\bmagic\b",
        r"ORIGIN",
        "\udcff",
        "\n",
    ],
)
def test_the_mutator_reaches(shape):
    assert any(re.search(shape, line) for line in lines())


def test_a_seed_repeats_its_lines():
    first, second = ArgvMutator(TOOL, Rng(5)), ArgvMutator(TOOL, Rng(5))
    assert [first.mutate(["push"]) for _ in range(50)] == [
        second.mutate(["push"]) for _ in range(50)
    ]


def test_most_lines_have_what_is_required():
    level = Level(options=(Option(("--in",), Takes.VALUE, required=True), Option(("-v",))))
    mutator = ArgvMutator(Vocabulary("tool", (CommandPath((level,)),), invalid_rate=0.05), Rng(1))
    mutants = [mutator.mutate(mutator.generate()) for _ in range(500)]
    assert sum(any(word.startswith("--in") for word in words) for words in mutants) > 375


def test_crossover_takes_words_from_both_lines():
    mutator = ArgvMutator(TOOL, Rng(1))
    children = [mutator.crossover(["push", "-f"], ["push", "origin"]) for _ in range(50)]
    assert ["push", "-f", "origin"] in children
    assert children.count(["push", "-f"]) < 3


def test_a_target_adds_operators():
    mutator = ArgvMutator(TOOL, Rng(1), operators=[lambda mutator, words: words.append("mine")])
    mutants = [mutator.change(["push"]) for _ in range(200)]
    assert 80 < sum("mine" in words for words in mutants) < 160
    assert any("--force" in words for words in mutants)


def test_a_wrapper_loads_its_dear_inner_programs_late():
    loaded = []

    def program(cost):
        return InnerProgram(lambda: loaded.append(cost) or RM, cost)

    level = Level(operands=(Operand(Values(command=True), 1, None),))
    inner = tuple(map(program, [500, *[10] * 8]))
    mutator = ArgvMutator(Vocabulary("env", (CommandPath((level,)),), inner=inner), Rng(1))
    assert loaded == []
    assert any("rm" in mutator.generate() for _ in range(10))
    assert loaded == [10] * 8
    for _ in range(1000):
        mutator.generate()
    assert loaded[8:] == [500]


def test_an_empty_vocabulary_still_gives_lines():
    mutator = ArgvMutator(Vocabulary("tool", ()), Rng(1))
    words = []
    seen = {tuple(words := mutator.mutate(words)) for _ in range(500)}
    assert len(seen) > 50
