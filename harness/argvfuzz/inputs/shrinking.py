"""What "simpler" means for an input, an argv and bytes, and the passes that get there."""

import itertools
import re
from collections.abc import Callable, Iterator
from functools import partial

from argvfuzz.inputs.codec import decode, encode, encode_input
from argvfuzz.inputs.input import Input, bytes_of, text_of
from argvfuzz.inputs.reducer import Pass, chunks, reduce

Argv = list[str]

_PLAINEST = "a"
# Above this length, the passes that try every position cost more than they gain.
_SHORT = 256
_LONGEST_RUN = 32
_TOKEN = re.compile(rb"[A-Za-z]+|[^A-Za-z]")
_CLOSERS = {ord(opener): closer.encode() for opener, closer in ("()", "[]", "{}", '""', "<>")}


def complexity(argv: Argv) -> tuple[int, int, int, tuple[str, ...]]:
    """The one order on lines: fewer words, then fewer characters, then plainer ones."""
    text = "".join(argv)
    return len(argv), len(text), sum(map(_oddness, text)), tuple(argv)


def shrink_input(given: Input, still_fails: Callable[[Input], bool]) -> Iterator[Input]:
    """Yield ever simpler inputs that fail: to the fewest parts, and then to the smallest."""
    return reduce(given, _INPUT_PASSES, still_fails, _input_complexity)


def _input_complexity(given: Input) -> tuple[int, int, int, int, bytes]:
    parts = len(given.files) + len(given.env) + len(given.before) + (given.stdin is not None)
    words, _, oddness, _ = complexity([word for it in (*given.before, given.argv) for word in it])
    data = encode_input(given)
    return parts, words, len(text_of(data)), oddness, data


def shrink_bytes(
    data: bytes, still_fails: Callable[[bytes], bool], repair: Callable[[bytes], bytes] = bytes
) -> Iterator[bytes]:
    """Yield ever shorter data that fail. Each candidate is repaired before it is tried."""

    def repaired(simplify: Pass[bytes]) -> Pass[bytes]:
        return lambda old: (new for new in map(repair, simplify(old)) if len(new) < len(old))

    return reduce(data, [*map(repaired, BYTES_PASSES)], still_fails, lambda it: (len(it), it))


def _oddness(char: str) -> int:
    if char == _PLAINEST:
        return 0
    if char.isascii():
        return 1 if char.isalnum() else 2 if char.isprintable() else 3
    return 4


def _with_word(argv: Argv, index: int, *words: str) -> Argv:
    # Cutting a word can bring stray bytes together that are valid UTF-8.
    return decode(encode([*argv[:index], *words, *argv[index + 1 :]]))


def _drop_words(argv: Argv) -> Iterator[Argv]:
    for start, stop in chunks(len(argv)):
        yield argv[:start] + argv[stop:]


def _drop_distant_pairs(argv: Argv) -> Iterator[Argv]:
    for first in range(len(argv)):
        for second in range(first + 2, min(len(argv), first + 10)):
            yield argv[:first] + argv[first + 1 : second] + argv[second + 1 :]


def _plain_values(argv: Argv) -> Iterator[Argv]:
    for index, word in enumerate(argv):
        yield _with_word(argv, index, _PLAINEST)
        flag, equals, _ = word.partition("=")
        if equals:
            yield _with_word(argv, index, flag)
            yield _with_word(argv, index, f"{flag}={_PLAINEST}")


def _drop_characters(argv: Argv) -> Iterator[Argv]:
    for index, word in enumerate(argv):
        kept = _flag_length(word)
        for start, stop in chunks(len(word) - kept):
            # An empty word reads as if it were the cause, so it has to be there already.
            if shorter := word[: kept + start] + word[kept + stop :]:
                yield _with_word(argv, index, shorter)


def _plain_characters(argv: Argv) -> Iterator[Argv]:
    for index, word in enumerate(argv):
        for at in range(_flag_length(word), len(word)):
            if _oddness(word[at]) > 1:
                yield _with_word(argv, index, word[:at] + _PLAINEST + word[at + 1 :])


