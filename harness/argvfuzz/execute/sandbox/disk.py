"""How much of the disk a sandbox takes."""

import contextlib
import os
import stat
from collections.abc import Iterable
from typing import NamedTuple


class DiskUsage(NamedTuple):
    size: int = 0  # In bytes. A hole in a file takes none.
    files: int = 0


def measure(folder: str, pids: Iterable[int], most_files: int) -> DiskUsage:
    """What is in the folder, and in the nameless files that the processes keep open there."""
    sizes: dict[int, int] = {}
    files, folders = 0, [folder]
    while folders and files <= most_files:
        with contextlib.suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                files += 1
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                else:
                    sizes |= _size(entry.path, follow=False)
    for pid in pids:
        with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    if os.readlink(entry.path).startswith((folder, "/memfd:shm ")):
                        sizes |= _size(entry.path, follow=True)
    return DiskUsage(sum(sizes.values()), files)


def size_of(paths: Iterable[str]) -> int:
    return sum(size for path in paths for size in _size(path, follow=False).values())


def _size(path: str, *, follow: bool) -> dict[int, int]:
    try:
        status = os.stat(path, follow_symlinks=follow)
    except OSError:
        return {}
    return {status.st_ino: status.st_blocks * 512} if stat.S_ISREG(status.st_mode) else {}
