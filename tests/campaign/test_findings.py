"""From a planted fault to a confirmed, shrunk finding that replays."""

import json
import shutil
import textwrap

import pytest

from tests.project import needs_atheris, needs_sandbox

pytestmark = [needs_atheris, needs_sandbox]

TWO_FAULTS = """
if fields.get("replace"):
    raise KeyError("replace")
if "\\n" in fields.get("note", ""):
    raise ValueError("\\x1b[2J")
"""


def test_each_fault_is_one_finding_from_run_to_fix(project):
    target = project.plant(TWO_FAULTS)
    result = project.fuzz(*target, "--runs=4000")
    found = {finding["exception"]: finding for finding in result["findings"]}
    assert len(result["findings"]) == len(project.records()) == 2
    assert found["KeyError"]["argv"] in (["put", "-r"], ["put", "--replace"])
    assert found["ValueError"]["argv"][-1].endswith("\n")
    assert found["KeyError"]["frame"] == "parser.py:parse"
    assert result["runs"] >= 4000
    assert result["coverage"]["edges"] > 0
    assert 0 < result["coverage"]["grammar"]["covered"] <= result["coverage"]["grammar"]["total"]

    moved = shutil.move(project.folder, project.folder.with_name("elsewhere"))
    project.folder = moved
    replayed = project.run("replay", found["ValueError"]["file"])
    assert (replayed.returncode, "\x1b" in replayed.stdout) == (1, False)
    assert "still fails: exception in vault: ValueError: \\x1b[2J" in replayed.stdout

    project.plant(TWO_FAULTS.replace('"replace")', '"nothing")'))
    again = project.run("run", *target, "--runs=200")
    assert again.returncode == 1
    assert f"Fixed: {found['KeyError']['file']}" in again.stdout
    assert again.stdout.count(f"replay: argvfuzz replay {found['ValueError']['file']}") == 1
    assert len(project.records()) == 2
    fixed = project.run("replay", "--json", found["KeyError"]["file"])
    assert (fixed.returncode, json.loads(fixed.stdout)[0]["fails"]) == (0, False)


@pytest.mark.parametrize(
    ("fault", "check", "flags"),
    [
        ("while True: pass", "timeout", ["-fork=1", "-timeout=1"]),
        ("ctypes.PyDLL(None).sleep(600)", "timeout", ["-timeout=1"]),
        ("ctypes.string_at(0)", "signal", []),
        (
            "hoard = [b'x' * 2**30, b'y' * 2**27]; ctypes.CDLL(None).sleep(90)",
            "out-of-memory",
            ["-timeout=60"],  # A virtual machine can take seconds to hand out fresh memory.
        ),
    ],
    ids=["hang in fork mode", "hang in C", "segfault", "memory"],
)
def test_an_input_that_ends_its_worker_is_a_finding(project, fault, check, flags):
    target = project.plant(f'if args == ["list"]:\n    exec({fault!r})')
    project.write("vault.corpus.yaml", "case: [{argv: [vault, list], action: list}]")
    result = project.fuzz(*target, "--fail-fast", "--time=40", "--", *flags)
    [finding] = result["findings"]
    assert (finding["check"], finding["argv"], finding["confirmed"]) == (check, ["list"], True)


def test_a_slow_but_sound_program_leaves_no_file(project):
    source = """
        import argparse, time
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--slow", action="store_true")
            until = time.process_time() + 0.6 * parser.parse_args().slow
            while time.process_time() < until: pass
    """
    project.write("slow.py", textwrap.dedent(source))
    result = project.fuzz("slow:main", "--runs=60", "--timeout=30")
    assert result["findings"] == []
    assert not list(project.folder.glob("crashes/*/*"))


def test_findings_that_come_faster_than_they_are_shrunk_are_each_shown_once(project):
    faults = "".join(
        f'if "{word}" in args: raise KeyError("{word}")\n'
        for word in ("-q", "-r", "-m", "-s", "list")
    )
    done = project.run("run", *project.plant(faults), "--runs=500", "--seed=1")
    shown = [line.split()[-1] for line in done.stdout.splitlines() if "replay: " in line]
    assert len(shown) == len(set(shown)) == 5
    assert sorted((project.folder / name).read_bytes() for name in shown) == [
        f"{word}\0".encode() for word in ("-m", "-q", "-r", "-s", "list")
    ]


def test_a_run_goes_on_after_a_signal(project):
    target = project.plant('if args == ["list"]:\n    ctypes.string_at(0)')
    result = project.fuzz(*target, "--runs=3000")
    assert len(result["findings"]) == len(project.records()) == 1
    assert result["runs"] >= 3000


def test_a_failure_that_does_not_reproduce_is_kept_and_marked(project):
    target = project.plant("""
        parse.calls = getattr(parse, "calls", 0) + 1
        if parse.calls == 1200:
            raise RuntimeError("worn out")
    """)
    done = project.run("run", *target, "--runs=1500")
    assert done.returncode == 1
    assert "It did not fail again in a fresh process." in done.stdout
    assert [json.loads(path.read_text())["confirmed"] for path in project.records()] == [False]


def test_a_target_that_always_fails_is_reported_as_that(project):
    result = project.fuzz(*project.plant("raise OSError"), "--runs=100")
    assert result["fails_on_every_input"]
    assert [finding["argv"] for finding in result["findings"]] == [[]]


def test_a_plan_takes_part_in_the_mutation(project):
    target = project.plant('if "Z".lower() * 40 in args:\n    raise LookupError')
    project.write(
        "plan.py",
        """
        from argvfuzz import Plan

        plan = Plan()

        @plan.fixup
        def sign(buffer):
            buffer += b"\\0" + b"z" * 40
        """,
    )
    result = project.fuzz(*target, "--plan=plan.py", "--runs=500")
    assert [finding["argv"] for finding in result["findings"]] == [["z" * 40]]
