"""Writes a file whole or not at all."""

import contextlib
import fcntl
import os
import stat
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from argvfuzz.errors import UserError

PARTIAL = ".partial"


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Lock the folder: the file is replaced by each write, and may not exist yet."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def remove_partial_files(folder: Path, seconds: float = 60) -> None:
    """Those that a killed process left, and that are at least so old."""
    for path in folder.glob(f".{'[0-9a-f]' * 32}{PARTIAL}*"):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime >= seconds:
                path.unlink()


def is_stream(path: Path) -> bool:
    """Whether it is a device or a pipe, as `/dev/null` and `/dev/stdout` are."""
    return path.exists() and not (path.is_file() or path.is_dir())


def write_atomically(path: Path, data: bytes) -> None:
    """Make the folder if need be. An OSError names `path`, and leaves what was there."""
    try:
        if is_stream(path):  # Replacing it would put a plain file where the device was.
            path.write_bytes(data)
            return
        path = Path(os.path.realpath(path))
        partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL}")
        path.parent.mkdir(parents=True, exist_ok=True)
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


def require_writable(folder: Path, what: str) -> None:
    """Learn now, not after a run, that something could not be saved."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=existing, buffering=0) as probe:
            probe.write(b"\0")
    except OSError as error:
        raise UserError(f"{existing}: {what} can't be saved here: {error.strerror}.") from error
