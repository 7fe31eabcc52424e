"""The shell syntax of `--example`."""

import re

import pytest

from argvfuzz.checkout.shell import read_example
from argvfuzz.errors import UserError
from argvfuzz.execute.samples import load_samples
from argvfuzz.inputs.input import Input
from argvfuzz.syntax.guide import Guide
from argvfuzz.targets.naming import resolve_all
from argvfuzz.targets.project import with_project_settings
from argvfuzz.targets.settings import EXAMPLE, NO_PROJECT, SAMPLES
from argvfuzz.targets.spec import Spec


def settled(folder, **settings):
    (spec,) = resolve_all(["tool:main"], Spec(folder=str(folder), **settings))
    return spec


@pytest.mark.parametrize(
    ("line", "given"),
    [
        ("add 'a b' \"|\" \\> '$X' '*'", Input(["add", "a b", "|", ">", "$X", "*"])),
        ("A=1 B='x y' show C=2", Input(["show", "C=2"], env={"A": "1", "B": "x y"})),
        ("if=in of=out", Input(["if=in", "of=out"])),
        ("'CC=gcc' all", Input(["CC=gcc", "all"])),
        ("--include=*.c -exec {} ''", Input(["--include=*.c", "-exec", "{}", ""])),
        ("init&&add a && list", Input(["list"], before=[["init"], ["add", "a"]])),
        ("<folder/inner.txt count", Input(["count"], stdin=b"inner\n")),
        ("", Input([])),
    ],
)
def test_an_example_is_a_whole_input(line, given):
    assert Guide(examples=[line]).inputs == [given]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("a | b", "a pipe (|)"),
        ("a || b", "an alternative (||)"),
        ("a; b", "a list of commands (;)"),
        ("a &", "a background job (&)"),
        ("a > out", "a redirection of output (>)"),
        ("a 2>&1", "a redirection of output (>&)"),
        ("a <<< b", "a here-string"),
        ("a <<END", "a here-document"),
        ("a <(b)", "a process substitution"),
        ("(a)", "a subshell"),
        ('a "$HOME"', "a variable ($HOME)"),
        ("a $(b)", "a command substitution"),
        ("a `b`", "a command substitution"),
        ("a *.py", "a pattern of file names (*.py)"),
        ("a {b,c}", "a list in braces"),
        ("a ~/b", "a home folder"),
        ("a 'b", "a quote that is not closed"),
        ("a <", "a < with no word after it"),
        ("a < b && c", "a < before the last command"),
        ("a &&", "an && with no command"),
    ],
)
def test_other_syntax_is_refused_by_name(line, name, tmp_path):
    with pytest.raises(ValueError, match=re.escape(name)):
        read_example(line)
    with pytest.raises(UserError, match=f"--example has .*{re.escape(name)}"):
        settled(tmp_path, example=(line,))


def test_the_file_for_stdin_becomes_a_sample_once(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/in.txt").write_text("piped")
    spec = settled(tmp_path, example=("count < data/in.txt",))
    assert with_project_settings(spec) == spec
    guide = Guide(load_samples(spec[SAMPLES]), spec[EXAMPLE])
    assert guide.inputs == [Input(["count"], stdin=b"piped")]
    with pytest.raises(UserError, match=r"gone\.txt, which is neither a file nor a sample"):
        settled(tmp_path, example=("count < gone.txt",))


def test_a_stored_target_opens_whatever_its_examples_are(tmp_path):
    stored = {"program": "tool:main", "example": ["lint *.py", "count < gone.txt", "list"]}
    spec = with_project_settings(Spec.from_json(stored, str(tmp_path)))
    assert Guide(examples=spec[EXAMPLE]).inputs == [Input(["count"]), Input(["list"])]


def test_a_target_of_words_alone_keeps_an_assignment_as_a_word():
    assert Guide(examples=["CC=gcc all && clean"]).examples == [["CC=gcc", "all"], ["clean"]]


def test_pyproject_turns_the_project_off(tmp_path):
    file = tmp_path / "pyproject.toml"
    for value, is_off in ("true", True), ("false", False), ('{"*" = true, "tool:main" = false}', 0):
        file.write_text(f"[tool.argvfuzz]\nno-project = {value}\n")
        assert settled(tmp_path)[NO_PROJECT] == is_off
        assert settled(tmp_path, no_project=True)[NO_PROJECT]
    file.write_text('[tool.argvfuzz]\nno-project = "yes"\n')
    with pytest.raises(UserError, match="no-project is 'yes', and not true or false"):
        settled(tmp_path)
