"""Runs a command under gdb, which stops where it fails. This process is confined already."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping

from argvfuzz.errors import UserError
from argvfuzz.execute.executable import files, libraries
from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe import stacks
from argvfuzz.observe.crashes import GO, RUST

_SETTINGS = (
    "set confirm off",
    "set pagination off",
    "set width unlimited",
    "set editing off",  # The sandbox lets nothing change the terminal.
    "set breakpoint pending on",
    "set print thread-events off",
    "handle SIGPIPE SIGURG nostop noprint pass",
)
_PANICS = {RUST: "rust_panic", GO: "runtime.fatalpanic"}
# gdb then sees a signal itself, and the sanitizer aborts after its report.
_SANITIZER_OPTIONS = ":log_path=stderr:symbolize=1:abort_on_error=1:handle_abort=0"
_SHORTEST_ALARM = 1.0  # Seconds, in which gdb loads the symbols of the libraries too.
# gdb passes words through a shell. This gives them to the program as they are.
_STARTER = """\
import json, os, signal, sys
path, argv, variables, stdin, seconds = json.load(open(sys.argv[1]))
os.dup2(os.open(stdin, os.O_RDONLY), 0)
for ignored in signal.SIGPIPE, signal.SIGXFSZ:
    signal.signal(ignored, signal.SIG_DFL)
signal.setitimer(signal.ITIMER_REAL, seconds)
os.execve(path, [path, *argv], variables)
"""
_TO_THE_FAULT = """\
import gdb, os
frame = gdb.newest_frame() if gdb.selected_thread() else None
def is_blamed(frame):
    source, name = frame.find_sal().symtab, frame.name() or ""
    return source and os.path.basename(source.filename) == {file!a} and {function!a} in name
while frame and not is_blamed(frame):
    frame = frame.older()
if frame:
    frame.select()
    gdb.execute("frame")
"""


def require(path: str) -> None:
    """Raise UserError unless gdb can debug the program here."""
    if shutil.which("gdb") is None:
        raise UserError("--gdb needs gdb on the PATH. On Debian or Ubuntu: apt install gdb")
    if files.is_script(path):
        raise UserError(f"--gdb is for a compiled program, and {path} is a script.")


def debug(
    path: str,
    given: Input,
    outcome: Outcome,
    variables: Mapping[str, str],
    folder: str,
    streams: tuple[int, int],
) -> None:
    """`outcome` is that of the input without gdb, whose own files go into `folder`."""
    program, variables = files.behind_wrapper(path), {**variables, **given.env}
    if program != path:
        folders = [*libraries.search_path(path), variables.get("LD_LIBRARY_PATH")]
        variables["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    variables["ASAN_OPTIONS"] += _SANITIZER_OPTIONS
    # What passes a limit has no fault to stop at, so it is stopped after as long.
    alarm = max(outcome.seconds, _SHORTEST_ALARM) if outcome.limit else 0

    def written(name: str, data: bytes) -> str:
        with open(os.path.join(folder, name), "wb") as file:
            file.write(data)
        return file.name

    job = [program, given.argv, variables, written("stdin", given.stdin or b""), alarm]
    starter = [sys.executable, "-IS", "-Xutf8", written("start.py", _STARTER.encode())]
    starter.append(written("job", json.dumps(job).encode()))
    settings = [*_SETTINGS, f"set exec-wrapper {shlex.join(starter)}"]
    settings += ["handle SIGALRM stop print nopass"] * bool(alarm)
    commands = ["source " + written("settings", os.fsencode("\n".join(settings)))]
    commands += [f"break {it}" for name, it in _PANICS.items() if files.has_language(path, name)]
    commands.append("run")
    for frame in stacks.own_frames(outcome.stack)[:1]:
        function = frame.function.rpartition(".")[2]
        script = _TO_THE_FAULT.format(file=os.path.basename(frame.file), function=function)
        commands.append(f"source {written('fault.py', script.encode())}")
    own = {name: variables[name] for name in ("PATH", "HOME", "TMPDIR") if name in variables}
    with subprocess.Popen(
        ["gdb", "-q", "-nx", *(f"--ex={it}" for it in commands), program],
        cwd=variables["PWD"],
        env=own | {"SHELL": "/bin/sh", "LC_ALL": "C.UTF-8"},
        stdin=streams[0],
        stdout=streams[1],
        stderr=streams[1],
    ):
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for gdb.
