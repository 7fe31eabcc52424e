"""What a program says, less what it echoes, as a stand-in for the coverage of its code."""

import re
import zlib
from collections.abc import Iterable, Iterator

from argvfuzz.inputs.input import Input, bytes_of

UNKNOWN_FLAG = re.compile(
    r"(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such|bad)"
    r" (?:short |shorthand |long )?(?:option|switch|flag|argument|predicate)"
    r"|is unknown|not an option",
    re.IGNORECASE,
)
PROSE_WORD = re.compile(r"(?<![\w/.\\])[A-Za-z][a-z]{2,}\b")
LOOKED_AT = 2000  # Characters of a stream.

_VARYING = re.compile(r"""'[^']*'|"[^"]*"|‘[^’]*’|\S*[/\\]\S*|\d+""")
_LONGEST_LINE = 300
_MOST_LINES = 6
_MOST_WORDS = 5
_FEATURES = 1 << 14


class Features:
    """Gives each feature of a run a bit of its coverage, and one of libFuzzer's counters."""

    def __init__(self) -> None:
        self.counters = memoryview(bytearray(_FEATURES))

    def coverage(self, features: Iterable[str]) -> int:
        self.counters[:] = bytes(_FEATURES)
        coverage = 0
        for feature in features:
            index = zlib.crc32(bytes_of(feature)) % _FEATURES
            self.counters[index] = 1
            coverage |= 1 << index
        return coverage


def own_words(line: str, given: Input) -> list[str]:
    """The words of a message, without quotations, paths, numbers and the words of the argv."""
    words = _VARYING.sub("", line[:_LONGEST_LINE]).split()
    echoed = {*given.argv, *re.split(r"\W+", " ".join(given.argv))} if words else set()
    return [word for word in words if word.strip(".,:;") not in echoed]


def messages(text: str, given: Input) -> Iterator[str]:
    """How the first lines begin. No word counts that is anywhere in the input."""
    echoed = " ".join(given.texts()).lower()
    for line in text[:LOOKED_AT].splitlines()[:_MOST_LINES]:
        words = PROSE_WORD.findall(" ".join(own_words(line, given)))
        yield " ".join([word for word in words if word.lower() not in echoed][:_MOST_WORDS])


def refuses_usage(err: str) -> bool:
    """Whether a tool says that it can't make sense of its line."""
    return err.lstrip()[:6].lower() == "usage:" or bool(UNKNOWN_FLAG.search(err))


def prompt_in(out: str) -> str:
    """The question with which an output ends, if it does."""
    last = out[-_LONGEST_LINE:].rstrip().rpartition("\n")[2]
    return last if "?" in last or (last.endswith((":", "]", ")")) and out[-1] != "\n") else ""
