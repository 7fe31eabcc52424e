"""A folder as it is on the disk, read without the code under test."""

import os
from pathlib import Path


def listing(root):
    """The mode and contents of each entry."""
    found = {}
    for parent, folders, files in os.walk(root):
        for path in (Path(parent, name) for name in (*folders, *files)):
            if path.is_symlink():
                data = os.readlink(path)
            else:
                data = path.read_bytes() if path.is_file() else None
            found[str(path.relative_to(root))] = path.lstat().st_mode, data
    return found
