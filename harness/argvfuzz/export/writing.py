"""Writes an export's files, and leaves alone what a user has changed in them."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.store.files import write_atomically

FORMAT = 1
LEDGER = ".argvfuzz-export.json"


@dataclass(frozen=True)
class File:
    data: bytes
    executable: bool = False


def write(
    out: Path, files: Mapping[str, File], replaces: Callable[[str], bool], force: bool
) -> list[str]:
    """Returns the edited files that were kept, since the export has nothing new for them.

    An earlier export's file that this one `replaces`, but doesn't have, is removed unless edited.
    """
    written = _read_ledger(out / LEDGER)
    wanted = {name: _digest(file.data) for name, file in files.items()}
    stale = [name for name in written.keys() - files.keys() if replaces(name)]
    paths = {name: out / name for name in (*files, *stale)}
    present = {name: _digest(path.read_bytes()) for name, path in paths.items() if path.exists()}
    known = {*written.items(), *wanted.items()}
    edited = [] if force else [name for name, it in present.items() if (name, it) not in known]
    if clashes := [name for name in edited if name in files and written.get(name) != wanted[name]]:
        raise UserError(
            f"{out}: nothing was written, as these files hold changes that would be lost:"
            f" {', '.join(clashes)}. Move them away, or pass --force."
        )
    for name, file in files.items():
        if name not in edited:
            write_atomically(paths[name], file.data)
            if file.executable:
                paths[name].chmod(paths[name].stat().st_mode | 0o111)
    for name in stale:
        if present.get(name) == written.pop(name):
            paths[name].unlink()
    ledger = {"format": FORMAT, "sha256": written | wanted}
    write_atomically(out / LEDGER, json.dumps(ledger, indent=2, sort_keys=True).encode() + b"\n")
    return edited


def _read_ledger(path: Path) -> dict[str, str]:
    """What earlier exports wrote. Without it, any file that differs counts as edited."""
    try:
        digests = json.loads(path.read_bytes())["sha256"].items()
        return {name: str(digest) for name, digest in digests if ".." not in Path(name).parts}
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
