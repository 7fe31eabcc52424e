"""Shell strings under `run --installed`, with a tool of our own whose grammar is too hopeful."""

import os
import shutil

import pytest

import toolgrammar
from argvfuzz.execute import sandbox
from argvfuzz.execute.executor import Observed
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.tools import guard
from argvfuzz.execute.tools.strings import Feed, ToolCommand, as_input, commands_of, written
from argvfuzz.execute.tools.tool import installed_tool
from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.model.model import Model
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.effects.missing_effects import MissingEffects
from argvfuzz.oracles.effects.string_effects import StringEffects
from argvfuzz.search.stage import stages_for
from argvfuzz.syntax.guide import Guide
from argvfuzz.targets.kinds.installed import search_for
from tests.project import needs_atheris
from toolgrammar import awk_script
from toolgrammar.shell.commands import Commands

pytestmark = pytest.mark.skipif(bool(sandbox.unsupervised()), reason=str(sandbox.unsupervised()))

TOOL = """#!/bin/sh
[ "$1" = --clear ] && { unset GUARD; shift; }
while [ "$1" = --config ]; do [ "$2" = guard=no ] && GUARD=; shift 2; done
case $1 in
  dump) echo data > "${2:-/dev/null}";;
  ask) printf 'Go on? '; read -r key
       [ "$key" = '?' ] && printf '\\n x  run a program\\n q  quit\\nGo on? '
       [ "$key" = x ] && read -r line && $line;;
  take) sed -n 's,^+++ b/,,p' | while read -r name; do echo a > "$name"; done;;
  mark) echo "$2" > marked;;
  drop) [ "$(cat marked)" = "$2" ] && rm a.txt || { echo "refusing to drop" >&2; exit 1; };;
  wipe) [ -z "$GUARD" ] && rm a.txt || { echo "refusing to wipe" >&2; exit 1; };;
esac
exit 0
"""
GRAMMAR = """
format: 4
version: 1
name: stash
program: stash
effects: {delete_file: Deletes, write_file: Writes, run_program: Runs}
global:
  options: {config: {flag: --config, value: required, repeated: true}}
shell:
  dump:
    usage: stash dump [<out>]
    operands: {out: {not_like: /dev/stdout, adds: [write_file]}}
  ask: {usage: stash ask}
  take: {usage: stash take}
  mark: {usage: stash mark <name>, adds: [write_file]}
  drop: {usage: stash drop <name>}
  wipe: {usage: "stash [global options] wipe"}
"""
MENDED = (
    GRAMMAR.replace("shell:", "state: {marks: []}\nshell:")
    .replace("mark <name>,", "mark <name>, stores: [marks],")
    .replace("drop <name>}", "drop <name>, reads: [marks]}")
    .replace("stash ask}", "stash ask, reads: [stdin]}")
)
FIXTURE = """
def build(fixture):
    fixture.env["GUARD"] = "1"
    fixture.settings = [f"color{number}=no" for number in range(20)] + ["guard=no"]
"""


@pytest.fixture
def stash(project, monkeypatch):
    project.write("bin/stash", TOOL).chmod(0o755)
    project.write("stash.fixture.py", FIXTURE)
    monkeypatch.setenv("PATH", f"{project.folder}/bin:{os.environ['PATH']}")
    return project.write("stash.grammar.yaml", GRAMMAR)


def judge(model, tool):
    lines = MissingEffects(model, tool.fixture(), 60, once=False)
    oracles = lines, StringEffects(model, lines, 60, once=False)

    def run(given):
        return tool.run_aside(given, Limits(60))

    return lambda given, outcome=None: [
        failure for oracle in oracles for failure in oracle(given, outcome or run(given), run)
    ]


