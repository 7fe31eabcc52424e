"""A git revision's files, in the user's cache. The repository is only read."""

import contextlib
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.project_files import ask_git

_KEPT_SECONDS = 7 * 24 * 3600  # Since a revision's last use.
_LINK, _PROGRAM = b"120000", b"100755"
_BUILT = (".py", ".so")


def repository_of(folder: str) -> str | None:
    """The top of the work tree that holds the folder."""
    top = ask_git(folder, "rev-parse", "--show-toplevel")
    return None if top is None else os.fsdecode(top.removesuffix(b"\n"))


def commit_of(revision: str, folder: str) -> str | None:
    named = ask_git(
        folder, "rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{commit}}"
    )
    return None if named is None else named.decode().strip()


def unpacked(commit: str, repository: str) -> str:
    """A folder with the commit's files, and with the modules that today's build has made."""
    listing = ask_git(repository, "ls-tree", "-rz", "--full-tree", commit)
    if listing is None:
        raise UserError(f"{repository} has no commit {commit}. Fetch it: git fetch origin {commit}")
    built = sorted(_built_modules(repository))
    stamps = repr([(name, os.stat(Path(repository, name)).st_mtime_ns) for name in built])
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "argvfuzz-revisions")
    folder = cache / f"{commit}-{zlib.crc32(stamps.encode()):08x}"
    try:
        if not folder.is_dir():
            cache.mkdir(parents=True, exist_ok=True, mode=0o700)
            _remove_stale(cache)
            with tempfile.TemporaryDirectory(dir=cache) as work:
                _write(listing, repository, tree := Path(work, "tree"))
                for name in built:
                    if (tree / name).parent.is_dir() and not os.path.lexists(tree / name):
                        shutil.copy(Path(repository, name), tree / name)
                _link(listing, repository, tree)
                with contextlib.suppress(OSError):  # Another worker has been quicker.
                    tree.rename(folder)
        os.utime(folder)
    except OSError as error:
        raise UserError(
            f"{commit[:12]} can't be unpacked in {cache}: {error.strerror}."
            " Set XDG_CACHE_HOME to a folder that can be written to."
        ) from error
    return str(folder.resolve())


def _built_modules(repository: str) -> Iterator[str]:
    """Such as a `_version.py` or an extension module, without which a package can't be imported."""
    ignored = ask_git(repository, "ls-files", "-zoi", "--exclude-standard", "--directory") or b""
    names = (it for it in os.fsdecode(ignored).split("\0") if it.endswith(_BUILT))
    return (it for it in names if os.path.isfile(Path(repository, it)))


def _write(listing: bytes, repository: str, tree: Path) -> None:
    tree.mkdir()
    for mode, name, data in _blobs(listing, repository, links=False):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_bytes(data)
        (tree / name).chmod(0o755 if mode == _PROGRAM else 0o644)


def _link(listing: bytes, repository: str, tree: Path) -> None:
    """Links come last, so that nothing is written through one."""
    links = list(_blobs(listing, repository, links=True))
    for _, name, _ in links:
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
    for _, name, target in links:
        (tree / name).symlink_to(os.fsdecode(target))


def _blobs(listing: bytes, repository: str, links: bool) -> Iterator[tuple[bytes, str, bytes]]:
    """`git archive` would leave out what is marked export-ignore, and a checkout runs filters."""
    rows = (row.partition(b"\t") for row in listing.split(b"\0") if row)
    entries = [(*head.split(), name) for head, _, name in rows if b".." not in name.split(b"/")]
    entries = [it for it in entries if it[1] == b"blob" and (it[0] == _LINK) == links]
    wanted = b"".join(it[2] + b"\n" for it in entries)
    data, at = ask_git(repository, "cat-file", "--batch", stdin=wanted) or b"", 0
    for mode, _, _, name in entries:
        start = data.find(b"\n", at) + 1
        if not (size := data[at:start].rpartition(b" ")[2].strip()).isdigit():
            raise UserError(f"{repository}: git can't read {os.fsdecode(name)} of that revision.")
        yield mode, os.fsdecode(name), data[start : start + int(size)]
        at = start + int(size) + 1


def _remove_stale(cache: Path) -> None:
    for folder in cache.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(folder)
