import os
import signal
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import psutil
import pytest

from argvfuzz.execute import sandbox
from argvfuzz.execute.sandbox.files import UNNOTED
from argvfuzz.execute.sandbox.freeing import Freeing
from tests.project import COMMAND, needs_atheris, wait_for

pytestmark = pytest.mark.skipif(bool(sandbox.unsupervised()), reason=str(sandbox.unsupervised()))


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


@pytest.fixture
def sh(scratch):
    rules = sandbox.Rules(str(scratch), disk_mb=2, files=300, processes=8)
    with sandbox.Launcher(rules) as launcher:

        def run(script, **options):
            env = {"PATH": os.defpath}
            return launcher.run(
                ["sh", "-c", script], env, str(scratch), **{"seconds": 60} | options
            )

        yield run


def confined(scratch, program, **options):
    start = (
        f"from argvfuzz.execute import sandbox\nbox = sandbox.confine(sandbox.Rules('{scratch}'))"
    )
    line = [sys.executable, "-c", start + textwrap.dedent(program)]
    return subprocess.Popen(line, cwd=scratch, stdout=subprocess.PIPE, text=True, **options)


def test_modes_and_times_change_inside(sh, scratch):
    ran = sh("echo a > f; ln -s /etc l; chmod 751 f; touch -d @5 f; touch -h -d @7 l; cp -p f g")
    assert (ran.status, ran.err, ran.report.refusals) == (0, b"", [])
    copy = (scratch / "g").stat()
    assert (copy.st_mode & 0o777, copy.st_mtime, (scratch / "l").lstat().st_mtime) == (0o751, 5, 7)
    assert set(ran.report.changed) == {str(scratch / name) for name in "flg"}


def test_refusals_and_programs_are_noted(sh, scratch):
    outside = scratch.parent / "kept"
    outside.touch()
    report = sh(
        "echo > ../new; rm ../kept; chmod 0 ../kept; id; env no-such 'a b'", barred=["id"]
    ).report
    assert [(note.act, os.path.basename(note.subject)) for note in report.refusals] == [
        ("write", "new"),
        ("delete", "kept"),
        ("attribute", "kept"),
        ("program", "id"),
    ]
    programs = {note.argv: note.act for note in report.notes if note.argv}
    assert programs["rm", "../kept"] == "program"
    assert programs["no-such", "a b"] == "missing program"
    assert sh("ls -l /usr; mkdir -p /usr; rm -f ../none; : > /dev/null").report.refusals == []


def test_streams_and_endings(sh):
    assert sh("cat; echo b >&2; exit 3", stdin=b"a")[:3] == (3, b"a", b"b\n")
    assert [sh("test -t 1", terminal=it).status for it in (True, False)] == [0, 1]
    assert sh("kill -SEGV $$").status == -signal.SIGSEGV
    assert sh("sleep 60", seconds=0.05).status is None
    assert sh("yes", most_output=100)[:2] == (None, b"y\n" * 50)


def test_the_end_of_a_child_does_not_break_a_fork(sh):
    ran = sh("for i in $(seq 40); do echo | : | : | : ; done")
    assert (ran.status, ran.err) == (0, b"")


def test_a_program_is_barred_for_one_input(sh):
    turns = ["id"], [], ["id"], ["env"]
    assert [sh("id", barred=names).status == 0 for names in turns] == [False, True, False, True]


def test_no_process_outlives_its_input(sh):
    ran = sh("mkfifo up; (setsid sh -c 'echo $$ > up; exec sleep 60' &); cat up")
    assert ran.report.leftovers == 1
    wait_for(lambda: not psutil.pid_exists(int(ran.out)))


@pytest.mark.parametrize(
    ("script", "limit"),
    [
        ("f() { [ $1 = 0 ] || { f $(($1 - 1)) & f $(($1 - 1)) & }; sleep 9; }; f 5", "processes"),
        ("head -c 9000000 /dev/zero > f", "disk"),
        ("exec 3> f; rm f; head -c 9000000 /dev/zero >&3; sleep 9", "disk"),
        ("for i in $(seq 900); do : > f$i; done", "disk"),
        ("for i in $(seq 30); do true & wait; done; head -c 1000000 /dev/zero > f", None),
    ],
)
def test_limits(sh, script, limit):
    assert sh(script).report.exceeded == limit
    sh("rm -f f*")
    after = sh("echo a > f; cat f")
    assert (after.out, after.report.exceeded) == (b"a\n", None)


