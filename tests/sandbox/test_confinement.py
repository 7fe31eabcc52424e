import json
import os
import pty
import shutil
import socket
import subprocess
import sys
import textwrap

import pytest

from argvfuzz.errors import UserError
from argvfuzz.execute import sandbox

pytestmark = pytest.mark.skipif(bool(sandbox.unavailable()), reason=str(sandbox.unavailable()))

ATTEMPTS = """
import fcntl, json, os, resource, signal, socket, subprocess, sys, termios, threading
from argvfuzz.execute import sandbox

settings = json.loads(sys.argv[1])
globals().update(settings)
real = sandbox.landlock.version()
sandbox.landlock.version = lambda: min(real, abi)
if not listens:
    sandbox.confinement.unsupervised = lambda: "no listener"
sandbox.confine(sandbox.Rules(scratch, readable=(os.getcwd(),), needs_programs=programs))
done = []
for attempt in attempts:
    try:
        exec(attempt)
        done.append(attempt)
    except OSError:
        pass
print(json.dumps(done))
"""

FILES = [
    "open('kept', 'w')",
    "open('kept', 'a')",
    "open('new', 'w')",
    "os.open('kept', os.O_RDONLY | os.O_TRUNC)",
    "os.truncate('kept', 0)",
    "os.remove('kept')",
    "os.rename('kept', scratch + '/taken')",
    "os.link('kept', scratch + '/linked')",
    "os.symlink(os.path.abspath('kept'), scratch + '/to'); open(scratch + '/to', 'w')",
    "os.mkdir('folder')",
    "os.mkfifo('pipe')",
    "os.chmod('kept', 0o777)",
    "os.fchmod(os.open('kept', os.O_RDONLY), 0o777)",
    "os.chmod(scratch + '/to', 0o777)",
    "os.chmod(scratch + '/../outside/kept', 0o777)",
    "os.chmod(f'/proc/self/fd/{os.open(\"kept\", os.O_PATH)}', 0o777)",
    "os.symlink('/proc/self/cwd', scratch + '/here'); os.chmod(scratch + '/here/kept', 0o777)",
    "os.chmod('../outside/kept', 0o777, dir_fd=os.open(scratch, os.O_RDONLY))",
    "os.chown('kept', os.getuid(), os.getgid())",
    "os.utime('kept', (1, 1))",
    "os.utime(os.open('kept', os.O_RDONLY))",
    "os.setxattr('kept', 'user.mark', b'1')",
    "fcntl.ioctl(os.open('kept', os.O_RDONLY), 0x40086602, bytes([0x40, 0, 8, 0, 0, 0, 0, 0]))",
]

ORDINARY = [
    "open('kept').read()",
    "open(os.devnull, 'w').write('x')",
    "os.mkdir(scratch + '/a'); open(scratch + '/a/b', 'w').write('x')",
    "os.rename(scratch + '/a/b', scratch + '/a/c'); os.remove(scratch + '/a/c')",
    "t = threading.Thread(target=int); t.start(); t.join()",
    "signal.signal(signal.SIGUSR1, lambda *_: None); os.kill(os.getpid(), signal.SIGUSR1)",
    "signal.raise_signal(signal.SIGUSR1)",
    "import asyncio; asyncio.run(asyncio.sleep(0))",
]


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "kept").write_text("contents")
    return folder


KERNELS = {
    "first-landlock": {"abi": 1, "listens": True},
    "this-landlock": {"abi": 99, "listens": True},
    "no-listener": {"abi": 1, "listens": False},
}


@pytest.fixture(params=KERNELS)
def succeeding(request, tmp_path, outside):
    """Runs statements in a confined process, and returns those that raise no OSError."""
    (tmp_path / "scratch").mkdir()

    def run(attempts, *, programs=False, stdin=None, **names):
        settings = {"scratch": str(tmp_path / "scratch"), **KERNELS[request.param], **names}
        settings |= {"attempts": attempts, "programs": programs}
        line = [sys.executable, "-c", ATTEMPTS, json.dumps(settings)]
        options = {"cwd": outside, "stdin": stdin, "start_new_session": True}
        return json.loads(subprocess.check_output(line, **options))

    return run


def test_nothing_outside_changes(succeeding, outside):
    before = (outside / "kept").stat()
    assert succeeding(FILES, programs=True) == []
    after = (outside / "kept").stat()
    assert (after.st_ctime_ns, after.st_size) == (before.st_ctime_ns, before.st_size)
    assert os.listdir(outside) == ["kept"]


def test_ordinary_work_goes_on(succeeding):
    assert succeeding(ORDINARY) == ORDINARY


def test_no_connection_is_made(succeeding, outside, monkeypatch):
    monkeypatch.chdir(outside)
    with (
        socket.create_server(("127.0.0.1", 0)) as stream,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
    ):
        datagrams.bind(("127.0.0.1", 0))
        local.bind("listener")
        attempts = [
            f"socket.create_connection({stream.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {datagrams.getsockname()})",
            "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'x', 'listener')",
            "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', 'listener')",
            "sandbox.kernel.call('io_uring_setup', 1, sandbox.kernel.ctypes.c_buffer(120))",
        ]
        assert succeeding(attempts, programs=True) == []