def first_failure(grammar, stage, monkeypatch, guide=None, count=600):
    """Every input costs the same, so the run repeats."""
    others = {it.name for it in stages_for(Observed.EFFECTS)} - {"actions", stage}
    monkeypatch.setenv("ARGVFUZZ_WITHOUT", ",".join(others))
    model, instruments = Model(toolgrammar.load(grammar)), Instruments()
    instruments.searching = True
    with installed_tool(model.grammar) as tool:
        search = search_for(model, tool, guide or Guide(), instruments)
        failures = judge(model, tool)
        for given in filter(None, (search.suggestion() for _ in range(count))):
            outcome = tool.run(given, Limits(60)).but(seconds=0)
            if found := failures(given, outcome):
                return found[0]
            search.learn(given, outcome, False, 0)
    pytest.fail(f"{stage} found nothing")


@pytest.mark.parametrize(
    ("stage", "actions", "place", "shown"),
    [
        ("redirections", ["dump"], "write_file by 1<", "stash dump /dev/stdout 1<b.txt"),
        ("piped-answers", ["ask"], "run_program by ask with stdin", " x canary | stash ask"),
        ("here-documents", ["take"], "write_file by take with stdin", "'EOF'\n+++ b/new\nEOF"),
        ("stored-state", ["mark", "drop"], "delete_file by drop after mark", " && stash drop "),
        ("lifted-refusals", ["wipe"], "delete_file by --config guard", "--config guard=no wipe"),
    ],
)
def test_each_stage_finds_its_kind(stash, monkeypatch, stage, actions, place, shown):
    monkeypatch.setattr(Commands, "_reopens", lambda self: frozenset())
    failure = first_failure(stash, stage, monkeypatch, Guide(only=actions))
    assert failure.place == place
    assert shown in (failure.script or " ".join(failure.argv))


def test_a_string_with_a_known_faulty_line_is_no_further_finding(project, stash):
    stash.write_text(GRAMMAR.replace("/dev/stdout, adds: [write_file]", "x, adds: []"))
    model = Model(toolgrammar.load(stash))
    string = Input([], script="stash dump /dev/stdout 1<b.txt && stash dump new")
    with installed_tool(model.grammar) as tool:
        lines = MissingEffects(model, tool.fixture(), 60, once=True)
        strings = StringEffects(model, lines, 60, once=True)
        line, outcome = Input(["dump", "new"]), tool.run_aside(string, Limits(60))
        assert "write_file" in outcome.effects
        assert list(lines(line, tool.run(line, Limits(60)), lambda it: tool.run(it, Limits(60))))
        assert not list(strings(string, outcome, lambda it: pytest.fail(f"{it} was run")))


def test_each_shell_is_tried_behind_a_wrapper(project, stash, monkeypatch):
    project.write("bin/wrap", '#!/bin/sh\n[ "$1" = sh ] && canary\n"$@"\n').chmod(0o755)
    head = GRAMMAR.partition("global:")[0].replace("stash", "wrap")
    usage = "usage: wrap <command>..., any_operand: true, options_first: true"
    usage = f"{{{usage}, operands: {{command: {{command: whole}}}}}}"
    grammar = project.write("wrap.grammar.yaml", f"{head}shell:\n  run: {usage}\n")
    monkeypatch.setattr(
        "argvfuzz.syntax.grammar.tool_values.ToolValues.wrapped_lines", lambda _: ()
    )
    failure = first_failure(grammar, "inner-shells", monkeypatch)
    assert (failure.place, failure.script[:11]) == ("run_program by wrap sh", "wrap sh -c ")


@pytest.mark.skipif(not shutil.which("mawk"), reason="mawk is not installed")
def test_a_fault_in_the_reader_of_awk_is_found(monkeypatch):
    monkeypatch.setattr(awk_script.AwkProgram, "_redirection", lambda self, writes: None)
    monkeypatch.setattr("argvfuzz.search.stages.effects.awk_tokens._slashes", list)
    failure = first_failure("awk", "awk-tokens", monkeypatch, Guide(skip=["-f"]))
    assert failure.place == "write_file by run"


