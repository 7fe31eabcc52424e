"""Corpus files, and how a case is compared with a reading."""

from pathlib import Path

import pytest

from tests.parser.files import problems
from toolgrammar import load
from toolgrammar.corpus import grammar_for, load_corpus, mismatch
from toolgrammar.library import locate

GRAMMARS = Path(__file__).parent.parent / "grammars"


def saved(folder, text, name="t.corpus.yaml"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("argv: [quill, nothing]", None),
        ("argv: [quill, log, -5, -v], action: log, fields: {limit: 5, verbose: 1}", None),
        ("argv: [quill, log, yes], action: log, fields: {page: yes}", None),
        ("argv: [quill, log, 010], action: log, fields: {page: 10}", 'expected "10", got "010"'),
        ("argv: [quill, log, -v], action: log, fields: {verbose: true}", "expected true, got 1"),
        ("argv: [quill, log, -v], action: log, fields: {verbose: '1'}", 'expected "1", got 1'),
        ("argv: [quill, log, p], action: log", 'field page: expected the default, got "p"'),
        ("argv: [quill, log, -r, b, a], action: log, fields: {rename: [a, b]}", "field rename"),
        ("argv: [quill, send, a], action: send, fields: {pages: [a, a]}", "field pages"),
        ("argv: [quill, send], action: send", 'effects: expected [], got ["network"]'),
        ("argv: [quill, log, -Y], action: log", 'expected log, got unmodeled ("-Y" holds'),
        ("argv: [quill, log], action: unmodeled", "action: expected unmodeled, got log"),
        ("argv: [log]", 'argv begins with "log"'),
        ("argv: [cloak, feed], action: feed", "complete: expected true, got false"),
        ("argv: [cloak, run], action: run, commands: [{program: a, action: b}]", "commands:"),
        (
            "argv: [cloak, run, quill, log], action: run, fields: {command: [quill, log]}, "
            "commands: [{program: quill, action: send}]",
            "in quill, action: expected send, got log",
        ),
    ],
)
def test_mismatch(tmp_path, case, expected):
    [loaded] = load_corpus(saved(tmp_path, f"case: [{{{case}}}]")).cases
    name = "cloak" if "cloak" in case else "quill"
    found = mismatch(loaded, load(GRAMMARS / f"{name}.grammar.yaml"))
    assert found is None if expected is None else expected in found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("target: {}", "1: case is required"),
        ("case:\n- {action: a}", "2: case[0].argv is required"),
        ("case:\n- argv: []", "2: case[0].argv must begin"),
        ("case:\n- argv: t -x", "2: case[0].argv must be a list"),
        ("case:\n- argv: [t, {}]", "2: case[0].argv[1] must be a string"),
        ("case:\n- argv: [t]\n  efects: []", "3: case[0].efects is not a known key. Did you"),
        ("case:\n- {argv: [t], effects: [a]}", "2: case[0] describes a reading"),
        ("case:\n- {argv: [t], action: unmodeled, effects: [a]}", "2: case[0] describes"),
        ("case:\n- {argv: [t], action: a, fields: {f: {}}}", "2: case[0].fields.f must be"),
        ("case: []\ntarget: {timeout: soon}", "2: target.timeout must be a positive number"),
    ],
)
def test_error(tmp_path, text, expected):
    [problem] = problems(saved(tmp_path, text), load_corpus)
    assert problem.startswith(expected)


def test_commands_nested_through_aliases_are_refused(tmp_path):
    reading = "program: t, action: a"
    chain = [f"- &c{n + 1} {{{reading}, commands: [*c{n}]}}" for n in range(300)]
    text = "\n".join(["spare:", f"- &c0 {{{reading}}}", *chain])
    text += "\ncase: [{argv: [t], action: a, commands: [*c300]}]"
    assert "commands nest deeper" in problems(saved(tmp_path, text), load_corpus)[-1]


@pytest.mark.parametrize("escape", ["", r', "\udc80"'])
def test_words_are_as_written(tmp_path, escape):
    text = f"case:\n  - argv: [t, -, --, -n, 010, ~, a:b, -?, a?b, 'x y'{escape}]\n    note: 1.10\n"
    [case] = load_corpus(saved(tmp_path, text)).cases
    words = ["t", "-", "--", "-n", "010", "~", "a:b", "-?", "a?b", "x y"]
    assert case.argv == words + ["\udc80"] * bool(escape)
    assert (case.action, case.note, case.line) == (None, "1.10", 2)


def test_only_double_quotes_make_a_byte_of_an_escape(tmp_path):
    text = r"""case: [argv: [\udc80, '\udc80', "\\udc80", "\\\udcff\U0000DC80"]]"""
    [case] = load_corpus(saved(tmp_path, text)).cases
    assert case.argv == [r"\udc80"] * 3 + ["\\\udcff\udc80"]


def test_toml_cases_have_lines(tmp_path):
    text = '[[case]]\nargv = ["t"]\n\n[[case]]\nargv = ["t"]\naction = "a"\n[case.fields]\nn = 2\n'
    cases = load_corpus(saved(tmp_path, text, "t.corpus.toml")).cases
    assert [(case.line, case.fields) for case in cases] == [(1, {}), (4, {"n": 2})]


def test_target(tmp_path):
    text = "target: {name: 5, timeout: 0.5, sandbox: false, forbid: [no]}\ncase: []"
    expected = {"name": "5", "timeout": 0.5, "sandbox": False, "forbid": ["no"]}
    assert load_corpus(saved(tmp_path, text)).target == expected


def test_the_nearest_grammar_is_chosen(tmp_path):
    corpus = tmp_path / "corpus" / "git.corpus.yaml"
    assert grammar_for(corpus.with_name("unheard.corpus.yaml")) is None
    assert grammar_for(corpus) == locate("git")
    for folder in ["grammars", "valid", "corpus"]:
        (tmp_path / folder).mkdir()
        nearer = saved(tmp_path / folder, "", "git.grammar.toml")
        assert grammar_for(corpus) == nearer
