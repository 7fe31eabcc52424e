"""Keeps builds between runs."""

import contextlib
import fcntl
import os
import shutil
import tempfile
import threading
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from argvfuzz.errors import Cancelled, UserError

_CHECKSUM = "checksum"
_WORK = "work"
_KEPT_SECONDS = 30 * 24 * 3600  # Since a build's last use.


def cached(name: str, make: Callable[[Path], Path], cancel: threading.Event) -> Path:
    """The folder of that name. If it is missing or damaged, `make` makes one in a work folder."""
    folder = _root() / name
    with contextlib.ExitStack() as stack:
        lock = os.open(folder.parent, os.O_RDONLY)
        stack.callback(os.close, lock)
        while not _locked(lock):  # Another run is building, and may be building this.
            if _is_whole(folder):
                return folder
            if cancel.wait(0.1):
                raise Cancelled
        _remove_stale(folder)
        if not _is_whole(folder):
            work = folder.with_name(_WORK)
            work.mkdir()
            stack.callback(_remove, work)
            made = make(work)
            (made / _CHECKSUM).write_bytes(_checksum(made))
            _remove(folder)
            made.rename(folder)
        os.utime(folder)
    return folder


def _root() -> Path:
    """The user's cache; or, where that can't be written, a private temporary folder."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    places = Path(home, "argvfuzz/builds"), Path(tempfile.gettempdir(), f"argvfuzz.{os.getuid()}")
    for place in filter(Path.is_absolute, places):
        with contextlib.suppress(OSError):
            place.mkdir(0o700, parents=True, exist_ok=True)
            # A build is code that runs unconfined, so no other user may have made the folder.
            if place.lstat().st_uid == os.getuid():
                tempfile.TemporaryFile(dir=place).close()
                return place
    raise UserError(f"neither {places[0]} nor {places[1]} can be written. Set XDG_CACHE_HOME.")


def _locked(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    files = sorted(file for file in folder.iterdir() if file.name != _CHECKSUM)
    return ascii([(file.name, zlib.crc32(file.read_bytes())) for file in files]).encode()


def _remove_stale(wanted: Path) -> None:
    """What a killed build left, and builds of sources that are long gone."""
    for path in wanted.parent.iterdir():
        unused = path != wanted and time.time() - path.lstat().st_mtime > _KEPT_SECONDS
        if unused or path.name == _WORK:
            _remove(path)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with contextlib.suppress(OSError):
        path.unlink()
