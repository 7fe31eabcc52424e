"""Goes through a project's public files, the most telling first, for a limited time."""

import contextlib
import functools
import os
import re
import tempfile
import time
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from argvfuzz.checkout.lines import Calls
from argvfuzz.checkout.material import MOST_CARRIED, Document, Example, Material, Source
from argvfuzz.checkout.pages import read_page
from argvfuzz.checkout.python_tests import read_tests
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.ordering import breadth_first
from argvfuzz.inputs.quoting import counted
from argvfuzz.project_files import ProjectFiles, holds_credentials, is_data

# Gathering may take two seconds in all. This limit includes listing the files, and leaves time to
# finish the last file and pass the result on.
_SECONDS = 1.5
_LARGEST_TEXT = 256 << 10  # Of a page or test that is searched. Parsing one can't be cut short.
_MOST_EXAMPLES = 3000
_LEAST_COST = 3000  # Of a file, in bytes, which limits the number of small ones.

_MARKS = re.compile(
    r"(?i)readme.*|pyproject\.toml|setup\.py|makefile.*|cargo\.toml|go\.mod|cmakelists\.txt"
    r"|(tests?|docs?|examples?|man)/.*"
)
EXAMPLES = re.compile(
    r"(?i)(^|/)_?(t|tests?|testing|test_?(data|suite|files|cases)|specs?|features|fixtures?"
    r"|examples?|samples?|demos?|docs?)/"
    r"|[._-](example|sample|template|dist)\b|(^|/)(example|sample)"
)
_PAGE = re.compile(
    r"(?i)\.(md|markdown|mdx|rst|adoc|[1-8](\.in)?|man)$|readme[^/]*$|docs?/.*\.txt$"
)
_HISTORY = re.compile(r"(?i)(^|/)(change|news|history|release|licen[cs]e|copying|code.of)")
_TEST = re.compile(r"(^|/)(test[^/]*|[^/]*_tests?|conftest|tests?/.*)\.py$")
_SCRIPT = re.compile(r"\.(sh|bash|bats|t|test|at|feature)$|(^|/)(Makefile|justfile)$")
_CODE = re.compile(r"\.(py|[ch](c|h|pp)?|rs|go|java|rb|[jt]s|lua|sh)$")
_BUILT = re.compile(
    r"\.(py[co]|so(\.[\d.]+)?|[ao]|lock)$|(^|/)(PKG-INFO|argvfuzz-accepted\.jsonl)$"
)

Gathered = Iterable[Example | Document]


class Taken(NamedTuple):
    material: Material
    untracked: int = 0  # Examples and tests that are left out only because git doesn't track them.
    is_cut_short: bool = False

    def __str__(self) -> str:
        text = self.material.summary() or "nothing"
        text += ", which is what there was time for" if self.is_cut_short else ""
        if self.untracked:
            text += f"; not {counted(self.untracked, 'example file')} that git doesn't track"
        return text


class _Sort(NamedTuple):
    """Of files."""

    takes: Callable[[str], object]
    read: Callable[[str, bytes, Calls], Gathered]
    largest: int
    most_bytes: int
    share: float  # Of the time.


def gather(
    folder: str,
    names: Collection[str],
    package: str | None = None,
    clock: Callable[[], float] = time.monotonic,
) -> Taken:
    """`names` are those of the program, and `package` is the folder of its Python code."""
    began, project = clock(), ProjectFiles(folder)
    public = list(project.public()) if _is_project(project) else []
    if public and not project.tracked:
        public = not_ignored(project, public)
    paths = {name: f"{project.folder}/{name}" for name in public}
    untracked = (it for it in project.present if it not in paths) if public else ()
    left_out = sum(
        is_data(it) and not project.is_ignored(it) and not holds_credentials(it)
        for it in filter(EXAMPLES.search, untracked)
    )
    calls = Calls({*names, *_script_names(paths.get("pyproject.toml"), names)})
    if package and not os.path.abspath(package).startswith(os.path.join(project.folder, "")):
        own = (name for name in ProjectFiles(package).public() if name.endswith(".py"))
        paths |= {f"{os.path.basename(package)}/{it}": os.path.join(package, it) for it in own}
    found: dict[object, Example | Document] = {}
    # Folder by folder in turn, so that a large one doesn't use up the time of the others.
    order, is_cut_short = breadth_first(paths, lambda name: name.rpartition("/")[0]), False
    for index, sort in enumerate(_SORTS):
        # What one sort leaves of its time goes to the later ones.
        now, share = clock(), sort.share / sum(it.share for it in _SORTS[index:])
        deadline, room = now + (began + _SECONDS - now) * share, sort.most_bytes
        for name in order:
            if room <= 0 or clock() > deadline:
                is_cut_short |= room > 0
                break
            is_wanted = sort.takes(name) and not _BUILT.search(name)
            if is_wanted and (data := _read(paths[name], sort.largest)) is not None:
                room -= max(len(data), _LEAST_COST)
                for it in sort.read(name, data, calls):
                    found.setdefault(_key(it), it)
    examples = [it for it in found.values() if isinstance(it, Example)]
    examples.sort(key=lambda it: it.is_guess)
    documents = [it for it in found.values() if isinstance(it, Document)]
    material = Material(
        examples[:_MOST_EXAMPLES], [it for it in documents if len(it.data) <= MOST_CARRIED]
    )
    return Taken(material, left_out, is_cut_short)


