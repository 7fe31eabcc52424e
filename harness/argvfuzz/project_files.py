"""Which files of a project are tracked, ignored or private. Names are relative to its folder."""

import collections
import functools
import os
import re
import subprocess
from collections.abc import Iterator, Mapping

# The walk goes level by level, so in a larger tree only the deepest files are missed.
MOST_ENTRIES = 100_000

_GIT_SECONDS = 20
_GIT_CONFIG = ".git/config"
# By convention these hold credentials, even where someone has committed them.
_CREDENTIALS = re.compile(
    r"(^|/)(\.env(rc|[._-][^/]*)?|[^/]*\.env|[._]netrc|\.(npmrc|pypirc|pgpass|git-credentials))$"
    rf"|^{re.escape(_GIT_CONFIG)}$"
)
_TEMPLATE = re.compile(r"\b(example|sample|template|dist)\b[^/]*$")
# Code, docs, and the files that describe a project or belong to argvfuzz.
_NO_DATA = re.compile(
    r"\.(py[icx]?|[ch](c|h|pp|xx)?|rs|go|java|kt|swift|zig|rb|p[lm]|php|lua|[cm]?[jt]sx?|(ba|z)?sh"
    r"|md|rst|adoc|[1-8]|so(\.[\d.]+)?|[ao]|grammar\.\w+|corpus\.\w+|hints\.toml)$"
    r"|(^|/)(README[^/]*|LICEN[CS]E[^/]*|Makefile|pyproject\.toml|setup\.cfg|Cargo\.toml"
    r"|argvfuzz-accepted\.jsonl)$"
)
# Folders of other people's code, and those that tools fill.
_FOREIGN = re.compile(
    r"\.(git|hg|svn|tox|nox|argvfuzz|\w+_cache)|__pycache__|node_modules|\w+-packages"
    r"|.*\.(dist|egg)-info"
)
_OWN_FOLDERS = ("crashes", "corpus")
# Without a repository to say so, as in a source distribution, these are taken to be published.
_FOR_READERS = re.compile(r"(^|/)(tests?|test_?data|fixtures?|examples?|samples?|demos?|docs?)/")
_LIKE_A_SECRET = re.compile(r"(?i)secret|private|credential|token|passw|\blocal\b|\.(pem|key)$")


def ask_git(
    folder: str, *words: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None
) -> bytes | None:
    """What git prints about the folder's repository. None if it fails, or takes too long."""
    # A repository's settings could name a program for git to start as its monitor.
    command = ["git", "-c", "core.fsmonitor=false", "-C", folder, *words]
    # In a hook, git's variables speak of the hook's own repository.
    kept = {key: it for key, it in os.environ.items() if not key.startswith("GIT_")}
    try:
        return subprocess.check_output(
            command,
            env={**kept, **(variables or {})},
            input=stdin,
            stderr=subprocess.DEVNULL,
            timeout=_GIT_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return None


def holds_credentials(name: str) -> bool:
    """Whether a file's name says so."""
    return bool(_CREDENTIALS.search(name)) and not _TEMPLATE.search(name)


def is_data(name: str) -> bool:
    return not _NO_DATA.search(name)


class ProjectFiles:
    """Each list is made when it is first asked for. Without a repository, nothing is tracked."""

    def __init__(self, folder: str) -> None:
        self.folder = os.path.abspath(folder)

    @functools.cached_property
    def tracked(self) -> frozenset[str]:
        return frozenset(self.git("--cached", "--recurse-submodules"))

    @functools.cached_property
    def present(self) -> list[str]:
        """Its files, the shallowest first, without environments, caches and argvfuzz's own."""
        return list(self._walk())

    def is_ignored(self, name: str) -> bool:
        """Whether git is told to ignore the file, or a folder that it is in."""
        while name and name not in self._ignored:
            name = name.rpartition("/")[0]
        return bool(name)

    def is_private(self, name: str) -> bool:
        """Whether it is a file of credentials, an ignored file, or data that git doesn't track."""
        if holds_credentials(name):
            return True
        if not self.tracked and _FOR_READERS.search(name) and not _LIKE_A_SECRET.search(name):
            return False
        return name not in self.tracked and (is_data(name) or self.is_ignored(name))

    def public(self) -> Iterator[str]:
        return (name for name in self.present if not self.is_private(name))

    @functools.cached_property
    def _ignored(self) -> frozenset[str]:
        if not self.tracked:  # A repository around the project may ignore all of it.
            return frozenset()
        names = self.git("--others", "--ignored", "--exclude-standard", "--directory")
        return frozenset(name.rstrip("/") for name in names)

    def git(self, *options: str, repository: str | None = None) -> list[str]:
        """What `git ls-files` lists, as the folder's own repository or another one sees it."""
        variables = {"GIT_DIR": repository, "GIT_WORK_TREE": self.folder} if repository else {}
        listing = ask_git(self.folder, "ls-files", "-z", *options, variables=variables)
        return os.fsdecode(listing or b"").split("\0")[:-1]

    def _walk(self) -> Iterator[str]:
        if os.path.isfile(os.path.join(self.folder, _GIT_CONFIG)):
            yield _GIT_CONFIG
        waiting, seen = collections.deque([""]), 0
        while waiting and seen < MOST_ENTRIES:
            prefix = waiting.popleft()
            try:
                with os.scandir(os.path.join(self.folder, prefix)) as listing:
                    entries = {entry.name: entry for entry in listing}
            except OSError:
                continue
            seen += len(entries)
            if prefix and ("pyvenv.cfg" in entries or "CACHEDIR.TAG" in entries):
                continue
            has_installed = any(name.endswith(".dist-info") for name in entries)  # `pip --target`
            for name, entry in sorted(entries.items()):
                if entry.is_dir(follow_symlinks=False):
                    installed = has_installed and os.path.exists(f"{entry.path}/__init__.py")
                    if not (installed or _FOREIGN.fullmatch(name) or prefix + name in _OWN_FOLDERS):
                        waiting.append(f"{prefix}{name}/")
                elif entry.is_file(follow_symlinks=False) or os.path.isfile(entry):
                    yield prefix + name
