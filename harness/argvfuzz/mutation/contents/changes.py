"""Changes to a file's contents: a few for every line, and random ones without end."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from argvfuzz.inputs.input import bytes_of
from argvfuzz.mutation.contents import documents
from argvfuzz.mutation.contents.documents import DataTree, KeyPath
from argvfuzz.mutation.contents.grafts import Grafter
from argvfuzz.mutation.mutators import BUILT_IN
from argvfuzz.mutation.plan import Plan
from argvfuzz.rng import Rng

LARGEST = 1 << 15
# Users seldom have a malformed file, and what one breaks is mostly a nuisance.
DAMAGED_SHARE = 0.1

_MOST_LINES = 40
_MOST_GROWTH = 512
_MOST_GRAFTED = 2048
# Whole files that readers of any format tend to get wrong.
_TELLING_FILES = (b"", b"\xff\n", b"a\n", b"[]\n")
_ODD_FILES = (b"\n", b"null\n", b"1\n", b"{", b"[1]\n", b"\0")
# Lines that are nearly nothing, or that open something, in some format.
_ODD_LINES = (
    b"",
    b"\\",
    b"#",
    b" ",
    b"a",
    b"\t1",
    b"\f",
    b'"',
    b"(",
    b"-",
    b"=",
    b",",
    b":",
    b"[",
    b"'" * 3,
    b"---",
    b"```",
    b"/*",
    b"<",
    b"{",
    b"%",
    b";",
    b"\r",
    b"@",
    b"*",
    b"|",
    b")",
)
_PRESERVED = {".json": "json", ".ipynb": "json", ".yaml": "yaml", ".csv": "csv", ".xml": "xml"}
_PRESERVED |= {".svg": "xml"}
TOKEN = re.compile(rb"\w+|[^\w\s]")
_FORMS = ("{}", "{}", "# {}", "{} a", "{} 1", "{}=1", "{} = a", "{}: a", "[{}]")


class Ingredients(NamedTuple):
    """What random changes to one file draw on."""

    name: str
    donor: bytes  # Other contents of the file.
    words: Sequence[str] = ()  # Those that the program looks for.
    keys: Sequence[KeyPath] = ()  # Those that it takes note of.


def is_text(data: bytes) -> bool:
    return b"\0" not in data and "\ufffd" not in data[:200].decode(errors="replace")[:-1]


def telling_changes(data: bytes) -> Iterator[bytes]:
    """A few files that fail in different steps of a reader: empty, not text, not of its format."""
    yield from _TELLING_FILES
    yield data + b"[a]\n(\n"


def whole_changes(data: bytes) -> Iterator[bytes]:
    """The file as other people and programs save it, and files that are nothing like it."""
    yield from _ODD_FILES
    yield data[: len(data) // 2]
    yield data * 2 if len(data) * 2 < LARGEST else data
    if is_text(data):
        yield from (b"\xef\xbb\xbf" + data, data.replace(b"\n", b"\r\n"), data.rstrip())
        yield from (data + "é日\n".encode(), data + b"\xe9\n", data.replace(b"\n", b"\r"))


def line_changes(data: bytes) -> Iterator[bytes]:
    """Each line dropped, cut short and made the last; and each odd line, everywhere and once."""
    lines = data.splitlines(keepends=True) if is_text(data) else []
    places = range(0, len(lines), 1 + len(lines) // _MOST_LINES)
    for odd in _ODD_LINES if lines else ():
        yield (odd + b"\n").join(lines)[:LARGEST]
    for at in places:
        head, line, tail = b"".join(lines[:at]), lines[at], b"".join(lines[at + 1 :])
        first = TOKEN.search(line)
        yield from (head + tail, head + line.rstrip(), line + tail)
        yield head + line[: first.end() if first else 0] + b"\n" + tail
    for odd in _ODD_LINES if lines else ():
        for at in (*places, len(lines)):
            yield b"".join([*lines[:at], odd, b"\n", *lines[at:]])


def with_line(data: bytes, text: str) -> Iterator[bytes]:
    line = bytes_of(text) + b"\n"
    yield from (line + data, b"# " + line + data, data.removesuffix(b"\n") + b"\n" + line)


def well_formed_mutant(suffix: str, data: bytes, material: Ingredients, rng: Rng) -> bytes | None:
    """After a few changes, each of which keeps the format that `suffix` names."""
    changed = None
    for _ in range(1 + rng.below(1 << rng.below(3))):
        new = _changed_once(suffix, changed or data, material, rng)
        if new and len(new) < min(LARGEST, len(data) + _MOST_GRAFTED):
            changed = new
    return changed


def _changed_once(suffix: str, data: bytes, material: Ingredients, rng: Rng) -> bytes | None:
    roll = rng.random()
    if roll < 0.6 and suffix in documents.FORMATS and (document := documents.parse(suffix, data)):
        return _with_value(document, material, rng).data()
    if roll > 0.85 and suffix in _PRESERVED:
        return _by_plan(_PRESERVED[suffix], data, material, rng)
    return Grafter(suffix, data, rng, material.name).mutant(material.donor, material.words)


def _with_value(document: DataTree, material: Ingredients, rng: Rng) -> DataTree:
    """One key gets an odd value, a name in the document, or a subtree of this one or the donor."""
    paths, roll = document.paths(), rng.random()
    path = rng.choice(material.keys if material.keys and rng.chance(0.6) else paths[1:] or paths)
    if roll < 0.4:
        return document.setting(path, rng.choice((*document.odd_values, documents.ABSENT)))
    if roll < 0.55 and material.words:
        return document.setting(path, rng.choice(material.words))
    if roll < 0.7:
        names = [it for it in (path if rng.chance(0.6) else rng.choice(paths)) if type(it) is str]
        name = rng.choice(names or [material.name])
        return document.setting(path, rng.choice((name, name, [name])))
    donor = (rng.chance(0.7) and documents.parse(document.format, material.donor)) or document
    source = rng.choice(donor.paths()[1:] or [()])
    # A subtree mostly means something only under its own key.
    beside = (*path[:-1], *source[-1:])
    return document.setting(rng.choice((source, source, beside, path)), donor.at(source))


def damaged(data: bytes, material: Ingredients, rng: Rng) -> bytes:
    """A text that is changed with no regard to its format."""
    if rng.chance(0.3):
        return _by_plan(None, data, material, rng)
    lines = data.split(b"\n")
    for _ in range(1 + rng.below(1 << rng.below(3))):
        _change_line(lines, material.words, material.donor, rng)
    return b"\n".join(lines)[: _room(data)]


def _by_plan(preserve: str | None, data: bytes, material: Ingredients, rng: Rng) -> bytes:
    plan = Plan(pattern=rng.choice(("once", "once", "many")), preserve=preserve)
    if material.words and rng.chance(0.5):
        plan.dictionary(*(bytes_of(rng.choice(material.words)) for _ in range(4)))
    return plan.splice(material.donor).custom_mutator(data, _room(data), rng.below(1 << 32)) or data


def _room(data: bytes) -> int:
    return min(LARGEST, len(data) + _MOST_GROWTH)


def _change_line(lines: list[bytes], words: Sequence[str], donor: bytes, rng: Rng) -> None:
    at = rng.below(len(lines))
    line, roll = lines[at], rng.below(10)
    word = bytes_of(rng.choice(words)) if words and rng.chance(0.6) else rng.choice(_ODD_LINES)
    tokens = list(TOKEN.finditer(line))
    start, end = rng.choice(tokens).span() if tokens else (0, 0)
    if roll < 2:
        lines.insert(at, rng.choice(_ODD_LINES[: 1 << rng.between(1, 5)]))
    elif roll == 2:
        lines.insert(at, rng.choice(_FORMS).encode().replace(b"{}", word))
    elif roll == 3:
        lines.insert(at, rng.choice(donor.split(b"\n")))
    elif roll == 4:
        lines[at : at + rng.between(1, 3)] = [b""] if len(lines) <= 3 else []
    elif roll == 5:
        lines[at] = rng.choice((line[:start], line[:end], line[end:], line.strip(), b"  " + line))
    elif roll == 6:
        lines[at] = line[:start] + rng.choice((b"", word)) + line[end:]
    elif roll == 7:
        lines[at] = rng.choice(
            (line[:start] + word + line[start:], line + b" " + word, line + line)
        )
    else:
        lines[at] = rng.choice(_MUTATORS)(line, rng) if line else word


_MUTATORS = [mutator for name, mutator in BUILT_IN.items() if name != "walking_bit"]
