"""Finds one side of a comparison in the input, and puts the other side in its place."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from argvfuzz.inputs.input import Input, bytes_of, text_of
from argvfuzz.mutation.contents.havoc import ORDERS, Hints, Patch
from argvfuzz.observe.runtime_log import Entry, Tag
from argvfuzz.rng import Rng

ByteEdit = tuple[int, int, bytes]  # Where it starts and ends, and what stands there instead.

_NO_NUMBER = re.compile(rb"(?:^|(?<=[\0=]))([^-\d\0=][^\0=]*|)(?=\0)")
_LAST_FIELD = re.compile(rb"(?<=\w[:,/@.+])([A-Za-z]*)(?=\0)")
_MOST_TRIES = 48  # For one comparison with a constant, in all inputs together.
_MOST_TRIES_AT_SITE = 160  # For one whose sides both vary.
_TEXT_TRIES = 8
_IN_VAIN = 0.25  # What it counts as if the input doesn't hold the value.
_PLACES = 3
_MOST_OCCURRENCES = 48
_LONGEST_SIZE = 1 << 14
_MOST_PATCHES = 400
_MOST_TOKENS = 100
_MOST_REMEMBERED = 200_000


class Solver:
    def __init__(self, settle: Callable[[int], None], rng: Rng) -> None:
        """`settle` stops a site from being logged."""
        self._settle = settle
        self._rng = rng
        self._tries: Counter[object] = Counter()

    def attempts(
        self, given: Input, contents: Mapping[str, bytes], hints: Hints, log: Iterable[Entry]
    ) -> Iterator[tuple[Input, bool]]:
        """Inputs, and whether each only makes way for a comparison that coverage won't show."""
        if len(self._tries) > _MOST_REMEMBERED:
            self._tries.clear()
        line = _Parts(given, contents, hints)
        tried: set[object] = set()
        for entry in log:
            if entry.tag < Tag.NUMBERS:
                continue
            sides = [(entry.first, entry.second)]
            if entry.tag in (Tag.NUMBERS, Tag.TEXTS):
                sides.append((entry.second, entry.first))
            for got, wanted in sides:
                for key, attempt, resized in self._solve(line, entry, got, wanted):
                    if key not in tried:
                        tried.add(key)
                        yield attempt, resized

    def _solve(
        self, line: "_Parts", entry: Entry, got: bytes, wanted: bytes
    ) -> Iterator[tuple[object, Input, bool]]:
        is_text = entry.tag >= Tag.TEXTS
        key = (entry.site, wanted) if is_text else entry.site
        most = _TEXT_TRIES if is_text else _MOST_TRIES
        most = _MOST_TRIES_AT_SITE if entry.tag == Tag.NUMBERS else most
        if self._tries[key] >= most:
            if not is_text:
                self._settle(entry.site)
            return
        self._tries[key] += _IN_VAIN  # type: ignore[assignment]
        edits = _text_edits if is_text else self._number_edits
        in_line = [it for it in edits(line.data, got, wanted) if line.allows(it)]
        if not is_text:
            in_line += line.as_numbers(got, wanted) + line.endings(got, wanted)
        for edit in self._some(in_line):
            self._tries[key] += 1
            yield edit, line.edited(edit), False
        for edit in self._some(line.resizings(got, wanted) if len(got) == 8 > 8 * is_text else []):
            self._tries[key] += 1
            yield edit, line.edited(edit), True
        for place, data in line.contents.items():
            found = list(edits(data, got, wanted))
            if not is_text and _value(got) == len(data) and _value(wanted) < _LONGEST_SIZE:
                size = _value(wanted) + self._rng.below(2)
                found.append((min(size, len(data)), len(data), b"a" * (size - len(data))))
            token = wanted if is_text else wanted.rstrip(b"\0")
            if (found or is_text) and token and len(line.hints.tokens) < _MOST_TOKENS:
                line.hints.tokens.append(token)
            if len(line.hints.patches) < _MOST_PATCHES:
                line.hints.patches += [Patch(place, *it) for it in self._some(found)]
            for start, end, new in self._some(found):
                self._tries[key] += 1
                yield (
                    (place, start, new),
                    line.given.holding(place, data[:start] + new + data[end:]),
                    False,
                )

    def _some(self, edits: list[ByteEdit]) -> list[ByteEdit]:
        """The first, which is the likeliest, and a few others."""
        if len(edits) <= _PLACES:
            return edits
        return [edits[0], *(self._rng.choice(edits) for _ in range(_PLACES - 1))]

    def _number_edits(self, data: bytes, got: bytes, wanted: bytes) -> Iterator[ByteEdit]:
        """As text, and in binary from the widest form that the data has. `<` needs one more."""
        old, new = _value(got, signed=len(got) > 1), _value(wanted, signed=len(got) > 1)
        steps = (0,) if len(got) == 1 else (0, self._rng.choice((1, 1, -1)))
        digits = b"%d" % old
        for at in _occurrences(data, digits):
            end = at + len(digits)
            if not data[at - 1 : at].isdigit() and not data[end : end + 1].isdigit():
                yield from ((at, end, b"%d" % (new + step)) for step in steps)
        for width in (8, 4, 2, 1):
            half = 1 << 8 * width - 1
            if width > len(got) or not (-half <= old < 2 * half and -half <= new < 2 * half):
                continue
            found = False
            for order in ORDERS[: min(width, 2)]:
                for at in _occurrences(data, (old % (2 * half)).to_bytes(width, order)):
                    found = True
                    for step in steps[: 1 if width == 1 and 32 <= old < 127 else 2]:
                        yield at, at + width, ((new + step) % (2 * half)).to_bytes(width, order)
            if found and old not in (0, -1):
                return


