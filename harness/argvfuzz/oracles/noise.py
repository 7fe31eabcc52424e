"""What differs between two runs and means nothing: known forms, and what was seen to vary."""

import difflib
import re
import time
from collections.abc import Iterable, Iterator

from argvfuzz.inputs.input import Input

MASK = "…"

_KNOWN = re.compile(
    r"""
      (?<=/world/tmp/) [^\s/'":]+ | \b tmp \.? (?=\w*[\d_A-Z]) \w{6,10} \b  # A temporary name.
    | (?<![\d:]) \d\d? : \d\d : \d\d (?:[.,]\d+)?                           # A time of day.
    | (?<![\w.]) \d+ (?:\.\d+)? (?:e-\d+)?
      (?= \ ? (?: [mnuµμ]?s | (?:milli|micro)?sec(?:ond)?s? | [\w%]*/s(?:ec)? ) \b )  # A duration.
    | \b [0-9a-f]{8} (?:-[0-9a-f]{4}){3} - [0-9a-f]{12} \b                  # A UUID.
    | \b 0x [0-9a-f]{9,16} \b                                               # An address.
    | (?: (?<=\bpid[ =:]) | (?<=\bpid:\ ) ) \d+
    | (?: (?<![\w.]) v? \d+\.\d+\.\d+ | (?<=\bversion\ ) \d+\.\d+ | \b v \d+\.\d+ )
      (?: [.+-]? (?:a|b|rc|dev|post|g) [0-9a-f]* \b )* (?!\.?\d)            # A version.
    | (?P<epoch> (?<![\d.]) \d{10} ) (?:\d{3}){0,3} (?:\.\d+)? (?!\d)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WORD = re.compile(r"([-+]?\w+(?:[.+-]\w+)*)")
_WORD_OR_MASK = re.compile(rf"([-+]?[\w{MASK}]+(?:[.+-][\w{MASK}]+)*)")
_DAY = 24 * 3600
_LEAST_ANCHOR = 3  # Letters around what varies, by which its line is known in other runs.
_MOST_PATTERNS = 200
_MOST_LINES = 500  # Of two texts that are matched line by line, which takes quadratic time.
_LONGEST_LINE = 1000


class Noise:
    """Masks the noise in a text. It learns more from texts that ought to have been equal."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        """`words` are noise wherever they stand, such as a program's version or its folder."""
        longest_first = sorted(filter(None, words), key=len, reverse=True)
        either = "|".join(map(re.escape, longest_first))
        self._words = re.compile(rf"(?<!\d)(?<!\d\.)(?:{either})(?!\.?\d)") if either else None
        self._patterns: dict[str, re.Pattern[str]] = {}  # By the masked line that each stands for.
        self._passing: set[str] = set()

    def masked(self, text: str, given: Input) -> str:
        """What the input itself holds is data, whatever it looks like."""
        text = self._without_known(text, "\0".join(given.texts()))
        for line, pattern in self._patterns.items():
            text = pattern.sub(line.replace("\\", r"\\"), text)
        return text

    def learn(self, one: str, other: str, given: Input) -> None:
        """From now on, mask the words in which these two differ, in lines like theirs."""
        lines = (self.masked(text, given).split("\n")[:_MOST_LINES] for text in (one, other))
        for first, second in _replaced(*lines):
            if len(first) > _LONGEST_LINE or not (line := _blended(first, second)):
                continue
            # One word may have varied in a run of one program, and another in a run of the other.
            for known in self._patterns:
                line = _blended(line, known, masked_only=True) or line
            if len(self._patterns) >= _MOST_PATTERNS:
                del self._patterns[next(iter(self._patterns))]
            anything = f"(?>{_WORD_OR_MASK.pattern})"
            pattern = anything.join(map(re.escape, line.split(MASK)))
            self._patterns[line] = re.compile(f"^{pattern}$", re.MULTILINE)
            if sum(map(str.isalpha, line)) < _LEAST_ANCHOR:
                self._passing.add(line)

    def end_input(self) -> None:
        """Forget the lines that are all noise: with another input, such a line may be data."""
        while self._passing:
            self._patterns.pop(self._passing.pop(), None)

    def _without_known(self, text: str, echoed: str) -> str:
        def mask(found: re.Match[str]) -> str:
            is_data = found["epoch"] and abs(int(found["epoch"]) - time.time()) > _DAY
            return found[0] if is_data or (len(found[0]) > 4 and found[0] in echoed) else MASK

        return _KNOWN.sub(mask, self._words.sub(MASK, text) if self._words else text)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def _blended(first: str, second: str, *, masked_only: bool = False) -> str | None:
    """The line with a mask wherever the two differ, if they have one shape.

    With `masked_only`, they may differ only where one has a mask already.
    """
    words, others = _WORD_OR_MASK.split(first), _WORD_OR_MASK.split(second)
    pairs = list(zip(words, others, strict=False))
    conflicts = masked_only and any(a != b and MASK not in (a, b) for a, b in pairs)
    if conflicts or len(words) != len(others):
        return None
    return "".join(a if a == b and MASK not in a else MASK for a, b in pairs)


def _replaced(first: list[str], second: list[str]) -> Iterator[tuple[str, str]]:
    for tag, i, j, k, m in difflib.SequenceMatcher(None, first, second).get_opcodes():
        if tag == "replace":
            yield from zip(first[i:j], second[k:m], strict=False)
