"""Stopping, resuming, and sharing a folder."""

import json
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

from argvfuzz.campaign.schedule import next_turn
from argvfuzz.engine.loading import unit_name
from tests.project import VAULT, needs_atheris, needs_sandbox, wait_for

pytestmark = [needs_atheris, needs_sandbox]

FAULT = 'if fields.get("replace"):\n    raise KeyError'


def descendants(pid):
    children = [
        int(child)
        for task in Path(f"/proc/{pid}/task").glob("*/children")
        for child in task.read_text().split()
    ]
    return children + [below for child in children for below in descendants(child)]


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def confirmed(project):
    try:
        return any(json.loads(path.read_text())["confirmed"] for path in project.records())
    except FileNotFoundError:
        return False


@pytest.mark.parametrize(
    ("number", "flags"),
    [(signal.SIGINT, ["--jobs=2"]), (signal.SIGTERM, []), (signal.SIGKILL, ["--", "-fork=2"])],
)
def test_no_worker_outlives_its_supervisor(project, number, flags):
    with project.start("run", *project.plant(FAULT), "--time=200", *flags) as run:
        try:
            wait_for(lambda: confirmed(project))
            workers = descendants(run.pid)
        finally:
            run.send_signal(number)
        output, _ = run.communicate(timeout=30)
    assert workers
    wait_for(lambda: not any(map(alive, workers)), 10)
    assert project.records()
    if number != signal.SIGKILL:
        assert (run.returncode, "Interrupted: 1 finding" in output) == (1, True)


def test_two_runs_share_a_folder_and_a_third_resumes(project):
    project.write("vault.grammar.yaml", VAULT)
    words = ["run", "vault.grammar.yaml", "--build=python", "--runs=1500"]
    runs = [project.start(*words, f"--seed={seed}") for seed in (1, 2)]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0]
    state = project.folder / ".argvfuzz/vault"
    kept = len(list(state.glob("corpus/*")))
    assert kept > 20
    project.fuzz(*words[1:3], "--runs=1")
    assert f"{kept} files found" in " ".join((state / "libfuzzer.log").read_text().split())


def test_merging_drops_inputs_that_add_nothing(project):
    project.write("vault.grammar.yaml", VAULT)
    corpus = project.folder / ".argvfuzz/vault/corpus"
    corpus.mkdir(parents=True)
    for number in range(300):
        data = b"put\0%d\0" % number
        (corpus / unit_name(data)).write_bytes(data)
    project.fuzz("vault.grammar.yaml", "--build=python", "--runs=1")
    assert 0 < len(list(corpus.iterdir())) < 100


def test_several_targets_share_the_inputs(project):
    result = project.fuzz("rm", "sh", "--build=python", "--runs=400")
    assert [(each["target"], each["runs"] >= 200) for each in result["targets"]] == [
        ("rm", True),
        ("sh", True),
    ]
    assert result["runs"] == sum(each["runs"] for each in result["targets"])


def test_several_targets_have_their_flags_once_and_one_table(project):
    done = project.run("run", "rm", "sh", "mv", "--build=python", "--runs=30")
    assert done.stderr.count("libFuzzer flags:") == done.stderr.count("Fuzzing") == 1
    assert "findings: crashes/<target>/" in done.stderr
    table = done.stdout.splitlines()[:4]
    assert [row.split()[0] for row in table] == ["target", "rm", "sh", "mv"]
    assert len({len(row) for row in table}) == 1


def test_time_goes_to_targets_that_still_find_something():
    stale, lively = (SimpleNamespace(seconds=0.0, quiet_seconds=0.0, goals=0) for _ in range(2))
    standings = [stale, lively, SimpleNamespace(seconds=0.0, quiet_seconds=0.0, goals=0)]
    left = 900.0
    while left > 0:
        index, length = next_turn(standings, 900.0, left)
        standings[index].seconds += length
        standings[index].quiet_seconds += 0 if standings[index] is lively else length
        left -= length
    assert sum(standing.seconds for standing in standings) == pytest.approx(900)
    assert lively.seconds > 3 * stale.seconds > 0


def test_a_short_run_gives_each_target_a_turn_by_its_size():
    standings = [SimpleNamespace(seconds=0.0, goals=goals) for goals in (100, 400, 0)]
    for _ in standings:
        index, length = next_turn(standings, 5.0, 5.0 - sum(it.seconds for it in standings))
        standings[index].seconds += length
    assert [standing.seconds for standing in standings] == pytest.approx([1, 2, 2])


def test_a_full_disk_is_a_clear_error_and_leaves_no_half_file(project):
    target = project.plant('if args == ["list"]:\n    raise KeyError')
    (project.folder / ".argvfuzz/vault-parser-parser-make").mkdir(parents=True)
    (project.folder / ".argvfuzz/vault-parser-parser-make/libfuzzer.log").symlink_to("/dev/full")
    done = project.run("run", *target, "--runs=500")
    assert done.returncode == 2
    assert "libfuzzer.log: No space left on device" in done.stderr
    assert not list(project.folder.rglob("*.partial"))


def test_a_folder_that_cannot_hold_findings_is_refused_at_once(project):
    done = project.run("run", "rm", "--build=python", "--dir=/proc/self")
    assert (done.returncode, "findings can't be saved here" in done.stderr) == (2, True)
