"""A small git repository as plain files, so that an input can carry it and needs no git to."""

import functools
import hashlib
import struct
import zlib

from argvfuzz.execute.samples import FILES

FOLDER = ".git"

_COMMITS = {"First": ("sample.txt",), "Second": ("sample.md", "sample.py", "sample.txt")}
_STAGED = ("sample.json", *_COMMITS["Second"])  # Hooks look at what is about to be committed.
_AUTHOR = b"A <a@example.invalid> 1000000000 +0000"
_CONFIG = (
    b"[core]\n\trepositoryformatversion = 0\n[user]\n\tname = A\n\temail = a@example.invalid\n"
)
_FILE_MODE = 0o100644


def is_inside(name: str) -> bool:
    return name.partition("/")[0] == FOLDER


@functools.cache
def repository() -> dict[str, bytes]:
    """Two commits of the built-in samples on `main`, a tag on the first, and one staged file."""
    files = {"HEAD": b"ref: refs/heads/main\n", "config": _CONFIG}

    def store(kind: bytes, body: bytes) -> bytes:
        data = b"%b %d\0%b" % (kind, len(body), body)
        digest = _sha1(data)
        files[f"objects/{digest[:1].hex()}/{digest[1:].hex()}"] = zlib.compress(data)
        return digest

    blobs = {name: store(b"blob", FILES[name]) for name in _STAGED}
    commits: list[bytes] = []
    for subject, names in _COMMITS.items():
        entries = (b"%o %b\0%b" % (_FILE_MODE, it.encode(), blobs[it]) for it in names)
        lines = [b"tree " + store(b"tree", b"".join(entries)).hex().encode()]
        lines += [b"parent " + it for it in commits[-1:]]
        lines += [b"author " + _AUTHOR, b"committer " + _AUTHOR, b"", subject.encode(), b""]
        commits.append(store(b"commit", b"\n".join(lines)).hex().encode())
    first, last = (it + b"\n" for it in commits)
    files |= {"refs/heads/main": last, "refs/tags/v1.0.0": first, "refs/remotes/origin/main": first}
    files["index"] = _index(blobs)
    return {f"{FOLDER}/{name}": data for name, data in files.items()}


def _index(blobs: dict[str, bytes]) -> bytes:
    """Version 2 of gitformat-index. With no times in it, git compares the files' contents."""
    data = struct.pack(">4sII", b"DIRC", 2, len(blobs))
    for name, digest in sorted(blobs.items()):
        entry = struct.pack(">24xI8xI20sH", _FILE_MODE, len(FILES[name]), digest, len(name))
        entry += name.encode()
        data += entry + bytes(8 - len(entry) % 8)
    return data + _sha1(data)


def _sha1(data: bytes) -> bytes:
    return hashlib.sha1(data, usedforsecurity=False).digest()