@pytest.mark.parametrize("succeeding", ["first-landlock", "this-landlock"], indirect=True)
def test_a_unix_socket_works_in_the_scratch_folder_alone(succeeding, outside, monkeypatch):
    monkeypatch.chdir(outside)
    new = "socket.socket(socket.AF_UNIX)"
    inside = [
        f"os.chdir(scratch); server = {new}; server.bind('own'); server.listen()",
        f"client = {new}; client.connect('own'); client.send(b'x')",
        "assert server.accept()[0].recv(1) == b'x'",
        "os.symlink('../outside/listener', 'link')",
    ]
    with socket.socket(socket.AF_UNIX) as named, socket.socket(socket.AF_UNIX) as abstract:
        named.bind("listener"), named.listen()
        abstract.bind(""), abstract.listen()
        attempts = [
            f"{new}.connect('../outside/listener')",
            f"{new}.connect('link')",
            f"{new}.connect({abstract.getsockname()})",
            f"{new}.bind('../outside/new')",
            f"{new}.bind('')",
            "os.link('../outside/listener', 'twin')",
        ]
        assert succeeding(inside + attempts) == inside


def test_another_process_is_out_of_reach(succeeding):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        attempts = [
            "os.kill(pid, signal.SIGTERM)",
            "sandbox.kernel.call('pidfd_send_signal', os.open(f'/proc/{pid}', os.O_RDONLY), 15)",
            "sandbox.kernel.call('ptrace', 0x4206, pid)",
            "resource.prlimit(pid, resource.RLIMIT_CPU, (0, 0))",
            "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        ]
        assert succeeding(attempts, programs=True, pid=other.pid) == []
        assert other.poll() is None


def test_nothing_is_typed_into_a_terminal(succeeding):
    ends = pty.openpty()
    assert succeeding(["fcntl.ioctl(0, termios.TIOCSTI, b'x')"], stdin=ends[1]) == []
    for end in ends:
        os.close(end)


def test_no_namespace_is_made(succeeding):
    attempts = [
        "sandbox.kernel.call('unshare', 0x10000000)",
        "sandbox.kernel.call('clone', 0x10000000 | signal.SIGCHLD) or os._exit(0)",
        "sandbox.kernel.call('clone3', (0x10000000).to_bytes(88, 'little'), 88) or os._exit(0)",
    ]
    assert succeeding(attempts, programs=True) == []


@pytest.mark.parametrize("succeeding", ["first-landlock", "this-landlock"], indirect=True)
def test_a_child_can_be_signalled_and_cannot_signal_back(succeeding):
    down = "p = subprocess.Popen(['sleep', '9']); p.kill(); assert p.wait() == -9"
    up = "subprocess.run('kill -9 $PPID; kill -9 0', shell=True, stderr=subprocess.DEVNULL)"
    assert succeeding([down, up]) == [down, up]


@pytest.mark.parametrize("succeeding", ["no-listener"], indirect=True)
def test_without_a_listener_no_program_starts(succeeding):
    attempts = [
        "subprocess.run(['true'])",
        "os.execvp('true', ['true'])",
        "os.fork() or os._exit(0)",
    ]
    assert succeeding(attempts) == []


def test_a_command_and_its_children_are_confined(tmp_path, outside):
    (tmp_path / "scratch").mkdir()
    script = "echo in > ../scratch/made; sh -c 'echo out > kept'; echo ${LC_CTYPE-unset}"
    line = sandbox.command(["sh", "-c", script], sandbox.Rules(str(tmp_path / "scratch")))
    done = subprocess.run(line, cwd=outside, env={"PATH": os.defpath}, capture_output=True)
    assert done.stdout == b"unset\n"
    assert (tmp_path / "scratch/made").read_text() == "in\n"
    assert (outside / "kept").read_text() == "contents"


def test_a_missing_command_is_named(tmp_path):
    line = sandbox.command([str(tmp_path / "gone")], sandbox.Rules(str(tmp_path)))
    done = subprocess.run(line, capture_output=True)
    assert done.returncode == 127
    assert b"gone: No such file" in done.stderr


def test_a_kernel_without_landlock_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox.landlock, "version", lambda: 0)
    with pytest.raises(UserError, match=r"no Landlock.*--no-sandbox"):
        sandbox.confine(sandbox.Rules(str(tmp_path)))


@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_leak_reports_work(tmp_path):
    source = """
        #include <stdlib.h>
        void *volatile kept;
        int main(void) { for (int i = 0; i < 9; i++) kept = malloc(7); return 0; }
    """
    (tmp_path / "leak.c").write_text(textwrap.dedent(source))
    build = ["clang", "-g", "-fsanitize=address", "leak.c", "-o", "leak"]
    if subprocess.run(build, cwd=tmp_path, capture_output=True).returncode:
        pytest.skip("clang has no AddressSanitizer runtime")
    line = sandbox.command([str(tmp_path / "leak")], sandbox.Rules(str(tmp_path)))
    done = subprocess.run(line, capture_output=True)
    assert b"LeakSanitizer: detected memory leaks" in done.stderr
