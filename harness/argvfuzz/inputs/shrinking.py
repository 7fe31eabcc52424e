"""Makes a failing line simpler, one small pass after another."""

from collections.abc import Callable, Iterator

from argvfuzz.inputs.codec import decode, encode

Argv = list[str]

_PLAINEST = "a"


def complexity(argv: Argv) -> tuple[int, int, int, Argv]:
    """The one order on lines: fewer words, then fewer characters, then plainer ones."""
    text = "".join(argv)
    return len(argv), len(text), sum(_oddness(char) for char in text), argv


def shrink(argv: Argv, still_fails: Callable[[Argv], bool]) -> Iterator[Argv]:
    """Yield ever simpler lines that fail. The caller may stop at any time and keep the last."""
    tried = {tuple(argv)}
    improved = True
    while improved:
        improved = False
        for simplify in _PASSES:
            while simpler := _first_simpler(argv, simplify(argv), still_fails, tried):
                argv = simpler[0]
                improved = True
                yield argv


def _first_simpler(
    argv: Argv,
    candidates: Iterator[Argv],
    still_fails: Callable[[Argv], bool],
    tried: set[tuple[str, ...]],
) -> list[Argv]:
    limit = complexity(argv)
    for words in candidates:
        # Cutting a word can bring stray bytes together that are valid UTF-8.
        candidate = decode(encode(words))
        if tuple(candidate) not in tried and complexity(candidate) < limit:
            tried.add(tuple(candidate))
            if still_fails(candidate):
                return [candidate]
    return []


def _oddness(char: str) -> int:
    if char == _PLAINEST:
        return 0
    if char.isascii():
        return 1 if char.isalnum() else 2 if char.isprintable() else 3
    return 4


def _runs(length: int) -> Iterator[tuple[int, int]]:
    """Ranges to cut: halves, quarters and so on, then every three, two and one."""
    size = length
    while size > 3:
        yield from ((start, start + size) for start in range(0, length, size))
        size //= 2
    for size in (3, 2, 1):
        yield from ((start, start + size) for start in reversed(range(length - size + 1)))


def _with_word(argv: Argv, index: int, *words: str) -> Argv:
    return [*argv[:index], *words, *argv[index + 1 :]]


def _drop_words(argv: Argv) -> Iterator[Argv]:
    for start, stop in _runs(len(argv)):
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
        for start, stop in _runs(len(word) - kept):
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


_PASSES = (_drop_words, _plain_values, _drop_characters, _drop_distant_pairs, _plain_characters)
