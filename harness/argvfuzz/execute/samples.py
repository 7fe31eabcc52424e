"""The files that each input finds: the built-in ones, and the user's.

Saved findings name the built-in ones and list their folder, so none may change, go or be added.
"""

import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from argvfuzz.errors import UserError

MOST_BYTES = 16 << 20
MOST_ENTRIES = 2000
# What argvfuzz and Python keep in a project is no part of it.
_NOT_SAMPLES = (".argvfuzz", "__pycache__")

_TEXTS = {
    "sample.txt": "First line of teh text.\nsecond line, café 42\n\n\tlast line",
    "sample.py": (
        '"""A sample."""\nimport sys\nimport os\n\n\nclass Shape:\n    sides = 3\n\n\n'
        "def area(width, height=2):\n    # TODO: circles\n    if width>0:\n"
        "        return width * height\n    return 'none'\n\n\nprint(area(len(sys.argv)))\n"
    ),
    "sample.json": '{"name": "a", "count": 2, "items": [1, 2.5, null, {"on": true}]}\n',
    "sample.yaml": "---\nname: a\ncount: 2\nitems:\n  - 1\n  - {on: true}\n",
    "sample.toml": '[main]\nname = "a"\ncount = 2\n',
    "sample.ini": "[main]\nname = a\ncount = 2\n",
    "sample.csv": "name,count,price\na,2,1.5\nb,,-3\n",
    "sample.md": "# Title\n\nSome *text* and a [link](sample.txt).\n\n- one\n- two\n",
    "sample.rst": "Title\n=====\n\nSome *text*.\n\n- one\n- two\n",
    "sample.xml": '<?xml version="1.0"?>\n<root><item id="1">a</item></root>\n',
    "sample.html": "<!DOCTYPE html>\n<html><body><h1>Title</h1><p>a &amp; b</p></body></html>\n",
    "sample.sql": "select name, count(*) from items where id = 1 group by name; -- all\n",
    "empty.txt": "",
    "folder/inner.txt": "inner\n",
    "folder/inner.py": "value = 1\n",
}
_PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55"
    "0000000a49444154789c636000000002000148afa4710000000049454e44ae426082"
)


def _archive() -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo("inner.txt"), "inner\n")
    return data.getvalue()


FILES = {
    **{name: text.encode() for name, text in _TEXTS.items()},
    "binary.bin": b"\x00\x01\x80\xfe\xff\n",
    "sample.png": _PIXEL,
    "sample.zip": _archive(),
    "sample.gz": zlib.compress(b"packed\n", wbits=31),
}
FOLDERS = ("folder", "vacant")


@dataclass
class Samples:
    """What `--samples` names, by its paths in the scratch folder."""

    files: dict[str, bytes] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # Each comes after its parent.
    executable: set[str] = field(default_factory=set)

    def with_built_in(self) -> tuple[dict[str, bytes], list[str]]:
        """All files and folders. The user's take the place of built-in ones of the same name."""
        taken = {*self.files, *self.folders}
        files = {
            name: data
            for name, data in FILES.items()
            if name not in taken and name.partition("/")[0] not in self.files
        }
        return files | self.files, [*(it for it in FOLDERS if it not in taken), *self.folders]


def load_samples(paths: Iterable[str]) -> Samples:
    """A file goes in under its own name, and so does each entry of a folder."""
    samples, size = Samples(), 0
    for given in paths:
        try:
            for name, path in _entries(given):
                if os.path.isdir(path):
                    samples.folders.append(name)
                else:
                    with open(path, "rb") as file:
                        samples.files[name] = file.read(MOST_BYTES - size + 1)
                    size += len(samples.files[name])
                    samples.executable.update([name] if os.access(path, os.X_OK) else [])
                if size > MOST_BYTES or len(samples.files) + len(samples.folders) > MOST_ENTRIES:
                    raise UserError(
                        f"{given}: the samples are more than {MOST_BYTES >> 20} MB, or more than"
                        f" {MOST_ENTRIES} files and folders. Name fewer or smaller ones."
                    )
        except OSError as error:
            raise UserError(
                f"{error.filename or given}: this sample can't be read: {error.strerror}."
            ) from error
    for name in samples.files.keys() & samples.folders:
        raise UserError(f'The samples have both a file and a folder named "{name}".')
    return samples


def sample_named(path: str, files: Mapping[str, bytes]) -> bytes | None:
    """The contents for a path in the scratch folder, or for one that `--samples` was given."""
    return files.get(os.path.normpath(path), files.get(os.path.basename(path)))


def _entries(given: str) -> Iterator[tuple[str, str]]:
    """Names and paths. A link that leads out of a folder is left out, as is any device or pipe."""
    os.stat(given)
    if os.path.isfile(given):
        yield os.path.basename(given), given
        return
    if not os.path.isdir(given):
        raise UserError(f"{given}: a sample must be a file or a folder.")
    inside = os.path.join(os.path.realpath(given), "")
    for parent, folders, files in os.walk(given, onerror=_raise):
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        folders[:] = sorted({*folders} - {*links, *_NOT_SAMPLES})
        for path in (os.path.join(parent, name) for name in (*folders, *sorted(files))):
            usable = os.path.isdir(path) or os.path.isfile(path)
            if usable and os.path.realpath(path).startswith(inside):
                yield os.path.relpath(path, given), path


def _raise(error: OSError) -> None:
    raise error