def test_a_process_learns_what_each_input_did(scratch):
    program = """
        import multiprocessing, os, socket, subprocess
        helper = subprocess.Popen(["sleep", "60"])
        box.keep()
        box.begin()
        print(box.finish() == sandbox.Report())
        box.begin()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.map(abs, [-1]))
        subprocess.Popen(["sleep", "60"])
        for attempt in "socket.socket()", "socket.socket(1)", "os.execl('/bin/true', 't')":
            try:
                exec(attempt)
            except PermissionError:
                pass
        report = box.finish()
        refused = [(note.act, note.argv or note.subject) for note in report.refusals]
        print(refused, report.leftovers, helper.poll())
        box.begin()
        try:
            with open("big", "wb", buffering=0) as file:
                for _ in range(70):
                    file.write(bytes(1 << 20))
                while not box.exceeded:
                    os.sched_yield()
                file.write(b"more")
        except OSError as error:
            print(error.strerror, box.finish().exceeded)
        open("big", "w").write("it can write again")
    """
    with confined(scratch, program) as process:
        assert process.stdout.read().splitlines() == [
            "True",
            "[1]",
            "[('network', 'AF_INET'), ('program', ('t',))] 1 None",
            "File too large disk",
        ]
    assert process.returncode == 0


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_no_process_outlives_the_fuzzer(scratch, number):
    program = """
        import subprocess
        child = subprocess.Popen(["sleep", "60"], start_new_session=True)
        print(child.pid, flush=True)
        child.wait()
    """
    with confined(scratch, program) as process:
        pid = int(process.stdout.readline())
        process.send_signal(number)
        assert process.wait() == -number
    wait_for(lambda: not psutil.pid_exists(pid))


def test_a_sandbox_in_a_sandbox_has_no_listener(scratch):
    program = """
        import os
        print(box.supervised, sandbox.unsupervised())
        inner = sandbox.confine(sandbox.Rules("."))
        try:
            os.chmod(".", 0o700)
        except PermissionError:
            print(inner.supervised, inner.finish().complete)
    """
    with confined(scratch, program) as process:
        outer, inner = process.stdout.read().splitlines()
    assert outer.startswith("True another program already listens")
    assert inner == "False False"


@pytest.mark.parametrize("project", ["home/project", "home", "."])
def test_the_rest_of_the_home_is_not_read(tmp_path, scratch, monkeypatch, project):
    files = ["home/.netrc", "home/notes/secret", "home/data", f"{project}/tool.py"]
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{name}\n")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    code, readable = (str(tmp_path / project),), (str(tmp_path / "home/data"),)
    rules = sandbox.Rules(str(scratch), code=code, readable=readable, notes_reads=True)
    with sandbox.Launcher(rules) as launcher:
        ran = launcher.run(["cat", *files], {}, str(tmp_path), seconds=60)
    assert ran.out.decode().split() == files[2:]
    assert [note.subject for note in ran.report.refusals] == [str(tmp_path / f) for f in files[:2]]


@needs_atheris
def test_a_run_inside_a_sandbox_says_what_it_lacks():
    # A run keeps its temporary files in TMPDIR only if that path needs no quoting.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder, "tool.py").write_text("def main():\n    pass\n")
        line = sandbox.command([*COMMAND, "run", "tool:main", "--runs=5"], sandbox.Rules(folder))
        env = {**os.environ, "TMPDIR": folder}
        done = subprocess.run(line, cwd=folder, env=env, capture_output=True, text=True)
    assert "or start programs here: another program already listens" in done.stdout, done.stderr


def test_what_is_removed_is_held_for_a_while_and_then_freed(tmp_path):
    def is_open():
        links = (os.path.realpath(it) for it in Path("/proc/self/fd").iterdir())
        return any(it.startswith(str(tmp_path / "gone")) for it in links)

    freeing = Freeing(str(tmp_path))
    (tmp_path / "gone").write_text("a" * 9000)
    freeing.hold(str(tmp_path / "gone"))
    freeing.hold(str(tmp_path / "absent"))
    (tmp_path / "gone").unlink()
    assert is_open()
    freeing.release()
    wait_for(lambda: not is_open())


def test_an_unnoted_call_stays_confined_and_is_for_the_fuzzer_alone(scratch):
    def making(name):
        return f"os.close(os.open('{scratch}/{name}', os.O_CREAT, dir_fd={UNNOTED}))"

    program = f"""
        import os, subprocess, sys
        {making("ours")}
        try:
            {making("../outside")}
        except PermissionError:
            subprocess.run([sys.executable, "-c", "import os; {making("theirs")}"])
        print(*map(os.path.basename, box.finish().changed))
    """
    assert confined(scratch, program).communicate()[0].split() == ["theirs"]
    assert [(scratch / "ours").exists(), (scratch.parent / "outside").exists()] == [True, False]