class _Parts:
    """`data` has an input's words and the values of its variables, each ended by a NUL."""

    def __init__(self, given: Input, contents: Mapping[str, bytes], hints: Hints) -> None:
        self.given, self.contents, self.hints = given, contents, hints
        self.data = b"".join(bytes_of(it) + b"\0" for it in (*given.argv, *given.env.values()))
        self._spans = [(it.start(), it.end() - 1) for it in re.finditer(rb"[^\0]*\0", self.data)]

    def allows(self, edit: ByteEdit) -> bool:
        return b"\0" not in self.data[edit[0] : edit[1]] + edit[2] and edit[0] < len(self.data)

    def endings(self, got: bytes, wanted: bytes) -> list[ByteEdit]:
        """A character was looked for where a word ends, or the end where it goes on."""
        old, new = _value(got), _value(wanted)
        if old == 0 and 32 < new < 127:
            return [(end, end, bytes([new])) for _, end in self._spans]
        if new == 0 and 32 < old < 127:
            places = _occurrences(self.data, bytes([old]))
            return [(at, self.data.index(0, at), b"") for at in places]
        return []

    def as_numbers(self, got: bytes, wanted: bytes) -> list[ByteEdit]:
        """`atoi` makes 0 of a value that is no number."""
        if _value(got) or len(got) < 4:
            return []
        values = [*_NO_NUMBER.finditer(self.data), *_LAST_FIELD.finditer(self.data)][::-1]
        return [(*value.span(1), b"%d" % _value(wanted, signed=True)) for value in values]

    def resizings(self, got: bytes, wanted: bytes) -> list[ByteEdit]:
        """Strings that know their lengths compare those first."""
        old, new = _value(got), _value(wanted)
        edits = []
        for start, end in self._spans if 0 < old < _LONGEST_SIZE > new else ():
            word = self.data[start:end]
            if old in (len(word), len(word.lstrip(b"-")), len(word.partition(b"=")[2])):
                edits.append((end - max(0, old - new), end, b"a" * (new - old)))
        return edits

    def edited(self, edit: ByteEdit) -> Input:
        start, end, new = edit
        words = text_of(self.data[:start] + new + self.data[end:]).split("\0")
        count = len(self.given.argv)
        env = dict(zip(self.given.env, words[count:], strict=False))
        return self.given.replace(argv=words[:count], env=env)


def _text_edits(data: bytes, got: bytes, wanted: bytes) -> Iterator[ByteEdit]:
    if not got:
        # It is an empty value, or what is left after a number or a separator.
        ends = re.finditer(rb"[\0=:,\d](?=[\0\n])", data[:500])
        yield from ((it.end(), it.end(), wanted) for it in ends)
        return
    places = _occurrences(data, got) or _occurrences(data.lower(), got.lower())
    # A whole word is likelier to be what was compared than the same letters inside another.
    places.sort(key=lambda at: data[at - 1 : at].isalnum() + data[at + len(got) :][:1].isalnum())
    for at in places:
        yield at, at + len(got), wanted
        if len(got) > len(wanted) and len(places) == 1:  # It may have been a prefix or a part.
            yield at, at + len(wanted), wanted


def _occurrences(data: bytes, part: bytes) -> list[int]:
    places: list[int] = []
    at = data.find(part)
    while at >= 0 and len(places) < _MOST_OCCURRENCES:
        places.append(at)
        at = data.find(part, at + 1)
    return places


def _value(data: bytes, signed: bool = False) -> int:
    return int.from_bytes(data, "little", signed=signed)
