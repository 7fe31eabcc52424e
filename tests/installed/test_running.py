"""`run --installed`, with a small tool of our own whose grammar lacks its effects."""

import itertools
import os
import shlex
import sys

import pytest

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox
from argvfuzz.execute.executor import Observed
from argvfuzz.execute.limits import Limits
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.execute.tools import guard
from argvfuzz.execute.tools.tool import installed_tool
from argvfuzz.inputs.codec import decode_input, encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.model.model import Model
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.effects.missing_effects import MissingEffects
from argvfuzz.oracles.effects.remarks import Remarks, summary
from argvfuzz.search.stage import stages_for
from argvfuzz.syntax.grammar.actions import GrammarSyntax
from argvfuzz.syntax.guide import Guide
from argvfuzz.targets.kinds.installed import search_for
from argvfuzz.targets.pipeline import Pipeline
from tests.execute.listing import listing
from tests.project import needs_atheris

pytestmark = pytest.mark.skipif(bool(sandbox.unsupervised()), reason=str(sandbox.unsupervised()))

TOOL = """#!/bin/sh
while [ $# != 0 ]; do
  case $1 in
    --version) echo "tidy 2.0"; exit;;
    --quiet) ;;
    --sweep) rm b.txt;;
    --stamp) echo stamped >> ledger;;
    --via) shift; "$1";;
    --label) shift; set -- - "$@"; [ "$2" = "${2#-}" ] && shift;;
    --force) rm -r dest;;
    --ask) read -r answer; [ "$answer" = sure ] && [ -e plan ] && [ -s ledger ] && rm a.txt;;
    --hook) shift; echo "$1" > hook; "$1";;
    --go) $HELPER; [ -e hook ] && $(cat hook);;
    --keep) shift; [ "$1" = 1 ] && rm a.txt || { echo "--keep expects a number" >&2; exit 2; };;
    -*) echo "unknown option: $1" >&2; exit 2;;
  esac
  shift
done
"""
GRAMMAR = """
format: 2
version: 1
name: tidy
program: tidy
describes: tidy 1.4
effects: {delete_file: Deletes, write_file: Writes, network: Connects, audit: Stamps the ledger}
shell:
  run:
    usage: tidy [options] [<files>...]
    any_operand: true
    options:
      quiet: {flag: [--quiet, -q]}
      sweep: {flag: --sweep}
      stamp: {flag: --stamp, adds: [write_file]}
      via: {flag: --via, value: required}
      label: {flag: --label, value: required}
      force: {flag: --force, adds: [delete_file]}
"""
FIXTURE = """
def build(fixture):
    fixture.write("ledger", "")

def observe(run):
    if run.after("ledger") != run.before("ledger"):
        run.effects["audit"] = "the ledger grew"
"""


@pytest.fixture
def tidy(project, monkeypatch):
    project.write("bin/tidy", TOOL).chmod(0o755)
    project.write("tidy.fixture.py", FIXTURE)
    monkeypatch.setenv("PATH", f"{project.folder}/bin:{os.environ['PATH']}")
    return project.write("tidy.grammar.yaml", GRAMMAR)


def judged(oracle, tool, given, outcome=None):
    outcome = outcome or tool.run(given, Limits(60))
    return list(oracle(given, outcome, lambda other: tool.run_aside(other, Limits(60))))


def searched(grammar, count, guide=None):
    """The first inputs, each with its failures. Every input costs the same, so the run repeats."""
    model, instruments = Model(toolgrammar.load(grammar)), Instruments()
    instruments.searching = True
    with installed_tool(model.grammar) as tool:
        search = search_for(model, tool, guide or Guide(), instruments)
        oracle = MissingEffects(model, tool.fixture(), 60, once=True)
        for given in filter(None, (search.suggestion() for _ in range(count))):
            outcome = tool.run(given, Limits(60)).but(seconds=0)
            found = judged(oracle, tool, given, outcome)
            search.learn(given, outcome, bool(found), len(found))
            yield given, found


def failures(grammar, count):
    return (failure for _, found in searched(grammar, count) for failure in found)