def _is_project(project: ProjectFiles) -> bool:
    """A run may start anywhere, and the notes in a home folder are nobody's docs."""
    if os.path.realpath(project.folder) in (os.path.realpath(os.path.expanduser("~")), os.sep):
        return False
    return bool(project.tracked) or any(map(_MARKS.fullmatch, project.present))


def not_ignored(project: ProjectFiles, names: list[str]) -> list[str]:
    """A .gitignore counts before the first commit too, and in a copy that has no repository."""
    if not any(os.path.basename(name) == ".gitignore" for name in project.present):
        return names
    # Git reads the rules only for a repository, so it is given an empty one.
    with tempfile.TemporaryDirectory() as empty:
        for name in "objects", "refs":
            Path(empty, name).mkdir()
        Path(empty, "HEAD").write_text("ref: refs/heads/main\n")
        wanted = {*project.git("--others", "--exclude-standard", repository=empty)}
    return [name for name in names if name in wanted]


def _script_names(pyproject: str | None, names: Collection[str]) -> Iterator[str]:
    """The commands that start a module or a function which has one of these names."""
    with contextlib.suppress(ValueError, AttributeError, RecursionError):
        table = tomllib.loads(_text((pyproject and _read(pyproject, _LARGEST_TEXT)) or b""))
        for owner in table.get("project", {}), table.get("tool", {}).get("poetry", {}):
            for script, entry in owner.get("scripts", {}).items():
                yield from [script] if str(entry).partition(":")[0] in names else ()


def _read(path: str, largest: int) -> bytes | None:
    """A link is not followed, since what it leads to may be private."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return file.read() if os.fstat(file.fileno()).st_size <= largest else None
    except OSError:
        return None


def _key(found: Example | Document) -> Input | tuple[object, ...]:
    if isinstance(found, Example):
        return found.given, found.stdin
    return found.name, found.data


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _from_page(name: str, data: bytes, calls: Calls) -> Gathered:
    return read_page(_text(data), name, calls)


def _from_script(name: str, data: bytes, calls: Calls) -> Gathered:
    text, folder = _text(data), os.path.dirname(name)
    return [*calls.in_script(text, folder), *calls.in_prose(text, folder)]


def _from_tests(name: str, data: bytes, calls: Calls) -> Gathered:
    return read_tests(_text(data), name, calls)


@functools.cache
def _source_of(name: str) -> Source:
    is_test = os.path.basename(name).startswith(("test_", "conftest", "__init__"))
    if EXAMPLES.search(name) and not (is_test and name.endswith(".py")):
        return Source.EXAMPLE
    return Source.CODE if _CODE.search(name) else Source.OTHER_FILE


def _files(source: Source, most_bytes: int, share: float) -> _Sort:
    return _Sort(
        lambda name: _source_of(name) is source,
        lambda name, data, calls: [Document.named(name, data, source)],
        MOST_CARRIED,
        most_bytes,
        share,
    )


# The limits in bytes come first on a usual machine, so that a run repeats with its seed.
_SORTS = (
    _Sort(
        lambda name: _PAGE.search(name) and not _HISTORY.search(name),
        _from_page,
        _LARGEST_TEXT,
        1 << 20,
        5,
    ),
    _files(Source.EXAMPLE, 12 << 20, 4),
    _files(Source.OTHER_FILE, 1 << 20, 1),
    _files(Source.CODE, 1 << 20, 1),
    _Sort(_SCRIPT.search, _from_script, _LARGEST_TEXT, 1 << 19, 1),
    _Sort(_TEST.search, _from_tests, _LARGEST_TEXT, 1 << 20, 8),
)
