from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from argvfuzz.errors import UserError
from argvfuzz.inputs.codec import decode
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.store import yaml_cases
from argvfuzz.store.corpora import corpus_for
from argvfuzz.store.findings import Record, save
from argvfuzz.store.promotion import Change, promote
from argvfuzz.targets.spec import Spec
from tests.gate.projects import GRAMMAR, PROGRAM, argvfuzz, crash, needs_sandbox, write
from toolgrammar.corpus import load_corpus

SHELF = "grammars/shelf.grammar.yaml"
READING = {"action": "put", "fields": {"book": ["no"]}, "effects": []}

# Each layout, and what it becomes. `@` stands for the keys that the second promotion adds.
LAYOUTS = {
    "indentless": (
        "# top\ncase:\n- argv: [shelf]  # why\n# end",
        "# top\ncase:\n- argv: [shelf]  # why\n# end\n- argv: [shelf, put, 'no']\n@",
        "  action: put\n  fields: {book: ['no']}\n",
    ),
    "wide, spaced, with a key after it": (
        "case:\n    -   argv: [shelf]\n\n    -   argv:\n        - shelf\n        # mine\n\n"
        "# next\ntarget: {grammar: git}\n",
        "case:\n    -   argv: [shelf]\n\n    -   argv:\n        - shelf\n        # mine\n\n"
        "    -   argv: [shelf, put, 'no']\n@\n# next\ntarget: {grammar: git}\n",
        "        action: put\n        fields: {book: ['no']}\n",
    ),
    "block scalar and document end": (
        "---\ncase:\n  - argv: [shelf]\n    note: |\n      - text\n...\n",
        "---\ncase:\n  - argv: [shelf]\n    note: |\n      - text\n"
        "  - argv: [shelf, put, 'no']\n@...\n",
        "    action: put\n    fields: {book: ['no']}\n",
    ),
    "alias last": (
        "case:\n  - &one {argv: [shelf]}\n  - *one\n",
        "case:\n  - &one {argv: [shelf]}\n  - *one\n  - {argv: [shelf, put, 'no']@}\n",
        ", action: put, fields: {book: ['no']}",
    ),
    "empty list": (
        "case: []  # none yet\n",
        "case:  # none yet\n  - argv: [shelf, put, 'no']\n@",
        "    action: put\n    fields: {book: ['no']}\n",
    ),
    "flow on one line": (
        '{"case": [{"argv": ["shelf"]}]}\n',
        '{"case": [{"argv": ["shelf"]}, {argv: [shelf, put, \'no\']@}]}\n',
        ", action: put, fields: {book: ['no']}",
    ),
    "flow on several lines": (
        "case: [\n  {argv: [shelf]}  # a, b\n]\n",
        "case: [\n  {argv: [shelf]},  # a, b\n  {argv: [shelf, put, 'no']@}\n]\n",
        ", action: put, fields: {book: ['no']}",
    ),
    "toml tables": (
        '[[case]]\nargv = ["shelf"] # ]',
        '[[case]]\nargv = ["shelf"] # ]\n\n[[case]]\nargv = ["shelf", "put", "no"]\n@',
        'action = "put"\nfields = { book = ["no"] }\n',
    ),
    "toml inline": (
        'case = [{ argv = ["shelf"] }]\n',
        'case = [{ argv = ["shelf"] }, { argv = ["shelf", "put", "no"]@ }]\n',
        ', action = "put", fields = { book = ["no"] }',
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_the_layout_is_kept(project, layout, encoding, line_end):
    def saved(text):
        return text.replace("\n", line_end).encode(encoding)

    before, after, keys = LAYOUTS[layout]
    path = write(f"x.corpus.{'toml' if 'toml' in layout else 'yaml'}", saved(before))
    argv = ["shelf", "put", "no"]
    assert promote(path, Spec(), argv, {}).change is Change.ADDED
    assert path.read_bytes() == saved(after.replace("@", ""))
    assert promote(path, Spec(), argv, READING).change is Change.COMPLETED
    assert promote(path, Spec(), argv, {"action": "unmodeled"}).change is Change.NONE
    assert path.read_bytes() == saved(after.replace("@", keys))


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.binary() | st.text("\0 -:#,?[{'\"\\=<~!&*01no\n\x85\u202e\ufeffé").map(str.encode))
@example(b"\0~\0=\0<<\0-\0---\0010\0a: b\0\xff\xed\xa0\x80\0" + b"long " * 99)
def test_any_words_read_back(tmp_path_factory, data):
    argv = ["shelf", *decode(data)]
    text = yaml_cases.only({"argv": argv})
    assert text.replace("\n", "", 2).isprintable()
    assert yaml.safe_load(text) == {"case": [{"argv": argv}]}
    path = write(tmp_path_factory.getbasetemp() / "any.corpus.yaml", text)
    assert list(load_corpus(path).cases[0].argv) == argv


def test_an_edit_that_would_change_another_case_is_refused(project):
    text = "case:\n  - &one {argv: [shelf]}\n  - {<<: *one, argv: [shelf, put]}\n"
    path = write("x.corpus.yaml", text)
    with pytest.raises(UserError, match="unchanged"):
        promote(path, Spec(), ["shelf"], {"action": "unmodeled"})
    assert path.read_text() == text


def test_simultaneous_promotions_lose_nothing(project):
    path = Path("corpus/git.corpus.yaml")
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda n: promote(path, Spec(grammar="git"), ["git", str(n % 6)], {}), range(8)
            )
        )
    assert sorted(case.argv[1] for case in load_corpus(path).cases) == list("012345")


