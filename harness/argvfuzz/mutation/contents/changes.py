"""Changes to a file's contents: a few for every line, and random ones without end."""

import re
from collections.abc import Iterator, Sequence

from argvfuzz.inputs.input import bytes_of
from argvfuzz.mutation.contents.samples import suffix_of
from argvfuzz.mutation.mutators import BUILT_IN
from argvfuzz.mutation.plan import Plan
from argvfuzz.rng import Rng

LARGEST = 1 << 15

_MOST_LINES = 40
_MOST_GROWTH = 512
# Whole files that readers of any format tend to get wrong.
_ODD_FILES = (b"", b"\n", b"\xff\n", b"null\n", b"[]\n", b"1\n", b"{", b"[1]\n", b"\0", b"a\n")
# Lines that are nearly nothing, or that open something, in some format.
_ODD_LINES = (
    *(b"", b"\\", b"#", b" ", b"a", b"\t1", b"\f", b'"', b"(", b"-", b"=", b",", b":", b"["),
    *(b"'" * 3, b"---", b"```", b"/*", b"<", b"{", b"%", b";", b"\r", b"@", b"*", b"|", b")"),
)
_PRESERVED = {".json": "json", ".ipynb": "json", ".yaml": "yaml", ".csv": "csv", ".xml": "xml"}
_PRESERVED |= {".svg": "xml"}
_TOKEN = re.compile(rb"\w+|[^\w\s]")
_FORMS = ("{}", "{}", "# {}", "{} a", "{} 1", "{}=1", "{} = a", "{}: a", "[{}]")


def is_text(data: bytes) -> bool:
    return b"\0" not in data and "\ufffd" not in data[:200].decode(errors="replace")[:-1]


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
        first = _TOKEN.search(line)
        yield from (head + tail, head + line.rstrip(), line + tail)
        yield head + line[: first.end() if first else 0] + b"\n" + tail
    for odd in _ODD_LINES if lines else ():
        for at in (*places, len(lines)):
            yield b"".join([*lines[:at], odd, b"\n", *lines[at:]])


def with_line(data: bytes, text: str) -> Iterator[bytes]:
    line = bytes_of(text) + b"\n"
    yield from (line + data, b"# " + line + data, data.removesuffix(b"\n") + b"\n" + line)


def mutant(name: str, data: bytes, words: Sequence[str], donor: bytes, rng: Rng) -> bytes:
    """A text with odd values, or a malformed one. `words` are what the program looks for."""
    room = min(LARGEST, len(data) + _MOST_GROWTH)
    preserve = _PRESERVED.get(suffix_of(name))
    if rng.chance(0.5 if preserve else 0.3):
        plan = Plan(pattern=rng.choice(("once", "once", "many")), preserve=preserve).splice(donor)
        if words and rng.chance(0.5):
            plan.dictionary(*(bytes_of(rng.choice(words)) for _ in range(4)))
        return plan.custom_mutator(data, room, rng.below(1 << 32)) or data
    lines = data.split(b"\n")
    for _ in range(1 + rng.below(1 << rng.below(3))):
        _change_line(lines, words, donor, rng)
    return b"\n".join(lines)[:room]


def _change_line(lines: list[bytes], words: Sequence[str], donor: bytes, rng: Rng) -> None:
    at = rng.below(len(lines))
    line, roll = lines[at], rng.below(10)
    word = bytes_of(rng.choice(words)) if words and rng.chance(0.6) else rng.choice(_ODD_LINES)
    tokens = list(_TOKEN.finditer(line))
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
