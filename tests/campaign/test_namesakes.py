"""Two targets with one name are two targets."""

import dataclasses
import json
import shutil

import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Identity
from argvfuzz.store import accepted
from argvfuzz.store.accepted import Acceptance
from argvfuzz.store.corpora import corpus_for
from argvfuzz.store.state import working_corpus
from argvfuzz.targets.spec import Spec
from tests.project import VAULT, needs_atheris, needs_sandbox

PAIRS = {
    "scripts": ({"program_file": "a/cli.py"}, {"program_file": "b/cli.py"}),
    "a script at the top": ({"program_file": "cli.py"}, {"program_file": "a/cli.py"}),
    "one last folder": ({"executable": "a/bin/tool"}, {"executable": "b/bin/tool"}),
    "beside the project": ({"executable": "a/bin/tool"}, {"executable": "../a/bin/tool"}),
    "grammars": ({"grammar": "a/vault.grammar.yaml"}, {"grammar": "b/vault.grammar.yaml"}),
    "a bundled name": ({"grammar": "rm"}, {"grammar": "rm.grammar.yaml"}),
    "two kinds": ({"grammar": "vault.grammar.yaml"}, {"executable": "vault"}),
    "modules": ({"program": "cli:main", "path": ["a"]}, {"program": "cli:main", "path": ["b"]}),
    "-m": ({"module": "cli"}, {"module": "cli", "path": ["b"]}),
    "console scripts": ({"program": "tool", "path": ["a"]}, {"program": "tool", "path": ["b"]}),
    "policies": (
        {"grammar": "rm", "policy": "cli:allow", "path": ["a"]},
        {"grammar": "rm", "policy": "cli:allow", "path": ["b"]},
    ),
}
FILES = """cli.py a/cli.py b/cli.py a/bin/tool b/bin/tool ../a/bin/tool vault vault.grammar.yaml
    a/vault.grammar.yaml b/vault.grammar.yaml rm.grammar.yaml src/pack/__init__.py
    grammars/kiln.grammar.yaml"""


def checkout(folder, *targets):
    for name in FILES.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(VAULT)
    return [Spec.from_json(it, str(folder)) for it in targets]


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_each_has_its_own_name_in_every_checkout(tmp_path, pair):
    first, second = checkout(tmp_path / "here", *pair)
    assert first.shared_slug == second.shared_slug
    assert first.slug != second.slug
    assert not first.is_same_target(second)
    assert first.is_same_target(first.replace(timeout=1.0))
    elsewhere = checkout(tmp_path / "far/deeper/there", *pair)
    assert [it.slug for it in elsewhere] == [first.slug, second.slug]


@pytest.mark.parametrize(
    ("target", "slug"),
    [
        ({"program_file": "cli.py"}, "cli.py"),
        ({"program": "cli:main", "path": ["src"]}, "cli-main"),
        ({"program": "pack.cli:main", "path": ["a", "src"]}, "pack.cli-main"),
        ({"grammar": "grammars/kiln.grammar.yaml"}, "kiln"),
        ({"executable": shutil.which("uname")}, "uname"),
    ],
)
def test_a_target_in_its_usual_place_has_the_plain_name(tmp_path, target, slug):
    assert checkout(tmp_path / "here", target)[0].slug == slug


def test_an_accepted_finding_is_one_targets_unless_its_line_has_only_the_name(tmp_path):
    project = tmp_path / "here"
    top, inner = checkout(project, *PAIRS["a script at the top"])
    named = Acceptance("cli.py", Identity("exception", "named"), "", Input([]))
    options = top.as_json(str(project))
    own = dataclasses.replace(named, identity=Identity("exception", "own"), options=options)
    accepted.add(project, [named, own])
    places = [[it.identity.place for it in accepted.load(project, spec)] for spec in (top, inner)]
    assert places == [["named", "own"], ["named"]]


def test_cases_and_inputs_under_the_shared_name_are_still_used(tmp_path):
    project = tmp_path / "here"
    first, second = checkout(project, *PAIRS["modules"])
    (project / "corpus").mkdir()
    cases = project / "corpus/cli-main.corpus.yaml"
    cases.write_text("target: {program: 'cli:main', path: [a]}\ncase: [{argv: [cli, x]}]")
    assert corpus_for(first, project) == cases
    assert corpus_for(second, project) != cases
    assert working_corpus(project, first) == project / ".argvfuzz/cli-main/corpus"


@needs_atheris
@needs_sandbox
def test_both_are_fuzzed_and_neither_speaks_for_the_other(project):
    project.write("a/cli.py", "import sys\nprint(1 / len(sys.argv[1:]))")
    project.write("b/cli.py", "import sys\nprint(1 * len(sys.argv[1:]))")
    result = project.fuzz("a/cli.py", "b/cli.py", "./a/cli.py", "--runs=20")
    counts = [(it["target"], len(it["findings"])) for it in result["targets"]]
    assert counts == [("a/cli.py", 1), ("b/cli.py", 0)]

    [record] = project.records()
    record.parent.rename(project.folder / "crashes/cli.py")  # Where 0.1.0 kept it.
    other = project.run("run", "b/cli.py", "--runs=5")
    assert (other.returncode, "Fixed" in other.stdout) == (0, False)
    own = project.run("run", "a/cli.py", "--runs=5", "--json")
    assert "Still failing" in own.stderr
    assert json.loads(own.stdout)["findings"][0]["file"].startswith("crashes/cli.py/")
