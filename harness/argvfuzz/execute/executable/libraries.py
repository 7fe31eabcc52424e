"""The shared libraries that a program's project has built, and those that the program loads."""

import functools
import itertools
import os
import re
from collections.abc import Iterable, Iterator

from argvfuzz.execute.executable.files import has_coverage

_LIBRARY = re.compile(r"(lib[^/]+?)(?:-[\d.]+)?\.so(?:\.\d+)*")
_BUILD_FILES = ("Makefile", "CMakeCache.txt", "build.ninja", "config.status", "Cargo.toml")
_MOST_FOLDERS = 2000  # Each worker looks, so a project of any size must take a moment only.
_MOST_STEPS_UP = 3
_NOT_BUILT = ("node_modules", "site-packages", "crashes", "CMakeFiles", "incremental")


@functools.cache
def built_with(program: str) -> dict[str, str]:
    """The libraries in a program's build tree, by names such as `libtiff`. Ours are preferred."""
    found: dict[str, str] = {}
    for folder, inner, names in itertools.islice(os.walk(_build_tree(program)), _MOST_FOLDERS):
        inner[:] = sorted(it for it in inner if it == ".libs" or not _is_passed_over(it))
        for library in filter(None, map(_LIBRARY.fullmatch, sorted(names))):
            path = os.path.join(folder, library[0])
            is_file = os.path.isfile(path) and not os.path.islink(path)
            if is_file and os.access(path, os.R_OK):
                found[library[1]] = path if has_coverage(path) else found.get(library[1], path)
    return found


def search_path(program: str) -> list[str]:
    """The folders of those that have coverage."""
    paths = filter(has_coverage, built_with(program).values())
    return list(dict.fromkeys(map(os.path.dirname, paths)))


def loaded_by(pid: int) -> list[str]:
    """The files whose code a process has."""
    with open(f"/proc/{pid}/maps", errors="surrogateescape") as maps:
        paths = re.findall(r"(?m)^\S+ r.x. \S+ \S+ \S+ +(/.*)$", maps.read())
    return [path for path in dict.fromkeys(paths) if os.access(path, os.R_OK)]


def unwatched(program: str, loaded: Iterable[str]) -> Iterator[str]:
    """A remark on each library that the project has built, and that is loaded without coverage."""
    for path in loaded:
        library = _LIBRARY.fullmatch(os.path.basename(path))
        built = library and built_with(program).get(library[1])
        if not built or has_coverage(path):
            continue
        loss = f"It loads {path}, which has no coverage and no sanitizer"
        if has_coverage(built):
            option = f"--env LD_LIBRARY_PATH={os.path.dirname(built)}"
            yield f"{loss}, in place of the project's own. For that one, pass {option}"
        else:
            yield f"{loss}. Build the project's {os.path.basename(built)} with argvfuzz-cc too."


def _build_tree(program: str) -> str:
    """The outermost of the nearby folders that have a build's files. Never the user's home."""
    top = folder = os.path.dirname(program)
    for _ in range(_MOST_STEPS_UP):
        folder = os.path.dirname(folder)
        if folder in (os.sep, os.path.expanduser("~")):
            break
        if folder == os.getcwd() or any(os.path.exists(f"{folder}/{it}") for it in _BUILD_FILES):
            top = folder
    return top


def _is_passed_over(folder: str) -> bool:
    return folder.startswith(".") or folder in _NOT_BUILT
