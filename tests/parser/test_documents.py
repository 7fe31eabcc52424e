"""YAML and TOML as people write them, files that are neither, and the limits."""

import pickle
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.parser.files import HEAD, action, option, problems, write
from toolgrammar import GrammarError, load

GRAMMARS = sorted((Path(__file__).parent.parent / "grammars").glob("*.grammar.yaml"))
TOML = '''\
format = 1  # A comment with [ and "
version = 1
name = "t"
program = 't'
[effects]
a = """Two [
lines"""
[shell.go]
usage = "t go [options] <x>"
options."o".flag = [
  "-o",
  '--out',
]
[[shell.go.operands.x.when]]
like = "a"
[[shell.go.operands.x.when]]
like = ["b", "c"]
adds = ["a"]
'''


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("word", ["-4", "010", "no", "~", "null", "1.10", "=", "1e3", "2001-01-01"])
def test_unquoted_scalar_is_its_text(tmp_path, word):
    grammar = load(write(tmp_path, action(f"operands: {{x: {{like: [{word}], adds: [a]}}}}")))
    assert grammar.parse(["go", "--", word]).effects == {"a"}


def test_unquoted_key_is_its_text(tmp_path):
    grammar = load(write(tmp_path, action("options: {no: {flag: -4}, null: {flag: -6}}")))
    assert grammar.parse(["go", "-46"]).fields == {"no": True, "null": True}


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later(tmp_path):
    body = """\
shell:
  one: {usage: "t one [options]", options: &one {p: {flag: -p}, q: {flag: -q}}}
  two: {usage: "t two [options]", options: &two {p: {flag: -P}, r: {flag: -r}}}
  both:
    usage: t both [options]
    options:
      q: {flag: -Q}
      <<: [*one, *two]
"""
    reading = load(write(tmp_path, body)).parse(["both", "-pQr"])
    assert reading.fields == {"p": True, "q": True, "r": True}


@pytest.mark.parametrize(("name", "text"), [("t.toml", TOML), ("t.yml", GRAMMARS[0].read_text())])
def test_bom_and_crlf_change_nothing(tmp_path, name, text):
    clean = load(saved(tmp_path, name, text)).schema
    assert load(saved(tmp_path, name, "\ufeff" + text.replace("\n", "\r\n"))).schema == clean


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("version = 1", "version = true", "2: version must be an integer"),
        ("version = 1", "version = 1979-05-27 07:32:00.5", "2: version must be an integer"),
        ("version = 1", "version = 0x" + "f" * 9000, "2: version must be from"),
        ("version = 1", "version = " + "9" * 9000, "2: a number has too many digits"),
        ('name = "t"', "name = 5", "3: name must be a string, but is an integer"),
        ("'--out'", "'out'", "12: shell.go.options.o.flag has"),
        ('like = "a"', "like = []", "14: shell.go.operands.x.when[0] needs"),
        ('adds = ["a"]', 'adds = ["z"]', "18: shell.go.operands.x.when[1].adds names"),
        ('like = "a"', "like = a", "15: not TOML"),
        ('adds = ["a"]', 'adds = ["a"', "18: not TOML"),
    ],
    ids=lambda text: text[:30],
)
def test_toml_errors_have_lines(tmp_path, old, new, expected):
    [problem] = problems(saved(tmp_path, "t.toml", TOML.replace(old, new)))
    assert problem.startswith(expected)


def bomb(first, template):
    levels = [f"k{n}: &k{n} " + template % ", ".join([f"*k{n - 1}"] * 9) for n in range(1, 30)]
    return "\n".join([f"k0: &k0 {first}", *levels])