def test_a_fault_is_red_until_it_is_fixed_and_then_gets_its_reading(project):
    parser = "import toolgrammar\ndef make(file):\n    grammar = toolgrammar.load(file)\n"
    parser += "    return lambda args: grammar.parse({}).as_dict()\n"
    write("mine.py", parser.format("[word for word in args if word != '-f']"))
    spec = Spec(
        grammar=str(project / SHELF), parser="mine:make", folder=str(project), sandbox=False
    )
    record = Record(spec, Failure("differs", "force", "planted", ()), confirmed=True)
    file = save(project / "crashes" / spec.slug, Input(["put", "-f", "a"]), record).path
    assert argvfuzz("gate", "crashes").exit_code == 1
    assert "still fails" in argvfuzz("promote", file).stdout
    (path,) = Path("corpus").iterdir()
    assert load_corpus(path).target == {"grammar": SHELF, "parser": "mine:make", "sandbox": False}
    assert load_corpus(path).cases[0].action is None
    assert argvfuzz("gate").exit_code == 1

    write("mine.py", parser.format("args"))
    assert '"effects": ["overwrite"]' in argvfuzz("promote", file).stdout
    assert [case.action for case in load_corpus(path).cases] == ["put"]
    assert argvfuzz("gate").exit_code == 0


@needs_sandbox
def test_a_programs_case_has_no_action(project):
    write("tool.py", PROGRAM)
    assert argvfuzz("promote", crash(["--fine"]), "--target", "tool:main").exit_code == 0
    corpus = load_corpus(Path("corpus/tool-main.corpus.yaml"))
    assert (corpus.target, corpus.cases[0].action) == ({"program": "tool:main"}, None)


def test_a_grammar_that_its_name_finds_needs_no_target(project):
    assert argvfuzz("promote", crash([]), "--target", SHELF).exit_code == 0
    text = Path("corpus/shelf.corpus.yaml").read_text()
    assert text == "case:\n  - argv: [shelf]\n    action: unmodeled\n"


def test_two_grammars_of_one_name_get_two_files(project):
    write("other/shelf.grammar.yaml", GRAMMAR)
    spec = Spec(grammar=str(project / "other/shelf.grammar.yaml"))
    write("corpus/shelf.corpus.yaml", "case: []\n")
    path = corpus_for(spec, project)
    assert path == project / "corpus/shelf-2.corpus.yaml"
    promote(path, spec, ["shelf"], {})
    assert corpus_for(spec, project) == path


def test_a_grammars_own_corpus_is_preferred_unless_it_is_out_of_bounds(project):
    spec = Spec(grammar=str(project / SHELF))
    beside = write(project / "grammars/shelf.corpus.toml", "case = []\n")
    elsewhere = project / "out/corpus/shelf.corpus.yaml"
    assert corpus_for(spec, project / "out") == beside
    assert corpus_for(spec, project / "out", inside_project=True) == elsewhere
    beside.chmod(0o444)
    assert corpus_for(spec, project / "out") == elsewhere


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.corpus.toml", "case = []\n", "TOML can't hold"),
        ("site-packages/corpus/x.corpus.yaml", "case: []\n", "installed package"),
    ],
)
def test_refusals_leave_the_file_alone(project, name, content, message):
    path = write(name, content)
    with pytest.raises(UserError, match=message):
        promote(path, Spec(), ["shelf", "\udcff"], {})
    assert path.read_text() == content


def test_a_file_of_no_known_target_is_an_error(project):
    result = argvfuzz("promote", crash(["put"]))
    assert result.exit_code == 2
    assert "--target" in result.stderr


def test_what_a_killed_promotion_left_is_removed(project):
    write(f"corpus/.{'a' * 32}.partial", "case: [")
    promote(project / "corpus/git.corpus.yaml", Spec(grammar="git"), ["git"], {})
    assert [path.name for path in (project / "corpus").iterdir()] == ["git.corpus.yaml"]


def test_an_input_of_too_many_words_is_refused(project):
    result = argvfuzz("replay", write("crashes/git/crash-0", bytes(16 << 20)))
    assert (result.exit_code, "at most 250,000 words" in result.stderr) == (2, True)
