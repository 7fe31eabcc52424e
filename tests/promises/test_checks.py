"""A planted fault trips each check, and what only looks like it doesn't."""

import pytest

from argvfuzz.errors import UserError
from argvfuzz.observe.failure import PROMISES


def only(check):
    return tuple(it for it in PROMISES if it != check)


def identities(failures):
    return [tuple(it.identity) for it in failures]


def test_a_dry_run_that_writes(judge):
    faulty = judge(program="prune:main", ignore=only("dry-run-writes"))
    (failure,) = faulty("-n --drop-empty empty.txt")
    assert failure.identity == ("dry-run-writes", "--dry-run")
    assert "empty.txt was removed" in failure.message
    assert '--help says of --dry-run: "say what would be done"' in failure.message
    for line in "--diff sample.txt", "--check --fix sample.txt", "-n --log sample.md sample.txt":
        assert not faulty(line), line


def test_a_failure_that_loses_data(judge):
    faulty = judge(program="recode:main", ignore=only("data-loss"))
    assert identities(faulty("--to ascii sample.txt")) == [("data-loss", "truncates")]
    assert faulty("--to ascii sample.md sample.txt")
    for line in "--discard sample.md missing", "--list sample.md a", "--list a a missing":
        assert not faulty(line, a=b"\xffa"), line


def test_output_that_is_not_json(judge):
    faulty = judge(program="tally:main", ignore=only("bad-output"))
    (failure,) = faulty("--format=json --total sample.txt")
    assert failure.identity == ("bad-output", "--format json: other text")
    for options in "--format json", "--input-format json", "--format json --formats":
        assert not faulty(f"{options} sample.txt sample.md"), options


def test_two_spellings_that_differ(judge):
    faulty = judge(program="clip:main", ignore=only("spelling"))
    (failure,) = faulty("--lines 1 sample.txt")
    assert failure.identity == ("spelling", "--lines: attached or separate")
    assert failure.other == ("--lines=1", "sample.txt")
    assert [it["output"].count("\n") for it in failure.outcomes] == [1, 2]
    assert identities(faulty("missing sample.txt")) == [("spelling", "order of files")]
    # It has never taken `-n1` or `-ue`, and it may repeat its own line.
    for line in "-n 1 sample.txt", "-u -e sample.txt", "-e --width=3 sample.txt sample.md":
        assert not faulty(line), line


def test_a_result_that_is_changed_again(judge):
    faulty = judge(program="tidy:main", ignore=only("unstable"))
    (failure,) = faulty("format a", a=b" # b\n")
    assert failure.identity == ("unstable", "format changes its own result")
    assert "+ #   b" in failure.diff
    for line in "format a", "bump a", "format --sign a":
        assert not faulty(line, a=b"version 1  \n"), line


def test_output_in_the_order_of_a_set(judge):
    faulty = judge(program="words:main", ignore=only("varies"))
    assert identities(faulty("-u sample.txt")) == [("varies", "order of output")]
    for line in "--shuffle sample.txt", "--stamp sample.txt":
        assert not faulty(line), line


SCRIPT = """#!/bin/sh
case $1 in
--help) printf 'Usage: tool [OPTION] FILE\\n  --dry-run  change nothing\\n  --json  print JSON\\n';;
--dry-run) echo more >> "$2";;
--json) echo '{"size": NaN}';;
*) : > "$1"; echo "tool: bad input" >&2; exit 2;;
esac
"""


def test_an_executable_is_held_to_them_too(judge, tmp_path):
    (tool := tmp_path / "tool").write_text(SCRIPT)
    tool.chmod(0o755)
    faulty = judge(executable=str(tool))
    lines = "--dry-run sample.txt", "--json", "sample.txt"
    found = [[it.check for it in faulty(line)] for line in lines]
    assert found == [["dry-run-writes"], ["bad-output"], ["data-loss"]]


CHECKS = """
def keeps_lines(run):
    if run.status == 0:
        assert run.written == ["a"] and run.stdin == b"in"
        assert run.then("wc", "-l", "a").output == "%d a\\n" % run.before("a").count(b"\\n")
        assert run.then(run.argv[0], "--diff", "a").output.startswith("a ")

def is_quiet(run):
    assert not run.errors, f"it said {run.errors}"
    assert run.after("a") != run.before("a")

def is_mistaken(run):
    run.stdout
"""