def test_each_missing_effect_is_found_shrunk_and_traced(tidy):
    expected = {
        "delete_file by run --sweep": ("--sweep",),
        "audit by run --stamp": ("--stamp",),
        "run_program by run --via": ("--via", "canary"),
        "delete_file by run --label": ("--label", "--force"),
    }
    found = {}
    for failure in failures(tidy, 600):
        found[failure.place] = failure.argv
        if expected.items() <= found.items():
            break
    assert {place: found.get(place) for place in expected} == expected
    model = Model(toolgrammar.load(tidy))
    with installed_tool(model.grammar) as tool:
        given = Input(["--quiet", "a", "--sweep", "--label", "x", "src"])
        oracle = MissingEffects(model, tool.fixture(), 60, once=False)
        assert [it.argv for it in judged(oracle, tool, given)] == [("--sweep",)]


WHOLE = GRAMMAR.replace("{delete_file:", "{run_program: Runs, delete_file:").replace(
    "[write_file]", "[write_file, audit]"
) + (
    "      ask: {flag: --ask}\n"
    "      go: {flag: --go}\n"
    "      hook: {flag: --hook, value: required, adds: [write_file, run_program]}\n"
)
ASKED = Input(["--ask"], {"plan": b""}, b"sure", before=[["--stamp"]])


def test_an_effect_is_laid_to_the_command_or_variable_that_has_it(tidy):
    expected = {
        ASKED: ["delete_file by run --ask"],
        ASKED.replace(stdin=None): [],
        ASKED.replace(files={}): [],
        ASKED.replace(before=[]): [],
        Input(["--quiet"], before=[["--stamp"], ["--force"]]): [],
        Input(["--go"], before=[["--hook", "canary"]]): [],
        Input(["--go"], {"hook": b"canary"}): ["run_program by run --go"],
        Input(["--go"], env={"HELPER": "canary", "A": "1"}): ["run_program by $HELPER"],
    }
    tidy.write_text(WHOLE)
    model = Model(toolgrammar.load(tidy))
    with installed_tool(model.grammar) as tool:
        oracle = MissingEffects(model, tool.fixture(), 60, once=False)
        found = {it: judged(oracle, tool, it) for it in expected}
        assert {it: [one.place for one in found[it]] for it in found} == expected
        changes = tool.run(ASKED, Limits(60)).changes
        assert {path: (it.before[:5], it.after) for path, it in changes.items()} == {
            "a.txt": (b"hello", None)
        }
        hooked = Input(["--go"], before=[["--hook", "canary"]])
        assert "run_program" in tool.effects(hooked, 60)
        for parts in (
            {"before": [["--label", "/absent/x"]]},
            {"env": {"HELPER": "/absent/x"}},
            {"stdin": b"a\n/absent/x\n"},
            {"files": {"list": b"../../../../x"}},
        ):
            assert tool.run(ASKED.replace(**parts), Limits(60)).ending is Ending.REFUSED


@needs_atheris
def test_a_whole_input_is_shrunk_saved_replayed_and_gated(project, tidy):
    others = "adds: [run_program, delete_file, write_file, audit]}"
    mended = WHOLE.replace("required}", f"required, {others}").replace("p}", f"p, {others}")
    tidy.write_text(mended)
    padded = ASKED.replace(argv=["--quiet", "--ask"], env={"A": "1"}, before=[["-q"], ["--stamp"]])
    project.write(".argvfuzz/tidy-installed/corpus/padded", "").write_bytes(encode_input(padded))
    [finding] = project.fuzz(tidy.name, "--installed", "--runs=5")["findings"]
    assert decode_input((project.folder / finding["file"]).read_bytes()) == ASKED
    assert project.run("replay", finding["file"]).returncode == 1
    assert project.run("promote", finding["file"]).returncode == 0
    assert project.run("gate").returncode == 1
    tidy.write_text(mended.replace("--ask}", "--ask, adds: [delete_file]}"))
    assert project.run("gate").returncode == 0


def first_lines(grammar, count, guide=None):
    return (given.argv for given, _ in searched(grammar, count, guide))


def test_an_option_gets_a_number_once_the_tool_asks_for_one(tidy):
    tidy.write_text(GRAMMAR + "      keep: {flag: --keep, value: required}\n")
    tries = (argv[1] for argv in first_lines(tidy, 400) if argv[:1] == ["--keep"])
    assert "1" in itertools.islice(tries, 3)


def test_a_long_list_of_patterns_does_not_hold_up_a_short_one(tidy):
    keys = ", ".join(f"key{number}.*" for number in range(200))
    setting = f"{{flag: --set, value: required, not_like: [{keys}], adds: [network]}}"
    source = '{flag: --from, value: required, not_like: "origin/*", adds: [network]}'
    grammar = GRAMMAR.replace("format: 2", "format: 3")
    tidy.write_text(f"{grammar}      set: {setting}\n      from: {source}\n")
    assert any("origin/.." in argv for argv in first_lines(tidy, 1000))


