"""An executable for libFuzzer to start again, in a temporary folder that lasts as long as a run."""

import contextlib
import fcntl
import os
import shlex
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

LAUNCHER = "fuzzer"

_PREFIX = "argvfuzz-run-"


def run_folder() -> tuple[Path, int]:
    """A new folder and its lock. Once the lock is closed, a later run may remove the folder."""
    # libFuzzer starts argv[0] again through a shell, so the launcher's path must need no quoting.
    usual = tempfile.gettempdir()
    parent = Path(usual if shlex.quote(usual) == usual else "/tmp")
    _remove_abandoned(parent)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    lock = os.open(folder, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    return folder, lock


def write_launcher(path: Path, command: Sequence[str], environment: Mapping[str, str]) -> None:
    """An executable that runs the command, with its own arguments added."""
    exports = "".join(f"export {key}={shlex.quote(value)}\n" for key, value in environment.items())
    path.write_bytes(os.fsencode(f'#!/bin/sh\n{exports}exec {shlex.join(command)} "$@"\n'))
    path.chmod(0o700)


def _remove_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            stack.callback(os.close, descriptor)
            # A folder without its launcher may be one that is about to be locked.
            if (folder / LAUNCHER).exists() and os.fstat(descriptor).st_uid == os.getuid():
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder, ignore_errors=True)