def test_a_check_of_the_users_own(judge, tmp_path):
    (tmp_path / "mine.py").write_text(CHECKS)
    checks = "mine:keeps_lines", "mine:is_quiet"
    held = judge(program="prune:sound", check=checks, ignore=PROMISES)
    (failure,) = held("a", b"in", a=b"b\n\n")
    assert failure.check == "promise"
    assert failure.place.startswith('mine:keeps_lines: assert run.then("wc"')
    assert "The promise: mine:keeps_lines, at mine.py:5" in failure.message
    assert held("missing")[0].message.startswith("it said error")
    assert [it.place for it in held("a", b"in", a=b"b\n")] == [
        'mine:is_quiet: assert run.after("a") != run.before("a")'
    ]


def test_a_mistake_in_a_check_is_no_finding(judge, tmp_path):
    (tmp_path / "mine.py").write_text(CHECKS)
    with pytest.raises(UserError, match=r"mine.py:13: mine:is_mistaken raised AttributeError"):
        judge(program="prune:sound", check=("mine:is_mistaken",))("sample.txt")


ASKS = """#!/bin/sh
for name; do
    [ -f "$name" ] || { echo "tool: no such file: $name" >&2; failed=1; continue; }
    echo "remove $name?"; read answer; [ "$answer" = y ] && rm "$name"
done
exit "${failed:-0}"
"""


def test_a_removal_that_the_user_has_agreed_to_is_no_loss(judge, tmp_path):
    (tool := tmp_path / "tool").write_text(ASKS)
    tool.chmod(0o755)
    assert not judge(executable=str(tool))(
        "missing missing sample.md sample.md sample.txt", b"n\nn\ny\n"
    )


CONVERTS = """
import argparse, pathlib
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--as", dest="kind", help={help!r})
    parser.add_argument("file", type=pathlib.Path)
    options = parser.parse_args()
    text = "".join(" ".join(it.split()) + "\\n" for it in options.file.read_text().splitlines())
    options.file.write_text(repr(text) if options.kind else text)
"""


@pytest.mark.parametrize(("said", "found"), [("convert to this language", 0), ("the style", 1)])
def test_a_conversion_is_not_held_to_leave_its_result_alone(judge, tmp_path, said, found):
    (tmp_path / "tool.py").write_text(CONVERTS.format(help=said))
    assert len(judge(program="tool:main", ignore=only("unstable"))("--as c sample.txt")) == found


HABITS = """#!/bin/sh
tidy() { sed 's/ *$//; /^$/d; s/^#/# /' "$1"; }
case $1 in
--help) printf 'Usage: tool [OPTION] [FILES]\\n\\n%s\\n\\n  --diff  differences\\n' "$ABOUT"
    printf '  --all  everything\\n  --show  the result\\n  --format NAME  how to report\\n';;
--diff) [ "$2" = --all ] && echo more >> "$3"; cat "$2" > /dev/null 2>&1; exit 0;;
--show) echo more >> "$2";;
--format) [ "$2" = json ] && echo 'Done: {}';;
--json) echo plain;;
nan) echo '[NaN]';;
first) cat "$1" > /dev/null;;
*.md) text=$(tidy "$1") && echo "$text" > "$1";;
*) tidy "$1";;
esac
"""


def script(judge, tmp_path, about, check):
    (tool := tmp_path / "tool").write_text(HABITS.replace("$ABOUT", about))
    tool.chmod(0o755)
    return judge(executable=str(tool), ignore=only(check))


def test_an_option_that_usually_changes_nothing_is_held_to_that(judge, tmp_path):
    faulty = script(judge, tmp_path, "", "dry-run-writes")
    assert identities(faulty("--diff --all sample.md")) == [("dry-run-writes", "--diff")]
    assert not faulty("--show sample.md")


@pytest.mark.parametrize(("about", "found"), [("Format a text.", 1), ("Quote a text.", 0)])
def test_a_formatter_that_prints_is_given_its_output(judge, tmp_path, about, found):
    assert len(script(judge, tmp_path, about, "unstable")("a", a=b"#b\n")) == found


@pytest.mark.parametrize(("about", "found"), [("Convert a table to JSON.", 1), ("Show it.", 0)])
def test_json_that_the_help_does_not_list_with_an_option(judge, tmp_path, about, found):
    faulty = script(judge, tmp_path, about, "bad-output")
    assert len(faulty("nan")) == found
    assert identities(faulty("--format json")) == [("bad-output", "--format json: other text")]


@pytest.mark.parametrize(("condition", "found"), [("", 1), (". Only used with --all.", 0)])
def test_json_that_the_help_promises_only_with_another_option(judge, tmp_path, condition, found):
    faulty = script(judge, tmp_path, f"  --json  print JSON{condition}", "bad-output")
    assert len(faulty("--json")) == found


def test_a_list_of_files_of_which_only_the_first_counts(judge, tmp_path):
    faulty = script(judge, tmp_path, "", "spelling")
    assert identities(faulty("first missing", first=b"a")) == [("spelling", "order of files")]
