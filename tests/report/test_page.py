"""The page, from records that the tests write. None of this needs Atheris."""

import base64
import hashlib
import json
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

import toolgrammar
from argvfuzz.cli.main import main
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.report.markup import percent
from argvfuzz.report.plot import plot
from argvfuzz.store import findings
from argvfuzz.store.state import LastRun, State, TimelinePoint
from argvfuzz.syntax.grammar.goals import goals
from argvfuzz.targets.spec import Spec
from tests.project import VAULT

MARKUP = '</pre><script>alert("&amp;")</script><img src=x>'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self._open = [], []
        self.feed(source)
        assert not self._open

    def handle_starttag(self, name, attributes):
        self.elements.append({"tag": name, "text": "", **dict(attributes)})
        if name != "meta":
            self._open.append(self.elements[-1])

    def handle_endtag(self, name):
        assert self._open.pop()["tag"] == name

    def handle_data(self, data):
        for element in self._open:
            element["text"] += data

    def texts(self, tag, kind=None):
        found = (it for it in self.elements if it["tag"] == tag)
        return [it["text"] for it in found if kind in (None, it.get("class"))]


@pytest.fixture(autouse=True)
def _inside(project, monkeypatch):
    monkeypatch.chdir(project.folder)


def report(project):
    done = CliRunner().invoke(main, ["report"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return Page((project.folder / "argvfuzz-report.html").read_text(encoding="utf-8"))


def save_finding(project, argv=("-f",), **details):
    failure = Failure(details.pop("check", "exception"), "here", details.pop("says", "no"), argv)
    failure = Failure(**vars(failure) | details)
    record = findings.Record(Spec(grammar="rm", folder=str(project.folder)), failure, True)
    return findings.save(project.folder / "crashes/rm", Input(list(argv)), record).path


def save_run(project, missed=lambda goal: False):
    grammar = project.write("vault.grammar.yaml", VAULT)
    declared = goals(toolgrammar.load(grammar))
    unreached = [str(goal) for goal in declared if missed(goal)]
    timeline = [TimelinePoint(), TimelinePoint(1.5, 900, 40, len(declared) - len(unreached))]
    run = LastRun(Spec(grammar=str(grammar)), "python", "2030-01-01", timeline, unreached)
    State(project.folder, "vault").save_run(run)
    return project.folder / ".argvfuzz/vault/last-run.json"


def test_a_finding_has_its_line_traceback_and_replay_command(project):
    trace = f'  File "{project.folder}/tool.py", line 3, in main\nValueError: no'
    path = save_finding(project, ("-f", "a b"), traceback=trace)
    page = report(project)
    assert page.texts("h1") == ["1 finding in rm"]
    assert page.texts("pre") == [
        "argv: rm -f 'a b'",
        '  File "tool.py", line 3, in main\nValueError: no',
    ]
    assert f"argvfuzz replay crashes/rm/{path.name}" in page.texts("code")


def test_readings_stand_side_by_side_with_their_differences_marked(project):
    readings = {who: {"action": "remove", "fields": {"force": who == "a"}} for who in "ab"}
    save_finding(project, other=("--force",), readings=readings)
    page = report(project)
    assert page.texts("pre", "shell") == ["argv: rm -f", "argv: rm --force"]
    assert page.texts("mark") == ["  force: true\n", "  force: false\n"]


def test_fuzzed_words_stay_text(project):
    word = f"{MARKUP}\x1b\u202e\udcff"
    save_finding(project, (word,), check=word, says=word, traceback=word, readings={word: [word]})
    project.write('crashes/a"><img src=x>/crash-<b>', MARKUP)
    page = report(project)
    assert not page.texts("script") + page.texts("img")
    assert f"{MARKUP}\\x1b\\u202e\\udcff" in page.texts("h3")
    assert all(char.isprintable() or char == "\n" for char in page.texts("html")[0])


def test_the_page_loads_nothing_and_allows_only_its_own_style(project):
    save_run(project)
    page = report(project)
    digest = base64.b64encode(hashlib.sha256(page.texts("style")[0].encode()).digest()).decode()
    [policy] = (it["content"] for it in page.elements if "http-equiv" in it)
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")
    assert not any("src" in it or "style" in it for it in page.elements)
    assert all(it.get("href", "#").startswith("#") for it in page.elements)


def test_the_map_tells_options_that_were_reached_from_the_others(project):
    save_run(project, lambda goal: goal.subject == "quiet" or goal.form == "--replace alone")
    page = report(project)
    assert page.texts("code", "none") == ["-q, --quiet"]
    assert page.texts("li") == ["-r, --replace never: --replace alone"]
    assert "-m, --note" in page.texts("code", "all")
    assert len(page.texts("svg")) == 2


@pytest.mark.parametrize(
    ("grammar", "remark"),
    [(VAULT.replace("-q, ", "-q, -z, "), "has changed since the run"), ("{", "vault.grammar.yaml")],
    ids=["changed", "broken"],
)
def test_a_grammar_that_is_no_longer_the_runs_gets_no_map(project, grammar, remark):
    save_run(project)
    project.write("vault.grammar.yaml", grammar)
    page = report(project)
    assert remark in page.texts("p", "remark")[0]
    assert page.texts("svg")
    assert not page.texts("div", "map")


@pytest.mark.parametrize(
    "damage", [{"argv": [1]}, {"argv": ["\ud800"]}, {"message": 5}, {"readings": [1]}, None]
)
def test_a_damaged_record_leaves_its_input_on_the_page(project, damage):
    file = save_finding(project).with_suffix(".json")
    record = json.loads(file.read_text())
    record["failure"].update(damage or {})
    file.write_text(json.dumps(record) if damage else "{")
    page = report(project)
    assert file.name in page.texts("p", "remark")[0]
    assert page.texts("pre", "shell") == ["argv: rm -f"]


@pytest.mark.parametrize(
    "damage", [{"timeline": []}, {"timeline": [{"edges": "x"}]}, {"unreached": 3}, {"spec": 1}]
)
def test_damaged_figures_are_remarked_on(project, damage):
    file = save_run(project)
    file.write_text(json.dumps(json.loads(file.read_text()) | damage))
    assert "not a run's figures" in report(project).texts("p", "remark")[0]


def test_a_folder_with_nothing_to_report_is_an_error(project):
    project.write("crashes/README.md", "")
    done = CliRunner().invoke(main, ["report"])
    assert done.exit_code == 2
    assert "no run or finding" in done.output
    assert not list(project.folder.glob("*.html"))


@pytest.mark.parametrize(
    ("points", "last_tick"),
    [([(0, 0)], "1 s"), ([(0, 0), (30, 7)], "30 s"), ([(0, 0), (3600, 12345)], "60 min")],
)
def test_a_plot_has_round_ticks(points, last_tick):
    assert Page(plot("Edges", points)).texts("text", "time")[-1] == last_tick


def test_a_share_is_all_or_none_only_if_it_is():
    assert [percent(part, 1000) for part in (0, 1, 999, 1000)] == ["0%", "1%", "99%", "100%"]
