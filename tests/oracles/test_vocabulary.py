import shutil

import pytest

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.model.wildcard import matches
from argvfuzz.syntax.grammar.examples import matching, nearly_matching
from argvfuzz.syntax.grammar.vocabulary import vocabulary
from argvfuzz.targets.spec import Spec
from tests.oracles.lines import SMALL, random_lines, sound_target


@pytest.mark.parametrize("pattern", ["a", "a*", "*", "*=*", "a\\*b*", "[ab]?"])
def test_matching_values_match(pattern):
    assert all(matches(pattern, value, False) for value in matching(pattern))


@pytest.mark.parametrize(
    ("pattern", "value"),
    [
        ("ab*ba", "aba"),
        ("key", "\u212aey"),
        ("ssh*", "\u017fshx"),
        ("main", "MAIN"),
        ("main", "main\n"),
        ("main", "mai"),
        ("a.b", "axb"),
        ("[ab]c", "ac"),
        ("a\\*", "ax"),
    ],
)
def test_near_misses(pattern, value):
    assert value in nearly_matching(pattern)
    assert not matches(pattern, value, False)


@pytest.mark.parametrize("name", SMALL)
def test_many_random_lines_are_modeled(name):
    target = sound_target(name)
    lines = random_lines(target.vocabulary(), 1, 400)
    assert sum(target.model.read(argv).cause is None for argv in lines) > 100


def test_a_wrapper_knows_the_programs_beside_it_and_the_bundled_ones():
    inner = sorted(sound_target("cloak").vocabulary().inner, key=lambda it: it.cost)
    assert inner[-1].load().program == "git"
    assert any(it.load().program == "kiln" for it in inner)
    assert sound_target("kiln").vocabulary().inner == ()


@pytest.fixture
def ferry(tmp_path):
    for folder in ("grammars", "corpus", "project/corpus"):
        (tmp_path / folder).mkdir(parents=True)
    return toolgrammar.load(shutil.copy(SMALL["ferry"], tmp_path / "grammars"))


def test_a_grammar_needs_no_corpus(ferry):
    assert vocabulary(ferry).seeds == ()


def test_seeds_come_from_each_corpus(ferry, tmp_path):
    for folder in ("grammars", "corpus", "project/corpus"):
        (tmp_path / folder / "ferry.corpus.yaml").write_text(f"case: [argv: [ferry, {folder}]]")
    spec = Spec(grammar=str(ferry.path), folder=str(tmp_path / "project"))
    assert vocabulary(ferry, [spec.corpus]).seeds == (
        ("grammars",),
        ("corpus",),
        ("project/corpus",),
    )


def test_a_malformed_corpus_is_the_users_error(ferry, tmp_path):
    (tmp_path / "corpus/ferry.corpus.yaml").write_text("case: 3")
    with pytest.raises(UserError, match=r"ferry\.corpus\.yaml:1"):
        vocabulary(ferry)
