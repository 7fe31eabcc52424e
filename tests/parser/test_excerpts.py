"""A bundled grammar is loaded in part for a process's first lines. No reading may show that."""

import subprocess
import sys

import pytest

import toolgrammar
from toolgrammar.corpus import load_corpus
from toolgrammar.library import bundled_corpus, bundled_names
from toolgrammar.loading.excerpt import Outline
from toolgrammar.loading.plain_yaml import NotPlain, PlainYaml
from toolgrammar.reader import Reader


@pytest.mark.parametrize("name", bundled_names())
def test_an_excerpt_reads_as_the_whole_grammar_does(name):
    grammar = toolgrammar.load(name)
    whole, outline = grammar.schema, Outline(grammar.file)
    assert whole.program == name
    cases = load_corpus(bundled_corpus(name)).cases if len(whole.actions) > 1 else []
    for first in {spelling[:1] for usage in whole.actions for spelling in usage.spellings}:
        excerpt = outline.schema_for(list(first))
        assert excerpt is not None, "loading/plain_yaml.py can't read this file's style"
        spelled = [it for it in whole.actions if any(s[:1] in (first, ()) for s in it.spellings)]
        assert [usage for usage in excerpt.actions if usage in spelled] == spelled
        assert excerpt._replace(actions=()) == whole._replace(actions=())
        reader = Reader(excerpt, grammar.programs.read)
        lines = [list(case.argv[1:]) for case in cases if tuple(case.argv[1:2]) == first]
        for args in [*lines, [*first], [*first, "zq"], ["+x", *first], ["-x", *first]]:
            assert reader.read(args) == grammar.parse(args), args


@pytest.mark.parametrize("name", bundled_names())
def test_a_large_grammar_is_laid_out_so_that_it_can_be_cut(name):
    grammar = toolgrammar.load(name)
    if len(grammar.schema.actions) > 8:
        assert len(Outline(grammar.file).schema_for(["x"]).actions) <= 2


@pytest.mark.parametrize(
    "value", ["a\n  b", "|\n  a", "!!str a", "[a\n  b]", '"\\x41"', "*nowhere", "\n- a", "[a"]
)
def test_what_is_not_plain_is_left_to_pyyaml(value):
    with pytest.raises(NotPlain):
        PlainYaml(f"key: {value}\n").value_at(0, -1)


def test_reading_a_line_imports_nothing_heavy():
    code = "import sys, toolgrammar as t; t.read('git log | sh').effects; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"argvfuzz", "dataclasses", "inspect", "json", "pathlib", "yaml"} & set(
        run.stdout.split()
    )