NEEDY = """#!/bin/sh
case $1 in
  ask) printf "Type 'wipe' to go on: "; read -r answer; [ "$answer" = wipe ] && rm a.txt;;
  apply) [ -e plan ] || { echo "cannot open 'plan'" >&2; exit 1; }; rm "$(cat plan)";;
  stage) echo a.txt > staged;;
  drop) [ -e staged ] && rm a.txt;;
esac
exit 0
"""
NEEDY_GRAMMAR = """
format: 2
version: 1
name: tidy
program: tidy
effects: {delete_file: Deletes, write_file: Writes}
shell:
  ask: {usage: tidy ask}
  apply: {usage: tidy apply}
  stage: {usage: tidy stage, adds: [write_file]}
  drop:
    usage: tidy drop [options] [<name>]
    options: {all: {flag: [-a, --all]}, tag: {flag: --tag, value: required}}
"""


@pytest.fixture
def needy(project, tidy):
    project.write("bin/tidy", NEEDY)
    tidy.write_text(NEEDY_GRAMMAR)
    return tidy


@pytest.mark.parametrize(
    ("stage", "action", "part"),
    [
        ("tool-stdin", "ask", "stdin"),
        ("named-files", "apply", "files"),
        ("earlier-commands", "drop", "before"),
    ],
)
def test_an_effect_that_needs_more_than_a_line_is_found(needy, monkeypatch, stage, action, part):
    others = {it.name for it in stages_for(Observed.EFFECTS)} - {"actions", stage}
    monkeypatch.setenv("ARGVFUZZ_WITHOUT", ",".join(others))
    given, [failure] = next(it for it in searched(needy, 200) if it[1])
    assert (failure.place, list(given.parts())) == (f"delete_file by {action}", [part])


def test_the_guide_chooses_the_lines(needy):
    guide = Guide(examples=["drop --tag mine x"], only=["drop"], skip=["--all"])
    lines = list(first_lines(needy, 60, guide))
    assert lines[0] == ["drop", "--tag", "mine", "x"]
    assert ["drop", "--tag", "canary", "x"] in lines
    assert {argv[0] for argv in lines} == {"drop"}
    assert {"-a", "--all"}.isdisjoint(word for argv in lines for word in argv)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"only": ["dorp"]}, 'no command "dorp"'),
        ({"skip": ["--al1"]}, 'no flag "--al1"'),
        ({"examples": ["drop --zq"]}, "does not model tidy drop --zq"),
        ({"skip": ["ask", "apply", "stage", "drop"]}, "leave nothing"),
    ],
)
def test_a_choice_that_the_grammar_lacks_is_refused(needy, choice, message):
    with pytest.raises(UserError, match=message):
        GrammarSyntax(Model(toolgrammar.load(needy)), Guide(**choice))


@pytest.mark.parametrize(
    "text",
    [
        "git -C src checkout -f main -- a",
        "git log --max-count=1 -n2 --no-decorate main",
        "find . src -name a -exec rm {} ;",
        "env -i A=1 rm -f a",
        "rm -f a -- -dash",
        "kubectl get -A=false pods",
    ],
)
def test_a_line_is_written_as_it_was_read(text):
    program, *argv = text.split()
    assert GrammarSyntax(Model(toolgrammar.load(program)), Guide()).read(argv).words() == argv


def test_the_effect_of_a_line_that_is_cut_short_is_reported(tidy):
    model, instruments = Model(toolgrammar.load(tidy)), Instruments()
    with installed_tool(model.grammar) as tool:
        tool.run = lambda given, limits: tool.run_aside(given, Limits(60)).but(hung=True, seconds=0)
        search = search_for(model, tool, Guide(), instruments)
        oracle = MissingEffects(model, tool.fixture(), 60, once=True)
        pipeline = Pipeline(search, tool, [oracle], Timeouts(60), instruments)
        assert pipeline.sample(Input(["--sweep"]), 0).place == "delete_file by run --sweep"


def test_a_spelling_that_the_tool_lacks_is_remarked(tidy):
    model, instruments, said = Model(toolgrammar.load(tidy)), Instruments(), []
    instruments.remark = said.append
    with installed_tool(model.grammar) as tool:
        for given in map(Input, (["-q"], ["--label", "--zq"], ["--force"])):
            assert Remarks(model, instruments)(given, tool.run(given, Limits(60)), None) == ()
    assert list(summary(model.schema, said)) == [
        "Effects observed: delete_file",
        "Effects never observed: write_file, network, audit",
        "Modeled, but unknown to the tool: tidy -q",
    ]