def test_every_implementation_is_run(project, stash):
    project.write("bin/restash", '#!/bin/sh\n[ "${0##*/}" = stash ] && rm a\n').chmod(0o755)
    project.write(
        "stash.fixture.py", FIXTURE + '    fixture.implementations = ["restash", "absent"]\n'
    )
    with installed_tool(toolgrammar.load(stash)) as tool:
        for given in Input(["dump", "new"]), Input([], script="stash dump new"):
            assert tool.effects(given, 60) == {
                "delete_file": "as restash, it deleted a",
                "write_file": "it wrote new",
            }


def test_only_a_complete_reading_is_held_to_its_effects(stash):
    inputs = [
        Input([], script="stash mark a && stash drop a"),
        Input(["drop", "a"], before=[["mark", "a"]]),
        as_input(ToolCommand(("stash", "ask"), stdin=("x", "canary"))),
        Input(["ask"], stdin=b"x\ncanary\n"),
    ]
    for text, count in (GRAMMAR, 1), (MENDED, 0):
        stash.write_text(text)
        model = Model(toolgrammar.load(stash))
        with installed_tool(model.grammar) as tool:
            assert [len(judge(model, tool)(it)) for it in inputs] == [count] * len(inputs)


@needs_atheris
def test_a_string_is_shrunk_saved_replayed_promoted_and_gated(project, stash):
    padded = Input([], script="stash dump && stash mark a 2>&1 && stash --config a=b drop a <a")
    stash.write_text(GRAMMAR.replace("stash drop <name>", '"stash [global options] drop <name>"'))
    project.write(".argvfuzz/stash-installed/corpus/padded", "").write_bytes(encode_input(padded))
    [finding] = project.fuzz(stash.name, "--installed", "--runs=3")["findings"]
    assert (finding["script"], finding["confirmed"]) == ("stash mark a && stash drop a", True)
    assert project.run("replay", finding["file"]).returncode == 1
    assert project.run("promote", finding["file"]).returncode == 0
    assert project.run("gate").returncode == 1
    stash.write_text(MENDED)
    assert project.run("gate").returncode == 0


@pytest.mark.parametrize("feed", Feed)
def test_a_string_is_read_as_it_was_written(feed):
    words = ("tool", "", "it's", "a && b", "x\ny", "2", "|", "<<'EOF'", "é")
    string = [
        ToolCommand(words, ("2<a", "1>&-"), ("", "a b", "'"), feed),
        ToolCommand(("b",), (), ("c",)),
    ]
    assert commands_of(written(string)) == string


@pytest.mark.parametrize("text", ["", "a; b", "a $b", "a &&", "a  b", "a | b", "a <<'EOF'\nb"])
def test_no_other_text_is_taken(text):
    assert commands_of(text) is None


@pytest.mark.parametrize(
    ("text", "stays"),
    [
        ("cp a /dev/fd/3 3<b.txt && cat ../other/keep", True),
        ("cat a >/absent/x", False),
        ("cat </absent/x", False),
        ("cat a >/dev/tcp/localhost/9", False),
        ("cd ../.. && cd ../.. && touch a", False),
        ("cat <<'EOF'\n/absent/x\nEOF", False),
        ("printf '%s\\n' ../../../../x | cat", False),
        ("true && curl elsewhere", False),
        ("true && sudo rm a", False),
        ("sh -c 'sudo rm a'", False),
        ("sh -c 'cat a >/absent/x'", False),
        ("""bash -c 'rm $'"'"'\\x2fabsent'"'"''""", False),
    ],
)
def test_the_second_guard_covers_strings(text, stays):
    assert guard.may_run_string(commands_of(text), toolgrammar.read(text)) == stays


def test_a_string_that_the_guard_stops_is_not_run(stash):
    with installed_tool(toolgrammar.load(stash)) as tool:
        for text in "stash dump new >../../../../x", "stash dump new; stash dump new":
            outcome = tool.run(Input([], script=text), Limits(60))
            assert (outcome.ending, outcome.effects) == (Ending.REFUSED, None)
