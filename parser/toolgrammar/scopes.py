"""The flags in scope at a position of the argv, as look-up tables."""

from bisect import bisect_left
from typing import Final

from toolgrammar.schema import Attached, Mode, Option, ShortEquals, Table

# What a flag does. Those up to BOOLEAN let a cluster go on.
PRESENT: Final = 0
COUNT: Final = 1
NEGATE: Final = 2
BOOLEAN_ATTACHED: Final = 3
BOOLEAN: Final = 4
REQUIRED: Final = 5
OPTIONAL: Final = 6
OPTIONAL_NEXT: Final = 7
MANY: Final = 8
UNTIL: Final = 9
UNMODELED: Final = 10
AMBIGUOUS: Final = 11
UNKNOWN: Final = 12

MODES: Final = {
    Mode.NONE: PRESENT,
    Mode.COUNT: COUNT,
    Mode.BOOLEAN_ATTACHED: BOOLEAN_ATTACHED,
    Mode.BOOLEAN: BOOLEAN,
    Mode.REQUIRED: REQUIRED,
    Mode.OPTIONAL: OPTIONAL,
    Mode.OPTIONAL_NEXT: OPTIONAL_NEXT,
    Mode.MANY: MANY,
    Mode.UNTIL: UNTIL,
}


class Flag:
    """What all the flags of one option mean, or all its negations."""

    def __init__(self, mode: int, option: Option, located: bool = False) -> None:
        self.mode = mode
        self.name = option.name
        self.arity = option.arity
        self.repeated = option.repeated
        self.last_wins = option.last_wins
        self.dashed = option.dashed
        self.numeric = option.numeric and mode != NEGATE
        self.cancels = list(option.cancels)
        self.terminators = [list(words) for words in option.until]
        self.located = located  # A later step needs to know where each occurrence stands.
        self.ordinary = not located and not option.cancels
        self.simple = self.ordinary and mode == PRESENT  # The most common kind: it sets a field.


UNMODELED_FLAG: Final = Flag(UNMODELED, Option("", ()))
AMBIGUOUS_FLAG: Final = Flag(AMBIGUOUS, Option("", ()))
UNKNOWN_FLAG: Final = Flag(UNKNOWN, Option("", ()))


def is_dashed(value: str) -> bool:
    return len(value) > 1 and value[0] == "-"


def is_number(word: str) -> bool:
    """Whether an option word is a dash and ASCII digits."""
    digits = word[1:]
    return digits.isdigit() and digits.isascii()


class Scope:
    def __init__(
        self, flags: dict[str, Flag], abbreviations: bool, table: Table, single_dash: bool
    ) -> None:
        self.single_dash = single_dash
        self.strips_equals = table.short_equals is ShortEquals.STRIP
        self.refuses_equals = table.short_equals is ShortEquals.REFUSE
        self.attaches_short = table.attached in (Attached.ALL, Attached.SHORT)
        self.attaches_long = table.attached in (Attached.ALL, Attached.LONG)
        self.clusters = table.clusters
        self.flags = flags
        self.letters = {word[1]: flag for word, flag in flags.items() if len(word) == 2}
        self.numeric: Flag | None = None
        for flag in flags.values():
            if flag.numeric:
                self.numeric = flag
        # A number goes to the numeric option, even where it is a flag as well.
        self.words = {
            word: flag
            for word, flag in flags.items()
            if self.numeric is None or not is_number(word)
        }
        self.long = sorted([word for word in flags if abbreviations and word.startswith("--")])
        # For each of the sorted long flags, the next one that means something else.
        self.rivals = [""] * len(self.long)
        for index in range(len(self.long) - 2, -1, -1):
            following = self.long[index + 1]
            same = flags[following] is flags[self.long[index]]
            self.rivals[index] = self.rivals[index + 1] if same else following

    def is_option_word(self, word: str) -> bool:
        if word and word[0] == "-":
            return word != "-" and word != "--"
        return self.single_dash and word in self.words

    def is_plain(self, word: str) -> bool:
        return word != "--" and not self.is_option_word(word)

    def expand(self, prefix: str) -> Flag:
        """What an abbreviated long flag stands for."""
        if not self.long or prefix == "--":
            return UNKNOWN_FLAG
        index = bisect_left(self.long, prefix)
        if index == len(self.long) or not self.long[index].startswith(prefix):
            return UNKNOWN_FLAG
        if self.rivals[index].startswith(prefix):
            return AMBIGUOUS_FLAG
        return self.words[self.long[index]]