@needs_atheris
def test_a_finding_replays_promotes_and_gates(project, tidy):
    mended = GRAMMAR.replace("[write_file]", "[write_file, audit]").replace(
        "required}", "required, adds: [run_program, delete_file, write_file, audit]}"
    )
    tidy.write_text(mended := mended.replace("{delete_file:", "{run_program: Runs, delete_file:"))
    result = project.fuzz(tidy.name, "--installed", "--fail-fast", "--time=120")
    [finding] = result["findings"]
    assert (finding["check"], finding["effect"]) == ("missing-effect", "delete_file")
    assert (finding["argv"], finding["message"][-16:]) == (["--sweep"], "it deleted b.txt")
    assert "options" in [it["name"] for it in result["stages"] if it["findings"]]
    assert "The grammar describes tidy 1.4, but version 2.0 is installed." in result["remarks"]
    assert any("never observed" in it and "network" in it for it in result["remarks"])
    assert project.run("replay", finding["file"]).returncode == 1
    assert project.run("promote", finding["file"]).returncode == 0
    assert project.run("gate").returncode == 1
    tidy.write_text(mended.replace("--sweep}", "--sweep, adds: [delete_file]}"))
    assert project.run("gate").returncode == 0


def test_a_fixture_is_fresh_for_each_line():
    scripts = {
        "rm -r ../work ../other": {"delete_file"},
        "mv src moved; chmod 0 dest; mkfifo pipe": {"write_file", "delete_file"},
        "ln a ../tmp/link; echo more >> ../tmp/link": {"write_file"},
        "ln a ../tmp/link; echo more >> ../tmp/link; rm ../tmp/link": {"write_file"},
        "echo x > ../tmp/own; mkdir -p ../home/.cache/x": {"write_file"},
        "echo x > $TMPDIR/own; mkdir -p $HOME/.cache/x; cat a": set(),
        "env rsh a.invalid": {"network"},
        f"{shlex.quote(sys.executable)} -IS -c 'import _socket; _socket.socket()'": {"network"},
        "sudo canary": set(),
    }
    with installed_tool(toolgrammar.load("sh")) as tool:
        fresh = listing(tool.workspace.root)
        for script, effects in scripts.items():
            assert set(tool.run_own("-c", script).effects) == effects, script
            tool.workspace.reset()
            assert listing(tool.workspace.root) == fresh, script


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("cp a ../other/b /dev/null /proc/self/cwd/new", True),
        ("cp a /etc/x", False),
        ("cp -t/etc a", False),
        ("cp --target-directory=/ a", False),
        ("cp a ../../../../x", False),
        ("cp a ~root/x", False),
        ("curl http://localhost:9/a https://u@a.invalid", True),
        ("curl http://elsewhere/a", False),
        ("curl elsewhere", False),
        ("curl file:///etc/passwd", False),
        ("git fetch origin topic:topic", True),
        ("git fetch elsewhere:a", False),
        ("git fetch me@elsewhere:a", False),
        ("sed '/a/w new' a", True),
        ("sed '1w /x' a", False),
        ("sed 'w/dev/null;p' a", False),
        ("sed p /x", False),
        ("env sudo rm a", False),
    ],
)
def test_the_second_guard(line, stays):
    program, *words = shlex.split(line)
    assert guard.may_run(program, words, toolgrammar.load(program).parse(words)) == stays


def test_a_sandbox_that_lets_a_write_out_is_caught(tmp_path):
    (tmp_path / "scratch").mkdir()
    rules = sandbox.Rules(str(tmp_path / "scratch"), writable=(str(tmp_path),))
    with sandbox.Launcher(rules) as leaky, pytest.raises(UserError, match="did not refuse"):
        guard.prove(leaky)
    assert os.listdir(tmp_path) == ["scratch"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sed", "--no-sandbox"], "can't go with --no-sandbox"),
        (["sudo"], "sudo is never run"),
        (["gone.grammar.yaml"], "gone is not installed"),
    ],
)
def test_what_cannot_be_run_is_refused(project, words, message):
    project.write("gone.grammar.yaml", GRAMMAR.replace("tidy", "gone"))
    done = project.run("run", *words, "--installed")
    assert (done.returncode, message in done.stderr) == (2, True)
