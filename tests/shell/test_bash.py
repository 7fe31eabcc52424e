"""Real bash with stubs."""

import subprocess
import sys

import pytest

PUSH = ("git", "push", "-f")


@pytest.mark.parametrize(
    "script",
    [
        "git status && g''it push {-f,}",
        "(sleep 0; git push -f) &",
        "env -i git push -f",
        "timeout 5 nice sh -c 'git status && git push -f'",
        "echo 'git push -f' | bash",
        "echo -f | xargs git push",
        "exec git push -f",
    ],
)
def test_an_argv_is_seen(bash, script):
    trace = bash.run(script)
    assert PUSH in [it.argv for it in trace.started]
    assert (trace.writes, trace.complete) == ((), True)


def test_no_program_is_real(bash):
    trace = bash.run("touch a; /usr/bin/touch b; env /bin/touch c; ./x; unheard-of 'a b'")
    assert [" ".join(it.argv) for it in trace.started] == [
        *("touch a", "/usr/bin/touch b", "env /bin/touch c", "/bin/touch c", "./x"),
        "unheard-of a b",
    ]
    assert trace.writes == ()


def test_the_stubs_status_picks_the_branch(bash):
    last = [bash.run("a && b || c", status=status).started[-1].argv for status in (0, 1)]
    assert last == [("b",), ("c",)]


def test_variables_and_files_are_seen_and_do_not_last(bash):
    trace = bash.run("export A=1; B=2; C=3 git >out 2>/dev/null; echo >$PATH/git")
    assert trace.started[0].env == {"A": "1", "C": "3"}
    assert trace.writes[0] == "out"
    assert [it.argv for it in bash.run("git * && b").started] == [("git", "*"), ("b",)]


def test_a_run_is_cut_short(bash):
    assert not bash.run("while :; do :; done", seconds=0.05).complete
    assert not bash.run("a\0").complete


@pytest.mark.usefixtures("bash")
def test_a_confined_process_uses_its_own_sandbox(tmp_path):
    code = f"""
import subprocess
from argvfuzz.execute import bash, sandbox
box = sandbox.confine(sandbox.Rules({str(tmp_path)!r}))
box.finish()
trace = bash.Bash({str(tmp_path)!r}, []).run("/bin/touch a; git >b &")
box.begin()
print([it.argv for it in trace.started], trace.writes, subprocess.call(["true"]))
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "[('/bin/touch', 'a'), ('git',)] ('b',) 0\n", run.stderr
