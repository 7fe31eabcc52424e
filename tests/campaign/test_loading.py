"""A large working corpus has a share of the time, and its inputs take turns."""

import contextlib
import itertools
import math
from pathlib import Path
from types import SimpleNamespace

import pytest

from argvfuzz.campaign.corpus import WorkingCorpus
from argvfuzz.engine import loading
from argvfuzz.engine.builds import Build
from argvfuzz.engine.flags import Flags
from argvfuzz.engine.loading import Loading, unit_name
from argvfuzz.engine.shared_stats import JOBS, LOADING_LEFT, private_row
from argvfuzz.engine.staging import Staging
from argvfuzz.store.state import State, stored_inputs
from argvfuzz.targets.spec import Spec
from tests.project import needs_atheris, needs_sandbox


def test_workers_that_start_again_share_one_allowance(monkeypatch):
    monkeypatch.setattr(loading, "monotonic_ns", itertools.count(step=10**9).__next__)
    header, notes = private_row(), []
    header[JOBS], header[LOADING_LEFT] = 1, 3 * 10**6
    for expected in (3, 1):
        loads = Loading(header, notes.append, alone=False)
        assert sum(loads(b"%d" % number) for number in range(10)) == expected
    assert len(notes) == 4


def turn(state, count, seconds):
    """The inputs that a run loads, if it has time for so many."""
    with contextlib.closing(Staging(Spec(grammar="rm"), Build(), None, 0)) as staging:
        corpus = WorkingCorpus(state, staging, Flags(max_len="4"))
        corpus.stage(state.corpus, [], seconds)
        folders = [Path(it) for it in corpus.arguments() if not it.startswith("-")]
        inputs = [path.read_bytes() for it in folders for path in sorted(it.iterdir())][:count]
        for data in inputs:
            corpus.loaded(unit_name(data[:4]))
        corpus.save()
    return inputs


@pytest.mark.parametrize(("runs", "copying"), [(4, math.inf), (11, -1)])
def test_every_input_has_its_turn_and_none_is_lost(tmp_path, runs, copying):
    state = State(tmp_path, "rm")
    (state.corpus / "mine").mkdir(parents=True)
    inputs = {b"%d" % number + b"x" * number for number in range(10)}
    for data in (b"", *inputs):
        (state.corpus / f"mine/seed {len(data)}").write_bytes(data)
    assert {data for _ in range(runs) for data in turn(state, 3, copying)} == inputs
    assert set(stored_inputs(state.corpus)) == {b"", *inputs}


def test_a_corpus_that_is_too_large_to_load_is_merged_a_sample_at_a_time(tmp_path):
    state = State(tmp_path, "rm")
    state.corpus.mkdir(parents=True)
    names = [unit_name(b"%d" % number) for number in range(300)]
    for number, name in enumerate(names):
        (state.corpus / name).write_bytes(b"%d" % number)
    dropped = set()

    def keep_one(arguments, limit, cancel):
        first, *others = Path(arguments[-1]).iterdir()
        first.rename(Path(arguments[-2], first.name))
        dropped.update(it.name for it in others)
        return True

    with contextlib.closing(Staging(Spec(grammar="rm"), Build(), None, 0)) as staging:
        corpus = WorkingCorpus(state, staging, Flags())
        corpus.stage(state.corpus, [], math.inf)
        for name in names[:100]:
            corpus.loaded(name)
        corpus.merge(SimpleNamespace(useful_inputs=1, run=keep_one), Flags(), 1, None)
    assert len(dropped) == 29
    assert {it.name for it in state.corpus.iterdir()} == {*names} - dropped


@needs_atheris
@needs_sandbox
def test_a_slow_corpus_leaves_time_for_fuzzing(project):
    source = """
        import sys, time
        def main():
            until = time.process_time() + 0.02 * any("stored" in it for it in sys.argv)
            while time.process_time() < until: pass
    """
    project.write("tool.py", source)
    for number in range(300):
        project.write(f".argvfuzz/tool-main/corpus/{number}", f"stored\0{number}\0")
    project.fuzz("tool:main", "--time=1")
    state = State(project.folder, "tool-main")
    assert 275 <= len(state.waiting()) < 300  # Half of the time is 25 inputs.
    assert len(list(state.corpus.iterdir())) >= 300
