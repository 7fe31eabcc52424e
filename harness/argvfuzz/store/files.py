"""Writes a file whole or not at all."""

import contextlib
import os
import stat
import time
import uuid
from pathlib import Path

PARTIAL = ".partial"


def remove_partial_files(folder: Path, seconds: float = 60) -> None:
    """Those that a killed process left, and that are at least so old."""
    for path in folder.glob(f".{'[0-9a-f]' * 32}{PARTIAL}*"):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime >= seconds:
                path.unlink()


def write_atomically(path: Path, data: bytes) -> None:
    """Make the folder if need be. An OSError names `path`, and leaves what was there."""
    path = Path(os.path.realpath(path))
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        try:
            partial.write_bytes(data)
            if path.exists():
                partial.chmod(stat.S_IMODE(path.stat().st_mode))
            partial.replace(path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
