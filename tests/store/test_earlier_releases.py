"""A project as version 0.1.0 left it, with a finding and a corpus case of each kind of target."""

import json
from pathlib import Path

import pytest

from argvfuzz.inputs.codec import encode_input
from argvfuzz.inputs.input import bytes_of
from argvfuzz.store import findings
from argvfuzz.store.corpora import corpus_for, corpus_spec, input_of
from argvfuzz.store.state import State, units
from tests.project import needs_sandbox
from toolgrammar.corpus import load_corpus

FILES = json.loads(Path(__file__).with_name("written-by-0.1.0.json").read_text())
INPUTS = [name for name in FILES if f"{name}.json" in FILES]


@pytest.fixture
def old(project):
    for name, text in FILES.items():
        project.write(name, "").write_bytes(bytes_of(text))
    return project


@pytest.mark.parametrize("name", INPUTS)
def test_each_file_opens_whole(old, name):
    stored = json.loads(FILES[f"{name}.json"])
    saved = findings.load_input(old.folder / name)
    assert encode_input(saved.input) == bytes_of(FILES[name])
    assert saved.spec.as_json(str(old.folder)) == stored["target"]
    failure = json.loads(json.dumps(saved.record.failure.as_json()))
    assert {key: failure[key] for key in stored["failure"]} == stored["failure"]

    slug = Path(name).parent.name
    assert saved.spec.slug == slug
    path = corpus_for(saved.spec, old.folder)
    assert path == old.folder / "corpus" / f"{slug}.corpus.yaml"
    corpus = load_corpus(path)
    assert corpus_spec(corpus).kind.essence() == saved.spec.kind.essence()
    assert [input_of(corpus, case) for case in corpus.cases] == [saved.input]

    state = State(old.folder, slug)
    assert state.last_run().spec.slug == slug
    assert len(units(state.corpus)) == sum(f".argvfuzz/{slug}/corpus/" in it for it in FILES)


@needs_sandbox
def test_findings_fail_as_they_did(old):
    said = old.run("replay", *INPUTS).stdout
    assert (said.count("\nstill fails: "), said.count("\npasses now")) == (4, 1)
    gated = json.loads(old.run("gate", "--json").stdout)
    checks = sorted(failure["check"] for failure in gated["failures"])
    assert checks == ["disagreement", "exception", "forbidden-effect", "forbidden-effect"]
    assert gated["passed"] == 1
