"""What a run takes from a project. The supervisor reads it once, and hands it on in a file."""

import enum
import functools
import marshal
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from argvfuzz.inputs.input import LONGEST_INPUT, Input
from argvfuzz.inputs.quoting import counted, listed
from argvfuzz.mutation.contents.samples import suffix_of

# An input leaves some room for words, and for changes.
MOST_CARRIED = LONGEST_INPUT * 3 // 4
CONFIGURATIONS = (".toml", ".ini", ".yaml", ".json")
COMPUTED = "sample.txt"  # Stands for a word that a test works out, which is mostly a path.
_MOST_IN_FOLDER = 20  # Each file is written anew for every input.


class Source(enum.IntEnum):
    """Where a document stood. The lower, the likelier that it was meant for the program."""

    EXAMPLE = enum.auto()  # A file among the tests, examples or docs.
    BLOCK = enum.auto()  # Of a page of the docs.
    CONSTANT = enum.auto()  # In a test.
    OTHER_FILE = enum.auto()
    CODE = enum.auto()  # The program's own, or its tests'.


class Document(NamedTuple):
    data: bytes
    suffix: str  # The usual one of its format, or none if that is not known.
    source: int  # A `Source`.
    name: str = ""  # Its path in the project, or the name that a page or a test gives it.

    @classmethod
    def named(cls, name: str, data: bytes, source: Source) -> "Document":
        return cls(data, suffix_of(plain_name(name)), int(source), name)

    @property
    def is_file(self) -> bool:
        return self.source not in (Source.BLOCK, Source.CONSTANT)


class Example(NamedTuple):
    given: Input
    folder: str = ""  # Of the file that has it.
    stdin: str | None = None  # The name of a file.
    is_guess: bool = False  # Nothing says that these words are for the program.


class Material:
    def __init__(self, examples: Sequence[Example] = (), documents: Sequence[Document] = ()):
        self.examples, self.documents = examples, documents
        self.files = {it.name: it.data for it in documents if it.is_file}
        self._folders = {it[: at.start()] for it in self.files for at in re.finditer("/", it)}
        self._by_name = {plain_name(it.name): it.data for it in reversed(documents) if it.name}

    def file(self, name: str, folder: str = "") -> bytes | None:
        """What a line or a file in `folder` most likely means by a name."""
        paths = os.path.normpath(os.path.join(folder, name)), name
        found = (self.files[path] for path in paths if path in self.files)
        return next(found, self._by_name.get(plain_name(name)) if "." in name else None)

    def has(self, path: str) -> bool:
        """Whether it is one of the files, or a folder with one."""
        return path in self.files or path in self._folders

    def below(self, folder: str) -> Iterator[tuple[str, bytes]]:
        """The first files in a folder, by their names in it."""
        prefix = f"{folder}/"
        names = [it for it in self.files if it.startswith(prefix)] if self.has(folder) else []
        names.sort(key=lambda name: name.count("/"))
        return ((it.removeprefix(prefix), self.files[it]) for it in names[:_MOST_IN_FOLDER])

    def files_for(self, names: Iterable[str], folder: str = "") -> dict[str, bytes]:
        """The files and folders that have these names, as many as one input can carry."""
        found: dict[str, bytes] = {}
        for name in filter(is_inside, map(os.path.normpath, names)):
            if (data := self.file(name, folder)) is not None:
                found[name] = data
                continue
            for start in dict.fromkeys((folder, "")):
                inner = self.below(os.path.normpath(os.path.join(start, name)))
                found = {f"{name}/{it}": data for it, data in inner} | found
        return carried(found)

    def summary(self) -> str:
        """Empty if there is nothing."""
        sorts = Counter(_sort_of(it) for it in self.documents)
        counts = {"command line": len(self.examples), **{it: sorts[it] for it in _SORTS}}
        return listed([counted(count, noun) for noun, count in counts.items() if count])

    def save(self, path: str | os.PathLike[str]) -> None:
        examples = [(it.given.argv, it.given.parts(), *it[1:]) for it in self.examples]
        with open(path, "wb") as file:
            marshal.dump((examples, [tuple(it) for it in self.documents]), file)


@functools.cache
def load(path: str | None) -> Material:
    """What `save` has written."""
    if path is None:
        return Material()
    with open(path, "rb") as file:
        examples, documents = marshal.loads(file.read())
    return Material(
        [Example(Input.from_parts(argv, parts), *rest) for argv, parts, *rest in examples],
        [Document(*it) for it in documents],
    )


def plain_name(path: str) -> str:
    """The file's name, without what marks it as one to copy."""
    return re.sub(r"[.-](example|sample|template|dist)(?=\.|$)", "", os.path.basename(path))


def is_inside(name: str) -> bool:
    """Whether an input can have a file of this name."""
    return "\0" not in name and {"", ".", ".."}.isdisjoint(name.split("/"))


def carried(files: dict[str, bytes]) -> dict[str, bytes]:
    """The first of these files that fit into one input."""
    kept, room = {}, MOST_CARRIED
    for name, data in files.items():
        if (size := len(name) + len(data)) <= room:
            kept[name], room = data, room - size
    return kept


_SORTS = ("configuration", "document", "source file")


def _sort_of(document: Document) -> str:
    if document.source == Source.CODE:
        return "source file"
    is_fixture = document.source == Source.EXAMPLE and document.suffix in (".json", ".yaml")
    return "configuration" if document.suffix in CONFIGURATIONS and not is_fixture else "document"
