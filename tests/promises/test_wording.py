import pytest

from argvfuzz.syntax.helptext.options import rows
from argvfuzz.syntax.manual import Manual
from argvfuzz.syntax.promised import json_values, promises_no_change


def option(row):
    return rows(f"  {row}")[0]


@pytest.mark.parametrize(
    "row",
    [
        "-n, --dry-run",
        "-s  simulate the changes",
        "--diff  print the changes that it would make",
        "--check  Check that the files are sorted.",
        "--diff  Don't write the files back, just print a diff.",
        "-l  list untidy files instead of rewriting them",
        "-c  print the result, and keep the original files unchanged",
        "-t  only check whether they are valid",
        "-p  preview; no files are modified",
    ],
)
def test_words_that_promise_no_change(row):
    assert promises_no_change(option(row))


@pytest.mark.parametrize(
    "row",
    [
        "--diff  when changing files, show the differences",
        "--check  also check the result",
        "--check  check the syntax before formatting",
        "-n  do not overwrite an existing file",
        "-k  don't delete input files",
        "-S  don't change quotes",
        "-q  only print errors",
        "-f  only check files that git knows",
        "-v  say more, as in a dry run",
        "--check NAME  check only this rule",
    ],
)
def test_words_that_promise_less(row):
    assert not promises_no_change(option(row))


@pytest.mark.parametrize(
    ("row", "values"),
    [
        ("--json", [()]),
        ("-J  print the result as JSON", [()]),
        ("-f {csv,json,jsonl}", [("json",), ("jsonl",)]),
        ("--format FORMAT  one of text and JSON", [("json",)]),
        ("--format FORMAT  a template for each line", []),
        ("--json  read the input as JSON", []),
        ("--log-format {text,json}", []),
        ("--output FILE  where the JSON goes", []),
        ("--json FILE  write a report", []),
    ],
)
def test_options_that_ask_for_json(row, values):
    assert json_values(option(row)) == values


def test_a_line_is_read_by_the_help_of_its_command():
    pages = {
        ("--help",): "usage: a\n  -v  say more\n\nCommands:\n  add  add a file\n",
        ("add", "--help"): "usage: a add\n  -m, --mode M  how\n  -f  force\n",
    }
    manual = Manual(lambda argv: pages[tuple(argv)])
    line = manual.read(["-v", "add", "-fm1", "x", "--", "-f"])
    assert [(it.name, it.values) for it in line.uses] == [
        ("-v", ()),
        ("-f", ()),
        ("--mode", ("1",)),
    ]
    assert (line.page.path, line.operands) == (("add",), [3, 5])
    assert line.without(line.uses[1]) == ["-v", "add", "-m", "1", "x", "--", "-f"]
    assert manual.read(["add", "--mod", "1"]) is None
