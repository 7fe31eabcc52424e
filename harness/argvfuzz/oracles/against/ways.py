"""The ways in which two programs differ. None depends on an input's own words."""

import enum
import re

from argvfuzz.oracles.comparing import Aspect, Difference, shared_start
from argvfuzz.oracles.noise import words_of

_NO_TEXT = re.compile("[\\0\\ufffd\\udc80-\\udcff]")


class Way(enum.StrEnum):
    """Each says what this program does, beside the other."""

    LOST = "an option or command is lost"
    EMPTIES = "it empties a file"
    FAILS = "it fails where the other succeeds"
    SUCCEEDS = "it succeeds where the other fails"
    LACKS_FILE = "a file is missing"
    HAS_FILE = "there is one more file"
    BINARY = "bytes that are no text differ"
    ORDER = "the order differs"
    MORE = "there are more lines"
    FEWER = "there are fewer lines"
    LAYOUT = "spaces or punctuation differ"
    NUMBER = "a number differs"
    WORD = "a word differs"

    @property
    def is_of_text(self) -> bool:
        return not self.is_of_status and self not in (Way.EMPTIES, Way.LACKS_FILE, Way.HAS_FILE)

    @property
    def is_of_status(self) -> bool:
        return self in (Way.LOST, Way.FAILS, Way.SUCCEEDS)


def way_of(difference: Difference) -> Way:
    ours, theirs = difference.first, difference.second
    if difference.aspect is Aspect.STATUS:
        return Way.SUCCEEDS if ours == "status 0" else Way.FAILS
    if ours is None or theirs is None:
        return Way.LACKS_FILE if ours is None else Way.HAS_FILE
    if difference.aspect is Aspect.FILES and not ours:
        return Way.EMPTIES
    if _NO_TEXT.findall(ours) != _NO_TEXT.findall(theirs):
        return Way.BINARY
    words, others = words_of(ours), words_of(theirs)
    if words == others:
        return Way.LAYOUT
    if sorted(words) == sorted(others):
        return Way.ORDER
    if more := len(ours.splitlines()) - len(theirs.splitlines()):
        return Way.MORE if more > 0 else Way.FEWER
    at = shared_start(words, others)
    word = (others[at:] or words[at:])[0]
    return Way.NUMBER if word.lstrip("+-").replace(".", "", 1).isdigit() else Way.WORD