def _flag_length(word: str) -> int:
    """A long flag stays whole: where abbreviations work, a cut one would only be harder to read."""
    name = word.partition("=")[0]
    is_flag = name.startswith("--") and name.isascii() and name.replace("-", "").isalnum()
    return min(len(word), len(name) + 1) if is_flag and len(name) < 60 else 0


def _drop_lines(data: bytes) -> Iterator[bytes]:
    lines = data.splitlines(keepends=True)
    for start, stop in chunks(len(lines)):
        yield b"".join(lines[:start] + lines[stop:])


def _drop_chunks(data: bytes) -> Iterator[bytes]:
    for start, stop in chunks(len(data)):
        yield data[:start] + data[stop:]


def _drop_runs(data: bytes) -> Iterator[bytes]:
    """Runs of whole tokens from any position, as a key with its value and comma needs."""
    edges = {0, *(it.end() for it in _TOKEN.finditer(data))} if len(data) <= _SHORT else set()
    for size, start in itertools.product(range(_LONGEST_RUN, 3, -1), sorted(edges)):
        if start + size in edges:
            yield data[:start] + data[start + size :]


def _drop_brackets(data: bytes) -> Iterator[bytes]:
    """The data without a pair of brackets or quotes, and any empty key: none can go alone."""
    for start, byte in enumerate(data if len(data) <= _SHORT else b""):
        closer = _CLOSERS.get(byte)
        end = len(data)
        while closer and (end := data.rfind(closer, start + 1, end)) >= 0:
            for inside in range(start + 1, min(start + len(b'{"":'), end) + 1):
                yield data[:start] + data[inside:end] + data[end + 1 :]


ARGV_PASSES: tuple[Pass[Argv], ...] = (
    _drop_words,
    _plain_values,
    _drop_characters,
    _drop_distant_pairs,
    _plain_characters,
)
BYTES_PASSES: tuple[Pass[bytes], ...] = (_drop_lines, _drop_chunks, _drop_runs, _drop_brackets)


def _drop_parts(given: Input) -> Iterator[Input]:
    yield Input(given.argv, script=given.script)
    for start, stop in chunks(len(given.before)):
        yield given.replace(before=[*given.before[:start], *given.before[stop:]])
    yield given.replace(stdin=None)
    for part, items in (("env", [*given.env.items()]), ("files", [*given.files.items()])):
        for start, stop in chunks(len(items)):
            yield given.replace(**{part: dict([*items[:start], *items[stop:]])})


def _in_lines(simplify: Pass[Argv], given: Input) -> Iterator[Input]:
    yield from (given.replace(argv=argv) for argv in simplify(given.argv))
    for at, earlier in enumerate(given.before):
        for argv in simplify(earlier):
            yield given.replace(before=[*given.before[:at], argv, *given.before[at + 1 :]])


def _in_contents(simplify: Pass[bytes], given: Input) -> Iterator[Input]:
    for name, value in given.env.items():
        # An empty value reads as if it were the cause, as an empty word does.
        for data in filter(None, simplify(bytes_of(value))):
            yield given.replace(env={**given.env, name: text_of(data)})
    for name, contents in given.files.items():
        yield from (given.replace(files={**given.files, name: it}) for it in simplify(contents))
    if given.script:
        yield from (given.replace(script=text_of(it)) for it in simplify(bytes_of(given.script)))
    if given.stdin:
        yield from (given.replace(stdin=data) for data in simplify(given.stdin))


# Those that gain most come first, since time may run out.
_INPUT_PASSES: tuple[Pass[Input], ...] = (
    _drop_parts,
    partial(_in_lines, _drop_words),
    partial(_in_contents, _drop_lines),
    *(partial(_in_lines, simplify) for simplify in ARGV_PASSES[1:]),
    *(partial(_in_contents, simplify) for simplify in BYTES_PASSES[1:]),
)