UNUSABLE = {
    "empty.yaml": ("", " the file is empty"),
    "comments.yaml": ("# nothing\n---\n", " the file is empty"),
    "empty.toml": ("\n", " the file is empty"),
    "prose.yaml": ("Some words.", "1: the top level must be a mapping"),
    "other.json": ("{}", " the name must end in"),
    "latin.yaml": (b"a: b\nc: \xe9", "2: the text is not UTF-8"),
    "control.yaml": ("a: b\nc: \0", "2: not YAML"),
    "syntax.yaml": ("a: b\n c: d", "2: not YAML"),
    "tab.yaml": ("a:\n\tb: c", 'in "\\tb: c"'),
    "escape.yaml": ('a: "\\udc80\\UFFFFFFFF"', "1: not YAML"),
    "two.yaml": ("a: b\n---\nc: d", "2: a second YAML document"),
    "tag.yaml": ("a: !!python/name:os.getcwd", "1: tags are not read"),
    "star.yaml": ("like: *.c", 'Quote a word that begins with "*"'),
    "key.yaml": ("[a]: b", "1: a key is not a string"),
    "merge.yaml": ("<<: a", '1: "<<" takes a mapping'),
    "recursive.yaml": ("a: &a [*a]", "1: the alias"),
    "recursive-merge.yaml": ("a: &a {<<: *a}", "1: the alias"),
    "large.yaml": ("#" * (4 * 2**20 + 1), " the file is larger than the limit of 4 MiB"),
    "deep.yaml": ("[" * 100_000, "nesting"),
    "deep-block.yaml": ("- " * 100_000, "1: the nesting is deeper"),
    "deep.toml": ("\na = " + "[" * 100_000, "2: the nesting is deeper"),
    "deep-inline.toml": ("a = " + "{a=" * 100_000, "1: the nesting is deeper"),
    "deep-keys.toml": ("a." * 100_000 + "a = 1", "1: the nesting is deeper"),
    "deep-mixed.toml": ("a = " + ("{" + "a." * 20 + "a=") * 40 + "1" + "}" * 40, "1: the nesting"),
    "aliases.yaml": (bomb("x", "[%s]"), "more values than the limit"),
    "merges.yaml": (bomb("{a: b}", "{<<: [%s]}"), "more values than the limit"),
    "text.yaml": (bomb("x" * 100_000, "[%s]"), "characters"),
    "integer.yaml": ("format: " + "9" * 100_000, "1: format must be an integer"),
    "effects.yaml": (
        HEAD.format(1).replace("a: A", ", ".join(f"e{n}: E" for n in range(1000))),
        "5: effects has more names than the limit",
    ),
    "product.yaml": (
        HEAD.format(2)
        + f"global: {{unmodeled: {[f'--f{n}' for n in range(1001)]}}}\n"
        + f"shell: { {f'a{n}': {'usage': f't a{n}'} for n in range(1000)} }",
        "7: shell has actions times global",
    ),
}


@pytest.mark.parametrize("name", UNUSABLE)
def test_unusable_file_gets_one_short_error(tmp_path, name):
    content, expected = UNUSABLE[name]
    [problem] = problems(saved(tmp_path, name, content))
    assert expected in problem
    assert len(problem) < 250


def test_errors_stop_at_their_limit(tmp_path):
    found = problems(write(tmp_path, option(f"flag: {[f'f{n}' for n in range(5000)]}")))
    assert len(found) == 1001
    assert "stopped at the limit" in found[-1]


def test_paths_that_are_no_file(tmp_path):
    assert problems(tmp_path / "t.yaml") == [" No such file or directory."]
    assert problems(tmp_path) == [" this is a directory, not a file."]
    for name in ["", "a\0.yaml", "x" * 5000]:
        with pytest.raises(GrammarError):
            load(name)


def test_misspelled_bundled_name():
    with pytest.raises(GrammarError, match='Did you mean "git"') as caught:
        load("gitt")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("source", [*GRAMMARS, None], ids=lambda path: path and path.name)
def test_damaged_file_loads_or_raises_grammar_error(tmp_path, source):
    rng = random.Random(1)
    tokens = re.findall(r"[\w-]+|\s+|.", source.read_text() if source else TOML)
    words = [index for index, token in enumerate(tokens) if token[-1].isalnum()]
    refused = 0
    for _ in range(100):
        damaged = tokens.copy()
        damaged[rng.choice(words)] = rng.choice([rng.choice(tokens), "[]", "{}", "", "1", "''"])
        try:
            load(saved(tmp_path, "t.yaml" if source else "t.toml", "".join(damaged))).parse(["-x"])
        except GrammarError:
            refused += 1
    assert 0 < refused < 100


def test_import_leaves_the_file_formats_for_later():
    code = "import sys, toolgrammar; print({'yaml', 'tomllib', 'difflib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
