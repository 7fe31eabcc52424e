"""Writes a file whole or not at all."""

import os
import stat
import uuid
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """Make the folder if need be. An OSError names `path`, and leaves what was there."""
    path = Path(os.path.realpath(path))
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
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
