import pytest

from argvfuzz.errors import UserError
from argvfuzz.inputs.input import Input
from argvfuzz.targets.project import project_settings
from argvfuzz.triage.checker import Checker

TOOL = """
    import json, re, sys
    class Unfit(ValueError): pass
    def main():
        verb, word = sys.argv[1:]
        if verb == "open": open(word)
        if verb == "match": re.compile(word)
        if verb == "json": json.loads(word)
        if verb == "yaml": import yaml; yaml.safe_load(word)
        if verb == "int": int(word)
        if verb == "float": float(word)
        if verb == "index": word[9]
        if verb == "own": raise Unfit(word)
"""


def test_one_bug_is_one_identity_whatever_the_value(replayer):
    run = replayer(TOOL)
    for verb, words in {"open": ["missing", "."], "match": ["(", "\\"], "yaml": ["{", "@"]}.items():
        first, second = (run(verb, word) for word in words)
        assert first.identity == second.identity
        assert (first.exception, first.frame) != (second.exception, second.frame)
    assert run("int", "x").identity != run("float", "x").identity


def test_a_traceback_has_the_programs_frames_and_the_last(replayer):
    failure = replayer(TOOL)("json", "")
    assert failure.frame == "decoder.py:raw_decode"
    files = [line.split('"')[1] for line in failure.traceback.splitlines() if "File" in line]
    assert [file.rpartition("/")[2] for file in files] == ["tool.py", "decoder.py"]


def test_expected_errors_match_by_any_name_or_base(replayer):
    run = replayer(TOOL, expect=("json.JSONDecodeError", "tool.Unfit", "OSError"))
    assert [run("json", ""), run("own", ""), run("open", "missing")] == [None] * 3
    assert run("int", "x").exception == "ValueError"


def test_the_programs_own_hook_is_judged_like_a_catch_all(replayer):
    run = replayer(TOOL + "    sys.excepthook = lambda kind, error, trace: print(error)")
    assert [run("own", "x"), run("open", "missing")] == [None, None]
    assert run("index", "x").exception == "IndexError"


def test_an_exception_has_its_nature(replayer):
    run = replayer(TOOL)
    natures = [run(verb, "x").nature for verb in ("index", "open", "json", "own")]
    assert natures == ["accident", "unhandled", "unhandled", "deliberate"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("[project]\nname = 'a'", ()),
        ("\ufeff[tool.argvfuzz]\r\nexpect = ['A', 'b.C']\r\n", ("A", "b.C")),
        ("[tool.argvfuzz]\nexpect = 'A'", ("A",)),
    ],
)
def test_accepted_errors_come_from_the_nearest_pyproject(tmp_path, text, names):
    (tmp_path / "pyproject.toml").write_text(text, encoding="utf-8")
    assert project_settings(str(tmp_path / "inner"), "tool").get("expect", ()) == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[tool.argvfuzz", "can't be read"),
        ("[tool.argvfuzz]\nexpects = []", 'Did you mean "expect"'),
        ("[tool.argvfuzz]\nsamples = ['gone']", "gone', which does not exist"),
        ("[tool.argvfuzz]\nexample = ['a \"b']", "a quote that is not closed\\. An"),
        ("[tool.argvfuzz]\nexpect = [3]", "names no exception"),
        ("[tool.argvfuzz.expect]\nother = [3]", "names no exception"),
    ],
)
def test_a_bad_setting_is_explained(tmp_path, text, cause):
    (tmp_path / "pyproject.toml").write_text(text)
    with pytest.raises(UserError, match=f"pyproject.toml: .*{cause}"):
        project_settings(str(tmp_path), "tool")


WATCHER = """
import argparse, os, subprocess, time
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("-w", "--watch", action="store_true")
    parser.add_argument("-r", action="store_true", help="build again whenever a file changes")
    parser.add_argument("--follow", action="store_true", help="follow symbolic links")
    parser.add_argument("--stuck", action="store_true")
    parser.add_argument("--edit", action="store_true")
    parser.add_subparsers(dest="command").add_parser("serve", help="start the site")
    options = vars(parser.parse_args())
    if options.pop("edit"):
        subprocess.run(os.environ.get("EDITOR", "sleep 100"), shell=True)
    while any(options.values()):
        time.sleep(0.01)
"""


def test_a_line_that_asks_to_run_until_it_is_stopped_is_no_hang(write):
    with Checker(write(WATCHER, timeout=0.3)) as checker:
        words = ["-w", "-r", "serve", "--edit", "--follow", "--stuck"]
        hanging = [word for word in words if checker.failures(Input([word]))]
    assert hanging == ["--follow", "--stuck"]
