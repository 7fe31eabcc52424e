import psutil
import pytest

from argvfuzz.execute.child import run
from tests.project import wait_for


@pytest.mark.parametrize(
    ("script", "seconds", "ending"),
    [
        ("cat; echo no >&2; exit 3", 60, (3, b"in", b"no\n")),
        ("kill -9 $$", 60, (-9, b"", b"")),
        ("exec sleep 600", 0.05, (None, b"", b"")),
        ("yes", 60, (None, b"y\ny\n", b"")),
    ],
)
def test_a_run_tells_how_a_program_ended(script, seconds, ending):
    assert run(["sh", "-c", script], stdin=b"in", seconds=seconds, most_output=4) == ending


def test_a_run_ends_what_the_program_has_left_running():
    pid = int(run(["sh", "-c", "sleep 600 & echo $!"]).out)

    def is_gone():
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(is_gone)
